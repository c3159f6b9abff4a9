/* for j in index[key]. Each lane walks its own bucket, and gathers. But samples are often stored in
 * the order of their keys, and then a few buckets serve all lanes: those are walked one at a time. */
#include "gen/lower/lowering.h"

enum {
    LONGEST_REPEATED = 400, /* operations of a body that is lowered twice */
    GUESSED_BUCKETS = 1,    /* so that the two forms do not count double */
};

/* No bucket has a negative key, and the index takes all as unsigned. */
static value bucket_bound(builder *b, const decl *index, value key, int which)
{
    const value bound = BUILD(b, IR_BUCKET_START, SCALAR_I64, .subject = index->id, .constant.i = which,
                              .args = {build_cast(b, SCALAR_I64, key)});
    if (!is_unsigned(index->key->type.scalar) || is_unsigned(inst_at(b, key)->type))
        return bound;
    const value is_negative = build_2(b, OP_LT, key, build_integer(b, inst_at(b, key)->type, 0));
    return build_select(b, is_negative, build_integer(b, SCALAR_I64, 0), bound);
}

static void walk_where(lowering *l, const stmt *s, value condition, value first, value end)
{
    const int first_slot = l->slots.count;
    const region r = enter_region(l, condition, true);
    repeat(l, s, first, end, -1);
    apply_changes(l, leave_region(l, &r, (change_list){}));
    l->slots.count = first_slot;
}

/* Buckets that are not empty differ in their first entry. */
static void walk_in_turn(lowering *l, const stmt *s, value waits, value first, value end)
{
    builder *b = &l->b;
    const int waiting = new_slot(l, SLOT_LOCAL, SCALAR_BOOL, waits);
    l->slots.items[waiting].name = "waiting";
    const open_loop loop = begin_loop(l, slots_changed_in(l, s, waiting), GUESSED_BUCKETS);
    const value left = read_slot(l, waiting), active = active_mask(l),
                candidates = build_2(b, OP_AND, left, active);
    BUILD(b, IR_EXIT_UNLESS, SCALAR_INVALID, .args = {left, active});
    const value shared_first = BUILD(b, IR_IN_FIRST_OF, SCALAR_I64, .args = {first, candidates});
    const value shared_end = BUILD(b, IR_IN_FIRST_OF, SCALAR_I64, .args = {end, candidates});
    const value is_served = build_2(b, OP_AND, left, build_2(b, OP_EQ, first, shared_first));
    walk_where(l, s, is_served, shared_first, shared_end);
    write_slot(l, waiting, build_2(b, OP_AND, left, build_1(b, OP_NOT, is_served)));
    end_loop(l, loop);
}

void lower_bucket_loop(lowering *l, const stmt *s)
{
    builder *b = &l->b;
    const value key = lower_expr(l, s->value->args.items[0])[0];
    const value first = bucket_bound(b, s->value->decl, key, 0),
                end = bucket_bound(b, s->value->decl, key, 1);
    if (s->group) {
        lower_group(l, s, first, end);
        return;
    }
    if (has_outgrown(l, s) || l->kernel->source->group) {
        repeat(l, s, first, end, -1);
        return;
    }
    const int cost = b->cost, loops = l->loops;
    const value has_entries = build_2(b, OP_LT, first, end);
    const value in_turn = BUILD(b, IR_IS_COHERENT, SCALAR_BOOL,
                                .args = {first, build_2(b, OP_AND, has_entries, active_mask(l))});
    walk_where(l, s, build_1(b, OP_NOT, in_turn), first, end);
    if (b->cost - cost > LONGEST_REPEATED || l->loops > loops + 1)
        note_outgrown(l, s);
    else
        walk_in_turn(l, s, build_2(b, OP_AND, in_turn, has_entries), first, end);
}
