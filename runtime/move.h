/* Gives a domain new storage in another layout: a grid of a new shape, or new blocks for the ranks. */
#ifndef AETH_MOVE_H
#define AETH_MOVE_H

#include "instance.h"

/* Allocates, with room for `stored` samples. If that or `status` fails on any rank, nothing has changed;
 * otherwise aeth_move() must follow. */
aeth_status aeth_prepare_move(aeth_instance *instance, int domain, int64_t stored, bool renumbers,
                              aeth_status status);

/* Without `starts`, samples keep their coordinates. With them, the new numbering takes the first of each
 * rank's instance->row_counts in turn, then the second, and `starts` says where this rank stores those two
 * runs. What has no place in `next` is dropped, and the rest of it is cleared. Goes on past a failure, which
 * all ranks then return. */
aeth_status aeth_move(aeth_instance *instance, int domain, const aeth_layout *next, const int64_t *starts,
                      aeth_status status);

#endif
