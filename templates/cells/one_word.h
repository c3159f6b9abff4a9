/* The policies whose cell is one value: plain sums, extrema and `any`. */
#ifndef AETH_CELLS_ONE_WORD_H
#define AETH_CELLS_ONE_WORD_H

#include "lanes.h"

#include <aether/module.h>

#define AETH_UNUSED __attribute__((unused))

AETH_INLINE bool is_extremum(aeth_policy policy)
{
    return policy == AETH_MIN || policy == AETH_MAX || policy == AETH_MIN_ABS;
}

/* min_abs is the smaller magnitude with the slot's sign. */
#define AETH_ONE_WORD_FLOAT(T, B) \
    AETH_INLINE T cell_identity_##T(aeth_policy policy) \
    { \
        const T infinity = __builtin_inff(); \
        return policy == AETH_MIN || policy == AETH_MIN_ABS ? infinity : policy == AETH_MAX ? -infinity : 0; \
    } \
    AETH_INLINE T min_abs_##T(T slot, T value) \
    { \
        const u##B sign = bits_##T(slot) >> ((B)-1) << ((B)-1); \
        return from_bits_##T(bits_##T(min_##T(abs_##T(value), abs_##T(slot))) | sign); \
    } \
    /* Merging an extremum's identity would replace a NaN that no one added to. */ \
    AETH_INLINE bool is_untouched_##T(aeth_policy policy, T slot) \
    { \
        return is_extremum(policy) && eq_##T(slot, cell_identity_##T(policy)); \
    }
AETH_EACH_FLOAT(AETH_ONE_WORD_FLOAT)

/* The most negative integer counts as no larger than the identity, which so leaves it alone. */
#define AETH_ONE_WORD_INTEGER(T, B) \
    AETH_INLINE T cell_identity_##T(aeth_policy policy) \
    { \
        const u##B top = ~(u##B)0 >> AETH_IS_SIGNED(T); \
        return (T)(policy == AETH_MIN || policy == AETH_MIN_ABS ? top : policy == AETH_MAX ? ~top : 0); \
    } \
    AETH_INLINE T min_abs_##T(T slot, T value) \
    { \
        const u##B limit = min_u##B((u##B)abs_##T(slot), (u##B)cell_identity_##T(AETH_MIN_ABS)); \
        const T size = abs_##T(value); \
        return (u##B)size >= limit ? slot : lt_##T(slot, 0) ? neg_##T(size) : size; \
    }
AETH_EACH_INTEGER(AETH_ONE_WORD_INTEGER)

/* What a slot holds after taking a value. */
#define AETH_ONE_WORD(T, B) \
    AETH_INLINE T cell_combine_##T(aeth_policy policy, T slot, T value) \
    { \
        return policy == AETH_MIN       ? min_##T(value, slot) \
               : policy == AETH_MAX     ? max_##T(value, slot) \
               : policy == AETH_MIN_ABS ? min_abs_##T(slot, value) \
                                        : add_##T(slot, value); \
    }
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
