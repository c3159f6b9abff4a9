/* The suite as hand-written CUDA kernels. */
#include "scalar_calls.h"

#include "device.h"

template <array_function kernel> static int launch(size_t count, const void *in, void *out, void *stream)
{
    void *arguments[] = {&count, &in, &out};
    return cudaLaunchKernel(kernel, dim3(count / LANE_MULTIPLE), dim3(LANE_MULTIPLE), arguments, 0,
                            (cudaStream_t)stream);
}

#define ARRAY_FUNCTION(name, T, result) \
    ELEMENT_FUNCTION(name, T, result) \
    static __global__ void name##_kernel_##T(size_t count, const void *in, void *out) \
    { \
        name##_element_##T(count, in, out, blockIdx.x * blockDim.x + threadIdx.x); \
    } \
    static void name##_array_##T(size_t count, const void *in, void *out) \
    { \
        run_on_device(launch<name##_kernel_##T>, sizeof(T), count, in, out); \
    }
#include "each_function.h"
