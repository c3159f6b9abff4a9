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
void aeth_pool_give(aeth_host_pool *pool, aeth_block block); /* once nothing uses it; may be empty */
void aeth_pool_trim(aeth_host_pool *pool);

#endif
