/* Drops the rows that a kernel flagged. The rest keep their order. */
#ifndef AETH_REMOVAL_H
#define AETH_REMOVAL_H

#include "instance.h"

typedef struct {
    aeth_block flags; /* a byte for each sample, in the memory where kernels run */
    int64_t rows;     /* that have a flag */
} aeth_removal;

/* Before the launch: flags.data becomes its aeth_launch_info.removed. */
aeth_status aeth_begin_removal(aeth_instance *instance, int domain, int64_t rows, aeth_removal *removal);

/* Closes the gaps among the stored samples from `first` on, in every member, which it acquires and releases
 * itself. Flag k belongs to sample first + k, and rows without a flag are kept. *kept is how many of them
 * remain: the caller sets the count. Waits for a GPU. */
aeth_status aeth_remove_rows(aeth_instance *instance, int domain, const aeth_removal *removal, int64_t first,
                             int64_t *kept);

/* Whether or not rows were removed. Does nothing to a zeroed removal. */
void aeth_end_removal(aeth_context *context, aeth_removal *removal);

#endif
