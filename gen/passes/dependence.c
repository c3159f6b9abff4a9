/* Finds what lies between a job's seeds and its outputs, in time that does not depend on the rest of the
 * kernel: first back from the outputs, then forward from the seeds along the same edges.
 *
 * What comes before the seeds is fixed, even if a loop around them carries their effects back to it.
 * Expects lowered code, in which lanes part ways only at a region's marker.
 */
#include "gen/passes/derivatives.h"

/* The code in which an array holds nothing from before `start`. */
typedef struct lifetime {
    value start, end;
    struct lifetime *outer;
    const job *traced_by;
    int untraced; /* for that job: the first of the array's writes that it has not visited */
} lifetime;

typedef struct {
    int_list writes;
    lifetime *current;
} array_history;

/* A value, or after those an array. */
typedef struct {
    value latest_seed;  /* that it may depend on */
    value loop;         /* the innermost around it */
    lifetime *lifetime; /* of a load */
    const job *traced_by;
    int last_edge;
    direction_set moves;
} node;

typedef struct {
    int user, previous;
} edge;

struct tracer {
    const stage *stage;
    node *nodes;
    array_history *arrays;
    LIST(edge) edges;
    int_list found, pending;
};

/* The operands that a derivative flows from, as bits. */
static unsigned sources_of(const ir_inst *inst)
{
    if (!is_float(inst->type))
        return 0;
    switch (inst->op) {
    case IR_SELECT: return 6;
    case IR_MERGE:
    case IR_CARRY: return 3;
    case IR_LOCAL_STORE: return 2;
    case IR_CAST:
    case IR_SEED:
    case IR_DERIVATIVE:
    case IR_FROM_LANE:
    case IR_FROM_FIRST: return 1;
    default: return inst->op < OP_COUNT && operations[inst->op].partials ? 7 : 0;
    }
}

bool is_array_access(int op)
{
    return touches_local(op) || op == IR_LOCAL_FORGET;
}

static void note_access(tracer *t, value v, value region_end)
{
    arena *memory = t->stage->memory;
    const ir_inst *inst = &t->stage->old[v];
    array_history *array = &t->arrays[inst->subject];
    while (array->current->end < v)
        array->current = array->current->outer;
    if (inst->op == IR_LOCAL_LOAD) {
        t->nodes[v].lifetime = array->current;
        return;
    }
    PUSH(memory, array->writes, v);
    if (inst->op != IR_LOCAL_STORE) {
        const lifetime fresh = {v, region_end, .outer = array->current};
        array->current = arena_copy(memory, &fresh, 1, sizeof fresh);
    }
}

tracer *new_tracer(const stage *g)
{
    const int arrays = g->kernel->locals.count;
    tracer *t = NEW(g->memory, tracer, 1);
    *t =
        (tracer){g, NEW(g->memory, node, g->count + arrays), .arrays = NEW(g->memory, array_history, arrays)};
    for (int k = 0; k < arrays; k++)
        t->arrays[k].current = arena_copy(g->memory, &(lifetime){.end = g->count}, 1, sizeof(lifetime));

    int_list region_ends = {};
    PUSH(g->memory, region_ends, g->count);
    for (value v = 1, loop = 0; v < g->count; v++) {
        const ir_inst *inst = &g->old[v];
        node *own = &t->nodes[v];
        own->loop = loop;
        loop = inst->op == IR_LOOP ? v : inst->op == IR_END_LOOP ? t->nodes[loop].loop : loop;
        region_ends.count -= closes_region(inst->op);
        if (opens_region(inst->op))
            PUSH(g->memory, region_ends, g->ends[v]);
        const bool is_access = is_array_access(inst->op);
        if (is_access)
            note_access(t, v, region_ends.items[region_ends.count - 1]);
        own->latest_seed = is_access || inst->op == IR_SEED || inst->op == IR_CARRY ? v : 0;
        for (int k = 0; k < 3; k++)
            if (sources_of(inst) >> k & 1 && t->nodes[inst->args[k]].latest_seed > own->latest_seed)
                own->latest_seed = t->nodes[inst->args[k]].latest_seed;
    }
    return t;
}

/* Notes that `user` depends on `source`. The outputs have no user. */
static void visit(tracer *t, const job *j, int source, int user)
{
    node *reached = &t->nodes[source];
    if (source < t->stage->count && reached->latest_seed < j->seeds.items[0])
        return;
    if (reached->traced_by != j) {
        reached->traced_by = j;
        reached->last_edge = -1;
        reached->moves = 0;
        PUSH(t->stage->memory, t->found, source);
    }
    if (user) {
        PUSH(t->stage->memory, t->edges, (edge){user, reached->last_edge});
        reached->last_edge = t->edges.count - 1;
    }
}

/* A load sees the earlier writes of its lifetime, and the later ones of any loop that starts within it. */
static void visit_writes(tracer *t, const job *j, value load)
{
    const stage *g = t->stage;
    const int array = g->old[load].subject;
    const int_list writes = t->arrays[array].writes;
    lifetime *life = t->nodes[load].lifetime;
    const value start = life->start > j->seeds.items[0] ? life->start : j->seeds.items[0];
    value end = load;
    for (value loop = t->nodes[load].loop; loop > start; loop = t->nodes[loop].loop)
        end = g->ends[loop];
    if (life->traced_by != j)
        life->untraced = count_below(writes, start);
    life->traced_by = j;
    visit(t, j, g->count + array, load);
    for (; life->untraced < writes.count && writes.items[life->untraced] < end; life->untraced++)
        visit(t, j, writes.items[life->untraced], g->count + array);
}

static void trace_back(tracer *t, const job *j)
{
    const stage *g = t->stage;
    t->found.count = t->edges.count = 0;
    for (int k = 0; k < j->asked.count; k++)
        visit(t, j, g->old[j->asked.items[k]].args[0], 0);
    for (int n = 0; n < t->found.count; n++) {
        const value v = t->found.items[n];
        if (v >= g->count)
            continue;
        if (g->old[v].op == IR_LOCAL_LOAD && is_float(g->old[v].type))
            visit_writes(t, j, v);
        for (int k = 0; k < 3; k++)
            if (sources_of(&g->old[v]) >> k & 1)
                visit(t, j, g->old[v].args[k], v);
    }
}

static void move(tracer *t, int id, direction_set directions)
{
    if (directions & ~t->nodes[id].moves)
        PUSH(t->stage->memory, t->pending, id);
    t->nodes[id].moves |= directions;
}

static void trace_forward(tracer *t, const job *j)
{
    for (int d = 0; d < j->seeds.count; d++)
        if (t->nodes[j->seeds.items[d]].traced_by == j)
            move(t, j->seeds.items[d], (direction_set)1 << d);
    while (t->pending.count) {
        const node *source = &t->nodes[t->pending.items[--t->pending.count]];
        for (int k = source->last_edge; k >= 0; k = t->edges.items[k].previous)
            move(t, t->edges.items[k].user, source->moves);
    }
}

/* A write moves with its whole array, since even a constant replaces a derivative. */
static direction_set moves_of(const tracer *t, value v)
{
    const ir_inst *inst = &t->stage->old[v];
    const bool is_write = is_array_access(inst->op) && inst->op != IR_LOCAL_LOAD;
    return t->nodes[is_write ? t->stage->count + inst->subject : v].moves;
}

bool trace(tracer *t, job *j, int64_t *effort)
{
    const stage *g = t->stage;
    trace_back(t, j);
    trace_forward(t, j);
    *effort += t->found.count;
    int kept = 0;
    for (int n = 0; n < t->found.count; n++) {
        const value v = t->found.items[n];
        if (v >= g->count || !moves_of(t, v))
            continue;
        if (g->old[v].op == IR_DERIVATIVE)
            return false;
        t->found.items[kept++] = v;
    }
    j->path = (int_list){arena_copy(g->memory, t->found.items, (size_t)kept, sizeof(value)), kept, kept};
    sort_ints(j->path);
    j->steps = NEW(g->memory, step, kept);
    for (int n = 0; n < kept; n++)
        j->steps[n] = (step){j, .moves = moves_of(t, j->path.items[n])};
    return true;
}

step *step_at(const job *j, value v)
{
    const int n = count_below(j->path, v);
    return n < j->path.count && j->path.items[n] == v ? &j->steps[n] : &j->stage->still;
}
