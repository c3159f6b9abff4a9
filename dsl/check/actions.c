/* Calls that stand as statements: of terms, and of the built-ins that change something. */
#include "dsl/check/checker.h"

#include <string.h>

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

static void check_slot_clear(checker *c, const stmt *s)
{
    const expr *root = root_of(s->target);
    if (root != s->target && root->decl->is_global && !runs_once(c))
        error_at(c->diags, s->where,
                 "samples can only clear the whole of '%s'; clear a part in a kernel that runs once",
                 root->decl->name->text);
    record_change(c, root, ACCESS_CLEAR);
}

/* The member that e names without an index, or nullptr. */
static decl *whole_member(checker *c, const expr *e, bool *failed)
{
    decl *global = e->kind == EXPR_NAME && !local_named(c, e->name) ? e->name->global : nullptr;
    return global && global->is_global ? global : member_named(c, e, failed);
}

static void check_request(checker *c, stmt *s, expr *subject, decl *whole)
{
    s->kind = STMT_REQUEST;
    subject->decl = whole;
    PUSH(c->memory, c->function->accesses, (access_record){ACCESS_REQUEST, subject});
}

static bool may_request(checker *c, const stmt *s, const char *action)
{
    if (!runs_once(c))
        error_at(c->diags, s->where, "only a kernel that runs once can %s: write kernel name() { }", action);
    else if (c->loops)
        error_at(c->diags, s->where, "cannot %s inside a loop, since that happens when the launch ends",
                 action);
    return runs_once(c) && !c->loops;
}

static void check_clear(checker *c, stmt *s, const expr *call)
{
    if (!check_arity(c, call, 1))
        return;
    bool failed = false;
    expr *arg = call->args.items[0];
    decl *whole = member_named(c, arg, &failed);
    if (failed)
        return;
    if (!whole && domain_named(arg) && !local_named(c, arg->name))
        whole = domain_named(arg);
    s->kind = STMT_CLEAR;
    s->value = nullptr;
    if (whole && whole->kind == DECL_GRID) {
        error_at(c->diags, arg->where, "a grid keeps its cells; clear its planes, or assign to its fields");
    } else if (whole && whole->kind == DECL_FIELD) {
        error_at(c->diags, arg->where, "'%s' is a field, not a plane; write %s[i] = %s in a kernel over '%s'",
                 whole->name->text, whole->name->text, whole->type.scalar == SCALAR_BOOL ? "false" : "0",
                 whole->domain->name->text);
    } else if (whole && (whole->kind == DECL_DOMAIN || (whole->kind == DECL_PLANE && runs_once(c)))) {
        if (may_request(c, s, whole->kind == DECL_DOMAIN ? "clear a domain" : "clear a whole plane"))
            check_request(c, s, s->target = arg, whole);
    } else if (check_plane_argument(c, s, call, 1)) {
        check_slot_clear(c, s);
    }
}

static void check_swap(checker *c, stmt *s, const expr *call)
{
    decl *fields[2];
    if (!check_arity(c, call, 2) || !may_request(c, s, "swap fields"))
        return;
    for (int k = 0; k < 2; k++) {
        bool failed = false;
        fields[k] = whole_member(c, call->args.items[k], &failed);
        if (fields[k] && fields[k]->kind == DECL_FIELD)
            continue;
        if (!failed)
            error_at(c->diags, call->args.items[k]->where, "'swap' takes the names of two fields");
        return;
    }
    const type a = fields[0]->type, b = fields[1]->type;
    s->target = call->args.items[0];
    s->value = call->args.items[1];
    if (!is_valid(a) || !is_valid(b))
        return;
    if (fields[0] == fields[1]) {
        error_at(c->diags, s->where, "'%s' is swapped with itself", fields[0]->name->text);
    } else if (fields[0]->domain != fields[1]->domain) {
        error_at(c->diags, s->where, "only fields of one domain can be swapped");
    } else if (a.scalar != b.scalar || !same_shape(a, b)) {
        error_at(c->diags, s->where, "cannot swap %s with %s", describe(c, a), describe(c, b));
    } else if (fields[0]->is_global) {
        s->kind = STMT_SWAP;
        record_change(c, s->target = check_expr(c, s->target), ACCESS_WRITE);
        record_change(c, s->value = check_expr(c, s->value), ACCESS_WRITE);
    } else {
        check_request(c, s, s->target, fields[0]);
        check_request(c, s, s->value, fields[1]);
    }
}

static void check_remove(checker *c, stmt *s, const expr *call)
{
    const decl *function = c->function;
    if (!check_arity(c, call, 1))
        return;
    const expr *row = check_expr(c, call->args.items[0]);
    s->kind = STMT_REMOVE;
    refuse_in_group(c, s->where, "remove a row");
    if (function->kind != DECL_KERNEL)
        error_at(c->diags, s->where, "only a kernel can remove a row; make '%s' one", function->name->text);
    else if (function->domain && function->domain->kind == DECL_GRID)
        error_at(c->diags, s->where, "a grid keeps its cells; only a domain's rows can be removed");
    else if (is_valid(row->type) && (row->kind != EXPR_VARIABLE || !row->variable->origin))
        error_at(c->diags, row->where,
                 "a kernel can only remove its own row; pass its sample, as in remove(i)");
}

static void check_assert(checker *c, stmt *s, const expr *call)
{
    s->kind = STMT_ASSERT;
    if (check_arity(c, call, 1))
        s->value = check_condition(c, call->args.items[0]);
}

static void check_accumulate(checker *c, stmt *s, const expr *call)
{
    if (check_plane_argument(c, s, call, 2)) {
        s->value = check_expr(c, call->args.items[1]);
        check_accumulation(c, s);
    }
}

void check_call_statement(checker *c, stmt *s)
{
    static const struct {
        const char *name;
        void (*check)(checker *, stmt *, const expr *);
    } actions[] = {{"assert", check_assert},
                   {"accumulate", check_accumulate},
                   {"clear", check_clear},
                   {"swap", check_swap},
                   {"remove", check_remove}};

    expr *call = s->value;
    decl *callee = call->name->global;
    const bool is_hidden = callee && (callee->kind == DECL_FN || callee->kind == DECL_TERM);
    for (int k = 0; !is_hidden && k < COUNT_OF(actions); k++) {
        if (strcmp(call->name->text, actions[k].name) == 0) {
            actions[k].check(c, s, call);
            return;
        }
    }
    if (callee && (callee->kind == DECL_TERM || callee->kind == DECL_KERNEL))
        check_term_call(c, s, callee);
    else if (is_valid(check_expr(c, call)->type))
        error_at(c->diags, s->where, "the result of '%s' is not used", call->name->text);
}
