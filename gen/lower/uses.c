/* What a loop reads and changes, known before its body is lowered. */
#include "gen/lower/lowering.h"

typedef struct {
    map uses, visited;
    bool skips_fns; /* which only read */
} search;

static void find_uses(search *s, const decl *function, int first, int end)
{
    for (int k = first; k < end; k++) {
        const access_record access = function->accesses.items[k];
        const decl *used = access.site->decl;
        if (access.kind == ACCESS_READ)
            ENTRY(member_sites, s->uses, used->id)->read = access.site;
        else if (access.kind < ACCESS_CALL)
            ENTRY(member_sites, s->uses, used->id)->change = access.site;
        else if (access.kind == ACCESS_CALL && !(s->skips_fns && used->kind == DECL_FN) &&
                 ++*ENTRY(int, s->visited, used) == 1)
            find_uses(s, used, 0, used->accesses.count);
    }
}

static map search_loop(lowering *l, const stmt *loop, bool skips_fns)
{
    search s = {{.memory = l->memory}, {.memory = l->memory}, skips_fns};
    find_uses(&s, l->frame.function, loop->first_access, loop->end_access);
    return s.uses;
}

map members_used_in(lowering *l, const stmt *loop)
{
    return search_loop(l, loop, false);
}

static void add_slots(lowering *l, int_list *slots, int first, int count)
{
    for (int id = first; id < first + count; id++)
        PUSH(l->memory, *slots, id);
}

int_list slots_changed_in(lowering *l, const stmt *loop, int first_own)
{
    int_list slots = {};
    add_slots(l, &slots, ALIVE_SLOT, 1);
    add_slots(l, &slots, l->frame.returned, 1);
    add_slots(l, &slots, l->frame.result, type_width(l->frame.function->type));
    add_slots(l, &slots, first_own, l->slots.count - first_own);
    for (int k = 0; k < loop->assigned.count; k++) {
        const variable *v = loop->assigned.items[k];
        if (!has_outgrown(l, v))
            add_slots(l, &slots, binding_of(l, v)->first_slot, type_width(v->type));
    }
    const map uses = search_loop(l, loop, true);
    const int_list ids = map_ids(&uses);
    for (int k = 0; k < ids.count; k++) {
        const decl *member = l->unit->members.items[ids.items[k]];
        const int first = *ENTRY(int, l->member_slots, member);
        if (first && FIND(member_sites, uses, member->id)->change)
            add_slots(l, &slots, first, stored_width(member));
    }
    sort_ints(slots);
    return slots;
}
