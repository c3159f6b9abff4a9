/* plain.h's additions, for a cell with any number of writers at once. No one
 * may deliver or clear it meanwhile. */
#ifndef AETH_CELLS_SHARED_H
#define AETH_CELLS_SHARED_H

#include "cells/plain.h"
#include "cells/atomics.h"

/* Tags only rise, so nearly every offer is one addition. */
AETH_INLINE void offer_tagged_shared(u64 *word, u64 tagged)
{
    if (!tagged)
        return;
    const u64 tag = tagged & AETH_TAG_MASK, sum = tagged - tag;
    u64 seen = shared_load_u64(word);
    while ((seen & AETH_TAG_MASK) < tag) {
        const u64 expected = seen;
        if ((seen = shared_replace_u64(word, expected, tagged)) == expected)
            return;
    }
    if ((seen & AETH_TAG_MASK) > tag)
        return;
    /* If a higher bin moved in first, take the sum out of it again, unless it too is gone. */
    seen = shared_add_u64(word, sum) + sum;
    const u64 hit = seen & AETH_TAG_MASK;
    while (AETH_RARELY(hit != tag) && (seen & AETH_TAG_MASK) == hit) {
        const u64 expected = seen;
        if ((seen = shared_replace_u64(word, expected, expected - sum)) == expected)
            return;
    }
}

AETH_INLINE u64 increase_shared(u64 *word, u64 amount)
{
    return amount ? shared_add_u64(word, amount) + amount : 0;
}

AETH_INLINE u64 take_shared(u64 *word)
{
    return shared_swap_u64(word, 0);
}

AETH_INLINE void mark_shared(u64 *word, u64 bits)
{
    for (u64 seen = 0; bits & ~seen;)
        seen = shared_replace_u64(word, seen, seen | bits);
}

AETH_BINNED_ADD(binned_add_shared, offer_tagged_shared, increase_shared)
AETH_EXACT_ADD(exact_add_shared, increase_shared, take_shared, mark_shared)

/* cell_combine as one step, for any one-word policy. Returns what the word held before. */
#define AETH_SHARED_COMBINE(T, B) \
    AETH_INLINE T combine_by_replacing_##T(aeth_policy policy, void *word, T value) \
    { \
        for (u##B seen = shared_load_u##B((u##B *)word);;) { \
            const u##B expected = seen; \
            u##B wanted; \
            T old; \
            memcpy(&old, &expected, sizeof old); \
            const T updated = cell_combine_##T(policy, old, value); \
            memcpy(&wanted, &updated, sizeof wanted); \
            if (wanted == expected || \
                (seen = shared_replace_u##B((u##B *)word, expected, wanted)) == expected) \
                return old; \
        } \
    }
AETH_EACH_NUMBER(AETH_SHARED_COMBINE)

/* A GPU's f32 atomicAdd flushes subnormals. Beside an addend of 2^-100 or more
 * they are too small to matter, and the sum cannot be one. */
#if defined(AETH_DEVICE_ATOMICS)
#define AETH_TRY_FLOAT_ADD(T, word, value) \
    if (sizeof(T) == 8 || le_##T(0x1p-100F, abs_##T(value))) \
    return atomicAdd((T *)(word), value)
#else
#define AETH_TRY_FLOAT_ADD(T, word, value) (void)0
#endif
#define AETH_TRY_ADD_f64 AETH_TRY_FLOAT_ADD
#define AETH_TRY_ADD_f32 AETH_TRY_FLOAT_ADD

#define AETH_SHARED_FLOAT_CELL(T, B) \
    AETH_INLINE T cell_fetch_combine_##T(aeth_policy policy, void *word, T value) \
    { \
        if (!is_extremum(policy)) { \
            AETH_TRY_ADD_##T(T, word, value); \
        } \
        return combine_by_replacing_##T(policy, word, value); \
    } \
    AETH_INLINE void add_residual_shared_##T(T residual[], T error) \
    { \
        if (!eq_##T(error, 0)) \
            cell_fetch_combine_##T(AETH_ATOMIC, residual, error); \
    } \
    AETH_INLINE void add_compensated_shared_##T(T sum[], T residual[], T value) \
    { \
        const T old = cell_fetch_combine_##T(AETH_ATOMIC, sum, value); \
        add_residual_shared_##T(residual, sum_error_##T(old, value, add_##T(old, value))); \
    } \
    AETH_INLINE void cell_add_shared_##T(aeth_policy policy, void *cell, i64 stride, T value) \
    { \
        if (policy == AETH_BINNED) \
            binned_add_shared((u64 *)cell, stride, f64_from_##T(value)); \
        else if (policy == AETH_EXACT) \
            exact_add_shared((u64 *)cell, stride, f64_from_##T(value)); \
        else if (policy == AETH_COMPENSATED) \
            add_compensated_shared_##T((T *)cell, (T *)cell + stride, value); \
        else \
            cell_fetch_combine_##T(policy, cell, value); \
    }
AETH_EACH_FLOAT(AETH_SHARED_FLOAT_CELL)

#define AETH_SHARED_INTEGER_CELL(T, B) \
    AETH_INLINE T cell_fetch_combine_##T(aeth_policy policy, void *word, T value) \
    { \
        return is_extremum(policy) ? combine_by_replacing_##T(policy, word, value) \
                                   : (T)shared_add_u##B((u##B *)word, (u##B)value); \
    } \
    AETH_INLINE void cell_add_shared_##T(aeth_policy policy, void *cell, AETH_UNUSED i64 stride, T value) \
    { \
        if (value != cell_identity_##T(policy)) \
            cell_fetch_combine_##T(policy, cell, value); \
    }
AETH_EACH_INTEGER(AETH_SHARED_INTEGER_CELL)

AETH_INLINE void cell_add_shared_bool(AETH_UNUSED aeth_policy policy, void *cell, AETH_UNUSED i64 stride,
                                      bool value)
{
    if (value)
        AETH_SHARED_SET(cell);
}

#endif
