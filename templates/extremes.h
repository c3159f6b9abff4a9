/* The min_abs policy: the smaller magnitude, with the sign that `slot` has. A NaN term is ignored. */
#ifndef AETH_EXTREMES_H
#define AETH_EXTREMES_H

#include "lanes.h"

#define AETH_MIN_ABS_FLOAT(T, B) \
    AETH_INLINE T##v min_abs_##T##v(T##v slot, T##v term) \
    { \
        const u##B##v sign = bit_xor_u##B##v(bits_##T##v(slot), bits_##T##v(abs_##T##v(slot))); \
        const T##v least = min_##T##v(abs_##T##v(slot), abs_##T##v(term)); \
        return from_bits_##T##v(bit_or_u##B##v(sign, bits_##T##v(least))); \
    }
AETH_EACH_FLOAT(AETH_MIN_ABS_FLOAT)

/* Magnitudes compare unsigned, so that the most negative integer is the largest. */
#define AETH_MIN_ABS_INTEGER(T, B) \
    AETH_INLINE T##v min_abs_##T##v(T##v slot, T##v term) \
    { \
        const T##v least = T##v_from_u##B##v( \
            min_u##B##v(u##B##v_from_##T##v(abs_##T##v(slot)), u##B##v_from_##T##v(abs_##T##v(term)))); \
        return select_##T##v(lt_##T##v(slot, splat_##T##v(0)), neg_##T##v(least), least); \
    }
AETH_EACH_INTEGER(AETH_MIN_ABS_INTEGER)

#endif
