#include "gen/ir/ir.h"

#define IR_INFO(id, class, cost) [IR_##id - IR_FIRST] = {IR_##class, cost},
static const struct {
    ir_class class;
    int cost;
} instructions[] = {IR_INSTRUCTIONS(IR_INFO)};

int64_t local_bytes(const ir_kernel *kernel)
{
    int64_t bytes = 0;
    for (int k = 0; k < kernel->locals.count; k++)
        bytes += (int64_t)kernel->locals.items[k].length * scalar_bytes(kernel->locals.items[k].type);
    return bytes;
}

bool is_near_sample(const ir_inst *code, value index, value *distance)
{
    const ir_inst *inst = &code[index];
    *distance = 0;
    for (int k = 0; k < 2; k++)
        if ((inst->op == OP_ADD || (inst->op == OP_SUB && k == 0)) && code[inst->args[k]].op == IR_SAMPLE &&
            !code[inst->args[1 - k]].is_varying)
            *distance = inst->args[1 - k];
    return *distance || inst->op == IR_SAMPLE;
}

ir_class class_of(int op)
{
    return op < OP_COUNT ? IR_PURE : instructions[op - IR_FIRST].class;
}

int cost_of(const ir_inst *inst)
{
    if (inst->is_invariant)
        return 0;
    return inst->op < OP_COUNT ? operations[inst->op].cost : instructions[inst->op - IR_FIRST].cost;
}

bool opens_region(int op)
{
    return op == IR_GUARD || op == IR_LOOP || op == IR_SUBROUTINE;
}

bool closes_region(int op)
{
    return op == IR_END_GUARD || op == IR_END_LOOP || op == IR_END_SUBROUTINE;
}
