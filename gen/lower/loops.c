/* Loops. Short constant ones are unrolled, which turns their indices into
 * constants. The rest run until the last lane is done. */
#include "gen/lower/lowering.h"

enum {
    MOST_UNROLLED_TRIPS = 64,
    MOST_UNROLLED = 1500,     /* operations, if the body uses the counter */
    MOST_UNROLLED_BLIND = 32, /* if it does not, and so gains little */
    MOST_UNROLLED_STEPS = 30000,
};

static int new_flag(lowering *l)
{
    return new_slot(l, SLOT_LOCAL, SCALAR_BOOL, build_integer(&l->b, SCALAR_BOOL, false));
}

static void bind_counter(lowering *l, const stmt *s, value current, value limit)
{
    value *held = NEW(l->memory, value, 1);
    *held = current;
    bind_variable(l, s->variables.items[0], held);
    l->bindings[s->variables.items[0]->id].limit = limit;
}

static void lower_iteration(lowering *l, const stmt *s)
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
    const int cost = l->b.cost, steps = l->steps;
    region_list open = {0};
    l->frame.broke = new_flag(l);
    for (int64_t trip = 0; trip < trips && enter_rest(l, &open, l->frame.broke); trip++) {
        if (l->b.cost - cost > (counter->is_used ? MOST_UNROLLED : MOST_UNROLLED_BLIND) ||
            l->steps - steps > MOST_UNROLLED_STEPS) {
            l->plan->rolled[counter->id] = l->must_restart = true;
            break;
        }
        bind_counter(l, s, build_2(&l->b, OP_ADD, first, build_integer(&l->b, counter->type.scalar, trip)),
                     0);
        lower_iteration(l, s);
    }
    leave_rest(l, open);
}

/* Any slot in sight may change in the loop; end_loop finds out which did. */
static change_list begin_loop(lowering *l)
{
    change_list carried = {0};
    const bool sees_members = l->frame.function->kind != DECL_FN;
    for (int id = 0; id < l->slots.count; id++) {
        if (id != ALIVE_SLOT && id < l->frame.first_slot && !(sees_members && id < l->shared_slots))
            continue;
        const slot s = l->slots.items[id];
        PUSH(l->memory, carried, (change){id, s.current});
        write_slot(l, id, BUILD(&l->b, IR_CARRY, s.type, .args = {read_slot(l, id)}, .name = s.name));
    }
    spend(l, carried.count);
    return carried;
}

/* `carried` holds each slot's value before the loop, and `carries` the first of their CARRYs. */
static void end_loop(lowering *l, change_list carried, const value *carries)
{
    BUILD(&l->b, IR_END_LOOP, SCALAR_INVALID, .name = NULL);
    for (int k = 0; k < carried.count; k++) {
        const change before = carried.items[k];
        const value after = read_slot(l, before.slot);
        inst_at(&l->b, carries[k])->args[1] = after;
        write_slot(l, before.slot, after == carries[k] ? before.held : carries[k]);
    }
}

static void repeat(lowering *l, const stmt *s, value first, value end, int64_t trips)
{
    builder *b = &l->b;
    const value outer_path = l->path;
    const int looping = new_slot(l, SLOT_LOCAL, SCALAR_BOOL, build_integer(b, SCALAR_BOOL, true));
    const int counter = first ? new_slot(l, SLOT_LOCAL, inst_at(b, first)->type, first) : 0;
    l->slots.items[looping].name = "looping";
    if (counter)
        l->slots.items[counter].name = s->variables.items[0]->name->text;

    const change_list carried = begin_loop(l);
    value *carries = NEW(l->memory, value, carried.count);
    for (int k = 0; k < carried.count; k++)
        carries[k] = read_slot(l, carried.items[k].slot);
    BUILD(b, IR_LOOP, SCALAR_INVALID, .subject = trips > 0 && trips < INT32_MAX ? (int)trips : 0);

    const value alive_at_head = read_slot(l, ALIVE_SLOT);
    const value condition = counter ? build_2(b, OP_LT, read_slot(l, counter), end)
                                    : lower_where(l, read_slot(l, looping), s->value, s->value->type)[0];
    const value going = build_2(b, OP_AND, read_slot(l, looping), condition);
    const value alive_at_exit = read_slot(l, ALIVE_SLOT);
    BUILD(b, IR_EXIT_UNLESS, SCALAR_INVALID, .args = {going, active_mask(l)});

    region body = enter_region(l, going, false);
    clear_flag_within(l, &body, l->frame.returned);
    l->frame.broke = new_flag(l);
    if (counter) {
        const bool starts_in_range = is_constant(b, first) && inst_at(b, first)->constant.i >= 0;
        bind_counter(l, s, read_slot(l, counter), starts_in_range && inst_at(b, end)->is_invariant ? end : 0);
    }
    lower_iteration(l, s);
    const value leaving = build_2(b, OP_OR, read_slot(l, l->frame.broke), read_slot(l, l->frame.returned));
    apply_changes(l, leave_region(l, &body, (change_list){0}));
    l->path = outer_path;

    /* The counter runs on in every lane, so that it can stay a scalar. */
    set_line(l, s->where);
    write_slot(l, looping, build_2(b, OP_AND, going, build_1(b, OP_NOT, leaving)));
    if (counter)
        write_slot(l, counter,
                   build_2(b, OP_ADD, read_slot(l, counter), build_integer(b, inst_at(b, first)->type, 1)));
    end_loop(l, carried, carries);
    if (alive_at_exit != alive_at_head)
        write_slot(l, ALIVE_SLOT, BUILD(b, IR_EXIT_VALUE, SCALAR_BOOL, .args = {alive_at_exit}));
}

void lower_loop(lowering *l, const stmt *s)
{
    const int first_slot = l->slots.count, outer_broke = l->frame.broke;
    const value first = s->kind == STMT_FOR ? lower_expr(l, s->value->args.items[0])[0] : 0;
    const value end = first ? lower_expr(l, s->value->args.items[1])[0] : 0;
    int64_t trips = -1;
    if (first && is_constant(&l->b, first) && is_constant(&l->b, end)) {
        const uint64_t distance = inst_at(&l->b, end)->constant.u - inst_at(&l->b, first)->constant.u;
        const bool runs = is_integer_constant(&l->b, build_2(&l->b, OP_LT, first, end), true);
        trips = !runs ? 0 : distance <= INT64_MAX ? (int64_t)distance : -1;
    }
    if (trips >= 0 && trips <= MOST_UNROLLED_TRIPS && !l->plan->rolled[s->variables.items[0]->id])
        unroll(l, s, first, trips);
    else
        repeat(l, s, first, end, trips);
    l->slots.count = first_slot;
    l->frame.broke = outer_broke;
}
