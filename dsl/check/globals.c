/* Gives the declarations their names and ids. The program and the library each see their own names. */
#include "dsl/check/checker.h"

struct hidden_name {
    symbol *name;
    decl *global;
    decl_list members;
};

static void declare_member(checker *c, decl *member)
{
    const decl_list namesakes = member->name->members;
    const decl *global = member->name->global;
    if (namesakes.count && namesakes.items[namesakes.count - 1]->domain == member->domain)
        report_duplicate(c, member->where, member->name, namesakes.items[namesakes.count - 1]->where);
    else if (global && is_value(global))
        report_duplicate(c, member->where, member->name, global->where);
    else
        PUSH(c->memory, member->name->members, member);
}

/* Indexes keep their names, but are not stored like members. */
static void declare_members(checker *c, decl *domain)
{
    const decl_list written = domain->members;
    domain->members.count = 0;
    for (int k = 0; k < written.count; k++) {
        decl *member = written.items[k];
        decl_list *list = member->kind == DECL_INDEX ? &c->unit->indexes : &c->unit->members;
        member->domain = domain;
        member->is_global = domain->is_global;
        member->id = list->count;
        PUSH(c->memory, *list, member);
        if (member->kind == DECL_INDEX)
            PUSH(c->memory, domain->indexes, member);
        else
            written.items[domain->members.count++] = member;
        if (domain->is_global)
            continue;
        use_library_names(c, domain->is_from_library);
        declare_member(c, member);
        use_library_names(c, false);
        const symbol *name = member->name;
        if (domain->is_from_library && name->has_two_meanings && !(name->global && is_value(name->global)))
            declare_member(c, member);
    }
}

/* A program's name hides the library's and the built-in, except from the library itself.
 * A member hides only values. */
static void hide_from_program(checker *c, symbol *name, bool is_member)
{
    if (!name->has_two_meanings)
        PUSH(c->memory, c->hidden, (struct hidden_name){name, .global = name->global});
    name->has_two_meanings = true;
    if (name->global && name->global->is_from_library && (!is_member || is_value(name->global)))
        name->global = nullptr;
}

bool use_library_names(checker *c, bool in_library)
{
    const bool before = c->in_library;
    for (int k = 0; in_library != before && k < c->hidden.count; k++) {
        const struct hidden_name other = c->hidden.items[k];
        c->hidden.items[k] = (struct hidden_name){other.name, other.name->global, other.name->members};
        other.name->global = other.global;
        other.name->members = other.members;
    }
    c->in_library = in_library;
    return before;
}

static void declare_names(checker *c, bool from_library)
{
    for (int k = 0; k < c->unit->declarations.count; k++) {
        decl *d = c->unit->declarations.items[k];
        if (d->is_from_library != from_library)
            continue;
        if (!from_library)
            hide_from_program(c, d->name, false);
        for (int n = 0; !from_library && n < d->members.count; n++)
            hide_from_program(c, d->members.items[n]->name, true);
        if (d->name->global)
            report_duplicate(c, d->where, d->name, d->name->global->where);
        else
            d->name->global = d;
    }
}

static void gather_global_members(program *unit)
{
    decl_list members = {};
    bool runs_once = false;
    for (int k = 0; k < unit->declarations.count; k++) {
        decl *d = unit->declarations.items[k];
        runs_once = runs_once || (d->kind == DECL_KERNEL && d->parameters.count == 0);
        if (d->kind == DECL_FIELD || d->kind == DECL_PLANE)
            PUSH(unit->memory, members, d);
    }
    if (!members.count && !runs_once)
        return;
    unit->globals = new_decl(unit, DECL_DOMAIN, (token){.name = intern(unit, "", 0)},
                             (decl){.members = members, .id = unit->domains.count, .is_global = true});
    PUSH(unit->memory, unit->domains, unit->globals);
}

static decl_list *list_for(program *unit, decl_kind kind)
{
    switch (kind) {
    case DECL_PARAM: return &unit->params;
    case DECL_DOMAIN:
    case DECL_GRID: return &unit->domains;
    case DECL_FN:
    case DECL_TERM:
    case DECL_KERNEL: return &unit->functions;
    default: return nullptr;
    }
}

void declare_globals(checker *c)
{
    program *unit = c->unit;
    declare_names(c, true);
    declare_names(c, false);
    for (int k = 0; k < unit->declarations.count; k++) {
        decl *d = unit->declarations.items[k];
        decl_list *list = list_for(unit, d->kind);
        if (list) {
            d->id = list->count;
            PUSH(c->memory, *list, d);
        }
    }
    gather_global_members(unit);
    for (int k = 0; k < unit->domains.count; k++)
        declare_members(c, unit->domains.items[k]);
}
