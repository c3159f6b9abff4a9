/* A loop over a whole domain. A GPU's block stages it in shared memory, a tile at a time. A CPU
 * needs nothing: one load serves all its lanes, and the elements stream past in order. */
#ifndef AETH_DRIVERS_TILES_H
#define AETH_DRIVERS_TILES_H

#include "drivers/arrays.h"

#if defined(AETH_BLOCK)
#define AETH_TILE(Stored, name) __shared__ Stored name[AETH_BLOCK]
#define AETH_MAY_LEAVE_TILES(alive) ((void)(alive), false)
#define AETH_STAGE(position, ...) \
    if ((u64)(position) % AETH_BLOCK == 0) \
    __syncthreads(), __VA_ARGS__, __syncthreads()
#define AETH_TILED(T, Stored) \
    AETH_INLINE void stage_##T(Stored tile[], aeth_array array, int component, i64 first, i64 end) \
    { \
        if (first + threadIdx.x < end) \
            tile[threadIdx.x] = *AETH_FROM(const Stored, first + threadIdx.x); \
    } \
    AETH_INLINE T staged_##T(const Stored tile[], AETH_UNUSED aeth_array array, AETH_UNUSED int component, \
                             i64 sample) \
    { \
        return tile[(u64)sample % AETH_BLOCK]; \
    }
#else
#define AETH_TILE(Stored, name) const Stored *const name = NULL
#define AETH_MAY_LEAVE_TILES(alive) (!any_boolv(alive))
#define AETH_STAGE(...) (void)0
#define AETH_TILED(T, Stored) \
    AETH_INLINE T staged_##T(AETH_UNUSED const Stored *tile, aeth_array array, int component, i64 sample) \
    { \
        return gather_##T(array, component, sample, true); \
    }
#endif

#define AETH_TILED_NUMBER(T, B) AETH_TILED(T, T)
AETH_EACH_NUMBER(AETH_TILED_NUMBER)
AETH_TILED(bool, uint8_t)

#endif
