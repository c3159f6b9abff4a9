/* An integer to a run-time power, wrapping. A negative exponent gives 1. */
#ifndef AETH_INTEGER_POW_H
#define AETH_INTEGER_POW_H

#include "lanes.h"

#define AETH_INTEGER_POW(T, B) \
    AETH_INLINE T##v pow_##T##v(T##v base, T##v exponent) \
    { \
        const T##v zero = splat_##T##v(0), one = splat_##T##v(1); \
        T##v power = one; \
        exponent = max_##T##v(exponent, zero); \
        while (any_boolv(lt_##T##v(zero, exponent))) { \
            const boolv is_odd = eq_##T##v(bit_and_##T##v(exponent, one), one); \
            power = select_##T##v(is_odd, mul_##T##v(power, base), power); \
            base = mul_##T##v(base, base); \
            exponent = shr_##T##v(exponent, one); \
        } \
        return power; \
    }
AETH_EACH_INTEGER(AETH_INTEGER_POW)

#endif
