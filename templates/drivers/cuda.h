/* Runs a kernel's body over a domain, one GPU thread for each sample. */
#ifndef AETH_DRIVERS_CUDA_H
#define AETH_DRIVERS_CUDA_H

#include "drivers/arrays.h"

#define AETH_BLOCK 256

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

#define AETH_KERNEL(kernel, number, domain) \
    static __global__ void __launch_bounds__(AETH_BLOCK) kernel##_kernel( \
        const __grid_constant__ kernel##_args args, i64 count, aeth_fault *fault, u64 ticket) \
    { \
        aeth_fault own = {}; \
        const lanes i = {(i64)blockIdx.x * AETH_BLOCK + threadIdx.x, true, true, false, &own}; \
        if (i.first < count) \
            kernel##_body(&args, i); \
        if (own.ticket) \
            publish_fault(fault, own, ticket, number); \
    } \
    static int kernel##_entry(const aeth_launch_info *launch, const void *args) \
    { \
        const i64 *count = &launch->counts[domain]; \
        void *arguments[] = {(void *)args, (void *)count, (void *)&launch->fault, (void *)&launch->ticket}; \
        return (int)cudaLaunchKernel(kernel##_kernel, dim3((unsigned)((*count - 1) / AETH_BLOCK + 1)), \
                                     dim3(AETH_BLOCK), arguments, 0, (cudaStream_t)launch->stream); \
    }

#endif
