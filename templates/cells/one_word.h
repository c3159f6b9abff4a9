/* The policies whose cell is one value: plain sums, extrema and `any`. */
#ifndef AETH_CELLS_ONE_WORD_H
#define AETH_CELLS_ONE_WORD_H

#include "extremes.h"

#include <aether/module.h>

AETH_INLINE bool is_extremum(aeth_policy policy)
{
    return policy == AETH_MIN || policy == AETH_MAX || policy == AETH_MIN_ABS;
}

#define AETH_ONE_WORD_FLOAT(T, B) \
    AETH_INLINE T cell_identity_##T(aeth_policy policy) \
    { \
        const T infinity = __builtin_inff(); \
        return policy == AETH_MIN || policy == AETH_MIN_ABS ? infinity : policy == AETH_MAX ? -infinity : 0; \
    }
AETH_EACH_FLOAT(AETH_ONE_WORD_FLOAT)

#define AETH_ONE_WORD_INTEGER(T, B) \
    AETH_INLINE T cell_identity_##T(aeth_policy policy) \
    { \
        const u##B top = ~(u##B)0 >> AETH_IS_SIGNED(T); \
        return (T)(policy == AETH_MIN || policy == AETH_MIN_ABS ? top : ~top * (policy == AETH_MAX)); \
    }
AETH_EACH_INTEGER(AETH_ONE_WORD_INTEGER)

/* What a slot holds after taking a value. */
#define AETH_ONE_WORD_AS(T) \
    AETH_INLINE T cell_combine_##T(aeth_policy policy, T slot, T value) \
    { \
        return policy == AETH_MIN       ? min_##T(value, slot) \
               : policy == AETH_MAX     ? max_##T(value, slot) \
               : policy == AETH_MIN_ABS ? min_abs_##T(slot, value) \
                                        : add_##T(slot, value); \
    }
#define AETH_ONE_WORD(T, B) AETH_ONE_WORD_AS(T) AETH_ONE_WORD_AS(T##v)
AETH_EACH_NUMBER(AETH_ONE_WORD)

AETH_INLINE bool cell_identity_bool(AETH_UNUSED aeth_policy policy)
{
    return false;
}

AETH_INLINE bool cell_combine_bool(AETH_UNUSED aeth_policy policy, bool slot, bool value)
{
    return slot | value;
}

#endif
