/* From the checked tree to the intermediate form. */
#ifndef GEN_LOWER_LOWER_H
#define GEN_LOWER_LOWER_H

#include "dsl/check.h"
#include "gen/ir/ir.h"

/* Inlines calls, splits vectors into components, contracts multiply-adds, keeps
 * the sample's own members in values until the end, and predicates control flow.
 * Spends from *budget, a count of operations; reports an error if that runs out.
 * The kernel lives in `memory`, which must hold nothing else. */
bool lower_kernel(arena *memory, program *unit, const decl *launch, bool contract, int *budget,
                  ir_kernel *kernel);

/* With and without contraction. */
constant_evaluator evaluate_contracted, evaluate_uncontracted;

#endif
