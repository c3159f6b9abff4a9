#include "host_pool.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "error.h"

/* Lives at the start of the spare block itself. */
typedef struct aeth_spare {
    struct aeth_spare *next;
    size_t bytes;
} spare;

static aeth_status allocate(aeth_host_pool *pool, size_t bytes, const char *purpose, void **data)
{
    if (pool->kind != AETH_PAGEABLE)
        return pool->gpu->allocate(pool->device, pool->kind, bytes, purpose, data);

    const size_t huge_page = 2 << 20;
    const size_t alignment = bytes >= huge_page   ? huge_page
                             : bytes >= AETH_PAGE ? AETH_PAGE
                                                  : AETH_CACHE_LINE;
    if (posix_memalign(data, alignment, bytes) != 0)
        return FAIL(AETH_ERROR_MEMORY, "out of host memory: '%s' needs %zu bytes", purpose, bytes);
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page)
        (void)madvise(*data, bytes, MADV_HUGEPAGE);
#endif
    return AETH_OK;
}

static void free_spare(aeth_host_pool *pool, spare **link)
{
    spare *block = *link;
    *link = block->next;
    if (pool->kind == AETH_PAGEABLE)
        free(block);
    else
        pool->gpu->free(pool->device, pool->kind, block);
}

/* Frees the oldest spares until at most `bytes` remain. */
static void keep_at_most(aeth_host_pool *pool, size_t bytes)
{
    spare **link = &pool->spares;
    while (*link) {
        spare *block = *link;
        if (block->bytes <= bytes) {
            bytes -= block->bytes;
            link = &block->next;
            continue;
        }
        free_spare(pool, link);
    }
}

/* Takes the smallest spare that fits, if an array would waste at most a quarter of it.
 * When no scratch fits, the largest makes way for the new block. */
static bool reuse(aeth_host_pool *pool, size_t bytes, aeth_block *block)
{
    spare **best = NULL, **largest = NULL;
    for (spare **link = &pool->spares; *link; link = &(*link)->next) {
        const size_t size = (*link)->bytes;
        if (size >= bytes && (pool->is_scratch || size - bytes <= bytes / 4) &&
            (!best || size < (*best)->bytes))
            best = link;
        if (!largest || size > (*largest)->bytes)
            largest = link;
    }
    if (!best && largest && pool->is_scratch)
        free_spare(pool, largest);
    if (!best)
        return false;
    *block = (aeth_block){*best, (*best)->bytes};
    *best = (*best)->next;
    return true;
}

aeth_status aeth_pool_take(aeth_host_pool *pool, size_t bytes, const char *purpose, aeth_block *block)
{
    aeth_block taken = {NULL, bytes};
    aeth_take_lock(&pool->lock);
    aeth_status status = reuse(pool, bytes, &taken) ? AETH_OK : allocate(pool, bytes, purpose, &taken.data);
    if (status == AETH_ERROR_MEMORY && pool->spares) {
        keep_at_most(pool, 0);
        status = allocate(pool, bytes, purpose, &taken.data);
    }
    if (status == AETH_OK) {
        *block = taken;
        pool->used_bytes += taken.bytes;
        if (pool->used_bytes > pool->peak_bytes)
            pool->peak_bytes = pool->used_bytes;
    }
    aeth_release_lock(&pool->lock);
    return status;
}

void aeth_pool_keep(aeth_host_pool *pool, aeth_block block)
{
    spare *freed = block.data;
    aeth_take_lock(&pool->lock);
    *freed = (spare){pool->spares, block.bytes};
    pool->spares = freed;
    pool->used_bytes -= block.bytes;
    if (!pool->is_scratch)
        keep_at_most(pool, pool->peak_bytes);
    aeth_release_lock(&pool->lock);
}

void aeth_pool_trim(aeth_host_pool *pool)
{
    aeth_take_lock(&pool->lock);
    keep_at_most(pool, 0);
    pool->peak_bytes = pool->used_bytes;
    aeth_release_lock(&pool->lock);
}
