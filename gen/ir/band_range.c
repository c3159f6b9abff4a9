/* A band has a float's range, so each operation that can leave it is checked. An infinite
 * or zero operand explains any result, and is neither an overflow nor an underflow. */
#include "gen/ir/builder.h"

enum { OVERFLOWS = 1, UNDERFLOWS = 2 };

static int risks_of(const builder *b, const ir_inst *inst)
{
    switch (inst->op) {
    case OP_NONE: /* a plane's sum, as it was read */
    case OP_ADD:
    case OP_SUB:
    case OP_FDIM:
    case OP_HYPOT:
    case OP_EXPM1:
    case OP_SINH:
    case OP_COSH:
    case OP_TAN:
    case IR_DERIVATIVE: return OVERFLOWS;
    case OP_ERFC:
    case OP_ATAN2: return UNDERFLOWS;
    case OP_MUL:
    case OP_SQUARE:
    case OP_DIV:
    case OP_FMA:
    case OP_FMS:
    case OP_FNMA:
    case OP_EXACT_FMA:
    case OP_RSQRT_CUBE:
    case OP_EXP:
    case OP_EXP2:
    case OP_EXP10:
    case OP_POW: return OVERFLOWS | UNDERFLOWS;
    case IR_CAST: return is_float(inst_at(b, inst->args[0])->type) ? OVERFLOWS | UNDERFLOWS : 0;
    default: return 0;
    }
}

static value is_ordinary(builder *b, value x)
{
    const scalar of = inst_at(b, x)->type;
    if (of == SCALAR_BAND)
        return build_1(b, OP_IS_ORDINARY, x);
    const value is_zero = build_2(b, OP_EQ, x, build_integer(b, of, 0));
    return build_2(b, OP_AND, build_1(b, OP_ISFINITE, x), build_1(b, OP_NOT, is_zero));
}

static void add_faults(builder *b, struct band_result done, range_faults *faults)
{
    const int risks = risks_of(b, &done.operation);
    const value *args = done.operation.args;
    if (!risks)
        return;
    value can_fail = is_ordinary(b, args[0]);
    if (args[1] && done.operation.op != IR_DERIVATIVE)
        can_fail = build_2(b, OP_AND, can_fail, is_ordinary(b, args[1]));
    if (risks & OVERFLOWS) {
        value overflowed = build_2(b, OP_AND, can_fail, build_1(b, OP_IS_HUGE, done.result));
        overflowed = args[2] ? build_2(b, OP_AND, overflowed, build_1(b, OP_ISFINITE, args[2])) : overflowed;
        faults->overflowed = build_2(b, OP_OR, faults->overflowed, overflowed);
    }
    if (risks & UNDERFLOWS) {
        /* A sum is exact at the low end, so only its product can have lost bits. */
        value underflowed = build_2(b, OP_AND, can_fail, build_1(b, OP_IS_TINY, done.result));
        underflowed = args[2]
                          ? build_2(b, OP_AND, underflowed, build_2(b, OP_IS_TINY_PRODUCT, args[0], args[1]))
                          : underflowed;
        faults->underflowed = build_2(b, OP_OR, faults->underflowed, underflowed);
    }
}

range_faults take_range_faults(builder *b)
{
    const value never = build_integer(b, SCALAR_BOOL, false);
    range_faults faults = {never, never};
    for (int k = 0; k < b->unchecked.count; k++)
        add_faults(b, b->unchecked.items[k], &faults);
    b->unchecked.count = 0;
    return faults;
}
