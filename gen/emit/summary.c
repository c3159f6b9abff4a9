/* What a finished kernel touches and costs. */
#include "gen/emit/emit.h"

#include <assert.h>

enum { GUESSED_TRIPS = 100, GUESSED_GROUP_TRIPS = 100000, TIGHT_LOOP = 160, WIDEST_TOTAL = 16 };
static const double HIGHEST_COST = 1e9;

typedef struct {
    double weight;
    int64_t own_cost; /* of one trip, without inner loops */
    int carries;      /* varying floats: with many, a loop has work to overlap and no registers to spare */
} loop_estimate;

static void count_work(arena *memory, kernel_summary *s)
{
    LIST(loop_estimate) open = {};
    PUSH(memory, open, (loop_estimate){.weight = 1});
    int carries = 0;
    double cost = 1, tight_cost = 0;
    bool scatters = false;
    for (value v = 1; v < s->ir.code.count; v++) {
        const ir_inst *inst = &s->ir.code.items[v];
        loop_estimate *loop = &open.items[open.count - 1];
        cost += loop->weight * cost_of(inst);
        loop->own_cost += inst->is_varying ? cost_of(inst) : 0;
        s->operations += !inst->is_invariant && (inst->op < OP_COUNT || inst->op == IR_SELECT ||
                                                 inst->op == IR_CAST || inst->op == IR_SINE_COSINE);
        scatters =
            scatters || (inst->op == IR_SCATTER && !s->ir.unit->members.items[inst->subject]->is_global);
        carries += inst->op == IR_CARRY && inst->is_varying && is_float(inst->type);
        s->is_uneven =
            s->is_uneven || (inst->op == IR_EXIT_UNLESS && s->ir.code.items[inst->args[0]].is_varying);
        loop->carries = inst->op == OP_SQRT_SPREAD ? 0 : loop->carries; /* it does best with four registers */
        loop->carries +=
            inst->op == IR_GATHER_SLOT ? MOST_TIGHT_CARRIES + 1 : 0; /* its shuffles need as many */
        if (inst->op == IR_LOOP) {
            s->has_loop = true;
            const double weight = loop->weight * (inst->subject ? inst->subject : GUESSED_TRIPS);
            PUSH(memory, open, (loop_estimate){weight < HIGHEST_COST ? weight : HIGHEST_COST, 0, carries});
            carries = 0;
        } else if (inst->op == IR_END_LOOP) {
            tight_cost += loop->own_cost < TIGHT_LOOP && loop->carries <= MOST_TIGHT_CARRIES
                              ? loop->weight * (double)loop->own_cost
                              : 0;
            open.count--;
        }
    }
    s->waits_on_latency = 4 * tight_cost > cost || (scatters && s->operations < TIGHT_LOOP);
    cost += s->ir.source->group ? GUESSED_GROUP_TRIPS : 0;
    s->cost = (int64_t)(cost < HIGHEST_COST ? cost : HIGHEST_COST);
}

/* A stencil gets each component from memory once, however many neighbours it reads. */
static bool is_repeat(kernel_summary *s, const ir_inst *inst, int64_t reach)
{
    const ir_inst *component = &s->ir.code.items[inst->args[0]];
    if ((!reach && inst->op != IR_LOAD) || component->op != IR_CONSTANT || component->constant.i >= 64)
        return false;
    member_use *use = ENTRY(member_use, s->members, inst->subject);
    const uint64_t before = use->streamed;
    return (use->streamed |= (uint64_t)1 << component->constant.i) == before;
}

static void note_access(kernel_summary *s, const ir_inst *inst, bool reads, bool is_indexed)
{
    member_use *use = ENTRY(member_use, s->members, inst->subject);
    const int64_t reach = is_indexed ? inst->constant.i : 0;
    use->reads = use->reads || inst->op != IR_STORE;
    use->loads = use->loads || reads;
    use->writes = use->writes || !reads;
    use->gathers = use->gathers || (is_indexed && !reach);
    use->packs = use->packs || inst->op == IR_GATHER_SLOT;
    use->reloads = use->reloads || inst->op == IR_RELOAD;
    use->scatters_cells = use->scatters_cells || inst->op == IR_SCATTER_CELL;
    /* Only the one final store of a resident component has a constant mask. */
    use->whole_stores += inst->op == IR_STORE && is_always_true(&s->ir.code.items[inst->args[2]]);
    use->neighbours |= (uint32_t)(reach & ALL_NEIGHBOURS & ~OWN_CELL);
    use->depth = reach >> DEPTH_SHIFT > use->depth ? (int)(reach >> DEPTH_SHIFT) : use->depth;
    const int width =
        inst->op == IR_GATHER_SLOT ? type_width(s->ir.unit->members.items[inst->subject]->type) : 1;
    *(reads ? &s->bytes_read : &s->bytes_written) +=
        is_repeat(s, inst, reach) ? 0 : width * scalar_bytes(inst->type);
}

static void note_use(kernel_summary *s, const ir_inst *inst)
{
    const int op = inst->op;
    const bool is_indexed = op == IR_GATHER || op == IR_GATHER_SLOT || op == IR_TOTAL;
    const bool reads = is_indexed || op == IR_LOAD || op == IR_RELOAD;
    const bool writes = op == IR_STORE || op == IR_FILL || op == IR_SCATTER || op == IR_SCATTER_CELL ||
                        op == IR_ADD_TO_OWN || op == IR_CLEAR_OWN;
    if (reads || writes)
        note_access(s, inst, reads, is_indexed);
    if (op == IR_PARAM)
        *ENTRY(bool, s->params, inst->subject) = true;
    if (op == IR_BUCKET_START)
        *ENTRY(bool, s->indexes, inst->subject) = true;
    s->can_fault = s->can_fault || op == IR_FAULT || op == IR_UNDERFLOW;
    /* Threads would have to see each other's stores. */
    if (op == IR_RELOAD || op == IR_ADD_TO_OWN || op == IR_CLEAR_OWN)
        s->shares_threads = false;
}

static void find_uses(kernel_summary *s)
{
    for (value v = 1; v < s->ir.code.count; v++)
        note_use(s, &s->ir.code.items[v]);
    const int_list ids = map_ids(&s->members);
    for (int k = 0; k < ids.count; k++) {
        member_use *use = FIND(member_use, s->members, ids.items[k]);
        use->reads |=
            use->writes && use->whole_stores < stored_width(s->ir.unit->members.items[ids.items[k]]);
    }
}

/* A request is found by its own number too, as if that were the target of one more kind. */
enum { BY_REQUEST = SINK_SWAP + 1 };

static int sink_key(int kind, int target)
{
    const bool takes_rows = kind == SINK_TAGGED_ROWS || kind == SINK_UNORDERED_ROWS;
    return (BY_REQUEST + 1) * target + (takes_rows ? SINK_ROWS : kind);
}

static int position_of_sink(const kernel_summary *kernel, int kind, int target)
{
    const int *found = FIND(int, kernel->sink_positions, sink_key(kind, target));
    return found ? *found : -1;
}

int find_sink(const kernel_summary *kernel, sink_kind kind, int target)
{
    return position_of_sink(kernel, (int)kind, target);
}

int find_request(const kernel_summary *kernel, int request)
{
    return position_of_sink(kernel, BY_REQUEST, request);
}

static void push_sink(arena *memory, kernel_summary *s, sink added)
{
    *ENTRY(int, s->sink_positions, sink_key((int)added.kind, added.target)) = s->sinks.count;
    if (added.request)
        *ENTRY(int, s->sink_positions, sink_key(BY_REQUEST, added.request - 1)) = s->sinks.count;
    if (added.kind == SINK_CLEAR) /* so that it is reported */
        ENTRY(member_use, s->members, added.target);
    PUSH(memory, s->sinks, added);
}

static void add_sink(arena *memory, kernel_summary *s, sink added)
{
    const int known =
        added.request ? find_request(s, added.request - 1) : find_sink(s, added.kind, added.target);
    assert(known < s->sinks.count);
    if (known < 0) {
        push_sink(memory, s, added);
        return;
    }
    sink *earlier = &s->sinks.items[known];
    earlier->kind = earlier->kind == SINK_ROWS ? SINK_TAGGED_ROWS : earlier->kind;
    earlier->if_asked = earlier->if_asked && added.if_asked;
}

static void put_ordered_rows_first(arena *memory, kernel_summary *s)
{
    const int count = s->sinks.count;
    const sink *found = arena_copy(memory, s->sinks.items, (size_t)count, sizeof *found);
    s->sinks.count = 0;
    for (int pass = 0; pass < 2; pass++) {
        s->ordered_sinks = s->sinks.count;
        for (int k = 0; k < count; k++)
            if ((found[k].kind == SINK_ROWS || found[k].kind == SINK_TAGGED_ROWS) == (pass == 0))
                push_sink(memory, s, found[k]);
    }
}

static void find_sinks(arena *memory, kernel_summary *s)
{
    const ir_inst *code = s->ir.code.items;
    int loops = 0, guards = 0;
    for (value v = 1; v < s->ir.code.count; v++) {
        const ir_inst *inst = &code[v];
        loops += (inst->op == IR_LOOP) - (inst->op == IR_END_LOOP);
        guards += (inst->op == IR_GUARD) - (inst->op == IR_END_GUARD);
        if (inst->op == IR_SCATTER || inst->op == IR_SCATTER_CELL) {
            add_sink(memory, s, (sink){SINK_PLANE, .target = inst->subject});
        } else if (inst->op == IR_REQUEST) {
            sink request = s->ir.requests.items[inst->subject];
            request.if_asked = loops || guards || code[inst->args[2]].op != IR_ACTIVE;
            add_sink(memory, s, request);
        } else if (inst->op == IR_REMOVE) {
            add_sink(memory, s, (sink){SINK_REMOVAL, .target = s->ir.source->domain->id});
        } else if (inst->op == IR_APPEND) {
            const bool is_unordered = s->ir.unit->domains.items[inst->subject]->is_unordered;
            add_sink(memory, s,
                     (sink){is_unordered ? SINK_UNORDERED_ROWS
                            : loops      ? SINK_TAGGED_ROWS
                                         : SINK_ROWS,
                            .target = inst->subject});
        }
    }
}

kernel_summary summarize(arena *memory, const ir_kernel *kernel)
{
    kernel_summary s = {*kernel,
                        .members.memory = memory,
                        .params.memory = memory,
                        .indexes.memory = memory,
                        .sink_positions.memory = memory,
                        .shares_threads = true};
    count_work(memory, &s);
    find_uses(&s);
    find_sinks(memory, &s);
    put_ordered_rows_first(memory, &s);
    s.shares_threads = s.shares_threads && !s.ordered_sinks;
    return s;
}

bool is_idempotent(const kernel_summary *kernel)
{
    for (value v = 1; v < kernel->ir.code.count; v++) {
        const ir_inst *inst = &kernel->ir.code.items[v];
        const bool overwrites = inst->op == IR_STORE || inst->op == IR_CLEAR_OWN;
        if (inst->op == IR_ADD_TO_OWN ||
            (overwrites && FIND(member_use, kernel->members, inst->subject)->loads))
            return false;
    }
    return kernel->sinks.count == 0;
}

bool is_kept_in_lanes(const decl *plane)
{
    return plane->is_global && plane->policy != POLICY_ANY && type_width(plane->type) <= WIDEST_TOTAL;
}
