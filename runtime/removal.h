/* Drops the rows that a kernel flagged. The rest keep their order. */
#ifndef AETH_REMOVAL_H
#define AETH_REMOVAL_H

#include "instance.h"

typedef struct {
    aeth_block flags; /* a byte for each sample, in the memory where kernels run */
    int64_t count;    /* the domain's when the removal began */
} aeth_removal;

/* Before the launch: flags.data becomes its aeth_launch_info.removed. */
aeth_status aeth_begin_removal(aeth_instance *instance, int domain, aeth_removal *removal);

/* Closes the gaps in every member, which it acquires and releases itself. The caller then makes *kept
 * the domain's count. Rows committed since the removal began are kept. Waits for a GPU. */
aeth_status aeth_remove_rows(aeth_instance *instance, int domain, const aeth_removal *removal, int64_t *kept);

/* Whether or not rows were removed. Does nothing to a zeroed removal. */
void aeth_end_removal(aeth_context *context, aeth_removal *removal);

#endif
