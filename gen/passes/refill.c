/* Chooses the loop whose lanes are refilled: one whose length differs between samples, and that would
 * leave most lanes idle. Expects find_varying to have run. */
#include "gen/passes/passes.h"

enum {
    SHORTEST_REFILLED = 8, /* trips, where a limit is known */
    DEEPEST_POSITION = 6,
};

static bool makes_position(int op)
{
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL || op == IR_CAST || op == IR_SELECT;
}

/* Whether the value is a loop's uniform counter, or a position made from one: by any operation, if
 * `is_offset`. */
static bool follows_counter(const ir_inst *code, value v, int loop, int depth, bool is_offset)
{
    const ir_inst *inst = &code[v];
    if (inst->op == IR_CARRY)
        return !inst->is_varying && inst->constant.i == loop;
    if (is_offset ? inst->is_invariant : !makes_position(inst->op))
        return false;
    bool follows = depth == 0 && is_integer(inst->type); /* too long to tell */
    for (int k = inst->op == IR_SELECT; depth > 0 && is_integer(inst->type) && k < 3; k++)
        follows = follows || follows_counter(code, inst->args[k], loop, depth - 1, is_offset);
    return follows;
}

/* In its component or its sample. */
static bool reads_by_counter(const ir_inst *code, const ir_inst *read, int loop)
{
    const bool is_neighbour = read->constant.i != 0;
    return follows_counter(code, read->args[0], loop, DEEPEST_POSITION, false) ||
           follows_counter(code, read->args[1], loop, DEEPEST_POSITION, is_neighbour);
}

/* Moved lanes lose their place in memory and in order, and a uniform position would become a gather.
 * The counter also runs on in finished lanes, past the bounds that spare a read its check. */
static bool rules_out_refill(const ir_kernel *kernel, const ir_inst *inst, int loop)
{
    const ir_inst *code = kernel->code.items;
    switch (inst->op) {
    case IR_LOAD:
    case IR_RELOAD:
    case IR_STORE:
    case IR_ADD_TO_OWN:
    case IR_CLEAR_OWN:
    case IR_REMOVE:
    case IR_IS_COHERENT: /* its lanes share their buckets */ return true;
    case IR_APPEND: return !kernel->unit->domains.items[inst->subject]->is_unordered;
    case IR_BUCKET_ENTRY: return code[inst->args[0]].op == IR_CARRY && code[inst->args[0]].constant.i == loop;
    case IR_TOTAL: return inst->is_varying || reads_by_counter(code, inst, loop);
    case IR_GATHER: return reads_by_counter(code, inst, loop);
    case IR_PARAM:
    case IR_TABLE:
    case IR_SCATTER:
    case IR_SCATTER_CELL:
    case IR_LOCAL_LOAD:
    case IR_LOCAL_STORE: return follows_counter(code, inst->args[0], loop, DEEPEST_POSITION, false);
    default: return false;
    }
}

/* Rows keep their order only if the last phase makes them all, and a GPU can count them only if nothing is
 * stored sooner. */
static bool keeps_rows_in_order(const ir_kernel *kernel, value loop)
{
    bool has_rows = false, changes_own = false;
    for (value v = 1; v < kernel->code.count; v++) {
        const ir_inst *inst = &kernel->code.items[v];
        const bool appends =
            inst->op == IR_APPEND && !kernel->unit->domains.items[inst->subject]->is_unordered;
        if (appends && v < loop)
            return false;
        has_rows = has_rows || appends;
        changes_own = changes_own || inst->op == IR_RELOAD || (inst->op == IR_TOTAL && inst->is_varying);
    }
    return !(has_rows && changes_own);
}

static bool suits_refill(const ir_kernel *kernel, value loop, value end)
{
    const ir_inst *code = kernel->code.items;
    bool is_uneven = false;
    for (value v = loop + 1, depth = 0; v < end; v++) {
        depth += opens_region(code[v].op) - closes_region(code[v].op);
        is_uneven = is_uneven || (!depth && code[v].op == IR_EXIT_UNLESS && code[code[v].args[0]].is_varying);
        if (rules_out_refill(kernel, &code[v], (int)code[loop].constant.i))
            return false;
    }
    return is_uneven && (!code[loop].subject || code[loop].subject >= SHORTEST_REFILLED);
}

/* The largest outer loop, if it suits. */
int choose_refilled_loop(const ir_kernel *kernel)
{
    arena scratch = {};
    const ir_inst *code = kernel->code.items;
    const value *ends = find_region_ends(&scratch, &kernel->code);
    value best = 0;
    for (value v = 1, highest = 0; v < kernel->code.count; v++) {
        const int cost = code[v].op == IR_LOOP ? cost_between(&kernel->code, v, ends[v]) : 0;
        best = cost > highest ? v : best;
        highest = cost > highest ? cost : highest;
        v = code[v].op == IR_LOOP || code[v].op == IR_SUBROUTINE ? ends[v] : v;
    }
    const bool suits = best && !kernel->source->group && !kernel->source->domain->is_global &&
                       suits_refill(kernel, best, ends[best]) && keeps_rows_in_order(kernel, best);
    arena_free(&scratch);
    return suits ? (int)code[best].constant.i : 0;
}
