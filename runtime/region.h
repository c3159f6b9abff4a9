/* A box of cells in memory, with all their components. */
#ifndef AETH_REGION_H
#define AETH_REGION_H

#include <aether/services.h>

#include "context.h"
#include "layout.h"

typedef struct {
    aeth_strided start;
    int64_t extent[4]; /* x, y, z, component */
    size_t size;       /* of an element */
    aeth_space space;
} aeth_region;

/* `memory` begins at sample 0 of `storage`. */
aeth_region aeth_region_in(aeth_memory memory, const aeth_grid *storage, aeth_box box);

/* Adjacent elements at `data`, as many as `like` has and in its order. */
aeth_region aeth_packed_like(const aeth_region *like, void *data, aeth_space space);

static inline int64_t aeth_elements_in(const aeth_region *region)
{
    return region->extent[0] * region->extent[1] * region->extent[2] * region->extent[3];
}

/* Like aeth_in_shares(), over the rows of a box. A task gets adjacent stored samples, and the
 * row-major number within the box of the first. */
typedef int64_t aeth_row_task(const void *job, int64_t begin, int64_t end, int64_t number);
int64_t aeth_in_rows(aeth_row_task *task, const void *job, const aeth_grid *storage, aeth_box box,
                     int threads);

/* Both regions have one shape and space, and do not overlap. `services` may be NULL on the host. */
aeth_status aeth_copy_region(const aeth_context *context, const aeth_cuda_services *services, aeth_region to,
                             aeth_region from);
aeth_status aeth_copy_within(const aeth_context *context, const aeth_cuda_services *services,
                             const aeth_region *to, int64_t bytes_to_source);
aeth_status aeth_swap_regions(const aeth_context *context, const aeth_cuda_services *services, aeth_region a,
                              aeth_region b);

/* Between any two layouts of the same samples. */
void aeth_host_copy(aeth_memory to, aeth_memory from, int threads);

#endif
