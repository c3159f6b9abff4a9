/* The samples far enough from both ends of their domain that no test for an end succeeds. */
#ifndef GEN_PASSES_INTERIOR_H
#define GEN_PASSES_INTERIOR_H

#include "gen/ir/builder.h"

typedef struct {
    value begin, end; /* invariants; 0 while every sample qualifies */
} interior;

void empty_unless(builder *b, interior *samples, value invariant);

/* If the instruction checks, clamps or wraps an index near the own sample, narrows the interior and returns
 * what it gives there. Otherwise 0. */
value in_interior(builder *b, interior *samples, const ir_inst *inst);

#endif
