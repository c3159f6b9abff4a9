#ifndef AETH_CONTEXT_H
#define AETH_CONTEXT_H

#include <stdatomic.h>

#include "device.h"
#include "host_pool.h"

struct aeth_context {
    aeth_space space;           /* where kernels run */
    const aeth_device_ops *gpu; /* NULL on the CPU */
    aeth_device *device;
    bool unified;
    int threads;
    bool exact_threads;
    int64_t cache_bytes; /* of the last level */
    aeth_host_pool pool, scratch;
    aeth_lock sharing; /* held during every call on an instance that shares an array */
    atomic_int instances;
    atomic_uint_fast64_t walls;   /* the latest number given to a buffer's */
    struct aeth_network *network; /* NULL for a single process */
};

enum { AETH_SHARE_UNIT = 64 }; /* see aeth_share_begin() */

static inline int64_t aeth_saturated_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

/* How many threads pay for `work` simple operations, spread over `count` samples. */
static inline int aeth_threads_for_work(const aeth_context *context, int64_t count, int64_t work)
{
    const int64_t work_per_thread = 150000; /* about 2.5 microseconds, which a fork and join can take */
    if (context->exact_threads)
        return context->threads;
    if (work < 2 * work_per_thread)
        return 1;
    const int64_t paying = work / work_per_thread, blocks = (count + AETH_SHARE_UNIT - 1) / AETH_SHARE_UNIT;
    const int64_t useful = paying < blocks ? paying : blocks;
    return useful < 1 ? 1 : useful < context->threads ? (int)useful : context->threads;
}

static inline int aeth_threads_for(const aeth_context *context, int64_t count, int64_t cost)
{
    return aeth_threads_for_work(context, count, aeth_saturated_product(count, cost));
}

#endif
