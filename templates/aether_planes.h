/* Accumulation and append for hand-written kernels, on the cells that generated kernels use.
 *
 * Everything is spelled alike in C, C++ and CUDA, on the host and on the device. T stands for
 * f64, f32, i64, u64, i32, u32 or bool. docs/accumulation.md is the manual.
 */
#ifndef AETH_AETHER_PLANES_H
#define AETH_AETHER_PLANES_H

#define AETH_OFFERED "cells/shared.h"
#include "by_hand.h"

#include <aether/by_hand.h>

/* Whether any number of threads may accumulate into one slot at once. */
AETH_ENTRY bool aeth_is_concurrent(aeth_policy policy)
{
    return policy != AETH_SERIALIZED && policy != AETH_FIELD;
}

AETH_ENTRY bool aeth_has_companion(aeth_policy policy)
{
    return policy == AETH_COMPENSATED;
}

/* Word k of component c of sample i is element (k * width + c) * stride + i of `lanes`.
 * W is the type that stores a T. */
#define AETH_PLANE(T, W, scalar) \
    typedef struct { \
        void *lanes; \
        int64_t count, stride; \
        int width; \
        aeth_policy policy; \
    } aeth_plane_##T; \
    /* For the host only. `lanes` comes from aeth_open_lanes(), and must stay open. */ \
    static inline AETH_UNUSED aeth_status aeth_plane_of_##T(const aeth_view *lanes, aeth_plane_##T *plane) \
    { \
        aeth_policy policy; \
        const aeth_status status = aeth_policy_of(lanes, scalar, &policy); \
        if (status == AETH_OK) { \
            const aeth_plane_##T viewed = {lanes->data, lanes->count, lanes->component_stride, \
                                           aeth_type_width(lanes->type), policy}; \
            *plane = viewed; \
        } \
        return status; \
    } \
    AETH_ENTRY void *aeth_cell_##T(aeth_plane_##T plane, int64_t sample, int component) \
    { \
        assert(sample >= 0 && sample < plane.count && component >= 0 && component < plane.width); \
        const size_t own_size = sizeof(W), word_size = has_bins(plane.policy) ? sizeof(u64) : own_size; \
        return (char *)plane.lanes + (size_t)(component * plane.stride + sample) * word_size; \
    } \
    /* For a caller who knows that no other thread is writing this slot. */ \
    AETH_ENTRY void aeth_accumulate_alone_##T(aeth_plane_##T plane, int64_t sample, int component, T term) \
    { \
        cell_add_##T(plane.policy, aeth_cell_##T(plane, sample, component), plane.width * plane.stride, \
                     term); \
    } \
    AETH_ENTRY void aeth_accumulate_##T(aeth_plane_##T plane, int64_t sample, int component, T term) \
    { \
        void *cell = aeth_cell_##T(plane, sample, component); \
        if (aeth_is_concurrent(plane.policy)) \
            cell_add_shared_##T(plane.policy, cell, plane.width * plane.stride, term); \
        else \
            cell_add_##T(plane.policy, cell, plane.width * plane.stride, term); \
    } \
    /* NaN when out of headroom. */ \
    AETH_ENTRY T aeth_delivered_##T(aeth_plane_##T plane, int64_t sample, int component) \
    { \
        T total; \
        cell_deliver_##T(plane.policy, aeth_cell_##T(plane, sample, component), plane.width * plane.stride, \
                         &total); \
        return total; \
    } \
    /* Component c goes to totals[c * stride]. Returns false if any is out of headroom. */ \
    AETH_ENTRY bool aeth_deliver_##T(aeth_plane_##T plane, int64_t sample, T totals[], int64_t stride) \
    { \
        bool fits = true; \
        for (int c = 0; c < plane.width; c++) \
            fits &= cell_deliver_##T(plane.policy, aeth_cell_##T(plane, sample, c), \
                                     plane.width * plane.stride, &totals[c * stride]); \
        return fits; \
    } \
    /* Stores the identity in every lane, whatever was there. */ \
    AETH_ENTRY void aeth_clear_sample_##T(aeth_plane_##T plane, int64_t sample) \
    { \
        for (int c = 0; c < plane.width; c++) \
            cell_clear_##T(plane.policy, aeth_cell_##T(plane, sample, c), plane.width * plane.stride); \
    } \
    /* Each lane is indexed by sample, and is NULL where the policy has none. */ \
    AETH_ENTRY AETH_POINTER(W) aeth_value_lane_##T(aeth_plane_##T plane, int component) \
    { \
        return has_bins(plane.policy) ? NULL : (W *)plane.lanes + component * plane.stride; \
    } \
    AETH_ENTRY AETH_POINTER(W) aeth_companion_lane_##T(aeth_plane_##T plane, int component) \
    { \
        return aeth_has_companion(plane.policy) ? aeth_value_lane_##T(plane, plane.width + component) \
                                                : NULL; \
    }
#define AETH_POINTER(W) __typeof__(W) *
AETH_PLANE(f64, f64, AETH_F64)
AETH_PLANE(f32, f32, AETH_F32)
AETH_PLANE(i64, i64, AETH_I64)
AETH_PLANE(u64, u64, AETH_U64)
AETH_PLANE(i32, i32, AETH_I32)
AETH_PLANE(u32, u32, AETH_U32)
AETH_PLANE(bool, uint8_t, AETH_BOOL)

/* The rest work on any memory. All but aeth_two_sum are safe among any number of threads. */

#define AETH_FLOAT_HELPERS(T, B) \
    /* The rounded a + b, and in *error exactly what rounding lost. That is NaN after an overflow. */ \
    AETH_ENTRY T aeth_two_sum_##T(T a, T b, T error[]) \
    { \
        const T sum = add_##T(a, b); \
        *error = sum_error_##T(a, b, sum); \
        return sum; \
    } \
    AETH_ENTRY void aeth_compensated_sum_##T(T value[], T companion[], T term) \
    { \
        add_compensated_shared_##T(value, companion, term); \
    } \
    AETH_ENTRY T aeth_compensated_total_##T(T value, T companion) \
    { \
        return deliver_##T(value, companion); \
    }
AETH_EACH_FLOAT(AETH_FLOAT_HELPERS)

/* Each returns what the slot held before. */
#define AETH_EXTREMUM_HELPER(name, T, policy) \
    AETH_ENTRY T aeth_##name##_##T(T slot[], T term) \
    { \
        return cell_fetch_combine_##T(policy, slot, term); \
    }
#define AETH_MIN_ABS_HELPER(T, B) AETH_EXTREMUM_HELPER(min_abs, T, AETH_MIN_ABS)
#define AETH_MAX_INT_HELPER(T, B) AETH_EXTREMUM_HELPER(max_int, T, AETH_MAX)
AETH_EACH_NUMBER(AETH_MIN_ABS_HELPER)
AETH_EACH_INTEGER(AETH_MAX_INT_HELPER)

/* Stores one byte, or nothing. */
AETH_ENTRY void aeth_or_bool(uint8_t *slot, bool term)
{
    cell_add_shared_bool(AETH_ANY, slot, 0, term);
}

#define AETH_NPOS ((int64_t)-1)

/* A row below counter.capacity that no one else gets, or AETH_NPOS. */
AETH_ENTRY int64_t aeth_try_append(aeth_counter counter)
{
    const u64 row = shared_add_u64(counter.next, 1);
    return row < (u64)counter.capacity ? (int64_t)row : AETH_NPOS;
}

#endif
