/* Bounds on small integers, which show that a stencil stays within its halo. They hold in every lane. */
#include "gen/lower/lowering.h"

enum { FAR = 1 << 20, DEEPEST = 6 };
static const range unknown = {-FAR, FAR}; /* a bound at FAR is none */

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static bool is_bounded(range r)
{
    return r.low > -FAR && r.high < FAR;
}

static range checked(range r)
{
    return is_bounded(r) ? r : unknown;
}

static range either(range a, range b)
{
    return (range){least(a.low, b.low), most(a.high, b.high)};
}

static range times(range a, int64_t factor)
{
    return either((range){a.low * factor, a.low * factor}, (range){a.high * factor, a.high * factor});
}

static range of_table(lowering *l, int id)
{
    const ir_array *table = &l->kernel->tables.items[id];
    if (FIND(range, l->table_ranges, id))
        return *FIND(range, l->table_ranges, id);
    range all = {table->values[0].i, table->values[0].i};
    for (int k = 1; k < table->length; k++)
        all = either(all, (range){table->values[k].i, table->values[k].i});
    return *ENTRY(range, l->table_ranges, id) = checked(all);
}

static range of_arithmetic(int op, range a, range b)
{
    if (!is_bounded(a) || !is_bounded(b))
        return unknown;
    switch (op) {
    case OP_ADD: return checked((range){a.low + b.low, a.high + b.high});
    case OP_SUB: return checked((range){a.low - b.high, a.high - b.low});
    case OP_NEG: return times(a, -1);
    case OP_MUL: return checked(either(times(a, b.low), times(a, b.high)));
    case OP_SHL: return b.low == b.high && b.low >= 0 && b.low < 20 ? checked(times(a, 1 << b.low)) : unknown;
    case IR_CAST: return a;
    default: return unknown;
    }
}

static range search(lowering *l, value v, int depth)
{
    const ir_inst *inst = inst_at(&l->b, v);
    if (!v)
        return (range){0, 0};
    if (!is_integer(inst->type) || is_unsigned(inst->type) || depth == 0)
        return unknown;
    if (inst->op == IR_CONSTANT)
        return checked((range){inst->constant.i, inst->constant.i});
    if (inst->op == IR_TABLE)
        return of_table(l, inst->subject);

    const int first = inst->op == IR_SELECT;
    const range a = search(l, inst->args[first], depth - 1);
    if (inst->op == IR_CARRY)
        return inst->subject && is_bounded(a) ? checked((range){a.low, a.high + inst->subject - 1}) : unknown;
    const range b = search(l, inst->args[first + 1], depth - 1);
    switch (inst->op) {
    case IR_SELECT:
    case IR_MERGE: return either(a, b);
    case OP_MIN: return (range){least(a.low, b.low), least(a.high, b.high)};
    case OP_MAX: return (range){most(a.low, b.low), most(a.high, b.high)};
    case OP_MOD: return b.low > 0 && is_bounded(b) ? (range){0, b.high - 1} : unknown;
    case OP_BIT_AND: return b.low >= 0 && is_bounded(b) ? (range){0, b.high} : unknown;
    default: return of_arithmetic(inst->op, a, b);
    }
}

range range_of(lowering *l, value integer)
{
    return search(l, integer, DEEPEST);
}
