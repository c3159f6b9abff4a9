/* Finds the kernels that a CPU runs faster one sample at a time: each walks its own stretch of an array, as
 * in a sparse matrix, and does little with what it reads. Expects find_varying to have run. */
#include "gen/passes/passes.h"

enum { WORK_FOR_A_GATHER = 4, WORK_OUTSIDE_LOOPS = 60 };

static bool has_scalar_form(const ir_kernel *kernel, const ir_inst *inst)
{
    if (inst->op == IR_SCATTER)
        return kernel->unit->members.items[inst->subject]->is_global;
    const ir_class class = class_of(inst->op);
    return inst->type != SCALAR_BAND &&
           (class == IR_PURE || class == IR_MARKER || inst->op == IR_MERGE || inst->op == IR_CARRY ||
            inst->op == IR_EXIT_VALUE || inst->op == IR_STORE || inst->op == IR_FAULT);
}

static bool walks(const ir_inst *code, value index)
{
    enum { LONGEST_SUM = 3 };
    for (int terms = 0; terms < LONGEST_SUM; terms++) {
        const ir_inst *inst = &code[index];
        if (inst->op == OP_ADD && (counts_by_one(code, inst->args[0]) || counts_by_one(code, inst->args[1])))
            return true;
        if (inst->op != IR_CAST && inst->op != OP_ADD)
            break;
        index = inst->args[0];
    }
    return counts_by_one(code, index);
}

bool is_faster_one_by_one(const ir_kernel *kernel)
{
    const ir_inst *code = kernel->code.items;
    int gathers = 0, work[2] = {0, 0}; /* outside loops, and inside */
    bool has_walk = false;
    for (value v = 1, depth = 0; v < kernel->code.count; v++) {
        const ir_inst *inst = &code[v];
        if (!has_scalar_form(kernel, inst))
            return false;
        depth += (inst->op == IR_LOOP) - (inst->op == IR_END_LOOP);
        if (depth && inst->op == IR_GATHER && inst->is_varying && !is_run(code, inst)) {
            gathers++;
            has_walk = has_walk || walks(code, inst->args[1]);
        }
        work[depth > 0] +=
            inst->op < OP_COUNT && inst->is_varying && inst->type != SCALAR_BOOL ? cost_of(inst) : 0;
    }
    return has_walk && work[0] < WORK_OUTSIDE_LOOPS && work[1] < WORK_FOR_A_GATHER * gathers &&
           expects_all_checks(kernel);
}
