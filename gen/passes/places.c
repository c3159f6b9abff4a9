/* Gives the gathers that share an index one PLACES, which takes its lanes apart. Expects find_varying to have
 * run. The PLACES stands for the index among a gather's operands, so no pass that reads those may follow. */
#include "gen/ir/builder.h"
#include "gen/passes/passes.h"

static bool needs_places(const ir_inst *code, const ir_inst *inst)
{
    return inst->op == IR_GATHER_SLOT || (inst->op == IR_GATHER && inst->is_varying &&
                                          !code[inst->args[0]].is_varying && !is_run(code, inst));
}

/* A lane that is out of range reads element 0, if there is one. */
static value places_of(builder *b, value index, value in_range)
{
    const ir_inst check = *inst_at(b, in_range);
    const value zero = build_integer(b, SCALAR_I64, 0);
    const value exist = check.op == IR_IN_RANGE ? build_2(b, OP_LT, zero, check.args[1]) : in_range;
    index = check.op == IR_EXPECT ? index : build_select(b, in_range, index, zero);
    return BUILD(b, IR_PLACES, SCALAR_I64, .args = {index, exist}, .name = "at");
}

void share_places(arena *memory, ir_kernel *kernel)
{
    const ir_inst *old = kernel->code.items;
    builder b = builder_new(memory);
    value *copy = NEW(memory, value, kernel->code.count);
    for (value v = 1; v < kernel->code.count; v++) {
        ir_inst inst = translate(&b, old[v], copy);
        if (needs_places(old, &old[v])) {
            inst.args[1] = places_of(&b, inst.args[1], inst.args[2]);
            inst.args[2] = 0;
        }
        copy[v] = build(&b, inst);
    }
    relink_carries(&b, &kernel->code, copy);
    kernel->code = b.code;
}
