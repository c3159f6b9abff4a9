/* List scheduling of each stretch of pure instructions. Expects find_varying to have run.
 *
 * A CPU looks only a few hundred instructions ahead, and an interleaved body is
 * longer than that. So long dependency chains start first, square roots and
 * divisions follow each other as fast as their slow unit takes them, and other
 * work fills the waits. Loads stay next to their first use, to save registers.
 */
#include "gen/passes/passes.h"

/* Times are in units of one simple operation's issue. The weights trade
 * waiting and register pressure against the length of the chain ahead. */
enum {
    SIMPLE_LATENCY = 2,
    DIVIDER_LATENCY = 14,
    DIVIDER_QUEUE = 4,
    WORK_AFTER_DIVIDER = 60,
    WAIT_WEIGHT = 20,
    PRESSURE_WEIGHT = 10,
    REGISTERS = 12,
    CROWDED_WEIGHT = 1000, /* in place of that, once all registers are taken */
    LOOKAHEAD = 256,
};

typedef struct {
    bool is_placed;
    int ready_at;
    int height; /* the longest chain from here to the end of the stretch */
    int uses_left;
    value first_part, next_part; /* PARTs follow their whole at once */
} timing;

typedef struct {
    arena *memory;
    const ir_inst *code;
    timing *of;
    int_list order;
    int now, divider_free_at;
    int live; /* lane values that are still needed */
} scheduler;

static int later(int a, int b)
{
    return a > b ? a : b;
}

static int divider_time(const ir_inst *inst)
{
    return uses_divider(inst) ? cost_of(inst) * 7 / 5 : 0;
}

static int latency(const ir_inst *inst)
{
    return divider_time(inst) ? divider_time(inst) + DIVIDER_LATENCY : cost_of(inst) * SIMPLE_LATENCY;
}

static bool is_deferred(const scheduler *s, value v)
{
    return s->of[v].is_placed || s->code[v].op == IR_LOAD;
}

static int start_of(const scheduler *s, const ir_inst *inst)
{
    int start = divider_time(inst) ? later(s->now, s->divider_free_at - DIVIDER_QUEUE) : s->now;
    for (int k = 0; k < 3; k++)
        start = later(start, s->of[inst->args[k]].ready_at);
    return start;
}

static void place(scheduler *s, value v)
{
    const ir_inst *inst = &s->code[v];
    for (int k = 0; k < 3; k++) {
        if (!s->of[inst->args[k]].is_placed && inst->args[k] < v)
            place(s, inst->args[k]);
        s->live -= --s->of[inst->args[k]].uses_left == 0 && s->code[inst->args[k]].is_varying;
    }
    s->live += inst->is_varying && s->of[v].uses_left > 0;
    const int start = start_of(s, inst), slow = divider_time(inst);
    if (slow)
        s->divider_free_at = later(start, s->divider_free_at) + slow;
    s->of[v].ready_at = inst->op == IR_LOAD ? 0 : start + latency(inst);
    s->of[v].is_placed = true;
    s->now = start + (slow ? 1 : cost_of(inst));
    PUSH(s->memory, s->order, v);
    for (value part = s->of[v].first_part; part; part = s->of[part].next_part)
        place(s, part);
}

static int urgency(const scheduler *s, value v)
{
    const ir_inst *inst = &s->code[v];
    int new_registers = inst->op == IR_GATHER_SLOT ? 3 : 1;
    for (int k = 0; k < 3; k++)
        if (s->code[inst->args[k]].is_varying)
            new_registers += !s->of[inst->args[k]].is_placed - (s->of[inst->args[k]].uses_left == 1);
    return s->of[v].height - WAIT_WEIGHT * (start_of(s, inst) - s->now) -
           (s->live < REGISTERS ? PRESSURE_WEIGHT : CROWDED_WEIGHT) * new_registers;
}

/* `first` is ready, since everything before it is placed or deferred. */
static value most_urgent(const scheduler *s, value first, value end)
{
    value best = first;
    int best_urgency = urgency(s, first);
    for (value v = first + 1; v < end && v < first + LOOKAHEAD; v++) {
        const value *args = s->code[v].args;
        if (is_deferred(s, v) || !is_deferred(s, args[0]) || !is_deferred(s, args[1]) ||
            !is_deferred(s, args[2]))
            continue;
        if (urgency(s, v) > best_urgency) {
            best = v;
            best_urgency = urgency(s, v);
        }
    }
    return best;
}

static void measure_heights(scheduler *s, value begin, value end)
{
    int divider_backlog = 0;
    for (value v = end; v-- > begin;) {
        const ir_inst *inst = &s->code[v];
        int *height = &s->of[v].height;
        *height += latency(inst);
        divider_backlog += divider_time(inst);
        if (divider_time(inst))
            *height = later(*height, divider_backlog + WORK_AFTER_DIVIDER);
        for (int k = 0; k < 3; k++)
            s->of[inst->args[k]].height = later(s->of[inst->args[k]].height, *height);
    }
}

static void schedule_stretch(scheduler *s, value begin, value end)
{
    measure_heights(s, begin, end);
    for (value v = begin; v < end; v++)
        if (s->code[v].is_invariant)
            place(s, v);
    for (value first = begin; first < end;) {
        if (is_deferred(s, first))
            first++;
        else
            place(s, most_urgent(s, first, end));
    }
    for (value v = begin; v < end; v++)
        if (!s->of[v].is_placed)
            place(s, v);
}

void schedule(arena *memory, ir_kernel *kernel)
{
    arena scratch = {};
    const int count = kernel->code.count;
    scheduler s = {&scratch, kernel->code.items, .of = NEW(&scratch, timing, count)};
    s.of[0].is_placed = true;
    for (value v = count; v-- > 1;) {
        if (s.code[v].op == IR_PART) {
            s.of[v].next_part = s.of[s.code[v].args[0]].first_part;
            s.of[s.code[v].args[0]].first_part = v;
        }
    }
    for (value v = 1; v < count; v++)
        for (int k = 0; k < 3; k++)
            s.of[s.code[v].args[k]].uses_left++;
    for (value begin = 1, end = 1; begin < count; begin = ++end) {
        while (end < count && class_of(s.code[end].op) == IR_PURE)
            end++;
        schedule_stretch(&s, begin, end);
        if (end < count)
            place(&s, end);
    }
    reorder(memory, kernel, s.order);
    arena_free(&scratch);
}
