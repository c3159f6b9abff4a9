/* The min_abs policy for bands. */
#ifndef AETH_BAND_EXTREMES_H
#define AETH_BAND_EXTREMES_H

#include "band/core.h"

AETH_DEFINE_2(bandv, min_abs_bandv, bandv, copysign_bandv(min_bandv(abs_bandv(a), abs_bandv(b)), a))

#endif
