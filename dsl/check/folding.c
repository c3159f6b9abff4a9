/* Evaluates constant expressions, and notes where an untyped integer wrapped or is a mask. */
#include "dsl/check/checker.h"

#include <math.h>

expr *evaluated(checker *c, expr *e)
{
    if (e->kind == EXPR_CONSTANT || !is_valid(e->type))
        return e;
    number *values = NEW(c->memory, number, type_width(e->type));
    /* A division by zero in a branch that is never taken does not show. */
    diagnostics unheard = {.memory = c->memory, .is_silent = true};
    c->unit->diags = c->untaken ? &unheard : c->diags;
    const bool has_value = c->evaluate(c->unit, e, values) || c->untaken;
    c->unit->diags = c->diags;
    return has_value ? new_constant(c->unit, e->where, e->type, values) : already_reported(c, e->where);
}

/* Repeats an operation on untyped integers in floats, and compares. */
static bool overflows(checker *c, const expr *e, const expr *result)
{
    if (e->kind != EXPR_OPERATION || !is_integer(e->type.scalar) || operations[e->op].rule != TAKES_NUMBERS)
        return false;
    expr *in_floats = new_operation(c->unit, e->op, e->where, (expr_list){});
    in_floats->type = with_scalar(e->type, UNTYPED_FLOAT);
    for (int k = 0; k < e->args.count; k++) {
        expr *arg = e->args.items[k];
        PUSH(c->memory, in_floats->args, is_untyped(arg->type.scalar) ? convert(c, arg, UNTYPED_FLOAT) : arg);
    }
    const number *roughly = evaluated(c, in_floats)->values;
    for (int k = 0; k < type_width(e->type); k++) {
        const number exact = result->values[k];
        if (fabs(roughly[k].f - (is_unsigned(e->type.scalar) ? (double)exact.u : (double)exact.i)) > 0x1p62)
            return true;
    }
    return false;
}

/* Whether the result is a mask. Any other operation would tell a negative number from a large one. */
static bool gives_mask(const expr *e)
{
    bool has_mask = e->op == OP_BIT_NOT;
    for (int k = 0; k < e->args.count; k++)
        has_mask = has_mask || e->args.items[k]->is_mask;
    const bool is_bitwise = e->op == OP_BIT_NOT || e->op == OP_BIT_AND || e->op == OP_BIT_OR ||
                            e->op == OP_BIT_XOR || e->op == OP_SHL;
    return has_mask && is_integer(e->type.scalar) && (e->kind != EXPR_OPERATION || is_bitwise);
}

/* Completes an expression that is a pure function of its checked arguments. */
expr *finish(checker *c, expr *e, type result)
{
    bool has_wrapped = false;
    e->type = result;
    e->is_constant = true;
    for (int k = 0; k < e->args.count; k++) {
        if (!is_valid(e->args.items[k]->type))
            return already_reported(c, e->where);
        e->is_constant = e->is_constant && e->args.items[k]->is_constant;
        has_wrapped = has_wrapped || e->args.items[k]->has_wrapped;
    }
    if (!e->is_constant || !is_untyped(result.scalar))
        return e;
    expr *folded = evaluated(c, e);
    folded->has_wrapped = is_valid(folded->type) && (has_wrapped || overflows(c, e, folded));
    folded->is_mask = gives_mask(e);
    return folded;
}

bool constant_integer(checker *c, expr *e, const char *role, int64_t *value)
{
    e = as_integer(c, e, role);
    if (is_valid(e->type) && !e->is_constant)
        e = invalid(c, e->where, "%s must be known at compile time; use a literal or a const", role);
    e = evaluated(c, e);
    *value = is_valid(e->type) ? e->values[0].i : 0;
    return is_valid(e->type);
}
