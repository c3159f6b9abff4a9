#include "by_hand.h"

#include <aether_math.h> /* the two must get along */

enum { BLOCK = 128 };

static __global__ void run_job(const __grid_constant__ job work)
{
    const int64_t i = (int64_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < work.count)
        do_item(&work, i);
}

int launch_on_device(const job *work, void *stream)
{
    void *arguments[] = {(void *)work};
    return cudaLaunchKernel(run_job, dim3(work->count / BLOCK + 1), dim3(BLOCK), arguments, 0,
                            (cudaStream_t)stream);
}
