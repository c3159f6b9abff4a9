/* Expressions: the walk, names, arrays and choices. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

#include <math.h>
#include <string.h>

static expr *check_name(checker *c, expr *e)
{
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"PI", 0x1.921fb54442d18p1}, {"INF", INFINITY}, {"NAN", NAN}};

    e->variable = local_named(c, e->name);
    if (e->variable) {
        e->kind = EXPR_VARIABLE;
        e->variable->is_used = true;
        e->type = e->variable->type;
        if (is_outside_group(c, e->variable))
            PUSH(c->memory, c->group.outer_uses, e);
        return e;
    }
    decl *d = e->name->global;
    if (d && (d->kind == DECL_CONST || d->kind == DECL_PARAM)) {
        resolve_value(c, d);
        if (!is_valid(d->type))
            return already_reported(c, e->where);
        e->kind = d->kind == DECL_CONST ? EXPR_CONSTANT : EXPR_PARAM;
        e->is_constant = d->kind == DECL_CONST;
        e->has_wrapped = e->is_constant && d->value->has_wrapped;
        e->is_mask = e->is_constant && d->value->is_mask;
        e->decl = d;
        e->type = d->type;
        e->values = d->values;
        return e;
    }
    if (d && (d->kind == DECL_FIELD || d->kind == DECL_PLANE))
        return member_at(c, e->where, d, new_number(c->unit, e->where, SCALAR_I64, (number){}));
    if (e->name->members.count)
        return invalid(c, e->where, "'%s' has one value per sample; write %s[i]", e->name->text,
                       e->name->text);
    for (int k = 0; !d && k < COUNT_OF(constants); k++)
        if (strcmp(e->name->text, constants[k].name) == 0)
            return new_number(c->unit, e->where, UNTYPED_FLOAT, (number){.f = constants[k].value});
    report_unknown(c, e->where, e->name, WANT_VALUE);
    return already_reported(c, e->where);
}

bool check_args(checker *c, expr *e)
{
    bool valid = true;
    for (int k = 0; k < e->args.count; k++) {
        e->args.items[k] = check_expr(c, e->args.items[k]);
        valid = valid && is_valid(e->args.items[k]->type);
    }
    return valid;
}

/* Finds the one scalar type of the arguments from `first` on. Converts nothing. */
scalar common_of(checker *c, const expr *e, int first)
{
    scalar common = e->args.items[first]->type.scalar;
    for (int k = first + 1; k < e->args.count; k++)
        common = common_scalar(c, e->where, common, e->args.items[k]->type.scalar);
    return common;
}

/* Converts the arguments from `first` on. */
bool convert_args(checker *c, expr *e, int first, scalar to)
{
    bool valid = to != SCALAR_INVALID;
    for (int k = first; valid && k < e->args.count; k++) {
        e->args.items[k] = convert(c, e->args.items[k], to);
        valid = is_valid(e->args.items[k]->type);
    }
    return valid;
}

bool broadcast_args(checker *c, const expr *e, type *shape)
{
    *shape = e->args.items[0]->type;
    for (int k = 1; k < e->args.count; k++) {
        const type next = e->args.items[k]->type;
        if (shape->rank && next.rank && !same_shape(*shape, next)) {
            error_at(c->diags, e->where, "%s and %s differ in shape%s", describe(c, *shape),
                     describe(c, next),
                     e->op == OP_MUL && shape->rank + next.rank > 2 ? "; did you mean matmul(a, b)?" : "");
            return false;
        }
        *shape = next.rank ? next : *shape;
    }
    return true;
}

static expr *check_array(checker *c, expr *e)
{
    if (!check_args(c, e))
        return already_reported(c, e->where);
    const type row = e->args.items[0]->type;
    for (int k = 0; k < e->args.count; k++) {
        const expr *item = e->args.items[k];
        if (item->type.rank == 2)
            return invalid(c, item->where, "a type has at most two dimensions");
        if (!same_shape(item->type, row))
            return invalid(c, item->where, "this is %s, but the first element is %s", describe(c, item->type),
                           describe(c, row));
    }
    if (e->args.count > MAX_COMPONENTS / type_width(row))
        return too_many_components(c, e->where);
    const scalar common = common_of(c, e, 0);
    if (!convert_args(c, e, 0, common))
        return already_reported(c, e->where);
    return finish(c, e,
                  row.rank ? matrix_type(common, e->args.count, row.extent[0])
                           : vector_type(common, e->args.count));
}

/* Whether the condition is a constant other than `branch`. Such a branch is never
 * lowered, so its constant indices may be out of range: `if DIM > 2 { v.z = 0; }`. */
bool rules_out(checker *c, expr *condition, bool branch)
{
    if (!condition->is_constant || condition->type.scalar != SCALAR_BOOL || condition->type.rank)
        return false;
    const expr *known = evaluated(c, condition);
    return is_valid(known->type) && (known->values[0].i != 0) != branch;
}

static expr *check_branch(checker *c, expr *e, bool is_untaken)
{
    c->untaken += is_untaken;
    e = check_expr(c, e);
    c->untaken -= is_untaken;
    return e;
}

static expr *check_conditional(checker *c, expr *e)
{
    type shape;
    expr **args = e->args.items;
    args[0] = check_expr(c, args[0]);
    args[1] = check_branch(c, args[1], rules_out(c, args[0], true));
    args[2] = check_branch(c, args[2], rules_out(c, args[0], false));
    const bool valid = is_valid(args[0]->type) && is_valid(args[1]->type) && is_valid(args[2]->type);
    if (!valid || !broadcast_args(c, e, &shape))
        return already_reported(c, e->where);
    const scalar common = common_of(c, e, 1);
    if (!convert_args(c, e, 1, common))
        return already_reported(c, e->where);
    e->args.items[0] = convert(c, e->args.items[0], SCALAR_BOOL);
    return finish(c, e, with_scalar(shape, common));
}

static expr *check_chain(checker *c, expr *e)
{
    const expr_list links = chain_of(c->memory, e);
    expr *left = check_expr(c, links.items[links.count - 1]->args.items[0]);
    for (int k = links.count; k-- > 0;) {
        expr *link = links.items[k];
        link->args.items[0] = left;
        const bool is_logic = link->op == OP_AND || link->op == OP_OR;
        if (is_logic && left->is_constant)
            link->args.items[0] = left = evaluated(c, left);
        link->args.items[1] =
            check_branch(c, link->args.items[1], is_logic && rules_out(c, left, link->op == OP_AND));
        left = check_operation(c, link);
    }
    return left;
}

static bool is_comparison(const expr *e)
{
    return e->kind == EXPR_OPERATION && operations[e->op].rule == TAKES_NUMBERS_GIVES_BOOL;
}

static expr *check_operator(checker *c, expr *e)
{
    if (is_chain_link(e))
        return check_chain(c, e);
    if (is_comparison(e) && is_comparison(e->args.items[0]) && !e->args.items[0]->parenthesized)
        return invalid(c, e->where, "comparisons do not chain; write a < b && b < c");
    check_args(c, e);
    return check_operation(c, e);
}

static expr *check_by_kind(checker *c, expr *e)
{
    switch (e->kind) {
    case EXPR_NAME: return check_name(c, e);
    case EXPR_DOT: return check_dot(c, e);
    case EXPR_INDEX: return check_index(c, e);
    case EXPR_CALL: return check_call(c, e);
    case EXPR_ARRAY: return check_array(c, e);
    case EXPR_CONDITIONAL: return check_conditional(c, e);
    case EXPR_OPERATION: return check_operator(c, e);
    case EXPR_NAMED: return invalid(c, e->where, "only 'append' takes named arguments");
    case EXPR_RANGE: return invalid(c, e->where, "a range can only slice a vector or drive a loop");
    default: return e;
    }
}

expr *check_expr(checker *c, expr *e)
{
    if (c->nesting > MAX_TOTAL_NESTING)
        return invalid(c, e->where, "constants and their expressions are nested more than %d deep",
                       MAX_TOTAL_NESTING);
    c->nesting++;
    e = check_by_kind(c, e);
    c->nesting--;
    return e;
}

expr *check_condition(checker *c, expr *e)
{
    e = check_expr(c, e);
    if (e->type.scalar == SCALAR_BOOL && e->type.rank)
        return invalid(c, e->where, "a condition is one bool, not %s; use any(...) or all(...)",
                       describe(c, e->type));
    return convert(c, e, SCALAR_BOOL);
}

expr *as_integer(checker *c, expr *e, const char *role)
{
    if (!is_valid(e->type))
        return e;
    if (e->type.rank || !(is_integer(e->type.scalar) || is_untyped(e->type.scalar)))
        return invalid(c, e->where, "%s must be an integer, not %s%s", role, describe(c, e->type),
                       e->type.rank ? "" : "; convert it with i64(...)");
    return is_untyped(e->type.scalar) ? convert(c, e, SCALAR_I64) : e;
}
