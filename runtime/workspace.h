/* What indexes and removals both work with: blocks in the memory where kernels run, threads, and services. */
#ifndef AETH_WORKSPACE_H
#define AETH_WORKSPACE_H

#include <aether/services.h>

#include "instance.h"

/* On the CPU a block comes from `pool`; on a GPU it is allocated and freed in stream order. */
aeth_status aeth_take_block(aeth_context *context, aeth_host_pool *pool, int64_t words, const char *purpose,
                            aeth_block *block);
void aeth_give_block(aeth_context *context, aeth_host_pool *pool, aeth_block *block); /* may be empty */

aeth_status aeth_zero_bytes(const aeth_context *context, void *data, int64_t count);

/* On the kernels' stream. A download waits for it. */
aeth_status aeth_copy_on_device(const aeth_context *context, void *to, const void *from, int64_t bytes);
aeth_status aeth_download_bytes(aeth_context *context, void *to, const void *from, int64_t bytes);

static inline aeth_span aeth_share_of(int64_t count, int share, int shares)
{
    return (aeth_span){aeth_share_begin(count, share, shares), aeth_share_begin(count, share + 1, shares)};
}

/* Like aeth_in_shares(), for a task that keeps a result for each share. */
void aeth_each_share(void (*task)(const void *job, int share), const void *job, int shares);

/* Replaces each number by the sum of those before it, and returns the sum of all. */
int64_t aeth_running_sum(int64_t *numbers, int count);

/* Enqueues one of the module's aeth_cuda_services. */
#define SERVE(instance, service, ...) \
    (instance)->context->gpu->check_launch( \
        (instance)->module->cuda_services->service(aeth_context_stream((instance)->context), __VA_ARGS__), \
        #service)

#endif
