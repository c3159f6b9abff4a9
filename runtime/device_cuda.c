/* device.h on the CUDA runtime, version 12 or 13. */
#include "device.h"

#include <stdatomic.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>

#include "error.h"

/* Marks are reused in turn. A reused one moves later in the same stream, so
 * whoever still holds it waits longer than needed, never too briefly. */
enum { MARK_COUNT = 64 };

struct aeth_device {
    int number;
    size_t max_pitch;
    bool owns_stream;
    cudaStream_t stream;
    cudaStream_t transfers[2]; /* by destination */
    cudaMemPool_t pool;
    cudaEvent_t marks[MARK_COUNT];
    atomic_uint next_mark;
};

static aeth_status check(cudaError_t error, const char *action)
{
    if (error == cudaSuccess)
        return AETH_OK;
    (void)cudaGetLastError(); /* or the caller's next check would find it too */
    return FAIL(error == cudaErrorMemoryAllocation ? AETH_ERROR_MEMORY : AETH_ERROR_DEVICE,
                "%s: %s (CUDA error %d)", action, cudaGetErrorString(error), (int)error);
}

#define CUDA(function, ...) check(function(__VA_ARGS__), #function)

static aeth_status select_device(aeth_device *device, int *previous)
{
    *previous = device->number;
    TRY(CUDA(cudaGetDevice, previous));
    return *previous == device->number ? AETH_OK : CUDA(cudaSetDevice, device->number);
}

static void deselect_device(aeth_device *device, int previous)
{
    if (previous != device->number)
        (void)cudaSetDevice(previous);
}

static aeth_status check_available(const aeth_options *options)
{
    int count = 0;
    if (check(cudaGetDeviceCount(&count), "no usable CUDA driver or device") != AETH_OK)
        return AETH_ERROR_UNAVAILABLE;
    if (options->device < 0 || options->device >= count)
        return FAIL(AETH_ERROR_UNAVAILABLE, "there is no CUDA device %d: found %d", options->device, count);

    int supported = 0;
    TRY(CUDA(cudaDeviceGetAttribute, &supported, cudaDevAttrMemoryPoolsSupported, options->device));
    if (!supported)
        return FAIL(AETH_ERROR_UNAVAILABLE, "CUDA device %d has no stream-ordered memory pools",
                    options->device);

    /* Without this, touching any managed memory while any kernel runs is a crash. */
    TRY(CUDA(cudaDeviceGetAttribute, &supported, cudaDevAttrConcurrentManagedAccess, options->device));
    if (options->unified && !supported)
        return FAIL(AETH_ERROR_UNAVAILABLE,
                    "Unified Memory needs concurrent managed access, which CUDA device %d lacks",
                    options->device);
    return AETH_OK;
}

static aeth_status create_resources(aeth_device *device)
{
    int max_pitch = 0;
    TRY(CUDA(cudaDeviceGetAttribute, &max_pitch, cudaDevAttrMaxPitch, device->number));
    device->max_pitch = (size_t)max_pitch;

    if (device->owns_stream)
        TRY(CUDA(cudaStreamCreateWithFlags, &device->stream, cudaStreamNonBlocking));
    for (aeth_space to = AETH_HOST; to <= AETH_DEVICE; to++)
        TRY(CUDA(cudaStreamCreateWithFlags, &device->transfers[to], cudaStreamNonBlocking));
    for (int mark = 0; mark < MARK_COUNT; mark++)
        TRY(CUDA(cudaEventCreateWithFlags, &device->marks[mark], cudaEventDisableTiming));

    /* A pool of our own, since the default pool's threshold is the application's business. */
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = device->number},
    };
    uint64_t keep_everything = UINT64_MAX;
    TRY(CUDA(cudaMemPoolCreate, &device->pool, &properties));
    return CUDA(cudaMemPoolSetAttribute, device->pool, cudaMemPoolAttrReleaseThreshold, &keep_everything);
}

/* CUDA releases each of these once the work that uses it has ended. */
static void close_device(aeth_device *device)
{
    if (device->pool)
        (void)cudaMemPoolDestroy(device->pool);
    for (int mark = 0; mark < MARK_COUNT && device->marks[mark]; mark++)
        (void)cudaEventDestroy(device->marks[mark]);
    for (aeth_space to = AETH_HOST; to <= AETH_DEVICE && device->transfers[to]; to++)
        (void)cudaStreamDestroy(device->transfers[to]);
    if (device->owns_stream && device->stream)
        (void)cudaStreamDestroy(device->stream);
    free(device);
}

static aeth_status open_device(const aeth_options *options, aeth_device **result)
{
    TRY(check_available(options));
    if (options->stream == cudaStreamPerThread)
        return FAIL(AETH_ERROR_ARGUMENT,
                    "a context needs one stream, but cudaStreamPerThread is another on every thread");
    aeth_device *device = calloc(1, sizeof *device);
    if (!device)
        return FAIL(AETH_ERROR_MEMORY, "out of memory for a context");
    device->number = options->device;
    device->stream = options->stream;
    device->owns_stream = !options->stream;

    int previous;
    aeth_status status = select_device(device, &previous);
    if (status == AETH_OK)
        status = create_resources(device);
    deselect_device(device, previous);
    if (status == AETH_OK)
        *result = device;
    else
        close_device(device);
    return status;
}

static void *get_stream(const aeth_device *device)
{
    return device->stream;
}

static aeth_status is_capturing(aeth_device *device, bool *capturing)
{
    enum cudaStreamCaptureStatus state;
    TRY(CUDA(cudaStreamIsCapturing, device->stream, &state));
    *capturing = state != cudaStreamCaptureStatusNone;
    return AETH_OK;
}

static aeth_status check_launch(int result, const char *kernel)
{
    if (result == cudaSuccess)
        return AETH_OK;
    (void)cudaGetLastError();
    return FAIL(AETH_ERROR_DEVICE, "cannot launch kernel '%s': %s (CUDA error %d)", kernel,
                cudaGetErrorString((cudaError_t)result), result);
}

static aeth_status synchronize(aeth_device *device)
{
    return CUDA(cudaStreamSynchronize, device->stream);
}

static aeth_status allocate(aeth_device *device, aeth_memory_kind kind, size_t bytes, const char *purpose,
                            void **block)
{
    const cudaError_t error = kind == AETH_PINNED ? cudaMallocHost(block, bytes)
                              : kind == AETH_MANAGED
                                  ? cudaMallocManaged(block, bytes, cudaMemAttachGlobal)
                                  : cudaMallocFromPoolAsync(block, bytes, device->pool, device->stream);
    const aeth_status status = check(error, "allocation failed");
    if (status != AETH_ERROR_MEMORY)
        return status;
    const char *name = kind == AETH_PINNED ? "pinned" : kind == AETH_MANAGED ? "managed" : "device";
    return FAIL(status, "out of %s memory: '%s' needs %zu bytes", name, purpose, bytes);
}

static void free_block(aeth_device *device, aeth_memory_kind kind, void *block)
{
    if (kind == AETH_PINNED)
        (void)cudaFreeHost(block);
    else if (kind == AETH_MANAGED)
        (void)cudaFree(block);
    else
        (void)cudaFreeAsync(block, device->stream);
}

static aeth_status trim(aeth_device *device)
{
    TRY(synchronize(device)); /* the pool counts a block as spare once its free has been seen to run */
    return CUDA(cudaMemPoolTrimTo, device->pool, 0);
}

static aeth_status classify(aeth_device *device, const void *address, aeth_memory_kind *kind)
{
    struct cudaPointerAttributes attributes;
    TRY(CUDA(cudaPointerGetAttributes, &attributes, address));
    switch (attributes.type) {
    case cudaMemoryTypeHost: *kind = AETH_PINNED; break;
    case cudaMemoryTypeManaged: *kind = AETH_MANAGED; break;
    case cudaMemoryTypeDevice:
        *kind = attributes.device == device->number ? AETH_ON_DEVICE : AETH_ON_OTHER_DEVICE;
        break;
    default: *kind = AETH_PAGEABLE; break;
    }
    return AETH_OK;
}

/* CUDA 13 names a place by a structure, and 12 by a device number. */
#if CUDART_VERSION >= 13000
static struct cudaMemLocation location(const aeth_device *device, aeth_space space)
{
    return (struct cudaMemLocation){.type = space == AETH_HOST ? cudaMemLocationTypeHost
                                                               : cudaMemLocationTypeDevice,
                                    .id = device->number};
}
#define PREFETCH(data, bytes, where, stream) CUDA(cudaMemPrefetchAsync, data, bytes, where, 0, stream)
#else
static int location(const aeth_device *device, aeth_space space)
{
    return space == AETH_HOST ? cudaCpuDeviceId : device->number;
}
#define PREFETCH(data, bytes, where, stream) CUDA(cudaMemPrefetchAsync, data, bytes, where, stream)
#endif

static aeth_status advise(aeth_device *device, void *block, size_t bytes, bool read_mostly)
{
    /* A pooled block may carry its last user's advice. */
    const enum cudaMemoryAdvise sharing =
        read_mostly ? cudaMemAdviseSetReadMostly : cudaMemAdviseUnsetReadMostly;
    TRY(CUDA(cudaMemAdvise, block, bytes, sharing, location(device, AETH_DEVICE)));
    return CUDA(cudaMemAdvise, block, bytes, cudaMemAdviseSetPreferredLocation,
                location(device, AETH_DEVICE));
}

/* CUDA sets only bytes. Identities differ from their first byte in at most two others, set by striding.
 * Two-dimensional calls limit the pitch, so wider rows go one at a time. */
static aeth_status fill(aeth_device *device, const aeth_memory *memory, uint64_t bits)
{
    const unsigned char *bytes = (const unsigned char *)&bits;
    const size_t size = memory->sample_stride, count = (size_t)memory->count,
                 rows = (size_t)memory->components;
    if (!bits && rows > 1 && memory->component_stride <= device->max_pitch)
        return CUDA(cudaMemset2DAsync, memory->data, memory->component_stride, 0, count * size, rows,
                    device->stream);
    for (size_t row = 0; row < rows; row++) {
        char *data = (char *)memory->data + row * memory->component_stride;
        TRY(CUDA(cudaMemsetAsync, data, bytes[0], count * size, device->stream));
        for (size_t k = 1; k < size; k++)
            if (bytes[k] != bytes[0])
                TRY(CUDA(cudaMemset2DAsync, data + k, size, bytes[k], 1, count, device->stream));
    }
    return AETH_OK;
}

static aeth_status copy_on(aeth_device *device, cudaStream_t stream, const aeth_memory *to,
                           const aeth_memory *from)
{
    const size_t size = aeth_scalar_size(to->scalar), count = (size_t)to->count,
                 rows = (size_t)to->components;
    const bool adjacent = to->sample_stride == size && from->sample_stride == size;
    /* Within a device, CUDA promises two-dimensional copies only at pitches of its own choosing. */
    if (adjacent && rows > 1 && to->space != from->space && to->component_stride <= device->max_pitch &&
        from->component_stride <= device->max_pitch)
        return CUDA(cudaMemcpy2DAsync, to->data, to->component_stride, from->data, from->component_stride,
                    count * size, rows, cudaMemcpyDefault, stream);

    for (size_t row = 0; row < rows; row++) {
        char *target = (char *)to->data + row * to->component_stride;
        const char *source = (const char *)from->data + row * from->component_stride;
        if (adjacent)
            TRY(CUDA(cudaMemcpyAsync, target, source, count * size, cudaMemcpyDefault, stream));
        else
            TRY(CUDA(cudaMemcpy2DAsync, target, to->sample_stride, source, from->sample_stride, size, count,
                     cudaMemcpyDefault, stream));
    }
    return AETH_OK;
}

static aeth_status copy(aeth_device *device, const aeth_memory *to, const aeth_memory *from)
{
    return copy_on(device, device->stream, to, from);
}

static aeth_status prefetch(aeth_device *device, cudaStream_t stream, const aeth_memory *to)
{
    const size_t bytes =
        (size_t)(to->components - 1) * to->component_stride + (size_t)to->count * to->sample_stride;
    return PREFETCH(to->data, bytes, location(device, to->space), stream);
}

static aeth_status transfer(aeth_device *device, const aeth_memory *to, const aeth_memory *from,
                            aeth_event *after, aeth_event *done)
{
    cudaStream_t stream = device->transfers[to->space];
    if (after)
        TRY(CUDA(cudaStreamWaitEvent, stream, (cudaEvent_t)after, 0));
    aeth_status status = AETH_OK;
    if (to->count > 0)
        status = to->data == from->data ? prefetch(device, stream, to) : copy_on(device, stream, to, from);
    if (status == AETH_OK)
        status = CUDA(cudaEventRecord, (cudaEvent_t)done, stream);
    if (status != AETH_OK)
        (void)cudaStreamSynchronize(stream); /* no event covers what did start */
    return status;
}

static aeth_status create_event(aeth_event **event)
{
    cudaEvent_t created;
    TRY(CUDA(cudaEventCreateWithFlags, &created, cudaEventDisableTiming));
    *event = (aeth_event *)created;
    return AETH_OK;
}

static void destroy_event(aeth_event *event)
{
    (void)cudaEventDestroy((cudaEvent_t)event);
}

static aeth_status mark(aeth_device *device, aeth_event **event)
{
    cudaEvent_t next = device->marks[atomic_fetch_add(&device->next_mark, 1) % MARK_COUNT];
    const aeth_status status = CUDA(cudaEventRecord, next, device->stream);
    if (status != AETH_OK)
        (void)cudaStreamSynchronize(device->stream); /* likewise */
    *event = (aeth_event *)next;
    return status;
}

static aeth_status await(aeth_device *device, aeth_space waiter, aeth_event *event)
{
    if (waiter == AETH_HOST)
        return CUDA(cudaEventSynchronize, (cudaEvent_t)event);
    return CUDA(cudaStreamWaitEvent, device->stream, (cudaEvent_t)event, 0);
}

const aeth_device_ops aeth_cuda_ops = {
    .open = open_device,
    .close = close_device,
    .stream = get_stream,
    .select = select_device,
    .deselect = deselect_device,
    .is_capturing = is_capturing,
    .check_launch = check_launch,
    .synchronize = synchronize,
    .allocate = allocate,
    .free = free_block,
    .trim = trim,
    .classify = classify,
    .advise = advise,
    .fill = fill,
    .copy = copy,
    .transfer = transfer,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .mark = mark,
    .await = await,
};
