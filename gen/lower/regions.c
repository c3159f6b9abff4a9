/* Slots, and the regions in which only some lanes assign them. On leaving a
 * region, each changed slot becomes select(condition, new, old). */
#include "gen/lower/lowering.h"

enum { RECENT_CHECKS = 64 };

int new_slot(lowering *l, slot_kind kind, scalar of, value initial)
{
    PUSH(l->memory, l->slots, (slot){.current = initial, .kind = kind, .type = evaluated_as(of)});
    return l->slots.count - 1;
}

value read_slot(lowering *l, int id)
{
    const slot s = l->slots.items[id];
    return s.current ? s.current : build_integer(&l->b, s.type, 0);
}

void write_slot(lowering *l, int id, value v)
{
    slot *s = &l->slots.items[id];
    PUSH(l->memory, l->trail, (change){id, s->current});
    s->current = v;
    if (v && !inst_at(&l->b, v)->name)
        inst_at(&l->b, v)->name = s->name;
}

/* Frees the slots from `first` on, and returns what the first few held. */
const value *pop_slots(lowering *l, int first, type of)
{
    value *values = new_values(l, of);
    for (int k = 0; k < type_width(of); k++)
        values[k] = read_slot(l, first + k);
    l->slots.count = first;
    return values;
}

value active_mask(lowering *l)
{
    check_bands(l);
    return build_2(&l->b, OP_AND, read_slot(l, ALIVE_SLOT), l->path);
}

value effect_mask(lowering *l)
{
    const value active = active_mask(l);
    if (!l->kernel->source->group || l->shares)
        return active;
    return build_2(&l->b, OP_AND, active, BUILD(&l->b, IR_ACTIVE, SCALAR_BOOL, .name = nullptr));
}

region enter_region(lowering *l, value condition, bool is_guarded)
{
    check_bands(l);
    const region r = {condition,      l->path,          l->trail.count,
                      l->slots.count, l->checked.count, .is_guarded = is_guarded};
    if (is_guarded)
        BUILD(&l->b, IR_GUARD, SCALAR_INVALID, .args = {condition, active_mask(l)});
    l->path = build_2(&l->b, OP_AND, l->path, condition);
    return r;
}

void clear_flag_within(lowering *l, region *r, int flag)
{
    r->cleared_flag = flag;
    write_slot(l, flag, build_integer(&l->b, SCALAR_BOOL, false));
}

void apply_changes(lowering *l, change_list changes)
{
    for (int k = 0; k < changes.count; k++)
        write_slot(l, changes.items[k].slot, changes.items[k].held);
}

/* What each slot below `slot_count` held when the trail had `first` entries, if it was written since. */
change_list first_changes(lowering *l, int first, int slot_count)
{
    change_list changes = {};
    l->stamp++;
    for (int k = first; k < l->trail.count; k++) {
        const change earlier = l->trail.items[k];
        if (earlier.slot >= slot_count || l->slots.items[earlier.slot].stamp == l->stamp)
            continue;
        l->slots.items[earlier.slot].stamp = l->stamp;
        PUSH(l->memory, changes, earlier);
    }
    return changes;
}

/* Puts the slots back as they were at entry, and returns what they held instead. */
static change_list undo_changes(lowering *l, const region *r)
{
    change_list changes = first_changes(l, r->first_change, r->slot_count);
    int kept = 0;
    for (int k = 0; k < changes.count; k++) {
        const change first = changes.items[k];
        slot *s = &l->slots.items[first.slot];
        const bool only_assumed =
            r->cleared_flag && first.slot == r->cleared_flag && is_integer_constant(&l->b, s->current, false);
        if (s->current != first.held && !only_assumed)
            changes.items[kept++] = (change){first.slot, s->current};
        s->current = first.held;
    }
    changes.count = kept;
    l->trail.count = r->first_change;
    return changes;
}

/* Returns the merged values for the caller to apply, so that an else branch can
 * first be lowered from the old ones. `other_branch` is applied, and merged over. */
change_list leave_region(lowering *l, const region *r, change_list other_branch)
{
    check_bands(l);
    change_list changes = undo_changes(l, r);
    if (!spend(l, 0)) /* nested regions each merge all that the inner ones change */
        changes.count = 0;
    apply_changes(l, other_branch);
    for (int k = 0; k < changes.count; k++) {
        change *c = &changes.items[k];
        const slot s = l->slots.items[c->slot];
        if (s.current && (s.kind == SLOT_KEPT || (s.kind == SLOT_LOCAL && !r->locals_are_dead)))
            c->held = build_select(&l->b, r->condition, c->held, read_slot(l, c->slot));
    }
    l->path = r->outer_path;
    l->checked.count = r->checked_count;
    if (!r->is_guarded)
        return changes;

    BUILD(&l->b, IR_END_GUARD, SCALAR_INVALID, .name = nullptr);
    for (int k = 0; k < changes.count; k++) {
        change *c = &changes.items[k];
        const slot s = l->slots.items[c->slot];
        c->held = BUILD(&l->b, IR_MERGE, s.type, .args = {s.current, c->held}, .name = s.name);
    }
    return changes;
}

static void stop_at(lowering *l, value holds, int site)
{
    const value survives = build_2(&l->b, OP_OR, holds, build_1(&l->b, OP_NOT, l->path));
    write_slot(
        l, ALIVE_SLOT,
        BUILD(&l->b, OP_AND, SCALAR_BOOL, .subject = 1 + site, .args = {read_slot(l, ALIVE_SLOT), survives}));
}

void stop_unless(lowering *l, value holds)
{
    stop_at(l, holds, -1);
}

/* Faults and stops the active lanes in which `holds` is false. */
void require(lowering *l, value holds, ir_site site, value offender)
{
    for (int k = l->checked.count; k-- > 0 && k >= l->checked.count - RECENT_CHECKS;)
        if (l->checked.items[k] == holds)
            return;
    const value stopping = build_2(&l->b, OP_AND, active_mask(l), build_1(&l->b, OP_NOT, holds));
    if (is_integer_constant(&l->b, stopping, false))
        return;
    if (!l->outgrown) {
        error_at(l->unit->diags, site.where, "this constant %s",
                 site.kind == FAULT_DIVISION         ? "divides by zero"
                 : site.kind == FAULT_NEGATIVE_POWER ? "raises an integer to a negative power"
                                                     : "has an index out of range");
        l->failed = true;
        return;
    }
    PUSH(l->memory, l->kernel->sites, site);
    BUILD(&l->b, IR_FAULT, SCALAR_INVALID, .subject = l->kernel->sites.count - 1,
          .args = {0, offender ? offender : build_integer(&l->b, SCALAR_I64, 0), stopping});
    stop_at(l, holds, l->kernel->sites.count - 1);
    PUSH(l->memory, l->checked, holds);
}
