/* Chooses the cuts with the least estimated time, in the order that the scheduler left. A CPU overlaps the
 * vectors that fit in its window of waiting instructions, so a long chain of dependent operations leaves it
 * idle. Short loops overlap well, but must hand their values on through the cache. */
#include "gen/passes/stages.h"

/* Work is in simple operations, and time in cycles, both for one register. */
enum {
    WORK_PER_CYCLE = 3,
    CYCLES_PER_LINK = 3,
    DIVIDER_DELAY = 10,
    WINDOW = 90, /* the work that a CPU looks ahead over */
    FEWEST_OVERLAPPED = 2,
    HANDING = 2, /* the work to store or load one value for a stage */
    PER_STAGE = 3,
};

typedef struct {
    const ir_inst *code;
    value *last_use;
    bool *may_start;
    int *ready_at;
    value *fetched_for; /* by value: the first of the latest stage that reads it */
} planner;

typedef struct {
    int work, divider, chain, handed;
} stage;

bool is_fetched_again(const ir_inst *code, value v)
{
    const ir_inst *inst = &code[v];
    value distance = 0;
    if (inst->op == IR_LOAD || is_run(code, inst))
        return code[inst->args[0]].is_invariant && code[inst->args[2]].is_invariant &&
               (inst->op == IR_LOAD || is_beside(code, inst->args[1], &distance));
    return inst->op == IR_COORDINATE || is_beside(code, v, &distance);
}

static bool has_parts(int op)
{
    return op == IR_GATHER_SLOT || op == IR_SINE_COSINE;
}

bool can_be_kept(const ir_inst *code, value v)
{
    const int op = code[v].op;
    return (class_of(op) == IR_PURE || op == IR_MERGE) && !code[v].is_invariant && op != IR_EXPECT &&
           !has_parts(op) && !is_fetched_again(code, v);
}

static double time_of(stage s)
{
    const double work = s.work + HANDING * s.handed + PER_STAGE, issuing = work / WORK_PER_CYCLE;
    const double busy = s.divider > issuing ? s.divider : issuing;
    const double waiting = s.chain / (WINDOW > FEWEST_OVERLAPPED * work ? WINDOW / work : FEWEST_OVERLAPPED);
    return busy > waiting ? busy + waiting / 3 : waiting + busy / 3;
}

static void extend(planner *p, stage *s, value first, value v)
{
    const ir_inst *inst = &p->code[v];
    int start = 0;
    for (int k = 0; k < 3; k++) {
        const value arg = inst->args[k];
        const bool is_repeat = (k > 0 && arg == inst->args[0]) || (k > 1 && arg == inst->args[1]);
        if (is_repeat || !p->code[arg].is_varying)
            continue;
        if (arg >= first) {
            start = p->ready_at[arg] > start ? p->ready_at[arg] : start;
            s->handed -= p->last_use[arg] == v && can_be_kept(p->code, arg);
        } else if (p->fetched_for[arg] != first) {
            p->fetched_for[arg] = first;
            s->handed++;
        }
    }
    const int cost = !inst->is_varying ? 0 : is_run(p->code, inst) ? 1 : cost_of(inst);
    const bool divides = uses_divider(inst);
    s->work += divides ? 1 : cost;
    s->divider += divides ? cost * scalar_bytes(inst->type) / 14 : 0;
    p->ready_at[v] = start + (divides ? cost + DIVIDER_DELAY : CYCLES_PER_LINK * cost);
    s->chain = p->ready_at[v] > s->chain ? p->ready_at[v] : s->chain;
    s->handed += p->last_use[v] > v && inst->is_varying && can_be_kept(p->code, v);
}

/* Every effect stays in the last stage, and so in the order of the samples. Nothing cuts a region, or a value
 * from its parts. A loop outweighs whatever cuts could save. */
static void find_possible_starts(planner *p, int count)
{
    bool is_possible = true;
    for (value v = 1; v < count; v++) {
        for (int k = 0; k < 3; k++)
            p->last_use[p->code[v].args[k]] = v;
        is_possible = is_possible && p->code[v].op != IR_LOOP;
    }
    for (value v = 1, depth = 0, joined_until = 0; v < count; v++) {
        const int op = p->code[v].op;
        p->may_start[v] = v == 1 || (is_possible && !depth && op != IR_MERGE && v > joined_until);
        depth += opens_region(op) - closes_region(op);
        if (has_parts(op) && p->last_use[v] > joined_until)
            joined_until = p->last_use[v];
        is_possible = is_possible && (class_of(op) == IR_PURE || class_of(op) == IR_MARKER || op == IR_MERGE);
    }
}

const bool *plan_stages(arena *memory, const ir_code *code)
{
    const int count = code->count;
    planner p = {code->items, NEW(memory, value, count), NEW(memory, bool, count), NEW(memory, int, count),
                 NEW(memory, value, count)};
    find_possible_starts(&p, count);
    double *best = NEW(memory, double, count + 1); /* by value: the least time for all before it */
    value *previous = NEW(memory, value, count + 1);
    for (value first = 1; first < count; first++) {
        stage s = {};
        for (value v = first; p.may_start[first] && v < count; v++) {
            extend(&p, &s, first, v);
            const double time = best[first] + time_of(s);
            if (!previous[v + 1] || time < best[v + 1]) {
                best[v + 1] = time;
                previous[v + 1] = first;
            }
        }
    }
    bool *starts = NEW(memory, bool, count);
    for (value v = count; v > 1; v = previous[v])
        starts[previous[v]] = true;
    return starts;
}
