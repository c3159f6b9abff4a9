/* Gives a domain new storage in another layout: a grid of a new shape, or new blocks for the ranks. */
#ifndef AETH_MOVE_H
#define AETH_MOVE_H

#include "instance.h"

/* The new numbering takes run 0 from each rank in turn, then run 1, and so on. */
typedef struct {
    int count;
    int64_t starts[AETH_MOST_RUNS]; /* where this rank stores its own */
    const int64_t *lengths;         /* by rank, then run */
} aeth_row_runs;

/* Allocates, with room for `stored` samples. If that or `status` fails on any rank, nothing has changed;
 * otherwise aeth_move() must follow. */
aeth_status aeth_prepare_move(aeth_instance *instance, int domain, int64_t stored, int runs, aeth_status status);

/* Without `rows`, samples keep their coordinates. What has no place in `next` is dropped, and the rest
 * of it is cleared. Goes on past a failure, which all ranks then return. */
aeth_status aeth_move(aeth_instance *instance, int domain, const aeth_layout *next, const aeth_row_runs *rows,
                      aeth_status status);

#endif
