/* Statements, and what each kind of function may do. */
#include "dsl/check/checker.h"

#include <string.h>

static void check_let(checker *c, stmt *s)
{
    variable *first = s->variables.items[0];
    type of = first->written_type ? resolve_type(c, first->written_type) : scalar_type(SCALAR_INVALID);
    if (s->value) {
        expr *value = check_expr(c, s->value);
        s->value = first->written_type ? convert_to_type(c, value, of, true)
                                       : convert(c, value, default_scalar(c, value->type.scalar));
        of = first->written_type ? of : s->value->type;
        if (value->kind == EXPR_VARIABLE && !first->is_mutable && !first->written_type && !s->unpacks) {
            first->domain = value->variable->domain;
            first->origin = value->variable->origin;
        }
    } else if (!first->written_type) {
        of = scalar_type(c->unit->real);
    }

    if (s->unpacks && is_valid(of)) {
        if (of.rank == 0 || of.extent[0] != s->variables.count)
            of = invalid(c, s->where, "cannot unpack %s into %d names", describe(c, of), s->variables.count)
                     ->type;
        else
            of = of.rank == 2 ? vector_type(of.scalar, of.extent[1]) : scalar_type(of.scalar);
    }
    for (int k = 0; k < s->variables.count; k++) {
        s->variables.items[k]->type = of;
        declare_variable(c, s->variables.items[k]);
    }
}

/* The member was recorded as read when it was checked. */
void record_change(checker *c, const expr *member, access_kind kind)
{
    decl *function = c->function;
    if (function->kind == DECL_FN) {
        error_at(c->diags, member->where,
                 "a fn changes nothing; return a value, or make '%s' a term or kernel", function->name->text);
    } else if (function->kind == DECL_TERM && kind != ACCESS_ACCUMULATE) {
        error_at(c->diags, member->where, "a term only accumulates; make '%s' a kernel to %s '%s'",
                 function->name->text, kind == ACCESS_CLEAR ? "clear" : "write", member->decl->name->text);
    }
    if (kind != ACCESS_ACCUMULATE)
        refuse_in_group(c, member->where, kind == ACCESS_CLEAR ? "clear a plane" : "write a field");
    int k = function->accesses.count - 1;
    while (function->accesses.items[k].site != member)
        k--;
    function->accesses.items[k].kind = kind;
}

void check_accumulation(checker *c, stmt *s)
{
    s->kind = STMT_ACCUMULATE;
    record_change(c, root_of(s->target), ACCESS_ACCUMULATE);
    s->value = convert_to_type(c, s->value, s->target->type, true);
}

static bool is_assignable(checker *c, const expr *root)
{
    if (root->kind == EXPR_MEMBER || (root->kind == EXPR_VARIABLE && root->variable->is_mutable))
        return true;
    if (root->kind != EXPR_VARIABLE) {
        error_at(c->diags, root->where, "cannot assign to a %s; copy it into a 'var'",
                 root->kind == EXPR_PARAM ? "param" : "constant");
        return false;
    }
    error_at(c->diags, root->where, "cannot assign to '%s', which is fixed", root->name->text);
    note_at(c->diags, root->variable->where, "only a name declared with 'var' can change");
    return false;
}

static void check_assignment(checker *c, stmt *s)
{
    s->target = check_expr(c, s->target);
    s->value = check_expr(c, s->value);
    const expr *root = root_of(s->target);
    if (!is_valid(s->target->type) || !is_assignable(c, root))
        return;
    if (is_plane(root)) {
        const char *slot = span_text(c->memory, root->where);
        if (root->decl->policy >= POLICY_MIN)
            error_at(c->diags, s->where, "a '%s' plane is not a sum: use accumulate(%s, value)",
                     policy_names[root->decl->policy], slot);
        else if (s->op != OP_ADD && s->op != OP_SUB)
            error_at(c->diags, s->where, "a plane only accumulates: use '+=', '-=' or clear(%s)", slot);
        check_accumulation(c, s);
        return;
    }
    if (root->kind == EXPR_MEMBER) {
        record_change(c, root, ACCESS_WRITE);
    } else {
        root->variable->is_assigned = true;
        PUSH(c->memory, c->assigned, root->variable);
        check_group_assignment(c, s, root);
    }
    /* x += e becomes x = x + e. Indices are pure, so evaluating them twice is harmless. */
    if (s->op)
        s->value = check_operation(
            c, new_operation(c->unit, s->op, s->where, list_of(c->unit, s->target, s->value, nullptr)));
    s->value = convert_to_type(c, s->value, s->target->type, true);
}

static void check_branch(checker *c, stmt *s, bool is_untaken)
{
    c->untaken += is_untaken;
    check_stmt(c, s);
    c->untaken -= is_untaken;
}

static void check_return(checker *c, stmt *s)
{
    const decl *function = c->function;
    refuse_in_group(c, s->where, "return");
    if (function->kind == DECL_FN && s->value)
        s->value = convert_to_type(c, check_expr(c, s->value), function->type, false);
    else if (function->kind == DECL_FN)
        error_at(c->diags, s->where, "'%s' must return %s", function->name->text,
                 describe(c, function->type));
    else if (s->value)
        error_at(c->diags, s->value->where, "a %s returns no value", kind_name(function));
}

void check_stmt(checker *c, stmt *s)
{
    switch (s->kind) {
    case STMT_BLOCK: {
        const int opened = open_scope(c);
        for (int k = 0; k < s->statements.count; k++)
            check_stmt(c, s->statements.items[k]);
        close_scope(c, opened);
        break;
    }
    case STMT_LET: check_let(c, s); break;
    case STMT_ASSIGN: check_assignment(c, s); break;
    case STMT_IF:
        s->value = check_condition(c, s->value);
        check_branch(c, s->body, rules_out(c, s->value, true));
        if (s->otherwise)
            check_branch(c, s->otherwise, rules_out(c, s->value, false));
        break;
    case STMT_FOR:
    case STMT_WHILE: check_loop(c, s); break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        if (!c->loops)
            error_at(c->diags, s->where, "'%s' is not inside a loop", span_text(c->memory, s->where));
        else if (s->kind == STMT_BREAK && c->loops == c->group.loops)
            refuse_in_group(c, s->where, "break");
        break;
    case STMT_RETURN: check_return(c, s); break;
    case STMT_CALL: check_call_statement(c, s); break;
    default:
        if (strcmp(s->target->name->text, "append") == 0)
            check_append(c, s);
        else
            error_at(c->diags, s->where, "expected a statement, found '%s'", s->target->name->text);
    }
}

static bool breaks(const stmt *s)
{
    bool found = s->kind == STMT_BREAK;
    for (int k = 0; !found && k < s->statements.count; k++)
        found = breaks(s->statements.items[k]);
    return found || (s->kind == STMT_IF && (breaks(s->body) || (s->otherwise && breaks(s->otherwise))));
}

static bool always_returns(const stmt *s)
{
    for (int k = 0; k < s->statements.count; k++)
        if (always_returns(s->statements.items[k]))
            return true;
    if (s->kind == STMT_IF)
        return s->otherwise && always_returns(s->body) && always_returns(s->otherwise);
    if (s->kind == STMT_WHILE)
        return s->value->kind == EXPR_CONSTANT && s->value->values[0].i && !breaks(s->body);
    return s->kind == STMT_RETURN;
}

void check_body(checker *c, decl *function)
{
    c->function = function;
    const int opened = open_scope(c);
    for (int k = 0; k < function->parameters.count; k++)
        declare_variable(c, function->parameters.items[k]);
    check_stmt(c, function->body);
    close_scope(c, opened);
    for (int k = 0; k < function->parameters.count; k++) {
        const variable *v = function->parameters.items[k];
        if (v->is_differentiated && v->is_assigned)
            error_at(c->diags, v->where,
                     "'%s' changes, so a derivative cannot be taken with respect to it; copy it with 'let'",
                     v->name->text);
    }
    if (function->kind == DECL_FN && !always_returns(function->body))
        error_at(c->diags, function->body->where, "'%s' can end without returning a value",
                 function->name->text);
    c->function = nullptr;
}
