/* The partial derivatives of single operations, from the table of operations. */
#ifndef GEN_PASSES_PARTIALS_H
#define GEN_PASSES_PARTIALS_H

#include "gen/ir/builder.h"

typedef struct {
    value factor;
    value gate; /* if set, the operand has no say where this is false, not even with a NaN */
} partial;

/* `result` is what `operation` was built as. */
partial build_partial(builder *b, const ir_inst *operation, value result, int operand);

bool has_gates(int op);

#endif
