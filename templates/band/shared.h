/* cells/shared.h for band8. Every update is a compare-and-swap, except in bins. */
#ifndef AETH_BAND_SHARED_H
#define AETH_BAND_SHARED_H

#include "band/plain.h"
#include "cells/shared.h"

#define AETH_TRY_ADD_band8(T, word, value) (void)0
AETH_SHARED_COMBINE(band8, 64)
AETH_SHARED_FLOAT_CELL(band8, 64)

#endif
