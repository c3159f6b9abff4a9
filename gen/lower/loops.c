/* Loops. Short constant ones are unrolled, which turns their indices into
 * constants. The rest run until the last lane is done. */
#include "gen/lower/lowering.h"

#include <assert.h>

enum {
    MOST_UNROLLED_TRIPS = 64,
    MOST_UNROLLED_NESTS = 6,  /* trips, if the body has a loop that stays one */
    MOST_UNROLLED = 1500,     /* operations, if the body uses the counter */
    MOST_UNROLLED_BLIND = 32, /* if it does not, and so gains little */
    MOST_UNROLLED_STEPS = 30000,
};

static int new_flag(lowering *l)
{
    return new_slot(l, SLOT_LOCAL, SCALAR_BOOL, build_integer(&l->b, SCALAR_BOOL, false));
}

void bind_counter(lowering *l, const stmt *s, value current, value limit, value within)
{
    const variable *counter = s->variables.items[0];
    value *held = NEW(l->memory, value, 1);
    *held = current;
    if (s->value->kind == EXPR_INDEX) {
        const decl *index = s->value->decl;
        const bool is_shared = inst_at(&l->b, current)->op == IR_CARRY &&
                               inst_at(&l->b, inst_at(&l->b, current)->args[0])->op == IR_IN_FIRST_OF;
        within = is_shared ? within : l->path;
        *held = BUILD(&l->b, IR_BUCKET_ENTRY, SCALAR_I64, .subject = index->id, .args = {current, within});
        limit = BUILD(&l->b, IR_COUNT, SCALAR_I64, .subject = index->domain->id);
    }
    bind_variable(l, counter, counter->type.rank ? cell_numbered(l, counter->domain, current) : held);
    binding_of(l, counter)->limit = limit;
    binding_of(l, counter)->within = within;
}

value known_limit(lowering *l, value first, value end)
{
    const bool starts_in_range = is_constant(&l->b, first) && inst_at(&l->b, first)->constant.i >= 0;
    return starts_in_range && inst_at(&l->b, end)->is_invariant ? end : 0;
}

void lower_iteration(lowering *l, const stmt *s)
{
    const int outer = l->frame.skipping;
    l->frame.skipping = new_flag(l);
    lower_stmt(l, s->body);
    l->slots.count = l->frame.skipping;
    l->frame.skipping = outer;
}

static void unroll(lowering *l, const stmt *s, value first, int64_t trips)
{
    const variable *counter = s->variables.items[0];
    const int cost = l->b.cost, steps = l->steps, loops = l->loops;
    region_list open = {};
    l->frame.broke = new_flag(l);
    for (int64_t trip = 0; trip < trips && enter_rest(l, &open, l->frame.broke); trip++) {
        if ((l->loops > loops && trips > MOST_UNROLLED_NESTS) ||
            l->b.cost - cost > (counter->is_used ? MOST_UNROLLED : MOST_UNROLLED_BLIND) ||
            l->steps - steps > MOST_UNROLLED_STEPS) {
            note_outgrown(l, s);
            break;
        }
        bind_counter(l, s, build_2(&l->b, OP_ADD, first, build_integer(&l->b, counter->type.scalar, trip)), 0,
                     0);
        lower_iteration(l, s);
    }
    leave_rest(l, open);
}

/* The slots may change in the loop; end_loop finds out which did. */
open_loop begin_loop(lowering *l, int_list slots, int64_t trips)
{
    check_bands(l);
    open_loop loop = {l->trail.count, l->slots.count, .carries = NEW(l->memory, value, slots.count)};
    const number name = {.i = ++l->loops};
    for (int k = 0; k < slots.count; k++) {
        const int id = slots.items[k];
        const slot s = l->slots.items[id];
        const value carry =
            BUILD(&l->b, IR_CARRY, s.type, .args = {read_slot(l, id)}, .constant = name, .name = s.name);
        loop.carries[k] = carry;
        PUSH(l->memory, loop.before, (change){id, s.current});
        write_slot(l, id, carry);
    }
    spend(l, slots.count);
    BUILD(&l->b, IR_LOOP, SCALAR_INVALID, .subject = trips > 0 && trips < INT32_MAX ? (int)trips : 0,
          .constant = name);
    return loop;
}

void end_loop(lowering *l, open_loop loop)
{
    /* A change to a slot that is not carried would be lost between trips. */
    assert(first_changes(l, loop.first_change, loop.slot_count).count == loop.before.count);
    BUILD(&l->b, IR_END_LOOP, SCALAR_INVALID, .name = nullptr);
    for (int k = 0; k < loop.before.count; k++) {
        const change before = loop.before.items[k];
        const value after = read_slot(l, before.slot);
        inst_at(&l->b, loop.carries[k])->args[1] = after;
        write_slot(l, before.slot, after == loop.carries[k] ? before.held : loop.carries[k]);
    }
}

void repeat(lowering *l, const stmt *s, value first, value end, int64_t trips)
{
    builder *b = &l->b;
    const value outer_path = l->path;
    const int looping = new_slot(l, SLOT_LOCAL, SCALAR_BOOL, build_integer(b, SCALAR_BOOL, true));
    const int counter = first ? new_slot(l, SLOT_LOCAL, inst_at(b, first)->type, first) : 0;
    l->slots.items[looping].name = "looping";
    if (counter)
        l->slots.items[counter].name =
            s->value->kind == EXPR_INDEX ? "entry" : s->variables.items[0]->name->text;

    const open_loop loop = begin_loop(l, slots_changed_in(l, s, looping), trips);
    if (counter)
        inst_at(b, read_slot(l, counter))->subject = trips < INT32_MAX && trips > 0 ? (int)trips : 0;
    const value alive_at_head = read_slot(l, ALIVE_SLOT);
    const value condition = counter ? build_2(b, OP_LT, read_slot(l, counter), end)
                                    : lower_where(l, read_slot(l, looping), s->value, s->value->type)[0];
    const value going = build_2(b, OP_AND, read_slot(l, looping), condition);
    check_bands(l);
    const value alive_at_exit = read_slot(l, ALIVE_SLOT);
    BUILD(b, IR_EXIT_UNLESS, SCALAR_INVALID, .args = {going, active_mask(l)});

    region body = enter_region(l, going, false);
    clear_flag_within(l, &body, l->frame.returned);
    l->frame.broke = new_flag(l);
    if (counter)
        bind_counter(l, s, read_slot(l, counter), known_limit(l, first, end),
                     build_integer(b, SCALAR_BOOL, true));
    lower_iteration(l, s);
    const value leaving = build_2(b, OP_OR, read_slot(l, l->frame.broke), read_slot(l, l->frame.returned));
    apply_changes(l, leave_region(l, &body, (change_list){}));
    l->path = outer_path;

    /* The counter runs on in every lane, so that it can stay a scalar. */
    set_line(l, s->where);
    write_slot(l, looping, build_2(b, OP_AND, going, build_1(b, OP_NOT, leaving)));
    if (counter)
        write_slot(l, counter,
                   build_2(b, OP_ADD, read_slot(l, counter), build_integer(b, inst_at(b, first)->type, 1)));
    end_loop(l, loop);
    if (alive_at_exit != alive_at_head)
        write_slot(l, ALIVE_SLOT, BUILD(b, IR_EXIT_VALUE, SCALAR_BOOL, .args = {alive_at_exit}));
}

static void lower_plain_loop(lowering *l, const stmt *s)
{
    const value first = s->kind == STMT_FOR ? lower_expr(l, s->value->args.items[0])[0] : 0;
    const value end = first ? lower_expr(l, s->value->args.items[1])[0] : 0;
    int64_t trips = -1;
    if (first && is_constant(&l->b, first) && is_constant(&l->b, end)) {
        const uint64_t distance = inst_at(&l->b, end)->constant.u - inst_at(&l->b, first)->constant.u;
        const bool runs = is_integer_constant(&l->b, build_2(&l->b, OP_LT, first, end), true);
        trips = !runs ? 0 : distance <= INT64_MAX ? (int64_t)distance : -1;
    }
    if (s->group)
        lower_group(l, s, first, end);
    else if (trips >= 0 && trips <= MOST_UNROLLED_TRIPS && !has_outgrown(l, s))
        unroll(l, s, first, trips);
    else
        repeat(l, s, first, end, trips);
}

void lower_loop(lowering *l, const stmt *s)
{
    const int first_slot = l->slots.count, outer_broke = l->frame.broke;
    if (s->kind == STMT_FOR && s->value->kind == EXPR_INDEX)
        lower_bucket_loop(l, s);
    else
        lower_plain_loop(l, s);
    l->slots.count = first_slot;
    l->frame.broke = outer_broke;
}
