/* Operators and per-component built-ins, and contraction.
 *
 * Contraction looks only at the source expression: a product, or a power's last
 * multiplication, fuses with the addition or subtraction that it is an operand
 * of. Two products stay apart unless plainly added, so a*b - b*a is zero.
 */
#include "gen/lower/lowering.h"

#include <assert.h>

/* A product is kept as its two factors until its use is known. */
typedef struct {
    type type;
    const value *values, *factors;
    bool is_negated; /* written with a minus sign in front */
} operand;

static value component(type of, const value *values, int k)
{
    return values[of.rank ? k : 0];
}

static const value *each(lowering *l, operation op, type shape, const value *x, const value *y)
{
    value *results = new_values(l, shape);
    for (int k = 0; k < type_width(shape); k++)
        results[k] = build_2(&l->b, op, x[k], y ? y[k] : 0);
    return results;
}

static const value *rounded(lowering *l, operand x)
{
    return x.factors ? each(l, OP_MUL, x.type, x.values, x.factors) : x.values;
}

value multiply_add(lowering *l, value x, value y, value addend)
{
    if (l->contract && is_float(inst_at(&l->b, x)->type))
        return build_3(&l->b, OP_FMA, x, y, addend);
    return build_2(&l->b, OP_ADD, addend, build_2(&l->b, OP_MUL, x, y));
}

/* Squares and multiplies from the exponent's top bit down. */
static operand raise(lowering *l, type of, const value *base, uint64_t exponent)
{
    if (exponent == 0) {
        value *one = new_values(l, scalar_type(of.scalar));
        *one = build_integer(&l->b, of.scalar, 1);
        return (operand){of, .values = spread(l, scalar_type(of.scalar), one, of)};
    }
    if (exponent == 1)
        return (operand){of, .values = base};
    const value *earlier = rounded(l, raise(l, of, base, exponent % 2 ? exponent - 1 : exponent / 2));
    return (operand){of, earlier, .factors = exponent % 2 ? base : earlier};
}

static operand lower_power(lowering *l, const expr *e)
{
    const number exponent = e->args.items[1]->values[0];
    const value *base = lower_expr(l, e->args.items[0]);
    const operand power = raise(l, e->type, base, exponent.i < 0 ? -exponent.u : exponent.u);
    if (exponent.i >= 0)
        return power;
    return (operand){
        e->type, .values = each(l, OP_DIV, e->type, raise(l, e->type, base, 0).values, rounded(l, power))};
}

static operand lower_operand(lowering *l, const expr *e);

static operand lower_negation(lowering *l, const expr *e)
{
    /* A force is minus a gradient, and one sign at its source saves one for each component. */
    if (e->args.items[0]->kind == EXPR_DERIVATIVE)
        return (operand){e->type, lower_derivative(l, e->args.items[0], true), .is_negated = true};
    operand x = lower_operand(l, e->args.items[0]);
    x.values = each(l, OP_NEG, x.type, x.values, nullptr);
    x.is_negated = !x.is_negated;
    return x;
}

static operand add(lowering *l, const expr *e, operand left, operand right)
{
    const bool subtracts = e->op == OP_SUB;
    const bool stay_apart =
        left.factors && right.factors && (subtracts || left.is_negated || right.is_negated);
    const bool fuses =
        l->contract && is_float(e->type.scalar) && (left.factors || right.factors) && !stay_apart;
    if (!fuses) {
        const value *x = spread(l, left.type, rounded(l, left), e->type);
        return (operand){
            e->type, .values = each(l, e->op, e->type, x, spread(l, right.type, rounded(l, right), e->type))};
    }

    const operand product = right.factors ? right : left, other = right.factors ? left : right;
    const operation op = !subtracts ? OP_FMA : right.factors ? OP_FNMA : OP_FMS;
    const value *addends = rounded(l, other);
    value *results = new_values(l, e->type);
    for (int k = 0; k < type_width(e->type); k++)
        results[k] = build_3(&l->b, op, component(product.type, product.values, k),
                             component(product.type, product.factors, k), component(other.type, addends, k));
    return (operand){e->type, .values = results};
}

static operand lower_link(lowering *l, const expr *e, operand left)
{
    const expr *second = e->args.items[1];
    if (e->op == OP_ADD || e->op == OP_SUB)
        return add(l, e, left, lower_operand(l, second));

    const value *x = spread(l, left.type, rounded(l, left), e->type);
    if (e->op != OP_MUL && e->op != OP_DIV && left.type.rank == 0) {
        const value undecided = e->op == OP_AND ? x[0] : build_1(&l->b, OP_NOT, x[0]);
        return (operand){e->type,
                         .values = each(l, e->op, e->type, x, lower_where(l, undecided, second, e->type))};
    }
    const operand right = lower_operand(l, second);
    const value *y = spread(l, right.type, rounded(l, right), e->type);
    if (e->op == OP_MUL)
        return (operand){e->type, x, y, left.is_negated != right.is_negated};
    return (operand){e->type, .values = each(l, e->op, e->type, x, y)};
}

static operand lower_chain(lowering *l, const expr *e)
{
    const expr_list links = chain_of(l->memory, e);
    operand result = lower_operand(l, links.items[links.count - 1]->args.items[0]);
    for (int k = links.count; k-- > 0;)
        result = spend(l, 0) ? lower_link(l, links.items[k], result)
                             : (operand){links.items[k]->type, .values = zeros(l, links.items[k]->type)};
    return result;
}

static bool is_negative_literal(const expr *e)
{
    return e->kind == EXPR_CONSTANT && !e->type.rank && is_float(e->type.scalar) && e->values[0].f < 0;
}

static bool may_be_product(const expr *e)
{
    return is_chain_link(e) || (e->kind == EXPR_OPERATION && (e->op == OP_NEG || e->op == OP_POWER));
}

static operand lower_operand(lowering *l, const expr *e)
{
    if (!may_be_product(e))
        return (operand){e->type, lower_expr(l, e), .is_negated = is_negative_literal(e)};
    l->nesting++;
    const operand result = e->op == OP_POWER ? lower_power(l, e)
                           : e->op == OP_NEG ? lower_negation(l, e)
                                             : lower_chain(l, e);
    l->nesting--;
    return result;
}

/* A count of another type keeps its meaning: negative or oversized shifts everything out. */
static value shift_count(builder *b, scalar of, value count)
{
    if (scalar_bytes(inst_at(b, count)->type) > scalar_bytes(of))
        count = build_2(b, OP_MIN, build_cast(b, SCALAR_U64, count), build_integer(b, SCALAR_U64, 64));
    return build_cast(b, of, count);
}

static value integer_sign(builder *b, value x)
{
    const scalar of = inst_at(b, x)->type;
    if (!is_unsigned(of))
        x = build_2(b, OP_MAX, x, build_integer(b, of, -1));
    return build_2(b, OP_MIN, x, build_integer(b, of, 1));
}

static value lower_component(lowering *l, const expr *e, value x, value y, value z)
{
    builder *b = &l->b;
    const scalar of = inst_at(b, x)->type;
    switch (e->op) {
    case OP_GT: return build_2(b, OP_LT, y, x);
    case OP_GE: return build_2(b, OP_LE, y, x);
    case OP_EQ:
    case OP_NE: {
        const value equal =
            of == SCALAR_BOOL ? build_1(b, OP_NOT, build_2(b, OP_XOR, x, y)) : build_2(b, OP_EQ, x, y);
        return e->op == OP_EQ ? equal : build_1(b, OP_NOT, equal);
    }
    case OP_FMA: return build_3(b, of == SCALAR_BAND ? OP_EXACT_FMA : OP_FMA, x, y, z);
    case OP_RSQRT: {
        if (of == SCALAR_BAND)
            return build_1(b, OP_DIRECT_RSQRT, x);
        /* The root is often wanted as well, and can be shared. */
        const value root = build_1(b, OP_SQRT, x);
        return build_2(b, OP_DIV, build_integer(b, of, 1), root);
    }
    case OP_RANDOM_UNIFORM:
    case OP_RANDOM_NORMAL: return lower_random(l, e, x, y, z);
    case OP_SIGN: return is_float(of) ? build_1(b, OP_FLOAT_SIGN, x) : integer_sign(b, x);
    case OP_CLIP:
        return is_float(of) ? build_3(b, OP_FLOAT_CLIP, x, y, z)
                            : build_2(b, OP_MIN, build_2(b, OP_MAX, x, y), z);
    case OP_SHL:
    case OP_SHR: return build_2(b, e->op, x, shift_count(b, of, y));
    case OP_FLOOR_DIV:
    case OP_MOD:
        require(l, build_cast(b, SCALAR_BOOL, y), (ir_site){FAULT_DIVISION, .where = e->where}, 0);
        break;
    case OP_INTEGER_POW: {
        const value is_natural = build_2(b, OP_LE, build_integer(b, of, 0), y);
        require(l, is_natural, (ir_site){FAULT_NEGATIVE_POWER, .where = e->where},
                build_cast(b, SCALAR_I64, y));
        break;
    }
    default: break;
    }
    return build_3(b, e->op, x, y, z);
}

const value *lower_operation(lowering *l, const expr *e)
{
    if (may_be_product(e))
        return rounded(l, lower_operand(l, e));
    const value *args[3] = {};
    assert(e->args.count > 0);
    for (int k = 0; k < e->args.count; k++)
        args[k] = is_vector_operation(e->op) ? lower_expr(l, e->args.items[k])
                                             : lower_as(l, e->args.items[k], e->type);
    const value *rolled = e->op == OP_MATMUL ? roll_matmul(l, e, args) : roll_library_call(l, e, args);
    if (rolled)
        return rolled;
    if (is_vector_operation(e->op))
        return lower_vector_operation(l, e, args[0], args[1]);
    value *results = new_values(l, e->type);
    for (int k = 0; k < type_width(e->type); k++)
        results[k] = lower_component(l, e, args[0][k], args[1] ? args[1][k] : 0, args[2] ? args[2][k] : 0);
    return results;
}
