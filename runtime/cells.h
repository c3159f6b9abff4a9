/* Host loops over a plane's cells, each specialised for the policy and type.
 * Those that return a slot give the lowest that is out of headroom, or AETH_NO_SLOT. */
#ifndef AETH_CELLS_H
#define AETH_CELLS_H

#include "host_memory.h"

typedef struct {
    aeth_policy policy;
    aeth_scalar scalar; /* of a total */
    int width;
    aeth_array words;
    aeth_isa isa; /* that the loops may use */
} aeth_plane;

static inline aeth_scalar aeth_word_scalar(aeth_policy policy, aeth_scalar scalar)
{
    return policy == AETH_BINNED || policy == AETH_EXACT ? AETH_U64 : scalar;
}

/* What every word holds, in the result's first bytes: of a cleared cell, and of one that will be merged. */
uint64_t aeth_cell_identity(aeth_policy policy, aeth_scalar scalar);
uint64_t aeth_cell_neutral(aeth_policy policy, aeth_scalar scalar);

/* Between slots begin to end - 1 and their totals, for policies of several words. */
int64_t aeth_cells_deliver(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end);
int64_t aeth_cells_seed(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end);

/* These add to those slots what a sink collected. */
int64_t aeth_cells_merge(const aeth_plane *plane, const void *cells, int64_t begin, int64_t end);
int64_t aeth_cells_replay(const aeth_plane *plane, const aeth_addition *log, int64_t count, int64_t begin,
                          int64_t end);

#endif
