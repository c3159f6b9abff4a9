#include "gen/ir/ir.h"

#define IR_INFO(id, class, cost) [IR_##id - IR_FIRST] = {IR_##class, cost},
static const struct {
    ir_class class;
    int cost;
} instructions[] = {IR_INSTRUCTIONS(IR_INFO)};

int64_t local_bytes(const ir_kernel *kernel)
{
    enum { FEWEST_LANES = 4 }; /* a group's array takes the same room however many share it */
    int64_t bytes = 0;
    for (int k = 0; k < kernel->locals.count; k++) {
        const ir_array *array = &kernel->locals.items[k];
        bytes += (int64_t)array->length * scalar_bytes(array->type) *
                 (array->group > FEWEST_LANES ? array->group / FEWEST_LANES : 1);
    }
    return bytes;
}

int consecutive_operand(const ir_inst *code, const ir_inst *sum)
{
    return sum->op == OP_ADD && !code[sum->args[0]].is_varying;
}

bool is_consecutive(const ir_inst *code, value index)
{
    enum { LONGEST_SUM = 8 };
    const ir_inst *inst = &code[index];
    for (int terms = 0; terms < LONGEST_SUM && (inst->op == OP_ADD || inst->op == OP_SUB); terms++) {
        const int k = consecutive_operand(code, inst);
        if (code[inst->args[1 - k]].is_varying)
            return false;
        inst = &code[inst->args[k]];
    }
    return inst->is_varying && (inst->op == IR_SAMPLE || inst->op == IR_LANE ||
                                (inst->op == IR_COORDINATE && inst->subject == 0));
}

bool is_run(const ir_inst *code, const ir_inst *inst)
{
    return inst->op == IR_GATHER && !code[inst->args[0]].is_varying && is_consecutive(code, inst->args[1]);
}

bool is_beside(const ir_inst *code, value index, value *distance)
{
    const ir_inst *sum = &code[index];
    *distance = sum->op == OP_ADD ? sum->args[1] : 0;
    return code[*distance].is_invariant && code[*distance ? sum->args[0] : index].op == IR_SAMPLE;
}

bool counts_by_one(const ir_inst *code, value v)
{
    const ir_inst *next = &code[code[v].args[1]], *step = &code[next->args[1]];
    return code[v].op == IR_CARRY && is_integer(code[v].type) && next->op == OP_ADD && next->args[0] == v &&
           step->op == IR_CONSTANT && step->constant.i == 1;
}

bool is_always_true(const ir_inst *condition)
{
    return condition->op == IR_CONSTANT && condition->constant.i;
}

bool uses_divider(const ir_inst *inst)
{
    return inst->is_varying && (inst->op == OP_DIV || inst->op == OP_SQRT || inst->op == OP_RSQRT_CUBE);
}

int compiled_size(const ir_code *code)
{
    int size = 0;
    for (value v = 1; v < code->count; v++)
        if (!code->items[v].is_invariant)
            size += code->items[v].type == SCALAR_BAND ? cost_of(&code->items[v]) : 1;
    return size;
}

bool touches_local(int op)
{
    return op == IR_LOCAL_LOAD || op == IR_LOCAL_STORE || op == IR_LOCAL_CLEAR;
}

ir_class class_of(int op)
{
    return op < OP_COUNT ? IR_PURE : instructions[op - IR_FIRST].class;
}

enum { BAND_COST = 24 }; /* of an addition; longer operations grow less */

int cost_of(const ir_inst *inst)
{
    if (inst->is_invariant)
        return 0;
    if (inst->op < OP_COUNT && inst->type == SCALAR_BAND)
        return BAND_COST + BAND_COST / 4 * (operations[inst->op].cost - 1);
    return inst->op < OP_COUNT ? operations[inst->op].cost : instructions[inst->op - IR_FIRST].cost;
}

int cost_between(const ir_code *code, value first, value end)
{
    int cost = 0;
    for (value v = first; v < end; v++)
        cost += cost_of(&code->items[v]);
    return cost;
}

scalar held_as(scalar of)
{
    return of == SCALAR_BOOL ? SCALAR_I32 : of;
}

bool opens_region(int op)
{
    return op == IR_GUARD || op == IR_LOOP || op == IR_SUBROUTINE || op == IR_PHASE || op == IR_STAGE;
}

bool closes_region(int op)
{
    return op == IR_END_GUARD || op == IR_END_LOOP || op == IR_END_SUBROUTINE || op == IR_END_PHASE ||
           op == IR_END_STAGE;
}
