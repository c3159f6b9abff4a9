#define AETH_PORTABLE
#include "cells/plain.h"

#include "float_sums.h"
#include "variants.h"

#define SUM_LOOPS(T, B) \
    AETH_INLINE void deliver_sums_##T(aeth_plane plane, aeth_array totals, i64 begin, i64 end) \
    { \
        const i64 pitch = plane.words.pitch, stride = plane.width * pitch; \
        for (i64 c = 0; c < plane.width; c++) { \
            const T *cells = (const T *)plane.words.data + c * pitch; \
            void *row = (T *)totals.data + c * totals.pitch; \
            _Pragma("omp simd") for (i64 slot = begin; slot < end; slot++)(void) \
                cell_deliver_##T(AETH_COMPENSATED, cells + slot, stride, (T *)row + slot); \
        } \
    } \
    /* A copy has a slot's words side by side, so the lanes need to know how far apart its slots are. */ \
    AETH_INLINE void merge_slots_##T(aeth_policy policy, int width, aeth_array words, const T *copy, \
                                     i64 begin, i64 end) \
    { \
        const i64 padded = AETH_PADDED_WIDTH(width), step = AETH_POLICY_WORDS(policy) * padded; \
        _Pragma("omp simd") for (i64 slot = begin; slot < end; slot++) \
            _Pragma("GCC unroll 4") for (int c = 0; c < width; c++) \
                cell_merge_##T(policy, (T *)words.data + c * words.pitch + slot, width * words.pitch, \
                               copy + slot * step + c, padded); \
    } \
    AETH_INLINE void merge_sums_##T(aeth_policy policy, aeth_plane plane, const T *copy, i64 begin, i64 end) \
    { \
        switch (plane.width) { \
        case 1: merge_slots_##T(policy, 1, plane.words, copy, begin, end); break; \
        case 2: merge_slots_##T(policy, 2, plane.words, copy, begin, end); break; \
        case 3: merge_slots_##T(policy, 3, plane.words, copy, begin, end); break; \
        default: merge_slots_##T(policy, plane.width, plane.words, copy, begin, end); \
        } \
    }
AETH_EACH_FLOAT(SUM_LOOPS)

#define DELIVERY(name, attributes) \
    __attribute__(attributes) static void name(const aeth_plane *plane, aeth_array totals, i64 begin, \
                                               i64 end) \
    { \
        if (plane->scalar == AETH_F64) \
            deliver_sums_f64(*plane, totals, begin, end); \
        else \
            deliver_sums_f32(*plane, totals, begin, end); \
    }
AETH_DEFINE_VARIANTS(DELIVERY, deliver)

#define MERGER(name, attributes) \
    __attribute__(attributes) static void name(const aeth_plane *plane, const void *copy, i64 begin, \
                                               i64 end) \
    { \
        if (plane->scalar == AETH_F64 && plane->policy == AETH_COMPENSATED) \
            merge_sums_f64(AETH_COMPENSATED, *plane, copy, begin, end); \
        else if (plane->scalar == AETH_F64) \
            merge_sums_f64(AETH_ATOMIC, *plane, copy, begin, end); \
        else if (plane->policy == AETH_COMPENSATED) \
            merge_sums_f32(AETH_COMPENSATED, *plane, copy, begin, end); \
        else \
            merge_sums_f32(AETH_ATOMIC, *plane, copy, begin, end); \
    }
AETH_DEFINE_VARIANTS(MERGER, merge)

void aeth_deliver_float_sums(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end)
{
    AETH_VARIANT_FOR(plane->isa, deliver)(plane, totals, begin, end);
}

void aeth_merge_float_sums(const aeth_plane *plane, const void *cells, int64_t begin, int64_t end)
{
    AETH_VARIANT_FOR(plane->isa, merge)(plane, cells, begin, end);
}
