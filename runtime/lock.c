#include "lock.h"

#include <time.h>

enum { SPINS = 4000, FIRST_NAP = 10000, LONGEST_NAP = 1000000 }; /* naps in nanoseconds */

void aeth_wait_for_lock(aeth_lock *lock)
{
    lock->waiting++;
    pthread_mutex_lock(&lock->queue);

    /* Naps grow by an eighth, so that oversleeping stays a small part of the wait. */
    for (long spins = 0, nap = FIRST_NAP; lock->is_held || atomic_exchange(&lock->is_held, true); spins++) {
        if (spins < SPINS)
            continue;
        (void)nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        nap += nap < LONGEST_NAP ? nap / 8 : 0;
    }
    pthread_mutex_unlock(&lock->queue);
    lock->waiting--;
}
