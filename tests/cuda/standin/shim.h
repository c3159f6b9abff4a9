/* Lets a C++ compiler build a .cu file, whose kernels then run in the stand-in.
 * Weak memory ordering and the device's own instructions go untested. */
#ifndef STANDIN_SHIM_H
#define STANDIN_SHIM_H

#include <stdio.h>
#include <type_traits>
#include <utility>

#include "standin.h"

#define AETH_CUDA_ATOMICS

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline __attribute__((always_inline))
#define __shared__ static __attribute__((section("standin_shared"), used)) /* not in a template */
#define __grid_constant__
#define __launch_bounds__(...)

#define threadIdx (standin_here.thread)
#define blockIdx (standin_here.block)
#define blockDim (standin_here.block_size)
#define gridDim (standin_here.grid_size)
#define warpSize 32
#define __syncthreads standin_barrier
#define __barrier_sync_count standin_named_barrier
#define __threadfence_block __threadfence
#define __activemask standin_active_lanes
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs

/* The linker defines these where the section exists. */
extern char __start_standin_shared[] __attribute__((weak, visibility("hidden")));
extern char __stop_standin_shared[] __attribute__((weak, visibility("hidden")));

struct dim3 : standin_index {
    dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : standin_index{width, height, depth}
    {
    }
};

typedef struct CUstream_st *cudaStream_t;

/* Fibres switch only where they yield, so plain accesses are atomic, and a spin must contain one of these. */
template <class T, class U, class V> static T atomicCAS(T *address, U expected, V desired)
{
    const T old = *address;
    if (old == (T)expected)
        *address = (T)desired;
    standin_yield(old != (T)expected);
    return old;
}

#define STANDIN_ATOMIC(name, result) \
    template <class T, class U> static T name(T *address, U operand) \
    { \
        const T old = *address, value = (T)operand; \
        *address = (result); \
        standin_yield(false); \
        return old; \
    }

template <class T> static T standin_sum(T a, T b)
{
    if constexpr (std::is_integral_v<T>)
        return (T)((uint64_t)a + (uint64_t)b);
    else
        return a + b;
}

/* The device's float addition flushes subnormals, on the way in and out. */
static inline float standin_sum(float a, float b)
{
    const auto flushed = [](float x) { return __builtin_fabsf(x) < 0x1p-126F ? x * 0 : x; };
    return flushed(flushed(a) + flushed(b));
}

STANDIN_ATOMIC(atomicExch, value)
STANDIN_ATOMIC(atomicAdd, standin_sum(old, value))
STANDIN_ATOMIC(atomicOr, old | value)
STANDIN_ATOMIC(atomicMax, old > value ? old : value)
STANDIN_ATOMIC(atomicMin, old < value ? old : value)

static inline void __threadfence()
{
    standin_yield(false);
}

static inline void __nanosleep(unsigned)
{
    standin_yield(true);
}

[[noreturn]] static inline void __trap()
{
    fflush(stdout);
    standin_misuse("a kernel trapped");
}

static inline void __barrier_sync(unsigned name)
{
    if (name != 0)
        standin_misuse("only barrier 0 is modelled without a count");
    standin_barrier();
}

/* An mbarrier's word holds a mark, the phase, the count and those still to come. */
typedef uint64_t __mbarrier_t, __mbarrier_token_t;
struct __attribute__((may_alias)) standin_mbarrier {
    enum { LIVE = 0x600d };
    uint16_t mark, phase, count, pending;

    static standin_mbarrier *at(__mbarrier_t *word, bool live = true)
    {
        standin_mbarrier *barrier = (standin_mbarrier *)word;
        if (!standin_is_shared(word))
            standin_misuse("an mbarrier is not in shared memory");
        if ((barrier->mark == LIVE) != live)
            standin_misuse(live ? "an mbarrier is used outside its lifetime"
                                : "a live mbarrier is initialised");
        return barrier;
    }
};

static inline void __mbarrier_init(__mbarrier_t *word, uint32_t count)
{
    *standin_mbarrier::at(word, false) = {standin_mbarrier::LIVE, 0, (uint16_t)count, (uint16_t)count};
}

static inline void __mbarrier_inval(__mbarrier_t *word)
{
    standin_mbarrier::at(word)->mark = 0;
}

static inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *word)
{
    standin_mbarrier *barrier = standin_mbarrier::at(word);
    const uint16_t phase = barrier->phase;
    if (--barrier->pending == 0) {
        barrier->pending = barrier->count;
        barrier->phase++;
    }
    standin_yield(false);
    return phase;
}

static inline bool __mbarrier_test_wait(__mbarrier_t *word, __mbarrier_token_t phase)
{
    const bool is_over = standin_mbarrier::at(word)->phase != phase;
    standin_yield(!is_over);
    return is_over;
}

struct standin_lanes {
    uint64_t values[32], own = 0;
    unsigned present;

    template <class T> standin_lanes(unsigned mask, T value)
    {
        static_assert(sizeof value == 4 || sizeof value == 8);
        __builtin_memcpy(&own, &value, sizeof value);
        present = standin_exchange(mask, own, values);
    }

    unsigned holding(uint64_t wanted) const
    {
        unsigned lanes = 0;
        for (unsigned lane = 0; lane < 32; lane++)
            lanes |= (unsigned)(values[lane] == wanted) << lane;
        return lanes & present;
    }
};

template <class T> static T __shfl_sync(unsigned mask, T value, int lane)
{
    const standin_lanes lanes(mask, value);
    __builtin_memcpy(&value, &lanes.values[lane & 31], sizeof value);
    return value;
}

template <class T> static T __shfl_up_sync(unsigned mask, T value, unsigned distance)
{
    return __shfl_sync(mask, value, standin_here.lane - (distance <= standin_here.lane ? distance : 0));
}

template <class T> static T __shfl_down_sync(unsigned mask, T value, unsigned distance)
{
    return __shfl_sync(mask, value, standin_here.lane + (standin_here.lane + distance < 32 ? distance : 0));
}

template <class T> static T __shfl_xor_sync(unsigned mask, T value, int flipped)
{
    return __shfl_sync(mask, value, standin_here.lane ^ flipped);
}

template <class T> static unsigned __match_any_sync(unsigned mask, T value)
{
    const standin_lanes lanes(mask, value);
    return lanes.holding(lanes.own);
}

static inline unsigned __ballot_sync(unsigned mask, int predicate)
{
    return standin_lanes(mask, predicate ? 1 : 0).holding(1);
}

static inline void __syncwarp(unsigned mask = ~0U)
{
    __ballot_sync(mask, 0);
}

static inline double __dadd_rn(double a, double b)
{
    return a + b;
}

static inline double rsqrt(double x)
{
    return 1 / __builtin_sqrt(x);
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
    const size_t shared_bytes = (uintptr_t)__stop_standin_shared - (uintptr_t)__start_standin_shared;
    return standin_launch({grid, block, thread, __start_standin_shared, shared_bytes}, &call, sizeof call,
                          stream);
}

#endif
