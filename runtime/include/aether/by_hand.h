/* The runtime's part of <aether_planes.h>. docs/accumulation.md is the manual. */
#ifndef AETHER_BY_HAND_H
#define AETHER_BY_HAND_H

#include <aether.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fails unless `lanes` is an open view of all that a plane of this scalar stores. */
aeth_status aeth_policy_of(const aeth_view *lanes, aeth_scalar scalar, aeth_policy *policy);

/* Hands out a domain's spare rows. Kernels take it by value. */
typedef struct {
    uint64_t *next; /* in the memory where the kernels run */
    int64_t capacity;
    struct aeth_counter_loan *loan; /* the runtime's */
} aeth_counter;

/* Opens every member of the domain for reading and writing in `space`, until
 * aeth_close_counter(). Failure leaves *counter as it was. */
aeth_status aeth_open_counter(aeth_instance *instance, int domain, aeth_space space, aeth_counter *counter);

/* Drops the rows that were not committed, and zeroes *counter. Closing a zeroed counter does nothing. */
aeth_status aeth_close_counter(aeth_counter *counter);

/* A field's rows, up to the capacity. The view is the counter's, and needs no closing. */
aeth_status aeth_counter_field(const aeth_counter *counter, int member, aeth_view *view);

/* The rest wait for the context's stream. Call none of them while CPU threads append. */

/* The domain's count plus the rows claimed since, whether or not they fit. */
aeth_status aeth_raw_count(const aeth_counter *counter, int64_t *count);

/* Whether a claim has been refused since the counter was opened or last checked. */
aeth_status aeth_overflowed(const aeth_counter *counter, bool *overflowed);

/* If so, gives AETH_ERROR_OVERFLOW with the capacity needed, and forgets it. */
aeth_status aeth_check_overflow(const aeth_counter *counter);

/* Drops the rows claimed since the last commit, but remembers an overflow. */
aeth_status aeth_reset_counter(const aeth_counter *counter);

/* Adds the claimed rows that fit to the domain, then resets. An overflow is no
 * failure here. `count`, unless NULL, gets the domain's new count. */
aeth_status aeth_commit(const aeth_counter *counter, int64_t *count);

#ifdef __cplusplus
}
#endif

#endif
