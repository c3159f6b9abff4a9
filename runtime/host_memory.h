/* Bulk work on host arrays. Threads take the same shares as in a kernel, so a
 * page is first touched, and later cached, by the thread that will use it. */
#ifndef AETH_HOST_MEMORY_H
#define AETH_HOST_MEMORY_H

#include <aether.h>

typedef struct {
    int64_t begin, end;
} aeth_span;

static inline aeth_memory aeth_as_bytes(const void *data, aeth_space space, int64_t count)
{
    return (aeth_memory){(void *)data, space, AETH_BOOL, count, .components = 1, .sample_stride = 1};
}

/* Samples begin to end - 1 of `memory`. */
static inline aeth_memory aeth_samples(aeth_memory memory, int64_t begin, int64_t end)
{
    memory.data = (char *)memory.data + (size_t)begin * memory.sample_stride;
    memory.count = end - begin;
    return memory;
}

/* Components begin to end - 1 of `memory`. */
static inline aeth_memory aeth_components(aeth_memory memory, int begin, int end)
{
    memory.data = (char *)memory.data + (size_t)begin * memory.component_stride;
    memory.components = end - begin;
    return memory;
}

/* For a `for` statement. The table may be NULL when it is empty. */
#define EACH_OF(item, table, count) \
    __typeof__ (&*(table))(item) = (table); \
    (count) > 0 && (item) < (table) + (count); \
    (item)++

static inline int64_t aeth_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t aeth_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The result may lie outside the array, for indices that make up for it. */
static inline void *aeth_shifted(void *data, int64_t bytes)
{
    return data ? (void *)((uintptr_t)data + (uintptr_t)bytes) : NULL; /* NOLINT(performance-no-int-to-ptr) */
}

/* Works on samples begin to end - 1, and gives the lowest that it objects to, or AETH_NO_SLOT. */
typedef int64_t aeth_share_task(const void *job, int64_t begin, int64_t end);
#define AETH_NO_SLOT INT64_MAX

int64_t aeth_in_shares(aeth_share_task *task, const void *job, int64_t count, int threads);

/* These repeat the first bytes of `bits` in adjacent elements. */
void aeth_fill_words(void *data, size_t size, size_t count, uint64_t bits);
void aeth_host_fill(aeth_memory memory, uint64_t bits, int threads);

#endif
