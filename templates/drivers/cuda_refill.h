/* Lane refill on a GPU. A block has a run of samples. A warp leaves the loop when enough of its
 * threads are idle, and those finish their samples and draw new ones. */
#ifndef AETH_DRIVERS_CUDA_REFILL_H
#define AETH_DRIVERS_CUDA_REFILL_H

#include "drivers/cuda.h"

#define AETH_PHASE AETH_INLINE
#define AETH_SIDE_BY_SIDE AETH_WARP
AETH_DEFINE_1(int, count_going, bool, __popc(__ballot_sync(AETH_WHOLE_WARP, a)))

#include "drivers/refill.h"

/* With fewer blocks each thread has more samples, and the last ones matter less; but a large GPU needs this
 * many. */
#define AETH_REFILLED_BLOCKS 512

/* For a kernel with ordered rows, whose threads keep their samples. */
#define AETH_BY_PHASES(kernel) \
    AETH_INLINE void kernel##body(AETH_ARGUMENTS(kernel), lanes i) \
    { \
        kernel##parked parked; \
        kernel##head(args, state, &parked, i); \
        kernel##loop(args, state, &parked, i); \
        kernel##tail(args, state, &parked, i); \
    } \
    AETH_BY_THREADS(kernel, false)

#define AETH_REFILLED_KERNEL(kernel, number) \
    AETH_INLINE void kernel##tiles(AETH_ARGUMENTS(kernel), const device_launch *launch, lanes i) \
    { \
        __shared__ u64 next; \
        const i64 share = (launch->count - 1) / gridDim.x + 1, \
                  end = min_i64(launch->count, share * (blockIdx.x + 1)); \
        if (threadIdx.x == 0) \
            next = (u64)share * blockIdx.x; \
        __syncthreads(); \
        kernel##parked parked = {}; /* goes nowhere */ \
        for (bool has_sample = false, is_last = false;;) { \
            if (has_sample && !parked.going) \
                kernel##tail(args, state, &parked, i); \
            if (is_last) \
                return; \
            if (!parked.going) { \
                const i64 sample = (i64)add_to_tally(&next, 1); \
                if ((has_sample = sample < end)) { \
                    kernel##locate(&i, launch, sample); \
                    kernel##head(args, state, &parked, i); \
                } \
            } \
            is_last = count_going(has_sample) < AETH_WARP; \
            i.refills = !is_last; \
            kernel##loop(args, state, &parked, i); \
        } \
    } \
    AETH_LAUNCHER(kernel, number, AETH_REFILLED_BLOCKS)

#endif
