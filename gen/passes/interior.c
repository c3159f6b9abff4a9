#include "gen/passes/interior.h"

enum { WIDEST_EDGE = 16 };
static const int64_t FAR = (int64_t)1 << 60; /* beyond any count, and far from overflow */

static value whole(builder *b, int64_t n)
{
    return build_integer(b, SCALAR_I64, n);
}

/* Keeps the samples i with low <= i + distance < high. */
static void narrow(builder *b, interior *samples, value distance, value low, value high)
{
    distance = build_2(b, OP_MAX, build_2(b, OP_MIN, distance, whole(b, 2 * FAR)), whole(b, -2 * FAR));
    const value begin = build_2(b, OP_SUB, low, distance), end = build_2(b, OP_SUB, high, distance);
    samples->begin = samples->begin ? build_2(b, OP_MAX, samples->begin, begin) : begin;
    samples->end = samples->end ? build_2(b, OP_MIN, samples->end, end) : end;
}

void empty_unless(builder *b, interior *samples, value invariant)
{
    narrow(b, samples, whole(b, 0), whole(b, 0), build_select(b, invariant, whole(b, FAR), whole(b, 0)));
}

static bool is_small(const builder *b, value v)
{
    const int64_t n = inst_at(b, v)->constant.i;
    return is_constant(b, v) && n >= -WIDEST_EDGE && n <= WIDEST_EDGE;
}

static bool is_near_count(const builder *b, value v)
{
    const ir_inst *inst = inst_at(b, v);
    if ((inst->op == OP_ADD || inst->op == OP_SUB) && is_small(b, inst->args[1]))
        inst = inst_at(b, inst->args[0]);
    return inst->op == IR_COUNT;
}

/* i + distance modulo a count is i plus the shortest equivalent distance. */
static value wrapped(builder *b, interior *samples, value distance, value count)
{
    const value half = build_2(b, OP_SHR, count, whole(b, 1));
    const value shortest =
        build_2(b, OP_SUB, build_2(b, OP_MOD, build_2(b, OP_ADD, distance, half), count), half);
    narrow(b, samples, distance, whole(b, -FAR), whole(b, FAR));
    narrow(b, samples, shortest, whole(b, 0), count);
    return build_2(b, OP_ADD, BUILD(b, IR_SAMPLE, SCALAR_I64, .name = nullptr), shortest);
}

/* The interior lies strictly between a small constant and a bound near the count. */
static value compared(builder *b, interior *samples, const ir_inst *inst, int own, value distance)
{
    const value bound = inst->args[1 - own];
    const bool is_above = is_small(b, bound);
    if (!is_above && !is_near_count(b, bound))
        return 0;
    narrow(b, samples, distance, is_above ? build_2(b, OP_ADD, bound, whole(b, 1)) : whole(b, -FAR),
           is_above ? whole(b, FAR) : bound);
    const int lesser = is_above ? 1 - own : own;
    if (inst->op == OP_MIN || inst->op == OP_MAX)
        return inst->args[inst->op == OP_MIN ? lesser : 1 - lesser];
    return build_integer(b, SCALAR_BOOL, inst->op != OP_EQ && lesser == 0);
}

value in_interior(builder *b, interior *samples, const ir_inst *inst)
{
    const int op = inst->op;
    const bool compares = op == OP_LT || op == OP_LE || op == OP_EQ || op == OP_MIN || op == OP_MAX;
    const int own = compares && inst_at(b, inst->args[0])->is_invariant;
    value distance = 0;
    if ((!compares && op != OP_MOD && op != IR_IN_RANGE) ||
        !is_beside(b->code.items, inst->args[own], &distance))
        return 0;
    distance = distance ? distance : whole(b, 0);
    if (compares)
        return compared(b, samples, inst, own, distance);
    if (inst_at(b, inst->args[1])->op != IR_COUNT)
        return 0;
    if (op == OP_MOD)
        return wrapped(b, samples, distance, inst->args[1]);
    narrow(b, samples, distance, whole(b, 0), inst->args[1]);
    return build_integer(b, SCALAR_BOOL, true);
}
