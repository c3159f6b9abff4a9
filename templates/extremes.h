/* The min_abs policy: the smaller magnitude, with the sign that `slot` has. A NaN term is ignored. */
#ifndef AETH_EXTREMES_H
#define AETH_EXTREMES_H

#include "lanes.h"

#define AETH_MIN_ABS_FLOAT_AS(T, B, V) \
    AETH_INLINE T##V min_abs_##T##V(T##V slot, T##V term) \
    { \
        const u##B##V sign = bit_xor_u##B##V(bits_##T##V(slot), bits_##T##V(abs_##T##V(slot))); \
        const T##V least = min_##T##V(abs_##T##V(slot), abs_##T##V(term)); \
        return from_bits_##T##V(bit_or_u##B##V(sign, bits_##T##V(least))); \
    }
#define AETH_MIN_ABS_FLOAT(T, B) AETH_MIN_ABS_FLOAT_AS(T, B, ) AETH_MIN_ABS_FLOAT_AS(T, B, v)
AETH_EACH_FLOAT(AETH_MIN_ABS_FLOAT)

/* Magnitudes compare unsigned. A cleared slot's value changes no slot, not even the most negative. */
#define AETH_MIN_ABS_INTEGER_AS(T, B, V) \
    AETH_INLINE T##V min_abs_##T##V(T##V slot, T##V term) \
    { \
        const u##B##V cleared = AETH_CONSTANT(u##B, V, ~(u##B)0 >> AETH_IS_SIGNED(T)); \
        const u##B##V limit = min_u##B##V(u##B##V##_from_##T##V(abs_##T##V(slot)), cleared); \
        const T##V size = abs_##T##V(term); \
        const T##V signed_size = \
            select_##T##V(lt_##T##V(slot, AETH_CONSTANT(T, V, 0)), neg_##T##V(size), size); \
        return select_##T##V(lt_u##B##V(u##B##V##_from_##T##V(size), limit), signed_size, slot); \
    }
#define AETH_MIN_ABS_INTEGER(T, B) AETH_MIN_ABS_INTEGER_AS(T, B, ) AETH_MIN_ABS_INTEGER_AS(T, B, v)
AETH_EACH_INTEGER(AETH_MIN_ABS_INTEGER)

#endif
