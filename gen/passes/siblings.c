/* Computes together what shares most of its work: the sine and cosine of one
 * angle, and the components of one gathered vector. Expects find_varying to have run. */
#include "gen/ir/builder.h"
#include "gen/passes/passes.h"

/* The part of a combined instruction that `inst` could be, or -1; and in *key the operand that siblings
 * share. */
static int part_of(const ir_kernel *kernel, const ir_inst *inst, value *key)
{
    const ir_inst *code = kernel->code.items;
    *key = inst->args[inst->op == IR_GATHER];
    if (!code[*key].is_varying)
        return -1;
    if (inst->op == OP_SIN || inst->op == OP_COS)
        return inst->op == OP_COS;
    if (inst->op != IR_GATHER || inst->type != SCALAR_F64 || code[inst->args[0]].op != IR_CONSTANT)
        return -1;
    const decl *member = kernel->unit->members.items[inst->subject];
    const int width = type_width(member->type);

    const bool packs = member->kind == DECL_FIELD && (width == 3 || width == 4) &&
                       !is_consecutive(code, *key) && !inst->constant.u;
    return packs ? (int)code[inst->args[0]].constant.i : -1;
}

void combine_siblings(arena *memory, ir_kernel *kernel)
{
    const ir_inst *old = kernel->code.items;
    const int count = kernel->code.count;
    map families = {.memory = memory}; /* by key and subject: a bit for each part that is used */
    unsigned **parts = NEW(memory, unsigned *, count);
    value key = 0;
    for (value v = 1; v < count; v++) {
        const int part = part_of(kernel, &old[v], &key);
        if (part >= 0) {
            parts[v] = ENTRY(unsigned, families, (uint64_t)key << 32 | (uint32_t)old[v].subject);
            *parts[v] |= 1U << part;
        }
    }

    builder b = builder_new(memory);
    b.is_late = true;
    value *copy = NEW(memory, value, count);
    for (value v = 1; v < count; v++) {
        ir_inst inst = translate(&b, old[v], copy);
        if (parts[v] && __builtin_popcount(*parts[v]) > 1) {
            const bool gathers = inst.op == IR_GATHER;
            const value whole =
                BUILD(&b, gathers ? IR_GATHER_SLOT : IR_SINE_COSINE, inst.type, .subject = inst.subject,
                      .args = {gathers ? 0 : inst.args[0], inst.args[1], inst.args[2]});
            inst = (ir_inst){IR_PART, inst.type, {whole}, part_of(kernel, &old[v], &key), .name = inst.name};
        }
        copy[v] = build(&b, inst);
    }
    relink_carries(&b, &kernel->code, copy);
    kernel->code = b.code;
}
