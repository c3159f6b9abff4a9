/* The checker: names, types and the race rules. */
#ifndef DSL_CHECK_H
#define DSL_CHECK_H

#include "dsl/ast.h"

/* Computes a checked constant expression, one number per component, or reports
 * why it cannot. The back end supplies it, so constants fold exactly as they run. */
typedef bool constant_evaluator(program *unit, const expr *e, number *values);

/* Reports through unit->diags. Without errors, the tree is ready for lowering. */
void check_program(program *unit, constant_evaluator *evaluate);

#endif
