/* The suite as hand-written CUDA kernels. */
#include "aether_band.h"

#include "../math/device.h"

#define LOAD(k) aeth_band_unpack(((const uint64_t *)in)[(k) * count + i])
#define ARRAY_FUNCTION(arity, name) \
    static __global__ void name##_kernel(size_t count, const void *in, void *out) \
    { \
        const size_t i = blockIdx.x * blockDim.x + threadIdx.x; \
        ((uint64_t *)out)[i] = aeth_band_pack(aeth_band_##name(ARGUMENTS_##arity(LOAD))); \
    } \
    static int name##_launch(size_t count, const void *in, void *out, void *stream) \
    { \
        void *arguments[] = {&count, &in, &out}; \
        return cudaLaunchKernel(name##_kernel, dim3(count / LANE_MULTIPLE), dim3(LANE_MULTIPLE), arguments, \
                                0, (cudaStream_t)stream); \
    } \
    static void name##_array(size_t count, const void *in, void *out) \
    { \
        run_on_device(name##_launch, sizeof(uint64_t), count, in, out); \
    }
#include "each_function.h"
