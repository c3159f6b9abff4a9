/* Finds the values that differ between lanes; the others stay scalars.
 *
 * Control flow is predicated already, so this is plain data flow. A loop's
 * carried values can feed each other, so it follows uses rather than the order of the code.
 */
#include "gen/passes/passes.h"

static bool starts_varying(const ir_kernel *kernel, const ir_inst *inst)
{
    const bool has_one_sample = kernel->source->group || kernel->is_scalar;
    switch (inst->op) {
    case IR_SAMPLE:
    case IR_LOAD:
    case IR_RELOAD: return !has_one_sample;
    /* A refilled loop's lanes come from any row, and are at any trip. */
    case IR_COORDINATE: return !has_one_sample && (inst->subject == 0 || kernel->refilled_loop);
    case IR_CARRY: return kernel->refilled_loop && inst->constant.i == kernel->refilled_loop;
    default:
        return inst->op == IR_ACTIVE || inst->op == IR_LOCAL_LOAD || inst->op == IR_LANE ||
               inst->op == IR_FROM_LANE || inst->op == IR_PLACES;
    }
}

static bool stays_uniform(int op)
{
    return op == IR_FROM_FIRST || op == IR_IN_ANY_LANE || op == IR_IS_COHERENT || op == IR_IN_FIRST_OF ||
           op == IR_EXPECT;
}

void find_varying(ir_kernel *kernel)
{
    arena scratch = {};
    ir_inst *code = kernel->code.items;
    const int count = kernel->code.count;
    /* A use is 3 * user + operand. */
    int *last_use = NEW(&scratch, int, count), *earlier_use = NEW(&scratch, int, 3 * count);
    int_list pending = {};
    for (value v = 1; v < count; v++) {
        code[v].is_varying = starts_varying(kernel, &code[v]);
        if (code[v].is_varying)
            PUSH(&scratch, pending, v);
        for (int k = 0; k < 3 && !stays_uniform(code[v].op); k++) {
            earlier_use[3 * v + k] = last_use[code[v].args[k]];
            last_use[code[v].args[k]] = 3 * v + k;
        }
    }
    while (pending.count) {
        for (int use = last_use[pending.items[--pending.count]]; use; use = earlier_use[use]) {
            if (!code[use / 3].is_varying)
                PUSH(&scratch, pending, use / 3);
            code[use / 3].is_varying = true;
        }
    }
    arena_free(&scratch);
}
