/* Keeps freed host blocks for reuse: pinning memory or faulting it in costs far
 * more than filling it. Safe from any thread.
 *
 * A pool of arrays holds no more spare bytes than were ever in use at once. A
 * pool of scratch, which lasts one launch, holds no more blocks than that. Its
 * blocks only grow, so any cycle of launches soon stops allocating. */
#ifndef AETH_HOST_POOL_H
#define AETH_HOST_POOL_H

#include "device.h"
#include "lock.h"

enum { AETH_CACHE_LINE = 64, AETH_PAGE = 4096 };

/* Aligned to a cache line; pageable blocks of a page or more, to a page. */
typedef struct {
    void *data;
    size_t bytes;
} aeth_block;

typedef struct {
    const aeth_device_ops *gpu;
    aeth_device *device;
    aeth_memory_kind kind;
    bool is_scratch;
    aeth_lock lock;
    struct aeth_spare *spares; /* newest first */
    size_t used_bytes, peak_bytes;
} aeth_host_pool;

aeth_status aeth_pool_take(aeth_host_pool *pool, size_t bytes, const char *purpose, aeth_block *block);
void aeth_pool_keep(aeth_host_pool *pool, aeth_block block);
void aeth_pool_trim(aeth_host_pool *pool);

/* Once nothing uses the block, which may be empty. */
static inline void aeth_pool_give(aeth_host_pool *pool, aeth_block block)
{
    if (block.data && block.bytes)
        aeth_pool_keep(pool, block);
}

/* Cuts the block from `local`, which starts on a cache line, if that has room. Giving it back does nothing.
 */
static inline aeth_status aeth_take_locally(aeth_block *local, aeth_host_pool *pool, size_t bytes,
                                            const char *purpose, aeth_block *block)
{
    const size_t padded = (bytes + AETH_CACHE_LINE - 1) / AETH_CACHE_LINE * AETH_CACHE_LINE;
    if (padded > local->bytes)
        return aeth_pool_take(pool, bytes, purpose, block);
    *block = (aeth_block){local->data, 0};
    *local = (aeth_block){(char *)local->data + padded, local->bytes - padded};
    return AETH_OK;
}

#endif
