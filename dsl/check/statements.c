/* Statements, and what each kind of function may do. */
#include "dsl/check/checker.h"

#include <string.h>

static void check_stmt(checker *c, stmt *s);

static void check_let(checker *c, stmt *s)
{
    variable *first = s->variables.items[0];
    type of = first->written_type ? resolve_type(c, first->written_type) : scalar_type(SCALAR_INVALID);
    if (s->value) {
        expr *value = check_expr(c, s->value);
        s->value = first->written_type ? convert_to_type(c, value, of, true)
                                       : convert(c, value, default_scalar(c, value->type.scalar));
        of = first->written_type ? of : s->value->type;
        if (value->kind == EXPR_VARIABLE && !first->is_mutable && !first->written_type) {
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

static const expr *root_of(const expr *place)
{
    while (place->kind == EXPR_INDEX)
        place = place->args.items[0];
    return place;
}

static bool is_plane(const expr *root)
{
    return root->kind == EXPR_MEMBER && root->decl->kind == DECL_PLANE;
}

/* The member was recorded as read when it was checked. */
static void record_change(checker *c, const expr *member, access_kind kind)
{
    decl *function = c->function;
    if (function->kind == DECL_FN) {
        error_at(c->diags, member->where,
                 "a fn changes nothing; return a value, or make '%s' a term or kernel", function->name->text);
    } else if (function->kind == DECL_TERM && kind != ACCESS_ACCUMULATE) {
        error_at(c->diags, member->where, "a term only accumulates; make '%s' a kernel to %s '%s'",
                 function->name->text, kind == ACCESS_CLEAR ? "clear" : "write", member->decl->name->text);
    }
    int k = function->accesses.count - 1;
    while (function->accesses.items[k].site != member)
        k--;
    function->accesses.items[k].kind = kind;
}

static void check_accumulation(checker *c, stmt *s)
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
    if (root->kind == EXPR_MEMBER)
        record_change(c, root, ACCESS_WRITE);
    else
        root->variable->is_assigned = true;
    /* x += e becomes x = x + e. Indices are pure, so evaluating them twice is harmless. */
    if (s->op)
        s->value = check_operation(
            c, new_operation(c->unit, s->op, s->where, list_of(c->unit, s->target, s->value, NULL)));
    s->value = convert_to_type(c, s->value, s->target->type, true);
}

static bool check_plane_argument(checker *c, stmt *s, const expr *call, int arity)
{
    if (!check_arity(c, call, arity))
        return false;
    s->target = check_expr(c, call->args.items[0]);
    if (is_valid(s->target->type) && !is_plane(root_of(s->target)))
        s->target = invalid(c, s->target->where, "'%s' takes a plane's slot; assign to fields and variables",
                            call->name->text);
    return is_valid(s->target->type);
}

static void check_term_call(checker *c, stmt *s, decl *callee)
{
    if (callee->kind == DECL_KERNEL)
        error_at(c->diags, s->where, "a kernel is launched, not called; make '%s' a term",
                 callee->name->text);
    else if (c->function->kind == DECL_FN)
        error_at(c->diags, s->where, "a fn changes nothing, so it cannot call the term '%s'",
                 callee->name->text);
    else
        call_function(c, s->value, callee);
}

static bool runs_once(const checker *c)
{
    return c->function->domain && c->function->domain->is_global;
}

static void check_clear(checker *c, const stmt *s)
{
    const expr *root = root_of(s->target);
    if (root != s->target && root->decl->is_global && !runs_once(c))
        error_at(c->diags, s->where,
                 "samples can only clear the whole of '%s'; clear a part in a kernel that runs once",
                 root->decl->name->text);
    record_change(c, root, ACCESS_CLEAR);
}

static bool is_whole_plane(checker *c, const expr *e)
{
    bool failed = false;
    const decl *member = member_named(c, e, &failed);
    return member && member->kind == DECL_PLANE;
}

static void check_call_statement(checker *c, stmt *s)
{
    expr *call = s->value;
    decl *callee = call->name->global;
    const char *builtin = callee && callee->kind == DECL_FN ? "" : call->name->text;
    const bool is_action =
        !strcmp(builtin, "assert") || !strcmp(builtin, "clear") || !strcmp(builtin, "accumulate");
    if (callee && (callee->kind == DECL_TERM || (callee->kind == DECL_KERNEL && !is_action))) {
        check_term_call(c, s, callee);
    } else if (strcmp(builtin, "assert") == 0) {
        s->kind = STMT_ASSERT;
        if (check_arity(c, call, 1))
            s->value = check_condition(c, call->args.items[0]);
    } else if (strcmp(builtin, "clear") == 0) {
        s->kind = STMT_CLEAR;
        if (call->args.count == 1 && domain_named(call->args.items[0]))
            error_at(c->diags, s->where, "clearing a domain is not supported yet");
        else if (call->args.count == 1 && runs_once(c) && is_whole_plane(c, call->args.items[0]))
            error_at(
                c->diags, s->where,
                "clearing a whole plane is not supported yet; clear its slots in a kernel over its domain");
        else if (check_plane_argument(c, s, call, 1))
            check_clear(c, s);
    } else if (strcmp(builtin, "accumulate") == 0) {
        if (check_plane_argument(c, s, call, 2)) {
            s->value = check_expr(c, call->args.items[1]);
            check_accumulation(c, s);
        }
    } else if (is_valid(check_expr(c, call)->type)) {
        error_at(c->diags, s->where, "the result of '%s' is not used", call->name->text);
    }
}

static void check_range(checker *c, stmt *s, variable *counter)
{
    expr *range = s->value;
    counter->type = scalar_type(SCALAR_INVALID);
    counter->domain = domain_named(range);
    if (counter->domain) {
        expr *count = new_expr(c->unit, EXPR_COUNT, range->where, (expr_list){0});
        count->decl = counter->domain;
        count->type = counter->type = scalar_type(SCALAR_I64);
        expr *zero = new_number(c->unit, range->where, SCALAR_I64, (number){0});
        s->value = new_expr(c->unit, EXPR_RANGE, range->where, list_of(c->unit, zero, count, NULL));
        return;
    }
    if (range->kind != EXPR_RANGE) {
        if (range->kind == EXPR_NAME && !local_named(c, range->name) && !range->name->global)
            report_unknown(c, range->where, range->name, WANT_DOMAIN);
        else
            error_at(c->diags, range->where, "a loop runs over a range such as 0..n, or over a domain");
        return;
    }

    check_args(c, range);
    expr **bounds = range->args.items;
    const bool both_untyped = is_untyped(bounds[0]->type.scalar) && is_untyped(bounds[1]->type.scalar);
    for (int k = 0; k < 2; k++)
        if (both_untyped || bounds[k]->type.rank || !is_untyped(bounds[k]->type.scalar))
            bounds[k] = as_integer(c, bounds[k], "a loop's bound");
    const scalar common = common_of(c, range, 0);
    if (convert_args(c, range, 0, common))
        counter->type = scalar_type(common);
}

static void check_loop(checker *c, stmt *s)
{
    const int opened = open_scope(c);
    if (s->kind == STMT_WHILE) {
        s->value = check_condition(c, s->value);
    } else {
        if (s->target && strcmp(s->target->name->text, "group") == 0)
            error_at(c->diags, s->target->where, "groups are not supported yet");
        else if (s->target)
            error_at(c->diags, s->target->where, "expected ';' after this call");
        check_range(c, s, s->variables.items[0]);
        declare_variable(c, s->variables.items[0]);
    }
    c->loops++;
    check_stmt(c, s->body);
    c->loops--;
    close_scope(c, opened);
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
    if (function->kind == DECL_FN && s->value)
        s->value = convert_to_type(c, check_expr(c, s->value), function->type, false);
    else if (function->kind == DECL_FN)
        error_at(c->diags, s->where, "'%s' must return %s", function->name->text,
                 describe(c, function->type));
    else if (s->value)
        error_at(c->diags, s->value->where, "a %s returns no value", kind_name(function));
}

static void check_stmt(checker *c, stmt *s)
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
    if (function->kind == DECL_FN && !always_returns(function->body))
        error_at(c->diags, function->body->where, "'%s' can end without returning a value",
                 function->name->text);
    c->function = NULL;
}
