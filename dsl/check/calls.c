/* Calls: of the user's functions, of built-ins, and casts. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

#include <string.h>

bool check_arity(checker *c, const expr *call, int arity)
{
    if (call->args.count != arity)
        error_at(c->diags, call->where, "'%s' takes %d argument%s, not %d", call->name->text, arity,
                 arity == 1 ? "" : "s", call->args.count);
    return call->args.count == arity;
}

expr *call_function(checker *c, expr *e, decl *callee)
{
    bool valid = check_args(c, e);
    if (!check_arity(c, e, callee->parameters.count)) {
        note_at(c->diags, callee->where, "it is declared here");
        return already_reported(c, e->where);
    }
    for (int k = 0; k < e->args.count; k++) {
        const variable *parameter = callee->parameters.items[k];
        expr *arg = parameter->domain ? as_sample(c, e->args.items[k], parameter->domain) : e->args.items[k];
        e->args.items[k] = convert_to_type(c, arg, parameter->type, false);
        valid = valid && is_valid(e->args.items[k]->type);
    }
    if (!valid)
        return already_reported(c, e->where);
    e->decl = callee;
    e->type = callee->type;
    PUSH(c->memory, c->function->accesses, (access_record){ACCESS_CALL, e});
    return e;
}

static expr *check_cast(checker *c, expr *e, type to)
{
    if (to.rank && e->args.count > 1)
        return invalid(c, e->where, "build a vector with brackets: [x, y, z]");
    if (!check_arity(c, e, 1) || !check_args(c, e))
        return already_reported(c, e->where);
    expr *value = e->args.items[0];
    if (to.rank && value->type.rank && !same_shape(to, value->type))
        return invalid(c, e->where, "cannot cast %s to %s", describe(c, value->type), describe(c, to));
    if (is_untyped(value->type.scalar))
        value = convert(c, value, is_float(to.scalar) ? to.scalar : evaluated_as(value->type.scalar));
    expr *result = cast_to(c, value, to.rank ? to : with_scalar(value->type, to.scalar));
    result->where = e->where;
    return result;
}

static expr *check_count(checker *c, expr *e, bool by_axis)
{
    if (!check_arity(c, e, 1))
        return already_reported(c, e->where);
    const expr *arg = e->args.items[0];
    e->decl = domain_named(arg);
    if (!e->decl && (arg->kind != EXPR_NAME || local_named(c, arg->name) || arg->name->members.count))
        return invalid(c, arg->where, "'%s' takes the name of a %s", e->name->text,
                       by_axis ? "grid" : "domain");
    if (!e->decl) {
        report_unknown(c, arg->where, arg->name, WANT_DOMAIN);
        return already_reported(c, e->where);
    }
    if (by_axis && e->decl->kind != DECL_GRID)
        return invalid(c, e->where, "only a grid has a shape; write count(%s)", e->decl->name->text);
    e->kind = EXPR_COUNT;
    e->type = by_axis ? sample_type(e->decl) : scalar_type(SCALAR_I64);
    e->args.count = 0;
    return e;
}

/* The result's shape is the expression's, followed by the variable's. */
static expr *check_derivative(checker *c, expr *e, bool is_gradient)
{
    if (!check_arity(c, e, 2) || !check_args(c, e))
        return already_reported(c, e->where);
    expr **args = e->args.items;
    variable *by = args[1]->kind == EXPR_VARIABLE ? args[1]->variable : nullptr;
    if (!by || (by->is_mutable && !by->is_parameter))
        return invalid(c, args[1]->where,
                       "a derivative is taken with respect to a 'let' variable or an argument; name this "
                       "with 'let' first");
    if (is_untyped(args[0]->type.scalar))
        args[0] = convert(c, args[0], is_float(by->type.scalar) ? by->type.scalar : c->unit->real);
    for (int k = 0; k < 2; k++)
        if (!is_float(args[k]->type.scalar))
            return is_valid(args[k]->type) ? invalid(c, args[k]->where, "'%s' takes floats, not %s",
                                                     e->name->text, describe(c, args[k]->type))
                                           : args[k];

    type result = args[0]->type;
    if (is_gradient && result.rank)
        return invalid(c, args[0]->where, "'grad' takes one number, not %s; use 'jacobian'",
                       describe(c, result));
    if (result.rank + by->type.rank > 2 || type_width(result) > MAX_COMPONENTS / type_width(by->type))
        return invalid(c, e->where, "no type can hold the derivative of %s by %s", describe(c, result),
                       describe(c, by->type));
    for (int axis = 0; axis < by->type.rank; axis++)
        result.extent[result.rank++] = by->type.extent[axis];
    by->is_differentiated = true;
    e->kind = EXPR_DERIVATIVE;
    e->type = result;
    return e;
}

expr *check_call(checker *c, expr *e)
{
    const char *name = e->name->text;
    decl *callee = e->name->global;
    if (callee && callee->kind == DECL_FN)
        return c->function ? call_function(c, e, callee)
                           : invalid(c, e->where, "a constant may call built-ins, but not the fn '%s'", name);
    if (callee && callee->kind == DECL_TERM && !find_builtin(name))
        return invalid(c, e->where, "the term '%s' has no value; call it as a statement", name);

    type to;
    if (builtin_type(c, name, &to))
        return check_cast(c, e, to);
    if (strcmp(name, "count") == 0 || strcmp(name, "shape") == 0)
        return check_count(c, e, name[0] == 's');
    if (strcmp(name, "grad") == 0 || strcmp(name, "jacobian") == 0)
        return check_derivative(c, e, name[0] == 'g');
    e->op = find_builtin(name);
    if (!e->op) {
        const span word = {e->where.file, e->where.start, e->where.start + (int)strlen(name)};
        report_unknown(c, e->parenthesized ? e->where : word, e->name, WANT_FUNCTION);
        return already_reported(c, e->where);
    }
    if (!check_arity(c, e, operations[e->op].arity))
        return already_reported(c, e->where);
    e->kind = EXPR_OPERATION;
    check_args(c, e);
    return check_operation(c, e);
}
