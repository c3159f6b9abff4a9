/* Rewrites that give the same bits for every input, a NaN's sign and payload
 * aside. So x * 1 and x - 0 simplify, while x * 0 and x + 0 do not. */
#include "gen/ir/builder.h"

#include <math.h>

static value operand_of(const builder *b, value v, int op)
{
    return inst_at(b, v)->op == op ? inst_at(b, v)->args[0] : 0;
}

static bool is_float_constant(const builder *b, value v, double wanted)
{
    return is_constant(b, v) && inst_at(b, v)->constant.u == (number){.f = wanted}.u;
}

static bool is_finite_constant(const builder *b, value v)
{
    return is_constant(b, v) && isfinite(inst_at(b, v)->constant.f);
}

/* Called with the two operands either way round. */
static value float_identity_with(builder *b, const ir_inst *inst, value x, value y)
{
    const value negated = operand_of(b, y, OP_NEG), addend = inst->args[2];
    const double constant = is_constant(b, y) ? inst_at(b, y)->constant.f : NAN;
    switch (inst->op) {
    case OP_ADD:
        if (negated && !inst_at(b, y)->is_invariant)
            return build_2(b, OP_SUB, x, negated);
        return is_float_constant(b, y, -0.0) ? x : 0;
    case OP_MUL:
        if (negated && inst_at(b, x)->is_invariant && !inst_at(b, y)->is_invariant)
            return build_2(b, OP_MUL, build_1(b, OP_NEG, x), negated);
        return constant == 1 ? x : constant == -1 ? build_1(b, OP_NEG, x) : 0;
    case OP_FMA:
    case OP_FNMA:
        if (negated)
            return build_3(b, inst->op == OP_FMA ? OP_FNMA : OP_FMA, x, negated, addend);
        if (fabs(constant) == 1 || (constant == 0 && is_finite_constant(b, x)))
            return build_2(b, inst->op == OP_FMA ? OP_ADD : OP_SUB, addend, build_2(b, OP_MUL, x, y));
        return 0;
    case OP_MIN:
    case OP_MAX:
        if (b->keeps_kinks)
            return 0;
        return fabs(constant) > 0 ? build_2(b, inst->op == OP_MIN ? OP_LESSER : OP_GREATER, x, y) : 0;
    default: return 0;
    }
}

static value exact_reciprocal(builder *b, value v)
{
    int exponent = 0;
    const ir_inst divisor = *inst_at(b, v);
    if (!is_finite_constant(b, v) || fabs(frexp(divisor.constant.f, &exponent)) != 0.5 || exponent < -120 ||
        exponent > 120)
        return 0;
    return build_constant(b, divisor.type, (number){.f = 1 / divisor.constant.f});
}

static value float_identity(builder *b, const ir_inst *inst)
{
    const value x = inst->args[0], y = inst->args[1], z = inst->args[2];
    value simpler = 0;
    switch (inst->op) {
    case OP_NEG: return operand_of(b, x, OP_NEG);
    case OP_SUB:
        if (operand_of(b, y, OP_NEG) && !inst_at(b, y)->is_invariant)
            return build_2(b, OP_ADD, x, operand_of(b, y, OP_NEG));
        return is_float_constant(b, y, 0.0) ? x : 0;
    case OP_DIV: simpler = exact_reciprocal(b, y); return simpler ? build_2(b, OP_MUL, x, simpler) : 0;
    case OP_SUM_ERROR: return is_float_constant(b, x, 0.0) ? build_2(b, OP_SUB, z, z) : 0;
    case OP_FMA:
        if (operand_of(b, z, OP_NEG) && !inst_at(b, z)->is_invariant)
            return build_3(b, OP_FMS, x, y, operand_of(b, z, OP_NEG));
        break;
    default: break;
    }
    simpler = float_identity_with(b, inst, x, y);
    return simpler ? simpler : float_identity_with(b, inst, y, x);
}

static bool is_band_constant(const builder *b, value v, float wanted)
{
    const float *limbs = inst_at(b, v)->constant.limbs;
    return is_constant(b, v) && limbs[0] == wanted && limbs[1] == 0 && limbs[2] == 0;
}

/* A band carries more bits than count, and few rewrites keep those. */
static value band_identity(builder *b, const ir_inst *inst)
{
    const value x = inst->args[0], y = inst->args[1];
    if (inst->op == OP_NEG)
        return operand_of(b, x, OP_NEG);
    if (inst->op == OP_STORED)
        return operand_of(b, x, OP_STORED) || operand_of(b, x, IR_UNPACK) ? x : 0;
    if (inst->op == OP_MUL && x == y)
        return build_1(b, OP_SQUARE, x);
    const value other = is_band_constant(b, x, 1) ? y : y && is_band_constant(b, y, 1) ? x : 0;
    if (other && inst->op == OP_FMA)
        return build_2(b, OP_ADD, other, inst->args[2]);
    return inst->op == OP_MUL ? other : 0;
}

static value pack_identity(builder *b, value x)
{
    return operand_of(b, x, OP_STORED) ? build_pack(b, operand_of(b, x, OP_STORED))
                                       : operand_of(b, x, IR_UNPACK);
}

/* Gathers what is fixed for the launch into one last term, so that equal sums are seen to be. */
static value sum_identity(builder *b, const ir_inst *inst)
{
    const value x = inst->args[0], y = inst->args[1];
    const ir_inst left = *inst_at(b, x);
    if (left.is_invariant)
        return inst->op == OP_ADD && !inst_at(b, y)->is_invariant ? build_2(b, OP_ADD, y, x) : 0;
    if (!inst_at(b, y)->is_invariant)
        return 0;
    if (inst->op == OP_SUB)
        return build_2(b, OP_ADD, x, build_1(b, OP_NEG, y));
    if (left.op != OP_ADD || !inst_at(b, left.args[1])->is_invariant)
        return 0;
    return build_2(b, OP_ADD, left.args[0], build_2(b, OP_ADD, left.args[1], y));
}

/* Complementing a negative x before and after makes the quotient round down. Below 2^31, a reciprocal that is
 * rounded up to 32 bits is close enough. */
static value divided_by_constant(builder *b, int op, value x, value divisor)
{
    const uint64_t n = inst_at(b, divisor)->constant.u;
    const int shift = 31 + 64 - __builtin_clzll(n);
    const value sign = build_2(b, OP_SHR, x, build_integer(b, SCALAR_I32, 31));
    const value size = build_cast(b, SCALAR_U64, build_cast(b, SCALAR_U32, build_2(b, OP_BIT_XOR, x, sign)));
    const value scaled =
        build_2(b, OP_MUL, size, build_integer(b, SCALAR_U64, (int64_t)((1ULL << shift) / n + 1)));
    const value whole =
        build_cast(b, SCALAR_I32, build_2(b, OP_SHR, scaled, build_integer(b, SCALAR_U64, shift)));
    const value quotient = build_2(b, OP_BIT_XOR, whole, sign);
    return op == OP_MOD ? build_2(b, OP_SUB, x, build_2(b, OP_MUL, quotient, divisor)) : quotient;
}

static value integer_identity(builder *b, const ir_inst *inst)
{
    const value x = inst->args[0], y = inst->args[1];
    const int64_t n = is_constant(b, y) ? inst_at(b, y)->constant.i : -1;
    const bool is_power_of_two = n > 0 && (n & (n - 1)) == 0;
    if ((inst->op == OP_FLOOR_DIV || inst->op == OP_MOD) && b->is_late && inst->type == SCALAR_I32 && n > 0 &&
        !is_power_of_two)
        return divided_by_constant(b, inst->op, x, y);
    switch (inst->op) {
    case OP_ADD: return n == 0 ? x : is_integer_constant(b, x, 0) ? y : sum_identity(b, inst);
    case OP_SUB: return n == 0 ? x : x == y ? build_integer(b, inst->type, 0) : sum_identity(b, inst);
    case OP_SHL:
    case OP_SHR: return n == 0 ? x : 0;
    case OP_MUL:
        if (is_constant(b, x))
            return build_2(b, OP_MUL, y, x);
        if (n == 0)
            return y;
        [[fallthrough]];
    case OP_FLOOR_DIV:
        if (!is_power_of_two)
            return 0;
        return build_2(b, inst->op == OP_MUL ? OP_SHL : OP_SHR, x,
                       build_integer(b, inst->type, __builtin_ctzll((uint64_t)n)));
    case OP_MOD: return is_power_of_two ? build_2(b, OP_BIT_AND, x, build_integer(b, inst->type, n - 1)) : 0;
    default: return 0;
    }
}

static value logic_identity_with(builder *b, int op, value x, value y)
{
    if (op == OP_XOR)
        return !is_constant(b, y) ? 0 : inst_at(b, y)->constant.i ? build_1(b, OP_NOT, x) : x;
    const bool neutral = op == OP_AND;
    if (is_constant(b, y))
        return is_integer_constant(b, y, neutral) ? x : y;
    if (operand_of(b, x, OP_NOT) == y)
        return build_integer(b, SCALAR_BOOL, !neutral);

    const ir_inst inner = *inst_at(b, x);
    if (x == y || (inner.op == op && (inner.args[0] == y || inner.args[1] == y)))
        return x;
    /* y | (!y & z) is y | z, and likewise with the operators swapped. */
    for (int k = 0; k < 2 && inner.op == (op == OP_AND ? OP_OR : OP_AND); k++)
        if (operand_of(b, inner.args[k], OP_NOT) == y || operand_of(b, y, OP_NOT) == inner.args[k])
            return build_2(b, (operation)op, y, inner.args[1 - k]);
    return 0;
}

static value logic_identity(builder *b, const ir_inst *inst)
{
    if (inst->op == OP_NOT)
        return operand_of(b, inst->args[0], OP_NOT);
    const value simpler = logic_identity_with(b, inst->op, inst->args[0], inst->args[1]);
    return simpler ? simpler : logic_identity_with(b, inst->op, inst->args[1], inst->args[0]);
}

static bool selects(const builder *b, value v, value choice)
{
    const ir_inst *inst = inst_at(b, v);
    return inst->op == IR_SELECT && !inst->subject && (inst->args[1] == choice || inst->args[2] == choice);
}

/* Nested conditions that leave one value alone need one select, and all components share its mask. */
static value merged_select(builder *b, value condition, value changed, value unchanged)
{
    const ir_inst inner = *inst_at(b, changed);
    const bool is_inverted = inner.args[1] == unchanged;
    const value changes = is_inverted ? build_1(b, OP_NOT, inner.args[0]) : inner.args[0];
    return build_select(b, build_2(b, OP_AND, condition, changes), inner.args[1 + is_inverted], unchanged);
}

static value select_identity(builder *b, value condition, value yes, value no)
{
    if (yes == no || is_integer_constant(b, condition, true))
        return yes;
    if (is_constant(b, condition))
        return no;
    if (operand_of(b, condition, OP_NOT))
        return build_select(b, operand_of(b, condition, OP_NOT), no, yes);
    if (operand_of(b, yes, IR_SELECT) == condition)
        return build_select(b, condition, inst_at(b, yes)->args[1], no);
    if (operand_of(b, no, IR_SELECT) == condition)
        return build_select(b, condition, yes, inst_at(b, no)->args[2]);
    if (b->is_late && selects(b, yes, no))
        return merged_select(b, condition, yes, no);
    if (b->is_late && selects(b, no, yes))
        return merged_select(b, build_1(b, OP_NOT, condition), no, yes);
    if (inst_at(b, yes)->type != SCALAR_BOOL)
        return 0;
    const value taken = build_2(b, OP_AND, condition, yes);
    return build_2(b, OP_OR, taken, build_2(b, OP_AND, build_1(b, OP_NOT, condition), no));
}

value apply_identities(builder *b, const ir_inst *inst)
{
    if (inst->op == IR_SELECT && inst->subject == FOR_SAMPLES_ONLY &&
        inst_at(b, inst->args[0])->op == IR_ACTIVE)
        return inst->args[1];
    if (inst->op == IR_SELECT)
        return select_identity(b, inst->args[0], inst->args[1], inst->args[2]);
    const ir_inst *first = inst_at(b, inst->args[0]);
    if (inst->op == IR_CAST && first->op == IR_CAST && first->subject == KNOWN_TO_FIT &&
        inst_at(b, first->args[0])->type == inst->type)
        return first->args[0];
    if (inst->op == IR_EXPECT)
        return first->op == IR_EXPECT || is_integer_constant(b, inst->args[0], true) ? inst->args[0] : 0;
    if (inst->op == IR_PACK)
        return pack_identity(b, inst->args[0]);
    if (inst->op >= OP_COUNT)
        return 0;
    if (operations[inst->op].rule == TAKES_BOOLS)
        return logic_identity(b, inst);
    if (inst->type == SCALAR_BAND)
        return band_identity(b, inst);
    return is_float(inst->type)     ? float_identity(b, inst)
           : is_integer(inst->type) ? integer_identity(b, inst)
                                    : 0;
}
