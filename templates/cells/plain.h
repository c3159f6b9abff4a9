/* A cell is one component of one slot of a plane. These operations are for a
 * cell that has one writer; a constant policy leaves only its own code.
 *
 * Word k of a cell is element k * stride. Words are u64 under AETH_BINNED and
 * AETH_EXACT, which only floats have, and otherwise of the plane's own type.
 * Only an extremum clears to anything but zero bytes.
 *
 * A partial result starts with every word at cell_neutral, which changes no cell when it is merged. That
 * is the identity, except for an extremum of floats: there an infinity would replace a seeded NaN.
 */
#ifndef AETH_CELLS_PLAIN_H
#define AETH_CELLS_PLAIN_H

#include "two_sum.h"
#include "cells/one_word.h"
#include "cells/binned.h"
#include "cells/exact.h"

AETH_INLINE bool has_bins(aeth_policy policy)
{
    return policy == AETH_BINNED || policy == AETH_EXACT;
}

AETH_INLINE i64 word_bytes(aeth_policy policy, size_t total_bytes)
{
    return (i64)(has_bins(policy) ? sizeof(u64) : total_bytes);
}

AETH_DEFINE_1(f64, f64_from_f64, f64, a)

#define AETH_PLAIN_CELL(T, B) \
    AETH_INLINE void cell_clear_##T(aeth_policy policy, void *cell, i64 stride) \
    { \
        for (int word = 0; word < AETH_POLICY_WORDS(policy); word++) { \
            if (has_bins(policy)) \
                ((u64 *)cell)[word * stride] = 0; \
            else \
                ((T *)cell)[word * stride] = cell_identity_##T(policy); \
        } \
    }
AETH_EACH_NUMBER(AETH_PLAIN_CELL)

/* cell_deliver returns false, and gives NaN, when the cell is out of headroom. */
#define AETH_PLAIN_FLOAT_CELL(T, B) \
    AETH_INLINE T cell_neutral_##T(aeth_policy policy) \
    { \
        return is_extremum(policy) ? T##_from_f64(from_bits_f64(special_total(1 << AETH_SEEN_NAN))) : 0; \
    } \
    AETH_INLINE void cell_add_##T(aeth_policy policy, void *cell, i64 stride, T value) \
    { \
        if (policy == AETH_BINNED) { \
            binned_add((u64 *)cell, stride, f64_from_##T(value)); \
        } else if (policy == AETH_EXACT) { \
            exact_add((u64 *)cell, stride, f64_from_##T(value)); \
        } else { \
            const T old = *(T *)cell, updated = cell_combine_##T(policy, old, value); \
            *(T *)cell = updated; \
            if (policy == AETH_COMPENSATED) \
                ((T *)cell)[stride] = add_##T(((T *)cell)[stride], sum_error_##T(old, value, updated)); \
        } \
    } \
    AETH_INLINE void cell_merge_##T(aeth_policy policy, void *into, i64 into_stride, const void *from, \
                                    i64 from_stride) \
    { \
        if (policy == AETH_BINNED) \
            binned_merge((u64 *)into, into_stride, (const u64 *)from, from_stride); \
        else if (policy == AETH_EXACT) \
            exact_merge((u64 *)into, into_stride, (const u64 *)from, from_stride); \
        else \
            cell_add_##T(policy, into, into_stride, *(const T *)from); \
        if (policy == AETH_COMPENSATED) \
            cell_add_##T(AETH_ATOMIC, (T *)into + into_stride, 0, ((const T *)from)[from_stride]); \
    } \
    AETH_INLINE bool cell_deliver_##T(aeth_policy policy, const void *cell, i64 stride, T total[]) \
    { \
        if (policy == AETH_BINNED) \
            *total = T##_from_f64(from_bits_f64(binned_total((const u64 *)cell, stride, (B) < 64))); \
        else if (policy == AETH_EXACT) \
            *total = T##_from_f64(from_bits_f64(exact_total((const u64 *)cell, stride, (B) < 64))); \
        else if (policy == AETH_COMPENSATED) \
            *total = deliver_##T(*(const T *)cell, ((const T *)cell)[stride]); \
        else \
            *total = *(const T *)cell; \
        return policy != AETH_BINNED || binned_has_headroom((const u64 *)cell, stride); \
    }
AETH_EACH_FLOAT(AETH_PLAIN_FLOAT_CELL)

/* W is the type as stored. */
#define AETH_PLAIN_WHOLE_CELL(T, W) \
    AETH_DEFINE_1(T, cell_neutral_##T, aeth_policy, cell_identity_##T(a)) \
    AETH_INLINE void cell_add_##T(aeth_policy policy, void *cell, AETH_UNUSED i64 stride, T value) \
    { \
        *(W *)cell = cell_combine_##T(policy, *(W *)cell, value); \
    } \
    AETH_INLINE void cell_merge_##T(aeth_policy policy, void *into, i64 into_stride, const void *from, \
                                    AETH_UNUSED i64 from_stride) \
    { \
        cell_add_##T(policy, into, into_stride, *(const W *)from); \
    } \
    AETH_INLINE bool cell_deliver_##T(AETH_UNUSED aeth_policy policy, const void *cell, \
                                      AETH_UNUSED i64 stride, T total[]) \
    { \
        *total = *(const W *)cell; \
        return true; \
    }
AETH_PLAIN_WHOLE_CELL(i64, i64)
AETH_PLAIN_WHOLE_CELL(u64, u64)
AETH_PLAIN_WHOLE_CELL(i32, i32)
AETH_PLAIN_WHOLE_CELL(u32, u32)
AETH_PLAIN_WHOLE_CELL(bool, uint8_t)

AETH_INLINE void cell_clear_bool(AETH_UNUSED aeth_policy policy, void *cell, AETH_UNUSED i64 stride)
{
    *(uint8_t *)cell = 0;
}

#endif
