/* Additions at any slot, on a GPU: atomics, after the threads of a warp that aim at one cell have combined.
 */
#ifndef AETH_DRIVERS_CUDA_SCATTER_H
#define AETH_DRIVERS_CUDA_SCATTER_H

#include "drivers/cuda.h"
#include "drivers/partials.h"
#include "cells/shared.h"

/* A cell is slot * width + component. */
AETH_INLINE void *shared_cell(plane of, i64 cell, size_t size)
{
    const u64 width = (u64)of.width;
    return address_of(of.array, (i64)((u64)cell % width), (i64)((u64)cell / width),
                      (size_t)word_bytes(of.policy, size));
}

AETH_INLINE void mark_cells(plane to, i64 cell, bool mask, lanes i)
{
    if (mask && !i.counting)
        cell_add_shared_bool(to.policy, shared_cell(to, cell, 1), 0, true);
}

/* Threads that arrive together may still be bound for different planes, or come from different calls. */
AETH_INLINE u32 threads_adding(plane to, bool whole_slots)
{
    return __match_any_sync(__activemask(), 2 * (unsigned)to.sink + whole_slots);
}

#define AETH_SCATTER(T, B) \
    AETH_INLINE void add_to_shared_##T(plane to, i64 cell, T term) \
    { \
        cell_add_shared_##T(to.policy, shared_cell(to, cell, sizeof(T)), to.width * to.array.pitch, term); \
    } \
    AETH_INLINE void scatter_slowly_##T##v(plane to, i64 cell, T term, bool mask, AETH_LANES_ARGUMENT) \
    { \
        if (mask) \
            add_to_shared_##T(to, cell, term); \
    } \
    /* `peers` are the threads of `present` with the same cell. In each round, those of \
     * even rank take over the next one's sum, and those of odd rank drop out. */ \
    AETH_INLINE void add_with_peers_##T(plane to, i64 cell, T term, u32 present, u32 peers) \
    { \
        if (has_bins(to.policy)) { /* these need each term by itself */ \
            add_to_shared_##T(to, cell, term); \
            return; \
        } \
        const u32 lane = threadIdx.x % AETH_WARP; \
        const u32 rank = (u32)__popc(peers & ((1U << lane) - 1)); \
        partial_##T##v sum = {term, 0}; \
        u32 above = peers >> lane >> 1 << lane << 1; \
        for (u32 bit = 1; __ballot_sync(present, above != 0); bit <<= 1) { \
            const int next = above ? __ffs((int)above) - 1 : (int)lane; \
            const bool takes = above != 0 && !(rank & bit); \
            const T residual = to.policy == AETH_COMPENSATED ? __shfl_sync(present, sum.residual, next) : 0; \
            const T other = __shfl_sync(present, sum.value, next); \
            if (takes) \
                add_to_partial_##T##v(to.policy, &sum, other, true); \
            if (to.policy == AETH_COMPENSATED && takes) \
                sum.residual = add_##T(sum.residual, residual); \
            const u32 staying = __ballot_sync(present, !(rank & (2 * bit - 1))); \
            above = rank & (2 * bit - 1) ? 0 : above & staying; \
        } \
        if (rank == 0) \
            add_to_shared_##T(to, cell, sum.value); \
        if (rank == 0 && is_worth_adding_##T##v(sum.residual)) \
            add_to_shared_##T(to, cell, sum.residual); \
    } \
    AETH_INLINE void scatter_cells_##T##v(plane to, i64 cell, T term, bool mask, lanes i) \
    { \
        if (!mask || i.counting) \
            return; \
        const u32 present = threads_adding(to, false); \
        add_with_peers_##T(to, cell, term, present, __match_any_sync(present, (unsigned long long)cell)); \
    } \
    AETH_INLINE void scatter_slots_##T##v(plane to, i64 slot, T x, T y, T z, T w, bool mask, lanes i) \
    { \
        if (!mask || i.counting) \
            return; \
        const u32 present = threads_adding(to, true); \
        const u32 peers = __match_any_sync(present, (unsigned long long)slot); \
        add_with_peers_##T(to, slot * to.width, x, present, peers); \
        add_with_peers_##T(to, slot * to.width + 1, y, present, peers); \
        add_with_peers_##T(to, slot * to.width + 2, z, present, peers); \
        if (to.width == 4) \
            add_with_peers_##T(to, slot * to.width + 3, w, present, peers); \
    }
AETH_EACH_NUMBER(AETH_SCATTER)

/* Every thread of the block comes here. The first adds the block's result to the plane. */
#define AETH_FINISH_TOTAL(T) \
    AETH_INLINE void finish_total_##T##v(plane to, int component, partial_##T##v total, lanes i) \
    { \
        __shared__ partial_##T##v of_warp[AETH_BLOCK / AETH_WARP]; \
        for (u32 distance = AETH_WARP / 2; distance > 0; distance /= 2) { \
            const partial_##T##v other = {__shfl_down_sync(AETH_WHOLE_WARP, total.value, distance), \
                                          __shfl_down_sync(AETH_WHOLE_WARP, total.residual, distance)}; \
            merge_totals_##T##v(to, component, &total, other, threadIdx.x % AETH_WARP < distance, i); \
        } \
        if (threadIdx.x % AETH_WARP == 0) \
            of_warp[threadIdx.x / AETH_WARP] = total; \
        __syncthreads(); \
        const bool has_result = threadIdx.x == 0; \
        for (int warp = 1; has_result && warp < AETH_BLOCK / AETH_WARP; warp++) \
            merge_totals_##T##v(to, component, &total, of_warp[warp], true, i); \
        __syncthreads(); \
        scatter_slowly_##T##v(to, component, total.value, has_result, i); \
        if (AETH_POLICY_WORDS(to.policy) > 1) \
            scatter_slowly_##T##v(to, component, total.residual, \
                                  has_result && is_worth_adding_##T##v(total.residual), i); \
    }

#endif
