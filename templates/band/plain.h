/* cells/plain.h for band8. The reproducible policies take each term as the nearest double. */
#ifndef AETH_BAND_PLAIN_H
#define AETH_BAND_PLAIN_H

#include "band/band8.h"
#include "cells/plain.h"

AETH_INLINE band8 cell_identity_band8(aeth_policy policy)
{
    return is_extremum(policy) ? AETH_BAND8_INFINITY | (policy == AETH_MAX ? AETH_BAND8_SIGN : 0) : 0;
}

AETH_ONE_WORD(band8, 64)
AETH_PLAIN_CELL(band8, 64)
AETH_PLAIN_FLOAT_CELL(band8, 64)

#endif
