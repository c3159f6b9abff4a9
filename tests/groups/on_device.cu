#include "cases.h"

#include "group/cuda.h"

static __global__ void job_kernel(job work, report *reports)
{
    __shared__ commons shared;
    run_job(work, &shared, &reports[blockIdx.x * work.threads + aeth_thread_in_block()]);
}

int launch_job(job work, int blocks, report reports[], void *stream)
{
    void *arguments[] = {&work, &reports};
    return cudaLaunchKernel(job_kernel, dim3(blocks), dim3(work.threads / 4, 2, 2), arguments, 0,
                            (cudaStream_t)stream);
}

/* Not a template, in which the stand-in could not poison shared memory. */
#define EVEN_GROUPS(size) \
    extern "C" __global__ void even_groups_of_##size(report *reports) \
    { \
        __shared__ uint64_t scratch[size < 256 ? 256 : size]; \
        const aeth_group group = aeth_even_groups(size, sizeof scratch / sizeof *scratch); \
        const int rank = group.mapping.thread_rank; \
        uint64_t value = 1000 * threadIdx.x; \
        for (int round = 0; round < ROUNDS; round++) \
            value = aeth_word_of_member(group, (rank + 1) % size, value + round, scratch, round % 2); \
        report *own = &reports[blockIdx.x * blockDim.x + threadIdx.x]; \
        own->group_rank = group.mapping.group_rank; \
        own->thread_rank = rank; \
        own->value = (int)value; \
    }
#define EACH_SIZE(X) X(2) X(16) X(32) X(64) X(128) X(256) X(1024)
EACH_SIZE(EVEN_GROUPS)

int launch_even_groups(int size, int blocks, report reports[], void *stream)
{
#define KERNEL_IF(candidate) size == candidate ? even_groups_of_##candidate:
    void *arguments[] = {&reports};
    return cudaLaunchKernel(EACH_SIZE(KERNEL_IF) nullptr, dim3(blocks), dim3(size < 256 ? 256 : size),
                            arguments, 0, (cudaStream_t)stream);
}
