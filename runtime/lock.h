/* A lock that costs one atomic instruction when it is free. A mutex takes a second one to look for
 * sleepers, and a short launch would spend a third of its time there.
 *
 * So no one is woken. Those who wait queue on a mutex, and the first of them keeps looking. A newcomer joins
 * the queue even when the lock is free, or a loop of launches would never let them in.
 */
#ifndef AETH_LOCK_H
#define AETH_LOCK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool is_held;
    atomic_int waiting;
    pthread_mutex_t queue;
} aeth_lock;

#define AETH_FREE_LOCK {.queue = PTHREAD_MUTEX_INITIALIZER}

void aeth_wait_for_lock(aeth_lock *lock);

static inline void aeth_take_lock(aeth_lock *lock)
{
    if (atomic_load_explicit(&lock->waiting, memory_order_relaxed) > 0 ||
        atomic_exchange_explicit(&lock->is_held, true, memory_order_acquire))
        aeth_wait_for_lock(lock);
}

static inline void aeth_release_lock(aeth_lock *lock)
{
    atomic_store_explicit(&lock->is_held, false, memory_order_release);
}

#endif
