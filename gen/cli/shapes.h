/* The sizes of domains, and members as whole arrays in C order. */
#ifndef GEN_CLI_SHAPES_H
#define GEN_CLI_SHAPES_H

#include "gen/cli/names.h"

#include <aether.h>

enum { MOST_AXES = 3 };

/* The globals have no axis, a grid has its own, and any other domain has one. */
typedef struct {
    int axes;
    int64_t extent[MOST_AXES]; /* x first */
} domain_shape;

bool is_grid(const aeth_module *module, int domain);
int axis_count(const aeth_module *module, int domain);

/* -1 if it overflows. */
int64_t sample_count(const domain_shape *shape);

/* "5 samples", "8 x 4 cells" */
const char *shape_text(arena *memory, const domain_shape *shape);

/* Room for `count` samples, as the runtime shows them. The caller frees to->data. Reports a failure. */
bool allocate_samples(const aeth_member_info *member, int64_t count, aeth_memory *to);

#endif
