/* Loops, and what the body of a group's loop may do. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

#include <string.h>

/* for j in index[key]. Returns false if the loop is something else. */
static bool check_bucket(checker *c, stmt *s, variable *counter)
{
    expr *bucket = s->value;
    bool failed = false;
    decl *index = member_named(c, bucket->args.items[0], &failed);
    if (!index || index->kind != DECL_INDEX)
        return failed;
    if (bucket->args.count != 2)
        error_at(c->diags, bucket->where, "an index takes one key");
    bucket->decl = index;
    bucket->args =
        list_of(c->unit, as_integer(c, check_expr(c, bucket->args.items[1]), "a key"), nullptr, nullptr);
    if (index->key) /* for the race rules: any sample's key is read */
        member_at(c, bucket->where, index->key, new_number(c->unit, bucket->where, SCALAR_I64, (number){}));
    counter->domain = index->domain;
    counter->type = scalar_type(SCALAR_I64);
    return true;
}

static void check_range(checker *c, stmt *s, variable *counter)
{
    expr *range = s->value;
    counter->type = scalar_type(SCALAR_INVALID);
    counter->domain = domain_named(range);
    if (counter->domain) {
        expr *count = new_expr(c->unit, EXPR_COUNT, range->where, (expr_list){});
        count->decl = counter->domain;
        count->type = scalar_type(SCALAR_I64);
        counter->type = sample_type(counter->domain);
        expr *zero = new_number(c->unit, range->where, SCALAR_I64, (number){});
        s->value = new_expr(c->unit, EXPR_RANGE, range->where, list_of(c->unit, zero, count, nullptr));
        return;
    }
    if (range->kind == EXPR_INDEX && check_bucket(c, s, counter))
        return;
    if (range->kind != EXPR_RANGE) {
        if (range->kind == EXPR_NAME && !local_named(c, range->name) && !range->name->global)
            report_unknown(c, range->where, range->name, WANT_DOMAIN);
        else
            error_at(c->diags, range->where,
                     "a loop runs over a range such as 0..n, a domain, or an index at a key");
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

bool is_outside_group(const checker *c, const variable *v)
{
    return c->group.loop && v->scope < c->group.scope;
}

void refuse_in_group(checker *c, span where, const char *action)
{
    if (c->group.loop)
        error_at(c->diags, where,
                 "a group's loop cannot %s; its lanes only accumulate, append and add to outer variables",
                 action);
}

void check_group_assignment(checker *c, const stmt *s, const expr *root)
{
    if (!is_outside_group(c, root->variable))
        return;
    int k = c->group.outer_uses.count - 1;
    while (c->group.outer_uses.items[k] != root)
        k--;
    c->group.outer_uses.items[k] = nullptr;
    if (s->op != OP_ADD && s->op != OP_SUB) {
        error_at(c->diags, s->where,
                 "a group's loop can change the outer '%s' only with += or -=", root->name->text);
    } else if (root->variable->summed_by != c->group.loop) {
        root->variable->summed_by = c->group.loop;
        PUSH(c->memory, c->group.loop->sums, (expr *)root);
    }
}

static void begin_group(checker *c, stmt *s)
{
    expr *call = s->target;
    int64_t size = 0;
    if (strcmp(call->name->text, "group") != 0) {
        error_at(c->diags, call->where, "expected ';' after this call");
        return;
    }
    if (!check_arity(c, call, 1) ||
        !constant_integer(c, check_expr(c, call->args.items[0]), "a group's size", &size))
        return;
    if (size < 2 || size > MAX_GROUP || (size & (size - 1)))
        error_at(c->diags, call->where, "a group's size must be a power of two from 2 to %d, not %lld",
                 MAX_GROUP, (long long)size);
    if (c->group.loop) {
        refuse_in_group(c, call->where, "hold another group");
        return;
    }
    call->values = new_number(c->unit, call->where, SCALAR_I64, (number){.i = size})->values;
    PUSH(c->memory, c->function->accesses, (access_record){ACCESS_GROUP, call});
    s->group = c->group.loop = NEW(c->memory, group_loop, 1);
    s->group->size = (int)size;
    c->group.scope = c->scope;
    c->group.loops = c->loops + 1;
    c->group.outer_uses.count = 0;
}

static void end_group(checker *c, const group_loop *group)
{
    for (int k = 0; k < c->group.outer_uses.count; k++) {
        const expr *use = c->group.outer_uses.items[k];
        if (use && use->variable->summed_by == group)
            error_at(c->diags, use->where,
                     "cannot read '%s' while the group adds to it; read it after the loop", use->name->text);
    }
    c->group.loop = nullptr;
}

static void list_assigned(checker *c, stmt *loop, int first)
{
    for (int k = first; k < c->assigned.count; k++) {
        variable *v = c->assigned.items[k];
        if (v->scope < c->scope && v->assigned_in != loop)
            PUSH(c->memory, loop->assigned, v);
        v->assigned_in = loop;
    }
}

void check_loop(checker *c, stmt *s)
{
    const int opened = open_scope(c), first_assigned = c->assigned.count;
    if (s->kind == STMT_WHILE) {
        s->value = check_condition(c, s->value);
    } else {
        check_range(c, s, s->variables.items[0]);
        if (s->target)
            begin_group(c, s);
        declare_variable(c, s->variables.items[0]);
    }
    c->loops++;
    s->first_access = c->function->accesses.count;
    check_stmt(c, s->body);
    s->end_access = c->function->accesses.count;
    list_assigned(c, s, first_assigned);
    c->loops--;
    if (s->group)
        end_group(c, s->group);
    close_scope(c, opened);
}
