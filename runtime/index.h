/* Groups a domain's samples by an integer field, in the memory where kernels run. */
#ifndef AETH_INDEX_H
#define AETH_INDEX_H

#include "instance.h"

/* What an aeth_index points into. It starts zeroed, and later builds reuse it. */
typedef struct {
    aeth_block order, starts, keys;
} aeth_index_store;

/* Acquires and releases the key itself. Waits for a GPU, so it cannot be captured.
 * After a failure, *built is unusable until a build succeeds. */
aeth_status aeth_build_index(aeth_instance *instance, int index, aeth_index_store *store, aeth_index *built);

void aeth_drop_index(aeth_context *context, aeth_index_store *store);

#endif
