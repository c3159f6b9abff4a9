#include "device.h"

#include <string.h>

#include <cuda_runtime_api.h>

#include "../gpu/require.h"

static void check_cuda(cudaError_t status)
{
    require(status == cudaSuccess, cudaGetErrorString(status));
}

void run_on_device(launcher *launch, size_t scalar_size, size_t count, const void *in, void *out)
{
    static aeth_context *context;
    if (!context)
        context = require_gpu((aeth_options){.target = AETH_CUDA});

    const size_t bytes = count * scalar_size;
    void *arguments, *results;
    check_cuda(cudaMallocManaged(&arguments, 3 * bytes, cudaMemAttachGlobal));
    check_cuda(cudaMallocManaged(&results, bytes, cudaMemAttachGlobal));
    memcpy(arguments, in, 3 * bytes);
    check_cuda(launch(count, arguments, results, aeth_context_stream(context)));
    check_cuda(cudaStreamSynchronize(aeth_context_stream(context)));
    memcpy(out, results, bytes);
    check_cuda(cudaFree(arguments));
    check_cuda(cudaFree(results));
}
