/* Finds the values that differ between lanes; the others stay scalars.
 *
 * Control flow is predicated already, so this is plain data flow. A loop's
 * carried values can feed each other, hence the repetition.
 */
#include "gen/passes/passes.h"

static bool starts_varying(const ir_kernel *kernel, const ir_inst *inst)
{
    switch (inst->op) {
    case IR_SAMPLE:
    case IR_LOAD:
    case IR_RELOAD: return !kernel->source->group;
    /* A refilled loop's lanes come from any row, and are at any trip. */
    case IR_COORDINATE: return !kernel->source->group && (inst->subject == 0 || kernel->refilled_loop);
    case IR_CARRY: return kernel->refilled_loop && inst->constant.i == kernel->refilled_loop;
    default:
        return inst->op == IR_ACTIVE || inst->op == IR_LOCAL_LOAD || inst->op == IR_LANE ||
               inst->op == IR_FROM_LANE;
    }
}

static bool stays_uniform(int op)
{
    return op == IR_FROM_FIRST || op == IR_IN_ANY_LANE || op == IR_IS_COHERENT || op == IR_IN_FIRST_OF;
}

void find_varying(ir_kernel *kernel)
{
    ir_inst *code = kernel->code.items;
    for (value v = 1; v < kernel->code.count; v++)
        code[v].is_varying = starts_varying(kernel, &code[v]);
    for (bool changed = true; changed;) {
        changed = false;
        for (value v = 1; v < kernel->code.count; v++) {
            const value *args = code[v].args;
            if (!code[v].is_varying && !stays_uniform(code[v].op) &&
                (code[args[0]].is_varying || code[args[1]].is_varying || code[args[2]].is_varying))
                changed = code[v].is_varying = true;
        }
    }
}
