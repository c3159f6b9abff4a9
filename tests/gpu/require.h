#ifndef GPU_REQUIRE_H
#define GPU_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

#include <aether.h>

enum { EXIT_NO_GPU = 77 };

static inline void require(bool condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static inline void check(aeth_status status)
{
    require(status == AETH_OK, aeth_last_error());
}

static inline aeth_context *require_gpu(aeth_options options)
{
    aeth_context *context;
    const aeth_status status = aeth_context_create(&options, &context);
    if (status == AETH_ERROR_UNAVAILABLE) {
        fprintf(stderr, "%s\n", aeth_last_error());
        exit(EXIT_NO_GPU);
    }
    check(status);
    return context;
}

/* From 0 up to 1, repeatably. */
static inline double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

#endif
