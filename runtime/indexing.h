/* The steps of building an index, which index.c takes in the same order on either target. */
#ifndef AETH_INDEXING_H
#define AETH_INDEXING_H

#include "index.h"
#include "workspace.h"

/* The key is acquired, and there is at least one sample. */
typedef struct {
    aeth_instance *instance;
    const char *name;
    aeth_index_store *store;
    aeth_keyed field;
    int64_t count;
    int threads;
    aeth_key_survey survey;
    bool is_dense;  /* every key up to the largest gets a group */
    int64_t groups; /* if not dense, found after sorting */
    aeth_block scratch;
} aeth_indexing;

typedef struct {
    int digit_bits;
    aeth_status (*survey)(aeth_indexing *job);
    aeth_status (*sort_by_digit)(aeth_indexing *job, aeth_keyed to, aeth_keyed from, int shift);
    /* Fills the store's starts, and unless dense its keys. `spare` has count + 1 words. */
    aeth_status (*find_groups)(aeth_indexing *job, const uint64_t *sorted, void *spare);
} aeth_indexing_steps;

extern const aeth_indexing_steps aeth_cpu_indexing, aeth_gpu_indexing;

/* The most counters that are worth their memory, and the time to scan them. */
static inline int64_t aeth_most_counters(int64_t count)
{
    return 8 * count + 4096;
}

/* On the CPU, builds a dense index in one pass, with a counter for each thread and key. */
aeth_status aeth_index_by_counting(aeth_indexing *job);

/* Makes room in the store for job->groups. */
aeth_status aeth_reserve_groups(aeth_indexing *job);

static inline uint64_t aeth_key_at(aeth_keyed from, int64_t sample)
{
    return from.key_size == 4 ? ((const uint32_t *)from.keys)[sample] : ((const uint64_t *)from.keys)[sample];
}

#endif
