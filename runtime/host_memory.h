/* Bulk work on host arrays. Threads take the same shares as in a kernel, so a
 * page is first touched, and later cached, by the thread that will use it. */
#ifndef AETH_HOST_MEMORY_H
#define AETH_HOST_MEMORY_H

#include <aether.h>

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

typedef void aeth_host_task(const aeth_memory *to, const aeth_memory *from);

/* Runs `task` on each thread's share of both arrays. */
void aeth_in_shares(aeth_host_task *task, const aeth_memory *to, const aeth_memory *from, int threads);

aeth_host_task aeth_host_zero; /* of adjacent samples; ignores `from` */
aeth_host_task aeth_host_copy; /* between any layouts */

/* The totals of a compensated plane, which may replace its own values. */
aeth_host_task aeth_host_deliver;

#endif
