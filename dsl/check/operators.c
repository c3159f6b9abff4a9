/* Types of operators and built-in functions, from the table of operations. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

#include <math.h>

static bool is_square(type of)
{
    return of.rank == 2 && of.extent[0] == of.extent[1];
}

static const char *product_shape(type a, type b, type *shape)
{
    if (!a.rank || !b.rank || a.extent[a.rank - 1] != b.extent[0])
        return "a matrix or vector, then one with as many rows as that has columns";
    if (a.rank == 2)
        shape->extent[shape->rank++] = a.extent[0];
    if (b.rank == 2)
        shape->extent[shape->rank++] = b.extent[1];
    return nullptr;
}

/* Returns what the operation needs, if the arguments are not that. */
static const char *vector_shape(operation op, type a, type b, type *shape)
{
    *shape = scalar_type(a.scalar);
    switch (op) {
    case OP_DOT: return a.rank == 1 && same_shape(a, b) ? nullptr : "two vectors of one length";
    case OP_CROSS:
        *shape = a;
        return a.rank == 1 && a.extent[0] == 3 && same_shape(a, b) ? nullptr : "two vectors of length 3";
    case OP_UNIT: *shape = a; return a.rank == 1 ? nullptr : "a vector";
    case OP_NORM:
    case OP_NORM2: return a.rank ? nullptr : "a vector or matrix";
    case OP_OUTER:
        *shape = matrix_type(a.scalar, a.extent[0], b.extent[0]);
        return a.rank == 1 && b.rank == 1 ? nullptr : "two vectors";
    case OP_SINCOS:
        *shape = a.rank ? matrix_type(a.scalar, 2, a.extent[0]) : vector_type(a.scalar, 2);
        return a.rank < 2 ? nullptr : "a number or a vector";
    case OP_MATMUL: return product_shape(a, b, shape);
    case OP_TRANSPOSE:
        *shape = matrix_type(a.scalar, a.extent[1], a.extent[0]);
        return a.rank == 2 ? nullptr : "a matrix";
    case OP_TRACE: return is_square(a) ? nullptr : "a square matrix";
    case OP_INVERSE: *shape = a; [[fallthrough]];
    case OP_DET:
        return is_square(a) && (a.extent[0] == 2 || a.extent[0] == 3) ? nullptr : "a 2x2 or 3x3 matrix";
    default: return nullptr;
    }
}

static bool result_shape(checker *c, const expr *e, type *shape)
{
    if (!is_vector_operation(e->op))
        return broadcast_args(c, e, shape);
    const type a = e->args.items[0]->type, b = e->args.items[e->args.count - 1]->type;
    const char *needed = vector_shape(e->op, a, b, shape);
    if (needed)
        error_at(c->diags, e->where, "'%s' needs %s, not %s%s%s", operations[e->op].spelling, needed,
                 describe(c, a), e->args.count > 1 ? " and " : "", e->args.count > 1 ? describe(c, b) : "");
    else if (shape->extent[0] > MAX_COMPONENTS / shape->extent[1])
        too_many_components(c, e->where);
    else
        return true;
    return false;
}

static const char *spelling_of(const expr *e)
{
    return e->name ? e->name->text : e->op == OP_POW ? "^" : operations[e->op].spelling;
}

/* Reports an argument that the operation's rule does not admit. */
static bool admits(checker *c, const expr *e, const expr *arg)
{
    const scalar found = arg->type.scalar;
    const char *needed = nullptr, *hint = "";
    switch (operations[e->op].rule) {
    case TAKES_BOOLS: needed = found == SCALAR_BOOL ? nullptr : "bools"; break;
    case TAKES_WORDS:
    case TAKES_INTEGERS: needed = is_integer(found) || is_untyped(found) ? nullptr : "integers"; break;
    case TAKES_FLOATS:
    case TAKES_FLOATS_GIVES_BOOL:
        needed = is_float(found) || is_untyped(found) ? nullptr : "floats";
        hint = e->op == OP_DIV ? "; write div(a, b) for integer division, or convert with real(a)"
                               : "; convert it with real(...)";
        break;
    default:
        needed = found == SCALAR_BOOL && e->op != OP_EQ && e->op != OP_NE ? "numbers" : nullptr;
        hint = "; convert it with real(...) or i32(...)";
    }
    if (needed)
        error_at(c->diags, arg->where, "'%s' takes %s, not %s%s", spelling_of(e), needed,
                 describe(c, arg->type), hint);
    return !needed;
}

static bool all_constant(const expr *e)
{
    for (int k = 0; k < e->args.count; k++)
        if (!e->args.items[k]->is_constant)
            return false;
    return true;
}

/* The type at which an operation works on operands that are all untyped. */
static scalar untyped_operands(const checker *c, const expr *e, scalar common)
{
    const operand_rule rule = operations[e->op].rule;
    if (rule == TAKES_FLOATS || rule == TAKES_FLOATS_GIVES_BOOL)
        common = UNTYPED_FLOAT;
    else if (rule == TAKES_INTEGERS && common == UNTYPED_FLOAT)
        common = UNTYPED_INTEGER;
    if (all_constant(e))
        return gives_bool(e->op) ? evaluated_as(common) : common;
    return gives_bool(e->op) ? default_scalar(c, common) : common;
}

/* A shift's count has a type of its own. */
static expr *check_shift(checker *c, expr *e, type shape)
{
    expr **args = e->args.items;
    const scalar count = args[1]->type.scalar;
    if (is_untyped(count))
        args[1] = convert(c, args[1], SCALAR_I64);
    if (is_untyped(args[0]->type.scalar))
        args[0] = convert(c, args[0], untyped_operands(c, e, args[0]->type.scalar));
    return finish(c, e, with_scalar(shape, args[0]->type.scalar));
}

/* Each argument is any integer, taken as 64 bits. */
static expr *check_random(checker *c, expr *e, type shape)
{
    for (int k = 0; k < e->args.count; k++) {
        expr *arg = e->args.items[k];
        if (is_untyped(arg->type.scalar))
            arg = convert(c, arg, arg->type.scalar == UNTYPED_HUGE ? SCALAR_U64 : SCALAR_I64);
        e->args.items[k] = cast_to(c, arg, with_scalar(arg->type, SCALAR_U64));
    }
    return finish(c, e, with_scalar(shape, c->unit->real));
}

/* Only a whole constant exponent stays OP_POWER, as an i64. */
static expr *check_power(checker *c, expr *e, type shape)
{
    expr **args = e->args.items;
    const scalar base = args[0]->type.scalar, power = args[1]->type.scalar;
    if (args[1]->is_constant && args[1]->type.rank == 0) {
        args[1] = evaluated(c, args[1]);
        const number given = args[1]->values[0];
        const bool is_whole = is_float(power) ? given.f == floor(given.f) && fabs(given.f) < 0x1p53
                                              : !is_unsigned(power) || given.i >= 0;
        const number n = {.i = is_float(power) && is_whole ? (int64_t)given.f : given.i};
        if (is_valid(args[1]->type) && is_whole) {
            if (is_untyped(base) && (n.i < 0 || is_float(power)))
                args[0] = convert(c, args[0], is_float(power) ? power : UNTYPED_FLOAT);
            else if (is_integer(base) && n.i < 0)
                return invalid(c, e->where, "an integer has no negative powers; convert it with real(...)");
            args[1] = new_number(c->unit, args[1]->where, SCALAR_I64, n);
            return finish(c, e, with_scalar(shape, args[0]->type.scalar));
        }
    }

    if (is_integer(base) && is_integer(power)) {
        e->op = OP_INTEGER_POW;
        if (is_untyped(base) && !all_constant(e))
            args[0] = convert(c, args[0], is_unsigned(power) ? SCALAR_U64 : SCALAR_I64);
    } else {
        e->op = OP_POW;
        if (is_integer(power) && !is_untyped(power))
            args[1] = cast_to(c, args[1], with_scalar(args[1]->type, default_scalar(c, base)));
    }
    return check_operation(c, e);
}

expr *check_operation(checker *c, expr *e)
{
    bool valid = true;
    for (int k = 0; valid && k < e->args.count; k++)
        valid = is_valid(e->args.items[k]->type);
    for (int k = 0; valid && k < e->args.count; k++)
        valid = admits(c, e, e->args.items[k]);
    type shape;
    if (!valid || !result_shape(c, e, &shape))
        return already_reported(c, e->where);
    if (e->op == OP_POWER)
        return check_power(c, e, shape);
    if (e->op == OP_SHL || e->op == OP_SHR)
        return check_shift(c, e, shape);
    if (operations[e->op].rule == TAKES_WORDS)
        return check_random(c, e, shape);

    const expr *first = e->args.items[0];
    scalar common = common_of(c, e, 0);
    if (e->op == OP_NEG && common == UNTYPED_HUGE) {
        if (first->kind == EXPR_CONSTANT && !first->type.rank && first->values[0].i == INT64_MIN)
            return new_number(c->unit, e->where, UNTYPED_INTEGER, first->values[0]);
        common = UNTYPED_FLOAT;
    }
    for (int k = 0; k < e->args.count && is_untyped(common) && gives_bool(e->op); k++)
        common = e->args.items[k]->has_wrapped ? UNTYPED_FLOAT : common; /* which reports it */
    if (is_untyped(common))
        common = untyped_operands(c, e, common);
    if (!convert_args(c, e, 0, common))
        return already_reported(c, e->where);
    return finish(c, e, with_scalar(shape, gives_bool(e->op) ? SCALAR_BOOL : common));
}
