/* Allocation, copies and pools. Every block ends at an inaccessible page. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct block {
    struct block *next;
    enum cudaMemoryType type;
    int device;
    bool allocated; /* in stream order, for a pool's block */
    char *data, *pages;
    size_t bytes, page_bytes;
} block;

struct CUmemPoolHandle_st {
    int device;
};

typedef struct {
    char *to;
    const char *from; /* NULL: fill with `value` */
    size_t to_pitch, from_pitch, width, height;
    int value;
    bool is_transfer;
} rectangle;

static block *blocks;

static block *block_at(const void *address)
{
    for (block *found = blocks; found; found = found->next)
        if ((uintptr_t)address - (uintptr_t)found->data < found->bytes)
            return found;
    return NULL;
}

static void expose(const block *device_block, bool exposed)
{
    const int access = exposed && device_block->allocated ? PROT_READ | PROT_WRITE : PROT_NONE;
    MUST(mprotect(device_block->pages, device_block->page_bytes, access) == 0, "mprotect failed");
}

void standin_expose_device_memory(bool exposed)
{
    for (const block *each = blocks; each; each = each->next)
        if (each->type == cudaMemoryTypeDevice)
            expose(each, exposed);
}

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static cudaError_t allocate(void **data, size_t bytes, enum cudaMemoryType type, bool in_stream_order)
{
    const size_t capacity = (size_t)1 << 32, page = (size_t)sysconf(_SC_PAGESIZE);
    if (bytes > capacity || !standin_may_allocate())
        return cudaErrorMemoryAllocation;
    block *created = malloc(sizeof *created);
    MUST(created, "out of memory");
    *created = (block){blocks,           type,           standin_current_device(),
                       !in_stream_order, .bytes = bytes, .page_bytes = round_up(bytes, page)};
    created->pages =
        mmap(NULL, created->page_bytes + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(created->pages != MAP_FAILED && mprotect(created->pages + created->page_bytes, page, PROT_NONE) == 0,
         "out of memory");
    memset(created->pages, 0xa5, created->page_bytes);
    *data = created->data = created->pages + created->page_bytes - round_up(bytes, 256);
    if (type == cudaMemoryTypeDevice)
        expose(created, false);
    blocks = created;
    return cudaSuccess;
}

static void release(const void *address)
{
    const void *data = *(void *const *)address;
    block **link = &blocks;
    while (*link && (*link)->data != data)
        link = &(*link)->next;
    block *freed = *link;
    MUST(freed && freed->allocated, "freeing what is not allocated");
    *link = freed->next;
    munmap(freed->pages, freed->page_bytes + (size_t)sysconf(_SC_PAGESIZE));
    free(freed);
    standin_count.live--;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    API_CALL;
    return allocate(devPtr, size, cudaMemoryTypeDevice, false);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    API_CALL;
    return allocate(ptr, size, cudaMemoryTypeHost, false);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    API_CALL;
    MUST(flags == cudaMemAttachGlobal, "only global attachment is modelled");
    return allocate(devPtr, size, cudaMemoryTypeManaged, false);
}

/* Neither free promises to wait for queued work, so neither does. */
cudaError_t cudaFree(void *devPtr)
{
    API_CALL;
    standin_require_no_capture();
    release(&devPtr);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *ptr)
{
    return cudaFree(ptr);
}

static void become_allocated(const void *address)
{
    block *fresh = block_at(*(void *const *)address);
    fresh->allocated = true;
    expose(fresh, true);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream)
{
    API_CALL;
    MUST(memPool->device == standin_current_device(), "the pool belongs to another device");
    const cudaError_t error = allocate(ptr, size, cudaMemoryTypeDevice, true);
    if (error == cudaSuccess)
        standin_enqueue(stream, become_allocated, ptr, sizeof *ptr);
    return error;
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    API_CALL;
    standin_require_no_capture();
    standin_enqueue(hStream, release, &devPtr, sizeof devPtr);
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps)
{
    API_CALL;
    MUST(poolProps->allocType == cudaMemAllocationTypePinned &&
             poolProps->location.type == cudaMemLocationTypeDevice,
         "not a device pool");
    if (!standin_may_allocate())
        return cudaErrorMemoryAllocation;
    *memPool = malloc(sizeof **memPool);
    MUST(*memPool, "out of memory");
    (*memPool)->device = poolProps->location.id;
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    API_CALL;
    MUST(memPool && attr == cudaMemPoolAttrReleaseThreshold, "this attribute is not modelled");
    standin_count.pool_keeps_memory = *(const uint64_t *)value == UINT64_MAX;
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep)
{
    API_CALL;
    (void)memPool, (void)minBytesToKeep;
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool)
{
    free(memPool);
    API_CALL;
    standin_count.live--;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    API_CALL;
    const block *found = block_at(ptr);
    *attributes = (struct cudaPointerAttributes){.type = found ? found->type : cudaMemoryTypeUnregistered,
                                                 .device = found ? found->device : -2};
    return cudaSuccess;
}

static const block *block_holding(const char *data, size_t pitch, const rectangle *area)
{
    const block *found = block_at(data);
    MUST(found, "an asynchronous operation on pageable or freed memory");
    MUST(block_at(data + (area->height - 1) * pitch + area->width - 1) == found,
         "an operation runs past its block");
    return found;
}

static void run_rectangle(const void *data)
{
    const rectangle *area = data;
    MUST(block_holding(area->to, area->to_pitch, area)->allocated &&
             (!area->from || block_holding(area->from, area->from_pitch, area)->allocated),
         "memory is used before its allocation");
    for (size_t row = 0; row < area->height; row++) {
        if (area->from)
            memcpy(area->to + row * area->to_pitch, area->from + row * area->from_pitch, area->width);
        else
            memset(area->to + row * area->to_pitch, area->value, area->width);
    }
    standin_count.transfers_run += area->is_transfer;
}

static cudaError_t enqueue_rectangle(rectangle area, bool check_pitch, cudaStream_t stream)
{
    API_CALL;
    const size_t limit = (size_t)standin_max_pitch();
    if (check_pitch && (area.to_pitch < area.width || area.from_pitch < area.width || area.to_pitch > limit ||
                        area.from_pitch > limit))
        return cudaErrorInvalidPitchValue;
    const enum cudaMemoryType to = block_holding(area.to, area.to_pitch, &area)->type;
    const enum cudaMemoryType from =
        area.from ? block_holding(area.from, area.from_pitch, &area)->type : cudaMemoryTypeDevice;
    MUST(to != cudaMemoryTypeHost || (area.from && from != cudaMemoryTypeHost), "this would block the host");
    area.is_transfer = area.from && (to == cudaMemoryTypeDevice) != (from == cudaMemoryTypeDevice);
    if (area.is_transfer) {
        *(to == cudaMemoryTypeDevice ? &standin_count.uploads : &standin_count.downloads) += 1;
        *(to == cudaMemoryTypeDevice ? &standin_count.uploaded_bytes : &standin_count.downloaded_bytes) +=
            (long)(area.width * area.height);
    } else if (area.from) {
        standin_count.device_copies++;
    }
    standin_enqueue(stream, run_rectangle, &area, sizeof area);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    MUST(src && kind == cudaMemcpyDefault, "only inferred directions are modelled");
    return enqueue_rectangle((rectangle){dst, src, dpitch, spitch, width, .height = height}, true, stream);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    MUST(src && kind == cudaMemcpyDefault, "only inferred directions are modelled");
    return enqueue_rectangle((rectangle){dst, src, .width = count, .height = 1}, false, stream);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return enqueue_rectangle((rectangle){devPtr, NULL, pitch, pitch, width, height, .value = value}, true,
                             stream);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    return enqueue_rectangle((rectangle){devPtr, .width = count, .height = 1, .value = value}, false, stream);
}

static cudaError_t hint(const void *data, size_t bytes, long *counter)
{
    API_CALL;
    MUST(bytes > 0 &&
             block_holding(data, 0, &(rectangle){.width = bytes, .height = 1})->type == cudaMemoryTypeManaged,
         "a hint needs managed memory");
    *counter += 1;
    return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream)
{
    MUST(location.type != cudaMemLocationTypeInvalid && flags == 0 && stream, "bad prefetch");
    return hint(devPtr, count, &standin_count.prefetches);
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    MUST(advice && location.type == cudaMemLocationTypeDevice, "bad advice");
    return hint(devPtr, count, &standin_count.advice);
}
#else
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice, cudaStream_t stream)
{
    MUST(dstDevice >= cudaCpuDeviceId && stream, "bad prefetch");
    return hint(devPtr, count, &standin_count.prefetches);
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice, int device)
{
    MUST(advice && device >= 0, "bad advice");
    return hint(devPtr, count, &standin_count.advice);
}
#endif
