#include "dsl/ast.h"

#include "dsl/ceilings.h"

#include <string.h>

enum { BUCKETS = 1 << 14 };

const char *const policy_names[] = {"field", "compensated", "serialized", "atomic", "reproducible",
                                    "min",   "max",         "min_abs",    "any",    nullptr};

bool has_wide_cells(const decl *member)
{
    return member->policy == POLICY_REPRODUCIBLE && is_float(member->type.scalar);
}

int stored_width(const decl *member)
{
    return type_width(member->type) * (member->policy == POLICY_COMPENSATED ? 2 : 1);
}

member_change change_to(const decl *launch, const decl *member)
{
    const member_change *found = FIND(member_change, launch->changes, member->id);
    return found ? *found : UNCHANGED;
}

bool is_plane(const expr *e)
{
    return e->kind == EXPR_MEMBER && e->decl->kind == DECL_PLANE;
}

const expr *root_of(const expr *place)
{
    while (place->kind == EXPR_INDEX)
        place = place->args.items[0];
    return place;
}

type sample_type(const decl *domain)
{
    return domain->kind == DECL_GRID ? vector_type(SCALAR_I64, domain->rank) : scalar_type(SCALAR_I64);
}

symbol *intern(program *unit, const char *start, size_t length)
{
    if (!unit->buckets)
        unit->buckets = NEW(unit->memory, symbol *, BUCKETS);
    symbol **bucket = &unit->buckets[hash_bytes(start, length) % BUCKETS];
    for (symbol *known = *bucket; known; known = known->next_in_bucket)
        if (strncmp(known->text, start, length) == 0 && !known->text[length])
            return known;

    symbol *fresh = NEW(unit->memory, symbol, 1);
    *fresh = (symbol){.text = arena_string(unit->memory, start, length), .next_in_bucket = *bucket};
    return *bucket = fresh;
}

expr_list list_of(program *unit, expr *first, expr *second, expr *third)
{
    expr *const items[] = {first, second, third};
    int count = 0;
    while (count < COUNT_OF(items) && items[count])
        count++;
    return (expr_list){arena_copy(unit->memory, items, (size_t)count, sizeof(expr *)), count, count};
}

bool is_chain_link(const expr *e)
{
    return e->kind == EXPR_OPERATION && (e->op == OP_ADD || e->op == OP_SUB || e->op == OP_MUL ||
                                         e->op == OP_DIV || e->op == OP_AND || e->op == OP_OR);
}

expr_list chain_of(arena *memory, const expr *e)
{
    expr_list links = {};
    for (; is_chain_link(e); e = e->args.items[0])
        PUSH(memory, links, (expr *)e);
    return links;
}

static void nest(program *unit, span where, int *nesting, int inner)
{
    if (inner > MAX_NESTING && !unit->is_too_deep) {
        error_at(unit->diags, where, "nested more than %d deep; name a part with 'let' or 'fn'", MAX_NESTING);
        unit->is_too_deep = true;
    }
    if (inner > *nesting)
        *nesting = inner;
}

static expr *place_expr(program *unit, expr parts)
{
    expr *e = arena_copy(unit->memory, &parts, 1, sizeof parts);
    for (int k = 0; k < e->args.count; k++) {
        const expr *arg = e->args.items[k];
        if (k == 0 && is_chain_link(e) && is_chain_link(arg))
            e->nesting = arg->nesting;
        else
            nest(unit, e->where, &e->nesting, arg->nesting + 1);
    }
    return e;
}

expr *new_expr(program *unit, expr_kind kind, span where, expr_list args)
{
    return place_expr(unit, (expr){.kind = kind, .where = where, .args = args});
}

expr *new_named(program *unit, expr_kind kind, symbol *name, span where, expr_list args)
{
    return place_expr(unit, (expr){.kind = kind, .where = where, .args = args, .name = name});
}

expr *new_constant(program *unit, span where, type of, const number *values)
{
    return place_expr(unit, (expr){EXPR_CONSTANT, where, of, .is_constant = true, .values = values});
}

expr *new_number(program *unit, span where, scalar of, number value)
{
    return new_constant(unit, where, scalar_type(of), arena_copy(unit->memory, &value, 1, sizeof value));
}

expr *new_operation(program *unit, operation op, span where, expr_list args)
{
    return place_expr(unit, (expr){.kind = EXPR_OPERATION, .where = where, .args = args, .op = op});
}

expr *new_index(program *unit, expr *base, expr_list subscripts, span end)
{
    expr_list args = list_of(unit, base, nullptr, nullptr);
    for (int k = 0; k < subscripts.count; k++)
        PUSH(unit->memory, args, subscripts.items[k]);
    return new_expr(unit, EXPR_INDEX, span_join(base->where, end), args);
}

expr *new_dot(program *unit, expr *base, token name)
{
    return new_named(unit, EXPR_DOT, name.name, span_join(base->where, name.where),
                     list_of(unit, base, nullptr, nullptr));
}

stmt *new_stmt(program *unit, stmt_kind kind, span where, stmt parts)
{
    stmt *s = arena_copy(unit->memory, &parts, 1, sizeof parts);
    s->kind = kind;
    s->where = where;
    for (int k = 0; k < s->statements.count; k++)
        nest(unit, where, &s->nesting, s->statements.items[k]->nesting + 1);
    if (s->body)
        s->nesting = s->body->nesting;
    if (s->otherwise)
        nest(unit, where, &s->nesting, s->otherwise->nesting + 1);
    return s;
}

decl *new_decl(program *unit, decl_kind kind, token name, decl parts)
{
    parts.kind = kind;
    parts.name = name.name;
    parts.where = name.where;
    return arena_copy(unit->memory, &parts, 1, sizeof parts);
}

variable *new_variable(program *unit, token name, expr *written_type, bool is_mutable)
{
    const variable parts = {name.name, name.where, written_type, .is_mutable = is_mutable};
    return arena_copy(unit->memory, &parts, 1, sizeof parts);
}
