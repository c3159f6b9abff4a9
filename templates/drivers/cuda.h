/* Runs a kernel's body over a domain, one GPU thread for each sample. */
#ifndef AETH_DRIVERS_CUDA_H
#define AETH_DRIVERS_CUDA_H

#include "drivers/arrays.h"

#define AETH_BLOCK AETH_TALLY_SAMPLES
#define AETH_WARP 32
#define AETH_WHOLE_WARP 0xffffffffU

/* A block that has totals to hand in, or tiles to wait for, does better to take many tiles. */
#define AETH_RESIDENT_BLOCKS 1024

typedef struct {
    i64 count; /* of threads */
    aeth_fault *fault;
    u64 ticket;
    u64 *tallies;
    i64 begin;
    aeth_box box;
    aeth_grid grid;
} device_launch;

AETH_INLINE i64 tile_count(i64 samples)
{
    return (samples - 1) / AETH_BLOCK + 1;
}

AETH_INLINE u64 add_to_tally(u64 *tally, u64 amount)
{
    return atomicAdd((unsigned long long *)tally, (unsigned long long)amount);
}

AETH_INLINE void set_tally(u64 *tally, u64 value)
{
    *(volatile u64 *)tally = value;
}

AETH_INLINE void make_request(int sink, bool mask, lanes i)
{
    if (mask && !i.counting)
        set_tally(&i.tallies[sink], 1);
}

/* Whether the record holds an earlier launch's fault, or a lower sample's. */
AETH_INLINE bool is_outranked(const volatile aeth_fault *record, u64 ticket, i64 sample)
{
    const u64 recorded = record->ticket;
    __threadfence();
    return recorded && (recorded != ticket || record->sample < sample);
}

AETH_INLINE void publish_fault(aeth_fault *shared, aeth_fault own, u64 ticket, int kernel)
{
    volatile aeth_fault *record = shared;
    while (!is_outranked(record, ticket, own.sample)) {
        if (atomicCAS(&shared->lock, 0, 1) != 0)
            continue;
        __threadfence();
        if (!is_outranked(record, ticket, own.sample)) {
            record->sample = own.sample;
            record->value = own.value;
            record->site = own.site;
            record->kernel = kernel;
            __threadfence();
            record->ticket = ticket;
        }
        __threadfence();
        atomicExch(&shared->lock, 0);
        return;
    }
}

/* A kernel is three macros deep. Each has other forms, in the drivers for grids, groups, rows and refills.
 * <kernel>_locate finds the launch's nth sample. */
#define AETH_ON_SAMPLES(kernel) \
    enum { kernel##grid = -1 }; \
    AETH_INLINE void kernel##locate(lanes *i, const device_launch *launch, i64 sample) \
    { \
        i->number = i->first = launch->begin + sample; \
    }

/* <kernel>_thread does one thread's part. If the body stages tiles, threads without a sample must help. */
#define AETH_BY_THREADS(kernel, has_tiles) \
    enum { kernel##threads = 1 }; \
    AETH_INLINE void kernel##thread(AETH_ARGUMENTS(kernel), const device_launch *launch, i64 thread, \
                                    lanes i) \
    { \
        if (has_tiles) \
            i.active = i.full = thread < launch->count; \
        else if (thread >= launch->count) \
            return; \
        kernel##locate(&i, launch, thread); \
        kernel##body(args, state, i); \
    }

#define AETH_RUN_TILE(kernel, tile) \
    kernel##thread(args, state, launch, (i64)(tile) * AETH_BLOCK + threadIdx.x, i)

#define AETH_LAUNCHER(kernel, number, most_blocks) \
    static __global__ void __launch_bounds__(AETH_BLOCK, 1) kernel##kernel( \
        const __grid_constant__ kernel##args args, const __grid_constant__ device_launch launch) \
    { \
        aeth_fault own = {}; \
        lanes i = {}; \
        i.active = i.full = true; \
        i.fault = &own; \
        i.tallies = launch.tallies; \
        kernel##state state; \
        kernel##begin(&args, &state, i); \
        kernel##tiles(&args, &state, &launch, i); \
        kernel##end(&args, &state, i); \
        if (own.underflowed) \
            *(volatile int32_t *)&launch.fault->underflowed = 1; \
        if (own.ticket) \
            publish_fault(launch.fault, own, launch.ticket, number); \
    } \
    static int kernel##entry(const aeth_launch_info *from, const void *args) \
    { \
        device_launch launch = {(from->end - from->begin) * kernel##threads, \
                                from->fault, \
                                from->ticket, \
                                from->tallies, \
                                from->begin, \
                                from->box, \
                                {}}; \
        if (kernel##grid >= 0) \
            launch.grid = *(from->grids + kernel##grid); \
        const i64 tiles = (launch.count - 1) / AETH_BLOCK + 1; \
        void *arguments[] = {(void *)args, &launch}; \
        return (int)cudaLaunchKernel(kernel##kernel, \
                                     dim3((unsigned)(tiles < (most_blocks) ? tiles : (most_blocks))), \
                                     dim3(AETH_BLOCK), arguments, 0, (cudaStream_t)from->stream); \
    }

#define AETH_KERNEL(kernel, number) \
    AETH_INLINE void kernel##tiles(AETH_ARGUMENTS(kernel), const device_launch *launch, lanes i) \
    { \
        AETH_RUN_TILE(kernel, blockIdx.x); \
    } \
    AETH_LAUNCHER(kernel, number, INT32_MAX)

#define AETH_STATEFUL_KERNEL(kernel, number) \
    AETH_INLINE void kernel##tiles(AETH_ARGUMENTS(kernel), const device_launch *launch, lanes i) \
    { \
        for (i64 tile = blockIdx.x; tile < tile_count(launch->count); tile += gridDim.x) \
            AETH_RUN_TILE(kernel, tile); \
    } \
    AETH_LAUNCHER(kernel, number, AETH_RESIDENT_BLOCKS)

#endif
