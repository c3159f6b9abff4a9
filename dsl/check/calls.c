/* Calls: of the user's functions, of built-ins, and casts. */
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

static expr *check_count(checker *c, expr *e)
{
    if (!check_arity(c, e, 1))
        return already_reported(c, e->where);
    const expr *arg = e->args.items[0];
    e->decl = domain_named(arg);
    if (!e->decl && (arg->kind != EXPR_NAME || local_named(c, arg->name) || arg->name->members.count))
        return invalid(c, arg->where, "'count' takes the name of a domain");
    if (!e->decl) {
        report_unknown(c, arg->where, arg->name, WANT_DOMAIN);
        return already_reported(c, e->where);
    }
    e->kind = EXPR_COUNT;
    e->type = scalar_type(SCALAR_I64);
    e->args.count = 0;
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
    if (strcmp(name, "count") == 0)
        return check_count(c, e);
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
