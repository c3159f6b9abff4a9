/* What a finished kernel touches and costs. */
#include "gen/emit/emit.h"

#include <inttypes.h>

enum { GUESSED_TRIPS = 100, TIGHT_LOOP = 160 };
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
    for (value v = 1; v < s->ir.code.count; v++) {
        const ir_inst *inst = &s->ir.code.items[v];
        loop_estimate *loop = &open.items[open.count - 1];
        cost += loop->weight * cost_of(inst);
        loop->own_cost += inst->is_varying ? cost_of(inst) : 0;
        s->operations += !inst->is_invariant && (inst->op < OP_COUNT || inst->op == IR_SELECT ||
                                                 inst->op == IR_CAST || inst->op == IR_SINE_COSINE);
        if (inst->op == IR_LOOP) {
            const double weight = loop->weight * (inst->subject ? inst->subject : GUESSED_TRIPS);
            PUSH(memory, open, (loop_estimate){weight < HIGHEST_COST ? weight : HIGHEST_COST, 0});
        } else if (inst->op == IR_END_LOOP) {
            tight_cost += loop->own_cost < TIGHT_LOOP ? loop->weight * (double)loop->own_cost : 0;
            open.count--;
        }
    }
    s->cost = (int64_t)(cost < HIGHEST_COST ? cost : HIGHEST_COST);
    s->has_tight_loop = 4 * tight_cost > cost;
}

static void find_uses(arena *memory, kernel_summary *s)
{
    const decl_list members = s->ir.unit->members;
    const ir_inst *code = s->ir.code.items;
    int *whole_stores = NEW(memory, int, members.count);
    for (value v = 1; v < s->ir.code.count; v++) {
        const ir_inst *inst = &code[v];
        if (inst->op == IR_LOAD || inst->op == IR_RELOAD || inst->op == IR_GATHER) {
            s->members[inst->subject].reads = true;
            s->members[inst->subject].gathers |= inst->op == IR_GATHER;
            s->bytes_read += scalar_bytes(inst->type);
        } else if (inst->op == IR_STORE) {
            s->members[inst->subject].writes = true;
            s->bytes_written += scalar_bytes(inst->type);
            /* Only the one final store of a resident component has a constant mask. */
            whole_stores[inst->subject] += code[inst->args[2]].op == IR_CONSTANT;
        } else if (inst->op == IR_PARAM) {
            s->params[inst->subject] = true;
        }
        s->can_fault = s->can_fault || inst->op == IR_FAULT;
    }
    for (int id = 0; id < members.count; id++)
        s->members[id].reads |= s->members[id].writes && whole_stores[id] < stored_width(members.items[id]);
}

kernel_summary summarize(arena *memory, const ir_kernel *kernel)
{
    kernel_summary s = {*kernel, .members = NEW(memory, member_use, kernel->unit->members.count),
                        .params = NEW(memory, bool, kernel->unit->params.count)};
    count_work(memory, &s);
    find_uses(memory, &s);
    return s;
}

const char *describe_work(arena *memory, const kernel_summary *kernel)
{
    bool has_loop = false;
    for (value v = 1; v < kernel->ir.code.count; v++)
        has_loop = has_loop || kernel->ir.code.items[v].op == IR_LOOP;
    return format(memory, "%" PRId64 " bytes read, %" PRId64 " written, %" PRId64 " operations per sample%s",
                  kernel->bytes_read, kernel->bytes_written, kernel->operations,
                  has_loop ? ", counting each loop once" : "");
}

static bool is_reloaded(const kernel_summary *kernel, int member)
{
    for (value v = 1; v < kernel->ir.code.count; v++)
        if (kernel->ir.code.items[v].op == IR_RELOAD && kernel->ir.code.items[v].subject == member)
            return true;
    return false;
}

void print_report(text *out, const module *m)
{
    for (int k = 0; k < m->kernels.count; k++) {
        const kernel_summary *kernel = &m->kernels.items[k];
        text_print(out, "%s: %s\n", kernel->ir.source->name->text, describe_work(m->memory, kernel));
        for (int id = 0; id < m->unit->members.count; id++) {
            const decl *member = m->unit->members.items[id];
            if (member->kind == DECL_PLANE && kernel->members[id].writes)
                text_print(out, "  %s (%s): own sample, in %s, no atomics\n", member->name->text,
                           policy_names[member->policy], is_reloaded(kernel, id) ? "memory" : "registers");
        }
    }
}
