/* Launching a service, and running sums. A warp works through one strip of an array, so no block waits. */
#ifndef AETH_SERVICES_STRIPS_H
#define AETH_SERVICES_STRIPS_H

#include "drivers/cuda_rows.h"

#include <aether/services.h>

/* A namespace keeps these names apart from the model's. */
namespace aeth_services
{

#define AETH_SERVICE static __global__ void __launch_bounds__(AETH_BLOCK)
#define AETH_FOR_EACH_ELEMENT(i, count) \
    for (i64 i = (i64)blockIdx.x * AETH_BLOCK + threadIdx.x; i < (count); i += (i64)gridDim.x * AETH_BLOCK)

template <class T> struct exactly {
    typedef T type;
};

template <class... Arguments>
static int enqueue(void *stream, i64 threads, void (*kernel)(Arguments...),
                   typename exactly<Arguments>::type... values)
{
    const i64 blocks = (threads - 1) / AETH_BLOCK + 1, most_blocks = 1 << 16;
    void *arguments[] = {(void *)&values...};
    return (int)cudaLaunchKernel(kernel, dim3((unsigned)(blocks < most_blocks ? blocks : most_blocks)),
                                 dim3(AETH_BLOCK), arguments, 0, (cudaStream_t)stream);
}

struct strips {
    i64 elements, count;
    i64 length; /* a multiple of the warp's size */
};

static strips cut_into_strips(i64 elements)
{
    const i64 count = aeth_strip_count(elements);
    return {elements, count, ((elements - 1) / (count * AETH_WARP) + 1) * AETH_WARP};
}

struct strip {
    i64 number, begin, end; /* the last ones may be empty */
    u32 lane;
};

AETH_INLINE strip own_strip(strips all)
{
    const i64 number = ((i64)blockIdx.x * AETH_BLOCK + threadIdx.x) / AETH_WARP, begin = number * all.length;
    return {number, begin, begin + all.length < all.elements ? begin + all.length : all.elements,
            threadIdx.x % AETH_WARP};
}

AETH_INLINE i64 sum_in_warp(i64 own)
{
    return (i64)__shfl_sync(AETH_WHOLE_WARP, running_sum_in_warp((u64)own), AETH_WARP - 1);
}

/* A Sum gives term(i), and is told by put(i, before) the sum of the terms before it. */
template <class Sum> AETH_SERVICE sum_strips(Sum sum, strips all, i64 *totals)
{
    const strip own = own_strip(all);
    if (own.number >= all.count)
        return;
    i64 total = 0;
    for (i64 i = own.begin + own.lane; i < own.end; i += AETH_WARP)
        total += sum.term(i);
    total = sum_in_warp(total);
    if (own.lane == 0)
        totals[own.number] = total;
}

template <class Sum> AETH_SERVICE run_along_strips(Sum sum, strips all, const i64 *totals)
{
    const strip own = own_strip(all);
    if (own.number >= all.count)
        return;
    i64 before = 0;
    for (i64 earlier = own.lane; earlier < own.number; earlier += AETH_WARP)
        before += totals[earlier];
    before = sum_in_warp(before);
    for (i64 first = own.begin; first < own.end; first += AETH_WARP) {
        const i64 i = first + own.lane, term = i < own.end ? sum.term(i) : 0;
        const i64 running = (i64)running_sum_in_warp((u64)term);
        if (i < own.end)
            sum.put(i, before + running - term);
        before += __shfl_sync(AETH_WHOLE_WARP, running, AETH_WARP - 1);
    }
}

/* `totals` has a word for each strip. */
template <class Sum> static int running_sum(void *stream, Sum sum, i64 count, i64 *totals)
{
    const strips all = cut_into_strips(count);
    const int error = enqueue(stream, all.count * AETH_WARP, sum_strips<Sum>, sum, all, totals);
    return error ? error : enqueue(stream, all.count * AETH_WARP, run_along_strips<Sum>, sum, all, totals);
}

struct sum_in_place {
    i64 *numbers;

    __device__ i64 term(i64 i) const
    {
        return numbers[i];
    }

    __device__ void put(i64 i, i64 before) const
    {
        numbers[i] = before;
    }
};

} /* namespace aeth_services */

#endif
