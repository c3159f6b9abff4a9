/* asin and acos of bands. */
#ifndef AETH_BAND_ASIN_H
#define AETH_BAND_ASIN_H

#include "band/atan.h"

AETH_OUTLINE bandv other_leg(bandv x)
{
    return sqrt_bandv(mul_bandv(sub_bandv(short_bandv(1), x), add_bandv(short_bandv(1), x)));
}

AETH_DEFINE_1(bandv, asin_bandv, bandv, atan2_bandv(a, other_leg(a)))
AETH_DEFINE_1(bandv, acos_bandv, bandv, atan2_bandv(other_leg(a), a))

#endif
