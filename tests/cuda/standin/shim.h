/* Lets a C++ compiler build a .cu file, whose kernels then run in the stand-in.
 * Weak memory ordering and the device's own instructions go untested. */
#ifndef STANDIN_SHIM_H
#define STANDIN_SHIM_H

#include <utility>

#include "standin.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)

#define threadIdx (standin_here.thread)
#define blockIdx (standin_here.block)
#define blockDim (standin_here.block_size)
#define gridDim (standin_here.grid_size)

struct dim3 : standin_index {
    dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : standin_index{width, height, depth}
    {
    }
};

typedef struct CUstream_st *cudaStream_t;

/* Fibres switch only here, so plain accesses are atomic. */
template <class T, class U, class V> static T atomicCAS(T *address, U expected, V desired)
{
    const T old = *address;
    if (old == (T)expected)
        *address = (T)desired;
    standin_yield(old != (T)expected);
    return old;
}

template <class T, class U> static T atomicExch(T *address, U value)
{
    const T old = *address;
    *address = (T)value;
    standin_yield(false);
    return old;
}

template <class T> static T atomicAdd(T *address, T addend)
{
    return atomicExch(address, *address + addend);
}

static inline double __dadd_rn(double a, double b)
{
    return a + b;
}

static inline double rsqrt(double x)
{
    return 1 / __builtin_sqrt(x);
}

static inline void __threadfence()
{
    standin_yield(false);
}

/* Copies the arguments now, as CUDA does, for the kernel to use later. */
template <class... Arguments, size_t... slot>
static auto with_arguments(void (*kernel)(Arguments...), void **args, std::index_sequence<slot...>)
{
    return [kernel](Arguments... values) { return [=] { kernel(values...); }; }(*(Arguments *)args[slot]...);
}

template <class... Arguments>
static int cudaLaunchKernel(void (*kernel)(Arguments...), dim3 grid, dim3 block, void **args, size_t,
                            cudaStream_t stream)
{
    const auto call = with_arguments(kernel, args, std::index_sequence_for<Arguments...>());
    const auto thread = [](const void *copy) { (*(decltype(call) *)copy)(); };
    return standin_launch(grid, block, thread, &call, sizeof call, stream);
}

#endif
