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
    pthread_mutex_t sharing; /* held during every call on an instance that shares an array */
    atomic_int instances;
};

/* How many threads pay for `work` simple operations, spread over `count` samples. */
static inline int aeth_threads_for_work(const aeth_context *context, int64_t count, int64_t work)
{
    const int64_t work_per_thread = 50000; /* about 2 microseconds */
    if (context->exact_threads)
        return context->threads;
    const int64_t paying = work / work_per_thread, blocks = (count + 63) / 64; /* see aeth_share_begin() */
    const int64_t useful = paying < blocks ? paying : blocks;
    return useful < 1 ? 1 : useful < context->threads ? (int)useful : context->threads;
}

static inline int aeth_threads_for(const aeth_context *context, int64_t count, int64_t cost)
{
    int64_t work;
    return aeth_threads_for_work(context, count,
                                 __builtin_mul_overflow(count, cost, &work) ? INT64_MAX : work);
}

#endif
