/* A context: the target, its limits and its pools. */
#include "context.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "error.h"
#include "network.h"

/* From the kernel, since glibc adds up the separate caches of an AMD processor's dies. */
static int64_t last_level_cache_bytes(void)
{
    int64_t largest = 0;
    for (int index = 0;; index++) {
        char text[64];
        (void)snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        FILE *file = fopen(text, "r");
        if (!file)
            return largest ? largest : 32 << 20;
        const int64_t bytes = fgets(text, sizeof text, file) ? strtoll(text, NULL, 10) * 1024 : 0;
        (void)fclose(file);
        if (bytes > largest)
            largest = bytes;
    }
}

static aeth_status find_backend(aeth_target target, const aeth_device_ops **gpu)
{
    *gpu = NULL;
    if (target == AETH_CPU)
        return AETH_OK;
    if (target != AETH_CUDA)
        return FAIL(AETH_ERROR_ARGUMENT, "unknown target %d", (int)target);
#ifdef AETH_WITH_CUDA
    *gpu = &aeth_cuda_ops;
    return AETH_OK;
#else
    return FAIL(AETH_ERROR_UNAVAILABLE,
                "this runtime was built without CUDA: configure with -DAETHER_CUDA=ON");
#endif
}

aeth_status aeth_context_create(const aeth_options *options, aeth_context **context)
{
    static const aeth_options defaults;
    const int most_threads = 4096; /* OpenMP ends the process if it cannot start them */
    REQUIRE(context);
    *context = NULL;
    options = options ? options : &defaults;
    if (options->threads < 0 || options->threads > most_threads)
        return FAIL(AETH_ERROR_ARGUMENT, "%d threads: expected 1 to %d, or 0 for all", options->threads,
                    most_threads);

    const aeth_device_ops *gpu;
    aeth_device *device = NULL;
    TRY(find_backend(options->target, &gpu));
    if (gpu)
        TRY(gpu->open(options, &device));

    aeth_context *created = calloc(1, sizeof *created);
    if (!created) {
        if (gpu)
            gpu->close(device);
        return FAIL(AETH_ERROR_MEMORY, "out of memory for a context");
    }
    const bool unified = gpu && options->unified;
    const aeth_memory_kind kind = unified ? AETH_MANAGED : gpu ? AETH_PINNED : AETH_PAGEABLE;
    *created = (aeth_context){
        .space = gpu ? AETH_DEVICE : AETH_HOST,
        .gpu = gpu,
        .device = device,
        .unified = unified,
        .threads = options->threads ? options->threads : omp_get_max_threads(),
        .exact_threads = options->exact_threads,
        .cache_bytes = last_level_cache_bytes(),
        .pool = {.gpu = gpu, .device = device, .kind = kind, .lock = AETH_FREE_LOCK},
        .scratch = {.kind = AETH_PAGEABLE, .is_scratch = true, .lock = AETH_FREE_LOCK},
        .sharing = AETH_FREE_LOCK,
    };
    *context = created;
    return AETH_OK;
}

aeth_status aeth_context_trim(aeth_context *context)
{
    REQUIRE(context);
    if (!context->gpu) {
        aeth_pool_trim(&context->pool);
        aeth_pool_trim(&context->scratch);
        return AETH_OK;
    }
    int previous;
    aeth_status status = context->gpu->select(context->device, &previous);
    bool capturing = false;
    if (status == AETH_OK)
        status = context->gpu->is_capturing(context->device, &capturing);
    if (capturing)
        status = FAIL(AETH_ERROR_BUSY, "cannot free a context's memory while its stream is being captured");
    else
        aeth_pool_trim(&context->pool);
    if (status == AETH_OK)
        status = context->gpu->trim(context->device);
    context->gpu->deselect(context->device, previous);
    return status;
}

aeth_status aeth_context_destroy(aeth_context *context)
{
    if (!context)
        return AETH_OK;
    const int instances = context->instances;
    if (instances > 0)
        return FAIL(AETH_ERROR_BUSY, "cannot destroy a context before its instances: %d left", instances);
    const aeth_status status = aeth_context_trim(context);
    if (status == AETH_ERROR_BUSY)
        return status;
    if (context->gpu)
        context->gpu->close(context->device);
    if (context->network)
        context->network->ops->close(context->network);
    free(context);
    return status;
}

int aeth_rank(const aeth_context *context)
{
    return context && context->network ? context->network->rank : 0;
}

int aeth_rank_count(const aeth_context *context)
{
    return context && context->network ? context->network->ranks : 1;
}

void *aeth_context_stream(const aeth_context *context)
{
    return context && context->gpu ? context->gpu->stream(context->device) : NULL;
}
