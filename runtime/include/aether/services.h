/* GPU code that works on whole arrays for the runtime, which is built without nvcc.
 * A module that needs it carries a copy of templates/services/.
 *
 * Each service enqueues its work on `stream` and returns a cudaError_t. Pointers are to device memory.
 * Counts are positive, and element sizes are 1, 4 or 8 bytes.
 */
#ifndef AETHER_SERVICES_H
#define AETHER_SERVICES_H

#include <stddef.h>
#include <stdint.h>

/* A sort or a running sum cuts its array into strips, one for each warp. */
enum { AETH_SHORTEST_STRIP = 1024, AETH_MOST_STRIPS = 4096, AETH_DIGIT_BITS = 8 };

static inline int64_t aeth_strip_count(int64_t count)
{
    const int64_t strips = (count - 1) / AETH_SHORTEST_STRIP + 1;
    return strips < AETH_MOST_STRIPS ? strips : (int64_t)AETH_MOST_STRIPS;
}

/* The words of `scratch` that a service on `count` samples may use. */
static inline int64_t aeth_service_words(int64_t count)
{
    return AETH_MOST_STRIPS + (aeth_strip_count(count) << AETH_DIGIT_BITS);
}

/* Keys, read as unsigned, with their samples. */
typedef struct {
    void *keys;
    size_t key_size;
    int64_t *samples; /* NULL: 0, 1, 2, ... */
} aeth_keyed;

typedef struct {
    uint64_t largest;
    uint64_t varying; /* the bits in which some keys differ */
} aeth_key_survey;

/* Element (x, y, z, component) of a box. Strides count bytes, and may be 0 in a source. */
typedef struct {
    void *data;
    int64_t stride[4];
} aeth_strided;

typedef struct aeth_cuda_services {
    /* *survey starts at zero. */
    int (*survey_keys)(void *stream, aeth_keyed from, int64_t count, aeth_key_survey *survey);

    /* A stable sort by the digit at bit `shift`, into keys of 8 bytes. */
    int (*sort_by_digit)(void *stream, aeth_keyed to, aeth_keyed from, int64_t count, int shift,
                         int64_t *scratch);

    /* Sets starts[k] to the number of keys below k, for k up to `groups`. They start at zero. */
    int (*find_starts)(void *stream, int64_t *starts, int64_t groups, const uint64_t *sorted, int64_t count,
                       int64_t *scratch);

    /* Flags each key that equals the one before. */
    int (*flag_repeats)(void *stream, uint8_t *flags, const uint64_t *sorted, int64_t count);

    /* Lists the samples whose flag is 0, then `count` itself. Leaves how many it found in scratch[0]. */
    int (*list_unflagged)(void *stream, int64_t *list, const uint8_t *flags, int64_t count, int64_t *scratch);

    /* to[i] = from[list[i]] */
    int (*gather)(void *stream, void *to, const void *from, const int64_t *list, int64_t count, size_t size);

    /* The two boxes must not overlap. `extent` is in host memory. */
    int (*copy_box)(void *stream, aeth_strided to, aeth_strided from, const int64_t extent[4], size_t size);
    int (*swap_box)(void *stream, aeth_strided a, aeth_strided b, const int64_t extent[4], size_t size);
} aeth_cuda_services;

#endif
