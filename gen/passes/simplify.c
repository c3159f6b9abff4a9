/* Copies a kernel through the builder, which folds and shares again, while
 *
 *   - dropping guards that cost more than they skip;
 *   - reading a uniform condition as true where it must be, so its selects vanish;
 *   - reading a condition as its EXPECT, once that has passed;
 *   - dropping carried values that never change;
 *   - hoisting out of each loop what it does not change.
 *
 * Expects find_varying to have run.
 */
#include "gen/ir/builder.h"
#include "gen/passes/passes.h"

#include <assert.h>

enum {
    CHEAPEST_VARYING_GUARD = 24,
    CHEAPEST_UNIFORM_GUARD = 3,
    DEEPEST_GUARD = 48, /* C compilers limit nesting */
};

typedef struct {
    value condition; /* in the new code; 0 unless it is uniform */
    value assumed;
    bool is_kept;
    int first_carry;
} open_region;

typedef struct {
    const ir_inst *old;
    const value *ends;
    int *cost_before, *effects_before;
    builder b;
    value *copy;
    LIST(open_region) open;
    open_region just_closed;
    int_list carries; /* of the open loops, in the old code */
    int claimed_carries, depth;
    map expected;        /* by condition, in the new code */
    value refilled_loop; /* no guard may stay around it */
} simplifier;

static open_region *innermost(const simplifier *s)
{
    assert(s->open.count > 0);
    return &s->open.items[s->open.count - 1];
}

/* The EXPECT stands in, and not a constant, so that a read stays after the check that it relies on. */
static value as_expected(const simplifier *s, value v)
{
    const value *passed = FIND(value, s->expected, v);
    return passed && is_in_scope(&s->b, *passed) ? *passed : v;
}

static value copy_inst(simplifier *s, value v)
{
    ir_inst inst = translate(&s->b, s->old[v], s->copy);
    for (int k = 0; k < 3 && class_of(inst.op) == IR_PURE; k++)
        inst.args[k] = as_expected(s, inst.args[k]);
    const value copy = build(&s->b, inst);
    if (inst_at(&s->b, copy)->op == IR_EXPECT && !is_constant(&s->b, inst_at(&s->b, copy)->args[0]))
        *ENTRY(value, s->expected, inst_at(&s->b, copy)->args[0]) = copy;
    return copy;
}

static void assume_within(simplifier *s, open_region *r)
{
    if (r->condition && !is_constant(&s->b, r->condition))
        assume(&s->b, r->assumed = r->condition, true);
}

static value uniform_condition(simplifier *s, value marker)
{
    const value condition = s->old[marker].args[0];
    const value copied = as_assumed(&s->b, s->copy[condition]);
    return !s->old[condition].is_varying || is_constant(&s->b, copied) ? copied : 0;
}

/* `j != i` holds in every lane but one, so it never lets them all skip anything. */
static bool spares_one_sample(const ir_inst *code, value condition)
{
    const ir_inst *test = &code[code[condition].args[0]], *a = &code[test->args[0]],
                  *b = &code[test->args[1]];
    return code[condition].op == OP_NOT && test->op == OP_EQ &&
           ((a->op == IR_SAMPLE && !b->is_varying) || (b->op == IR_SAMPLE && !a->is_varying));
}

static void open_guard(simplifier *s, value v)
{
    open_region r = {.condition = uniform_condition(s, v)};
    const int cost = s->cost_before[s->ends[v]] - s->cost_before[v + 1];
    /* An earlier round may have taken a uniform condition out of the masks inside. */
    const bool has_effects = s->effects_before[s->ends[v]] > s->effects_before[v];
    if (r.condition)
        r.is_kept =
            !is_integer_constant(&s->b, r.condition, true) && (has_effects || cost >= CHEAPEST_UNIFORM_GUARD);
    else
        r.is_kept = cost >= CHEAPEST_VARYING_GUARD && !spares_one_sample(s->old, s->old[v].args[0]);
    r.is_kept =
        r.is_kept && s->depth < DEEPEST_GUARD && !(v < s->refilled_loop && s->refilled_loop < s->ends[v]);
    if (r.is_kept) {
        ir_inst guard = s->old[v];
        const value mask = r.condition ? 0 : s->copy[guard.args[1]];
        BUILD(&s->b, IR_GUARD, SCALAR_INVALID, .args = {s->copy[guard.args[0]], mask});
        assume_within(s, &r);
    }
    s->depth += r.is_kept;
    PUSH(s->b.memory, s->open, r);
}

static void close_region(simplifier *s, value v)
{
    s->just_closed = *innermost(s);
    s->open.count--;
    if (s->just_closed.assumed)
        assume(&s->b, s->just_closed.assumed, false);
    if (s->just_closed.is_kept)
        copy_inst(s, v);
    s->depth -= s->just_closed.is_kept && s->old[v].op == IR_END_GUARD;
}

static value copy_merge(simplifier *s, value v)
{
    const value skipped = s->copy[s->old[v].args[0]], entered = s->copy[s->old[v].args[1]];
    const value condition = s->just_closed.condition;
    if (!is_in_scope(&s->b, entered))
        return skipped && is_integer_constant(&s->b, condition, false) ? skipped : copy_inst(s, v);
    return condition && skipped ? build_select(&s->b, condition, entered, skipped) : entered;
}

static value copy_carry(simplifier *s, value v)
{
    const value first = s->old[v].args[0], next = s->old[v].args[1];
    if (next == v || next == first)
        return s->copy[first];
    PUSH(s->b.memory, s->carries, v);
    return 0;
}

/* The loop's CARRYs have no copies yet, so nothing that depends on them qualifies. */
static void hoist_from_loop(simplifier *s, value loop)
{
    for (value v = loop + 1; v < s->ends[loop]; v++) {
        const value *args = s->old[v].args;
        bool is_ready = class_of(s->old[v].op) == IR_PURE && !s->copy[v];
        for (int k = 0; k < 3; k++)
            is_ready = is_ready && (!args[k] || s->copy[args[k]]);
        if (is_ready)
            s->copy[v] = copy_inst(s, v);
    }
}

static void open_loop(simplifier *s, value v)
{
    hoist_from_loop(s, v);
    PUSH(s->b.memory, s->open, (open_region){.is_kept = true, .first_carry = s->claimed_carries});
    for (; s->claimed_carries < s->carries.count; s->claimed_carries++) {
        const value carry = s->carries.items[s->claimed_carries];
        const ir_inst *old = &s->old[carry];
        s->copy[carry] = BUILD(&s->b, IR_CARRY, old->type, .args = {s->copy[old->args[0]]},
                               .constant = old->constant, .name = old->name);
    }
    copy_inst(s, v);
}

static void close_loop(simplifier *s, value v)
{
    const int first = innermost(s)->first_carry;
    for (int k = first; k < s->carries.count; k++) {
        const value carry = s->carries.items[k];
        const value next = as_assumed(&s->b, s->copy[s->old[carry].args[1]]);
        inst_at(&s->b, s->copy[carry])->args[1] = next;
    }
    s->carries.count = s->claimed_carries = first;
    close_region(s, v);
}

static void copy_exit(simplifier *s, value v)
{
    open_region *loop = innermost(s);
    copy_inst(s, v);
    loop->condition = uniform_condition(s, v);
    assume_within(s, loop);
}

/* With one key for all lanes, the plain walk over a bucket is already scalar. */
static value copy_coherence(simplifier *s, value v)
{
    return s->old[s->old[v].args[0]].is_varying ? copy_inst(s, v) : build_integer(&s->b, SCALAR_BOOL, false);
}

void simplify(arena *memory, ir_kernel *kernel)
{
    const int count = kernel->code.count;
    simplifier s = {kernel->code.items,          find_region_ends(memory, &kernel->code),
                    NEW(memory, int, count + 1), NEW(memory, int, count + 1),
                    builder_new(memory),         .copy = NEW(memory, value, count),
                    .expected.memory = memory};
    for (value v = 1; v < count; v++) {
        const int op = s.old[v].op;
        if (op == IR_LOOP && kernel->refilled_loop && s.old[v].constant.i == kernel->refilled_loop)
            s.refilled_loop = v;
        s.cost_before[v + 1] = s.cost_before[v] + cost_of(&s.old[v]);
        s.effects_before[v + 1] =
            s.effects_before[v] + (class_of(op) == IR_EFFECT || op == IR_LOOP || op == IR_EXPECT);
    }

    /* Invariants are used beyond the region where they stand, so its assumptions must not reach them. */
    for (value v = 1; v < count; v++)
        if (s.old[v].is_invariant)
            s.copy[v] = copy_inst(&s, v);
    for (value v = 1; v < count; v++) {
        switch (s.old[v].op) {
        case IR_GUARD: open_guard(&s, v); break;
        case IR_END_GUARD: close_region(&s, v); break;
        case IR_MERGE: s.copy[v] = copy_merge(&s, v); break;
        case IR_CARRY: s.copy[v] = copy_carry(&s, v); break;
        case IR_LOOP: open_loop(&s, v); break;
        case IR_EXIT_UNLESS: copy_exit(&s, v); break;
        case IR_END_LOOP: close_loop(&s, v); break;
        case IR_IS_COHERENT: s.copy[v] = copy_coherence(&s, v); break;
        default: s.copy[v] = s.copy[v] ? s.copy[v] : copy_inst(&s, v);
        }
    }
    kernel->code = s.b.code;
}
