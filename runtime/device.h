/* What the runtime needs of a GPU. No other file sees CUDA's headers, and a
 * build without the toolkit simply has no implementation.
 *
 * A device has three streams: one for kernels, clears, allocation and copies
 * within the device, and one for each direction of transfer.
 */
#ifndef AETH_DEVICE_H
#define AETH_DEVICE_H

#include <aether.h>

typedef struct aeth_device aeth_device;
typedef struct aeth_event aeth_event;

typedef enum {
    AETH_PAGEABLE,
    AETH_PINNED,
    AETH_MANAGED,
    AETH_ON_DEVICE,
    AETH_ON_OTHER_DEVICE
} aeth_memory_kind;

typedef struct {
    aeth_status (*open)(const aeth_options *options, aeth_device **device);
    void (*close)(aeth_device *device);
    void *(*stream)(const aeth_device *device);

    /* Every call below needs the device to be the thread's current one. */
    aeth_status (*select)(aeth_device *device, int *previous);
    void (*deselect)(aeth_device *device, int previous);
    aeth_status (*is_capturing)(aeth_device *device, bool *capturing);
    aeth_status (*check_launch)(int result, const char *kernel);
    aeth_status (*synchronize)(aeth_device *device);

    /* Pinned, managed or device memory; the last in stream order. `purpose` is for messages. */
    aeth_status (*allocate)(aeth_device *device, aeth_memory_kind kind, size_t bytes, const char *purpose,
                            void **block);
    void (*free)(aeth_device *device, aeth_memory_kind kind, void *block);
    aeth_status (*trim)(aeth_device *device);
    aeth_status (*classify)(aeth_device *device, const void *address, aeth_memory_kind *kind);
    aeth_status (*advise)(aeth_device *device, void *block, size_t bytes, bool read_mostly);

    /* On the kernels' stream. */
    aeth_status (*fill)(aeth_device *device, const aeth_memory *memory, uint64_t bits);
    aeth_status (*copy)(aeth_device *device, const aeth_memory *to, const aeth_memory *from);

    /* On a transfer stream, once `after` (if any) has happened; then records
     * `done`. Prefetches if both are the same memory. */
    aeth_status (*transfer)(aeth_device *device, const aeth_memory *to, const aeth_memory *from,
                            aeth_event *after, aeth_event *done);
    aeth_status (*create_event)(aeth_event **event);
    void (*destroy_event)(aeth_event *event);

    /* Lends an event that happens no earlier than all now on the kernels' stream. */
    aeth_status (*mark)(aeth_device *device, aeth_event **event);

    /* Holds back the calling thread (host) or the kernels' stream (device). */
    aeth_status (*await)(aeth_device *device, aeth_space waiter, aeth_event *event);
} aeth_device_ops;

extern const aeth_device_ops aeth_cuda_ops;

#endif
