/* group(G) for. The target runs `step` of the G lanes at once, so a pass over all of them takes
 * G / step rounds. Each lane has its own share of every sum, in an array by round. Afterwards
 * the shares combine pairwise: first across rounds, then across lanes. */
#include "gen/lower/lowering.h"

typedef struct {
    place total;      /* the outer variable, or the sample's own slot */
    int array, width; /* of its shares, and their stored components */
} group_sum;

typedef struct {
    lowering *l;
    builder *b;
    int size;
    value step, rounds;
    LIST(group_sum) sums;
} group;

static value integer(const group *g, int64_t n)
{
    return build_integer(g->b, SCALAR_I64, n);
}

static bool is_compensated(const group_sum *sum)
{
    return sum->width > type_width(sum->total.type);
}

static place share_of(const group *g, const group_sum *sum, value round)
{
    const type of = sum->total.type;
    return (place){IN_LOCAL,
                   sum->total.root,
                   of,
                   .stride = {of.extent[1], 1},
                   .base = sum->array,
                   .is_share = true,
                   .shift = build_2(g->b, OP_MUL, round, integer(g, sum->width))};
}

static void add_sum(group *g, place total, int width)
{
    const expr *root = total.root;
    const char *name =
        format(g->l->memory, "%s_shares", (is_plane(root) ? root->decl->name : root->name)->text);
    const int array =
        new_group_local(g->l, name, vector_type(total.type.scalar, width), g->size, root->where);
    PUSH(g->l->memory, g->sums, (group_sum){total, array, width});
}

/* A reproducible plane takes its terms in any order, and needs no shares. */
static void find_sums(group *g, const stmt *s)
{
    lowering *l = g->l;
    const expr_list variables = s->group->sums;
    for (int k = 0; k < variables.count; k++)
        add_sum(g, place_of(l, variables.items[k]), type_width(variables.items[k]->type));
    const map uses = members_used_in(l, s);
    const int_list ids = map_ids(&uses);
    for (int k = 0; k < ids.count && !l->failed; k++) {
        const decl *member = l->unit->members.items[ids.items[k]];
        const member_sites *sites = FIND(member_sites, uses, member->id);
        if (!sites->change || !writes_own(l, member))
            continue;
        if (sites->read)
            refuse(l, sites->read->where,
                   "cannot read '%s' while the group adds to it; read it after the loop", member->name->text);
        if (!has_wide_cells(member))
            add_sum(g, own_place(l, sites->change), stored_width(member));
    }
}

static void clear_shares(const group *g)
{
    const value round = begin_counting(g->l, g->rounds);
    for (int k = 0; k < g->sums.count; k++) {
        const place share = share_of(g, &g->sums.items[k], round);
        if (is_plane(share.root))
            clear_place(g->l, &share);
        else
            write_place(g->l, &share, zeros(g->l, share.type));
    }
    end_counting(g->l, round);
}

/* Makes each sum's name mean the share of this round, or with no round, the whole again. */
static void use_shares(const group *g, value round)
{
    lowering *l = g->l;
    l->shares = round ? arena_copy(l->memory, &(map){.memory = l->memory}, 1, sizeof(map)) : nullptr;
    for (int k = 0; k < g->sums.count; k++) {
        const expr *root = g->sums.items[k].total.root;
        place *share = round ? NEW(l->memory, place, 1) : nullptr;
        if (share)
            *share = share_of(g, &g->sums.items[k], round);
        if (!is_plane(root))
            bind_alias(l, root->variable, share);
        else if (share)
            *ENTRY(place, *l->shares, root->decl) = *share;
    }
}

/* Reads a share, passing each value through `op` if that is set. */
static const value *read_share(const group *g, const place *share, int op, value rank)
{
    const value *held = read_place(g->l, share);
    value *values = new_values(g->l, share->type);
    const scalar of = held_as(share->type.scalar);
    for (int k = 0; k < type_width(share->type); k++)
        values[k] = op ? build_cast(g->b, share->type.scalar,
                                    BUILD(g->b, op, of, .args = {build_cast(g->b, of, held[k]), rank}))
                       : held[k];
    return values;
}

static void add_share(const group *g, const group_sum *sum, const place *into, value round, int op,
                      value rank)
{
    lowering *l = g->l;
    const place share = share_of(g, sum, round), lost = residuals_of(&share);
    const value *terms = read_share(g, &share, op, rank);
    if (is_plane(share.root)) {
        combine_in_place(l, into, terms, is_compensated(sum) ? read_share(g, &lost, op, rank) : nullptr);
        return;
    }
    const value *old = read_place(l, into);
    value *results = new_values(l, into->type);
    for (int k = 0; k < type_width(into->type); k++)
        results[k] = build_2(g->b, OP_ADD, old[k], terms[k]);
    write_place(l, into, results);
}

static void combine_shares(const group *g, value rank)
{
    builder *b = g->b;
    value distance = begin_halving(g->l, g->rounds);
    const value round = begin_counting(g->l, distance);
    for (const group_sum *sum = g->sums.items; sum < g->sums.items + g->sums.count; sum++) {
        const place into = share_of(g, sum, round);
        add_share(g, sum, &into, build_2(b, OP_ADD, round, distance), 0, 0);
    }
    end_counting(g->l, round);
    end_halving(g->l, distance);

    distance = begin_halving(g->l, g->step);
    for (const group_sum *sum = g->sums.items; sum < g->sums.items + g->sums.count; sum++) {
        const place into = share_of(g, sum, integer(g, 0));
        add_share(g, sum, &into, integer(g, 0), IR_FROM_LANE, build_2(b, OP_BIT_XOR, rank, distance));
    }
    end_halving(g->l, distance);
    for (const group_sum *sum = g->sums.items; sum < g->sums.items + g->sums.count; sum++)
        add_share(g, sum, &sum->total, integer(g, 0), IR_FROM_FIRST, 0);
}

static value uniformly(const group *g, value v)
{
    return inst_at(g->b, v)->is_invariant ? v
                                          : BUILD(g->b, IR_FROM_FIRST, inst_at(g->b, v)->type, .args = {v});
}

/* A fault ends only its own iteration, so that what the others do is the same on every target. */
static void run_rounds(const group *g, const stmt *s, value first, value end, value rank)
{
    lowering *l = g->l;
    builder *b = g->b;
    const scalar of = inst_at(b, first)->type;
    const value length = build_2(b, OP_SUB, build_cast(b, SCALAR_I64, end), build_cast(b, SCALAR_I64, first));
    const value trips = uniformly(g, build_select(b, build_2(b, OP_LT, first, end), length, integer(g, 0)));
    const value start = uniformly(g, build_cast(b, SCALAR_I64, first)), alive = read_slot(l, ALIVE_SLOT);
    const int done = new_slot(l, SLOT_LOCAL, SCALAR_I64, integer(g, 0));
    const int failed = new_slot(l, SLOT_LOCAL, SCALAR_BOOL, build_integer(b, SCALAR_BOOL, false));
    l->slots.items[done].name = "done";

    const open_loop loop = begin_loop(l, slots_changed_in(l, s, done), 0);
    const value so_far = read_slot(l, done), alive_before = read_slot(l, ALIVE_SLOT);
    BUILD(b, IR_EXIT_UNLESS, SCALAR_INVALID,
          .args = {build_2(b, OP_LT, so_far, trips), build_2(b, OP_AND, alive, l->path)});
    const value place_in_group = build_2(b, OP_BIT_AND, so_far, integer(g, g->size - 1));
    const value has_trip =
        build_2(b, OP_LT, rank, build_2(b, OP_MIN, build_2(b, OP_SUB, trips, so_far), g->step));
    BUILD(b, IR_NEXT_ROUND, SCALAR_INVALID, .args = {place_in_group});
    use_shares(g, build_2(b, OP_FLOOR_DIV, place_in_group, g->step));

    const region body = enter_region(l, has_trip, false);
    const value wide = build_2(b, OP_ADD, rank, build_2(b, OP_ADD, start, so_far));
    const value counter =
        of == SCALAR_I64 ? wide : BUILD(b, IR_CAST, of, .subject = KNOWN_TO_FIT, .args = {wide});
    bind_counter(l, s, counter, known_limit(l, first, end), has_trip);
    lower_iteration(l, s);
    apply_changes(l, leave_region(l, &body, (change_list){}));
    use_shares(g, 0);

    set_line(l, s->where);
    const bool can_fault = read_slot(l, ALIVE_SLOT) != alive_before;
    if (can_fault)
        write_slot(l, failed,
                   build_2(b, OP_OR, read_slot(l, failed), build_1(b, OP_NOT, read_slot(l, ALIVE_SLOT))));
    write_slot(l, ALIVE_SLOT, alive_before);
    write_slot(l, done, build_2(b, OP_ADD, so_far, g->step));
    end_loop(l, loop);
    BUILD(b, IR_NEXT_ROUND, SCALAR_INVALID, .args = {integer(g, 0)});
    if (can_fault)
        stop_unless(
            l, build_1(b, OP_NOT, BUILD(b, IR_IN_ANY_LANE, SCALAR_BOOL, .args = {read_slot(l, failed)})));
}

void lower_group(lowering *l, const stmt *s, value first, value end)
{
    if (l->shares) {
        refuse(l, s->target->where, "this group would run inside another; groups do not nest");
        return;
    }
    builder *b = &l->b;
    group g = {l, b, s->group->size,
               .step = BUILD(b, IR_GROUP_STEP, SCALAR_I64, .subject = s->group->size, .name = "step")};
    g.rounds = build_2(b, OP_FLOOR_DIV, integer(&g, g.size), g.step);
    const value lane = BUILD(b, IR_LANE, SCALAR_I64, .name = nullptr);
    const value rank = build_2(b, OP_ADD, lane, BUILD(b, IR_RANK, SCALAR_I64, .name = nullptr));
    find_sums(&g, s);
    clear_shares(&g);
    run_rounds(&g, s, first, end, rank);
    if (g.sums.count)
        combine_shares(&g, rank);
}
