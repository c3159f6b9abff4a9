/* What a finished kernel touches and costs. */
#include "gen/emit/emit.h"

#include <assert.h>

enum { GUESSED_TRIPS = 100, TIGHT_LOOP = 160, WIDEST_TOTAL = 16 };
static const double HIGHEST_COST = 1e9;

typedef struct {
    double weight;
    int64_t own_cost; /* of one trip, without inner loops */
} loop_estimate;

static void count_work(arena *memory, kernel_summary *s)
{
    LIST(loop_estimate) open = {0};
    PUSH(memory, open, (loop_estimate){1, 0});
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
        if (inst->op == IR_LOOP) {
            s->has_loop = true;
            const double weight = loop->weight * (inst->subject ? inst->subject : GUESSED_TRIPS);
            PUSH(memory, open, (loop_estimate){weight < HIGHEST_COST ? weight : HIGHEST_COST, 0});
        } else if (inst->op == IR_END_LOOP) {
            tight_cost += loop->own_cost < TIGHT_LOOP ? loop->weight * (double)loop->own_cost : 0;
            open.count--;
        }
    }
    s->cost = (int64_t)(cost < HIGHEST_COST ? cost : HIGHEST_COST);
    s->waits_on_latency = 4 * tight_cost > cost || (scatters && s->operations < TIGHT_LOOP);
}

static void note_use(kernel_summary *s, const ir_inst *inst)
{
    const int op = inst->op;
    const bool gathers = op == IR_GATHER || op == IR_GATHER_SLOT || op == IR_TOTAL;
    const bool reads = gathers || op == IR_LOAD || op == IR_RELOAD;
    const bool writes = op == IR_STORE || op == IR_FILL || op == IR_SCATTER || op == IR_SCATTER_CELL ||
                        op == IR_ADD_TO_OWN || op == IR_CLEAR_OWN;
    if (reads || writes) {
        member_use *use = &s->members[inst->subject];
        *use = (member_use){use->reads || op != IR_STORE, use->writes || writes, use->gathers || gathers,
                            use->packs || op == IR_GATHER_SLOT};
        *(reads ? &s->bytes_read : &s->bytes_written) +=
            op == IR_GATHER_SLOT ? 8 * type_width(s->ir.unit->members.items[inst->subject]->type)
                                 : scalar_bytes(inst->type);
    }
    if (op == IR_PARAM)
        s->params[inst->subject] = true;
    s->can_fault = s->can_fault || op == IR_FAULT;
}

static void find_uses(arena *memory, kernel_summary *s)
{
    const decl_list members = s->ir.unit->members;
    const ir_inst *code = s->ir.code.items;
    int *whole_stores = NEW(memory, int, members.count);
    for (value v = 1; v < s->ir.code.count; v++) {
        note_use(s, &code[v]);
        /* Only the one final store of a resident component has a constant mask. */
        if (code[v].op == IR_STORE && code[code[v].args[2]].op == IR_CONSTANT)
            whole_stores[code[v].subject]++;
    }
    for (int id = 0; id < members.count; id++)
        s->members[id].reads |= s->members[id].writes && whole_stores[id] < stored_width(members.items[id]);
}

static bool takes_rows(sink_kind kind)
{
    return kind == SINK_ROWS || kind == SINK_TAGGED_ROWS || kind == SINK_UNORDERED_ROWS;
}

int find_sink(const kernel_summary *kernel, bool of_rows, int target)
{
    for (int k = 0; k < kernel->sinks.count; k++)
        if (kernel->sinks.items[k].target == target && takes_rows(kernel->sinks.items[k].kind) == of_rows)
            return k;
    return -1;
}

static void add_sink(arena *memory, kernel_summary *s, sink added)
{
    const int known = find_sink(s, takes_rows(added.kind), added.target);
    assert(known < s->sinks.count);
    if (known >= 0) {
        sink *earlier = &s->sinks.items[known];
        earlier->kind = earlier->kind == SINK_ROWS ? SINK_TAGGED_ROWS : earlier->kind;
        earlier->if_asked = earlier->if_asked && added.if_asked;
        return;
    }
    PUSH(memory, s->sinks, added);
    if (added.kind == SINK_ROWS || added.kind == SINK_TAGGED_ROWS) {
        s->sinks.items[s->sinks.count - 1] = s->sinks.items[s->ordered_sinks];
        s->sinks.items[s->ordered_sinks++] = added;
    }
}

static void find_sinks(arena *memory, kernel_summary *s)
{
    const ir_inst *code = s->ir.code.items;
    int loops = 0, regions = 0;
    for (value v = 1; v < s->ir.code.count; v++) {
        const ir_inst *inst = &code[v];
        loops += (inst->op == IR_LOOP) - (inst->op == IR_END_LOOP);
        regions += opens_region(inst->op) - closes_region(inst->op);
        if (inst->op == IR_SCATTER || inst->op == IR_SCATTER_CELL)
            add_sink(memory, s, (sink){SINK_PLANE, .target = inst->subject});
        else if (inst->op == IR_CLEAR_LATER)
            add_sink(memory, s,
                     (sink){SINK_CLEAR, inst->subject,
                            .if_asked = regions || code[inst->args[2]].op != IR_ACTIVE});
        else if (inst->op == IR_APPEND && s->ir.unit->domains.items[inst->subject]->is_unordered)
            add_sink(memory, s, (sink){SINK_UNORDERED_ROWS, .target = inst->subject});
        else if (inst->op == IR_APPEND)
            add_sink(memory, s, (sink){loops ? SINK_TAGGED_ROWS : SINK_ROWS, .target = inst->subject});
    }
}

kernel_summary summarize(arena *memory, const ir_kernel *kernel)
{
    kernel_summary s = {*kernel, .members = NEW(memory, member_use, kernel->unit->members.count),
                        .params = NEW(memory, bool, kernel->unit->params.count)};
    count_work(memory, &s);
    find_uses(memory, &s);
    find_sinks(memory, &s);
    return s;
}

bool is_kept_in_lanes(const decl *plane)
{
    return plane->is_global && plane->policy != POLICY_ANY && type_width(plane->type) <= WIDEST_TOTAL;
}
