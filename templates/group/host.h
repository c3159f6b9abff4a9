/* The barriers of an OpenMP team. Part of threads.h. OpenMP has none for a part of a team, so those count
 * their arrivals in an aeth_barrier. */
#ifndef AETH_GROUP_HOST_H
#define AETH_GROUP_HOST_H

#include <omp.h>
#include <sched.h>
#include <stdlib.h>

AETH_GROUP_ENTRY __attribute__((noreturn)) void aeth_group_misuse(const char *rule)
{
    fprintf(stderr, "aether groups: %s\n", rule);
    abort();
}

AETH_GROUP_ENTRY int aeth_thread_in_block(void)
{
    return omp_get_thread_num();
}

AETH_GROUP_ENTRY int aeth_threads_in_block(void)
{
    return omp_get_num_threads();
}

AETH_GROUP_ENTRY int aeth_count_lanes(unsigned lanes)
{
    return __builtin_popcount(lanes);
}

/* One construct serves every call site, so OpenMP sees all threads reach the same barrier. */
AETH_GROUP_ENTRY void aeth_wait_for_block(bool aligned)
{
    (void)aligned;
#pragma omp barrier
}

/* The count never wraps, so a thread's ticket tells it which round it is in. */
AETH_GROUP_ENTRY void aeth_wait_at_barrier(aeth_barrier *barrier, int threads)
{
    enum { SPINS_BEFORE_YIELDING = 2000 };
    const uint64_t ticket = __atomic_fetch_add(&barrier->arrivals, 1, __ATOMIC_ACQ_REL);
    const uint64_t round_end = ticket - ticket % (uint64_t)threads + (uint64_t)threads;
    for (uint64_t spins = 0; __atomic_load_n(&barrier->arrivals, __ATOMIC_ACQUIRE) < round_end; spins++)
        if (spins >= SPINS_BEFORE_YIELDING)
            sched_yield();
}

AETH_GROUP_ENTRY void aeth_wait_for_lanes(aeth_barrier *barrier, unsigned lanes)
{
    aeth_wait_at_barrier(barrier, aeth_count_lanes(lanes));
}

AETH_GROUP_ENTRY void aeth_wait_for_warps(aeth_barrier *barrier, int name, int threads)
{
    (void)name;
    aeth_wait_at_barrier(barrier, threads);
}

AETH_GROUP_ENTRY void aeth_open_barrier(aeth_barrier *barrier, int threads)
{
    (void)threads;
    barrier->arrivals = 0;
    barrier->votes = 0;
}

AETH_GROUP_ENTRY void aeth_leave_barrier(aeth_barrier *barrier)
{
    (void)barrier;
}

AETH_GROUP_ENTRY unsigned aeth_vote(aeth_barrier *barrier, unsigned lanes, bool predicate)
{
    const unsigned own = 1U << aeth_thread_in_block() % AETH_WARP_THREADS;
    if (predicate)
        __atomic_fetch_or(&barrier->votes, own, __ATOMIC_RELAXED);
    else
        __atomic_fetch_and(&barrier->votes, ~own, __ATOMIC_RELAXED);
    aeth_wait_for_lanes(barrier, lanes);
    const unsigned votes = __atomic_load_n(&barrier->votes, __ATOMIC_RELAXED);
    aeth_wait_for_lanes(barrier, lanes);
    return votes;
}

#endif
