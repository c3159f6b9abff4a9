#include "gen/passes/passes.h"

enum { MOST_ROUNDS = 6 };

/* Each round exposes work for the next: a flattened guard lets more be
 * shared, and a uniform loop sheds its selects and then its masks. */
static void simplify_fully(arena *memory, ir_kernel *kernel)
{
    for (int round = 0, before = 0; round < MOST_ROUNDS && (round < 2 || kernel->code.count != before);
         round++) {
        arena scratch = {0};
        before = kernel->code.count;
        find_varying(kernel);
        simplify(&scratch, kernel);
        remove_dead_values(memory, kernel);
        arena_free(&scratch);
    }
    find_varying(kernel);
}

bool optimize(arena *memory, ir_kernel *kernel, bool contract)
{
    if (kernel->derivatives.count && !differentiate(memory, kernel, contract))
        return false;
    remove_dead_values(memory, kernel);
    ir_kernel refilled = *kernel;
    simplify_fully(memory, kernel);

    /* Simplifying took the loop's counter for uniform, so a refilled one starts over. */
    refilled.refilled_loop = choose_refilled_loop(kernel);
    if (refilled.refilled_loop) {
        simplify_fully(memory, &refilled);
        if (split_into_phases(memory, &refilled))
            *kernel = refilled;
        find_varying(kernel);
    }
    combine_siblings(memory, kernel);
    remove_dead_values(memory, kernel);
    find_varying(kernel);
    schedule(memory, kernel);
    look_ahead(memory, kernel);
    return true;
}

void reorder(arena *memory, ir_kernel *kernel, int_list order)
{
    arena scratch = {0};
    value *moved_to = NEW(&scratch, value, kernel->code.count);
    for (int k = 0; k < order.count; k++)
        moved_to[order.items[k]] = k + 1;
    const ir_code code = {NEW(memory, ir_inst, order.count + 1), order.count + 1, order.count + 1};
    code.items[0] = kernel->code.items[0];
    for (int k = 0; k < order.count; k++) {
        ir_inst *inst = &code.items[k + 1];
        *inst = kernel->code.items[order.items[k]];
        for (int arg = 0; arg < 3; arg++)
            inst->args[arg] = moved_to[inst->args[arg]];
    }
    kernel->code = code;
    arena_free(&scratch);
}

value *find_region_ends(arena *memory, const ir_code *code)
{
    value *ends = NEW(memory, value, code->count);
    int_list open = {0};
    for (value v = 1; v < code->count; v++) {
        if (opens_region(code->items[v].op))
            PUSH(memory, open, v);
        else if (closes_region(code->items[v].op) && open.count)
            ends[open.items[--open.count]] = v;
    }
    return ends;
}
