/* Cuts a kernel into the phases before, of and after its refilled loop. Whatever passes between them
 * is parked in arrays, so that the driver can move unfinished samples into other lanes. */
#include "gen/ir/builder.h"
#include "gen/passes/passes.h"

enum {
    MOST_PARKED = 512, /* values */
    REFILL_COST = 60,  /* of leaving and entering the loop */
    PARKING_COST = 6,  /* more, for each parked value */
};

typedef struct {
    arena *memory;
    ir_kernel *kernel;
    const ir_inst *old;
    value starts[PHASE_TAIL + 2]; /* of the phases; the loop's first is its first CARRY */
    int *parked;                  /* by value: 1 + its array */
    builder b;
    value *copy;
    phase *copied_in;
    bool is_impossible;
} splitter;

static phase phase_of(const splitter *s, value v)
{
    return v < s->starts[PHASE_LOOP] ? PHASE_HEAD : v < s->starts[PHASE_TAIL] ? PHASE_LOOP : PHASE_TAIL;
}

/* Uniform values are the same for every sample, and the last phase has its samples back in their lanes. */
static bool is_computed_again(const splitter *s, value v, phase in)
{
    const ir_inst *inst = &s->old[v];
    if (!inst->is_varying)
        return true;
    const bool is_own = inst->op == IR_SAMPLE || inst->op == IR_ACTIVE || inst->op == IR_COORDINATE ||
                        (inst->op == IR_LOAD && s->old[inst->args[0]].is_invariant);
    return in == PHASE_TAIL && is_own;
}

static void give_array(splitter *s, value v)
{
    const ir_inst *inst = &s->old[v];
    if (s->parked[v])
        return;
    PUSH(s->memory, s->kernel->locals,
         (ir_array){inst->name ? inst->name : "value", held_as(inst->type), 1, .is_parked = true});
    s->parked[v] = s->kernel->locals.count;
}

static void park(splitter *s, value v, value held)
{
    builder *b = &s->b;
    const scalar of = held_as(s->old[v].type);
    const value first = build_integer(b, SCALAR_I64, 0), always = build_integer(b, SCALAR_BOOL, true);
    BUILD(b, IR_LOCAL_STORE, of, .subject = s->parked[v] - 1,
          .args = {first, build_cast(b, of, held), always});
}

static value unpark(splitter *s, value v)
{
    builder *b = &s->b;
    const value first = build_integer(b, SCALAR_I64, 0);
    const ir_inst *inst = &s->old[v];
    return build_cast(b, inst->type,
                      BUILD(b, IR_LOCAL_LOAD, held_as(inst->type), .subject = s->parked[v] - 1,
                            .args = {first}, .name = inst->name));
}

/* Makes a value of an earlier phase available in this one. */
static void fetch(splitter *s, value v, phase in)
{
    const ir_inst *inst = &s->old[v];
    if (!v || inst->is_invariant || phase_of(s, v) >= in || s->copied_in[v] == in)
        return;
    s->copied_in[v] = in;
    if (!is_computed_again(s, v, in)) {
        s->copy[v] = unpark(s, v);
        return;
    }
    s->is_impossible = s->is_impossible || (class_of(inst->op) != IR_PURE && inst->op != IR_TOTAL);
    for (int k = 0; k < 3 && !s->is_impossible; k++)
        fetch(s, inst->args[k], in);
    if (!s->is_impossible)
        s->copy[v] = build(&s->b, translate(&s->b, *inst, s->copy));
}

static bool is_outer_carry(const splitter *s, value v)
{
    return s->old[v].op == IR_CARRY && s->old[v].constant.i == s->kernel->refilled_loop;
}

/* An outer CARRY's first value comes from its own array. */
static int first_operand(const splitter *s, value v)
{
    return is_outer_carry(s, v);
}

static void find_parked(splitter *s)
{
    for (value v = s->starts[PHASE_LOOP]; v < s->kernel->code.count; v++) {
        if (is_outer_carry(s, v))
            give_array(s, v);
        for (int k = first_operand(s, v); k < 3; k++) {
            const value arg = s->old[v].args[k];
            if (arg && phase_of(s, arg) < phase_of(s, v) && !is_computed_again(s, arg, phase_of(s, v)))
                give_array(s, arg);
        }
    }
}

static void copy_phase(splitter *s, phase in)
{
    builder *b = &s->b;
    const value first = s->starts[in], end = s->starts[in + 1];
    BUILD(b, IR_PHASE, SCALAR_INVALID, .subject = (int)in);
    for (value v = first; v < end; v++)
        for (int k = first_operand(s, v); k < 3; k++)
            fetch(s, s->old[v].args[k], in);
    for (value v = first; v < end && !s->is_impossible; v++) {
        ir_inst inst = translate(b, s->old[v], s->copy);
        inst.args[0] = is_outer_carry(s, v) ? unpark(s, v) : inst.args[0];
        s->copy[v] = build(b, inst);
    }
    for (value v = first; v < end && !s->is_impossible; v++) {
        if (s->old[v].op == IR_CARRY)
            inst_at(b, s->copy[v])->args[1] = s->copy[s->old[v].args[1]];
        if (s->parked[v])
            park(s, v, s->copy[v]);
    }
    for (value v = end; in == PHASE_HEAD && v < s->starts[PHASE_TAIL]; v++)
        if (is_outer_carry(s, v))
            park(s, v, s->copy[s->old[v].args[0]]);
    BUILD(b, IR_END_PHASE, SCALAR_INVALID, .name = nullptr);
}

/* Returns the cost of one trip, or 0 if the loop is gone. */
static int find_phases(splitter *s)
{
    const ir_code *code = &s->kernel->code;
    const value *ends = find_region_ends(s->memory, code);
    value loop = 0, carry = 0;
    s->starts[PHASE_HEAD] = 1;
    for (value v = 1; v < code->count && !loop; v++) {
        s->starts[PHASE_HEAD] = s->old[v].op == IR_END_SUBROUTINE ? v + 1 : s->starts[PHASE_HEAD];
        carry = !carry && is_outer_carry(s, v) ? v : carry;
        loop = carry && s->old[v].op == IR_LOOP ? v : 0;
    }
    if (!loop)
        return 0;
    value tail = ends[loop] + 1;
    while (tail < code->count && s->old[tail].op == IR_EXIT_VALUE)
        tail++;
    s->starts[PHASE_LOOP] = carry;
    s->starts[PHASE_TAIL] = tail;
    s->starts[PHASE_TAIL + 1] = code->count;
    return cost_between(code, loop, tail);
}

/* Parks the kernel's own arrays too where phases share them; a subroutine's last only for a call. Returns all
 * parked values' number. */
static int park_arrays(const splitter *s)
{
    enum { IN_SUBROUTINE = 1 << 3 };
    ir_arrays *locals = &s->kernel->locals;
    unsigned *users = NEW(s->memory, unsigned, locals->count);
    for (value v = 1; v < s->kernel->code.count; v++)
        if (touches_local(s->old[v].op))
            users[s->old[v].subject] |= v < s->starts[PHASE_HEAD] ? IN_SUBROUTINE : 1U << phase_of(s, v);
    int parked = 0;
    for (int k = 0; k < locals->count; k++) {
        locals->items[k].is_parked |= users[k] < IN_SUBROUTINE && __builtin_popcount(users[k]) > 1;
        parked += locals->items[k].is_parked ? locals->items[k].length : 0;
    }
    return parked;
}

bool split_into_phases(arena *memory, ir_kernel *kernel)
{
    const int count = kernel->code.count;
    splitter s = {memory,
                  kernel,
                  kernel->code.items,
                  .parked = NEW(memory, int, count),
                  .b = builder_new(memory),
                  .copy = NEW(memory, value, count),
                  .copied_in = NEW(memory, phase, count)};
    const int trip_cost = find_phases(&s);
    if (!trip_cost)
        return false;
    kernel->locals.items =
        arena_copy(memory, kernel->locals.items, (size_t)kernel->locals.count, sizeof(ir_array));
    kernel->locals.capacity = kernel->locals.count;
    find_parked(&s);
    const int parked = park_arrays(&s);
    kernel->patience = 1 + 16 * (REFILL_COST + PARKING_COST * parked) / trip_cost;

    for (value v = 1; v < count; v++)
        if (v < s.starts[PHASE_HEAD] || s.old[v].is_invariant)
            s.copy[v] = build(&s.b, translate(&s.b, s.old[v], s.copy));
    relink_carries(&s.b, &(ir_code){kernel->code.items, .count = s.starts[PHASE_HEAD]}, s.copy);
    for (phase in = PHASE_HEAD; in <= PHASE_TAIL; in++)
        copy_phase(&s, in);
    kernel->code = s.b.code;
    return parked <= MOST_PARKED && !s.is_impossible;
}
