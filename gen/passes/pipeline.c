#include "gen/passes/passes.h"

enum { MOST_ROUNDS = 6 };

/* Runs a pass and drops dead values. `held` then has the new code alone, so that old copies do not pile up.
 */
static void run_pass(arena *held, ir_kernel *kernel, void (*pass)(arena *, ir_kernel *))
{
    arena scratch = {0};
    find_varying(kernel);
    pass(&scratch, kernel);
    arena_free(held);
    remove_dead_values(held, kernel);
    arena_free(&scratch);
}

/* Each round exposes work for the next: a flattened guard lets more be
 * shared, and a uniform loop sheds its selects and then its masks. */
static void simplify_fully(arena *held, ir_kernel *kernel)
{
    for (int round = 0, before = 0; round < MOST_ROUNDS && (round < 2 || kernel->code.count != before);
         round++) {
        before = kernel->code.count;
        run_pass(held, kernel, simplify);
    }
    find_varying(kernel);
}

bool optimize(arena *memory, ir_kernel *kernel, bool contract)
{
    if (kernel->derivatives.count && !differentiate(memory, kernel, contract))
        return false;
    arena lowered = {0}, held = {0}, held_refilled = {0};
    remove_dead_values(&lowered, kernel);
    ir_kernel refilled = *kernel;
    simplify_fully(&held, kernel);

    /* Simplifying took the loop's counter for uniform, so a refilled one starts over. */
    refilled.refilled_loop = choose_refilled_loop(kernel);
    if (refilled.refilled_loop) {
        simplify_fully(&held_refilled, &refilled);
        if (split_into_phases(memory, &refilled))
            *kernel = refilled;
    }
    arena_free(&lowered);
    arena_free(&held_refilled);
    run_pass(&held, kernel, combine_siblings);
    find_varying(kernel);
    schedule(memory, kernel);
    arena_free(&held);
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
