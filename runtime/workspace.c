#include "workspace.h"

#include <string.h>

aeth_status aeth_take_block(aeth_context *context, aeth_host_pool *pool, int64_t words, const char *purpose,
                            aeth_block *block)
{
    const size_t bytes = (size_t)words * sizeof(int64_t) + AETH_CACHE_LINE;
    if (!context->gpu)
        return aeth_pool_take(pool, bytes, purpose, block);
    void *data;
    TRY(context->gpu->allocate(context->device, AETH_ON_DEVICE, bytes, purpose, &data));
    *block = (aeth_block){data, bytes};
    return AETH_OK;
}

void aeth_give_block(aeth_context *context, aeth_host_pool *pool, aeth_block *block)
{
    if (!context->gpu)
        aeth_pool_give(pool, *block);
    else if (block->data)
        context->gpu->free(context->device, AETH_ON_DEVICE, block->data);
    *block = (aeth_block){0};
}

aeth_status aeth_zero_bytes(const aeth_context *context, void *data, int64_t count)
{
    const aeth_memory memory = aeth_as_bytes(data, context->space, count);
    if (context->gpu && count > 0)
        return context->gpu->fill(context->device, &memory, 0);
    if (count > 0)
        aeth_host_fill(memory, 0, aeth_threads_for_work(context, count, count / 2));
    return AETH_OK;
}

static aeth_status copy_to(const aeth_context *context, aeth_memory to, const void *from)
{
    const aeth_memory source = aeth_as_bytes(from, AETH_DEVICE, to.count);
    return context->gpu->copy(context->device, &to, &source);
}

aeth_status aeth_copy_on_device(const aeth_context *context, void *to, const void *from, int64_t bytes)
{
    return copy_to(context, aeth_as_bytes(to, AETH_DEVICE, bytes), from);
}

aeth_status aeth_download_bytes(aeth_context *context, void *to, const void *from, int64_t bytes)
{
    aeth_block pinned;
    TRY(aeth_pool_take(&context->pool, (size_t)bytes + AETH_CACHE_LINE, "a download", &pinned));
    aeth_status status = copy_to(context, aeth_as_bytes(pinned.data, AETH_HOST, bytes), from);
    if (status == AETH_OK)
        status = context->gpu->synchronize(context->device);
    if (status == AETH_OK)
        memcpy(to, pinned.data, (size_t)bytes);
    aeth_pool_give(&context->pool, pinned);
    return status;
}

void aeth_each_share(void (*task)(const void *job, int share), const void *job, int shares)
{
    if (shares == 1) {
        task(job, 0);
        return;
    }
#pragma omp parallel for schedule(static, 1) num_threads(shares)
    for (int share = 0; share < shares; share++)
        task(job, share);
}

int64_t aeth_running_sum(int64_t *numbers, int count)
{
    int64_t sum = 0;
    for (int k = 0; k < count; k++) {
        const int64_t own = numbers[k];
        numbers[k] = sum;
        sum += own;
    }
    return sum;
}
