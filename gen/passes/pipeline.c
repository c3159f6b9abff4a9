/* The order of the passes, for a kernel and for its quick form. */
#include "gen/passes/passes.h"

enum {
    MOST_ROUNDS = 6,
    LONGEST_QUICK_FORM = 600,
    LONGEST_HASTENED = 3000, /* checks may be most of a kernel */
};

/* Runs a pass and drops dead values. `held` then has the new code alone, so that old copies do not pile up.
 */
static void run_pass(arena *held, ir_kernel *kernel, void (*pass)(arena *, ir_kernel *))
{
    arena scratch = {};
    find_varying(kernel);
    pass(&scratch, kernel);
    arena fresh = {};
    remove_dead_values(&fresh, kernel);
    arena_free(held);
    *held = fresh;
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

/* Moves the code from `held` to `memory`. */
static void finish(arena *memory, arena *held, ir_kernel *kernel, bool is_quick)
{
    run_pass(held, kernel, combine_siblings);
    run_pass(held, kernel, schedule);
    run_pass(held, kernel, look_ahead);
    if (is_quick)
        run_pass(held, kernel, cut_into_stages);
    run_pass(held, kernel, share_places);
    remove_dead_values(memory, kernel);
    find_varying(kernel);
    arena_free(held);
}

static ir_kernel *quick_form(arena *memory, const ir_kernel *kernel)
{
    if (kernel->code.count > LONGEST_HASTENED || !gains_from_quick_form(kernel))
        return nullptr;
    arena held = {};
    ir_kernel *quick = arena_copy(memory, kernel, 1, sizeof *kernel);
    quick->is_scalar = is_faster_one_by_one(kernel);
    run_pass(&held, quick, make_quick);
    simplify_fully(&held, quick);
    if (compiled_size(&quick->code) > LONGEST_QUICK_FORM) {
        arena_free(&held);
        return nullptr;
    }
    finish(memory, &held, quick, true);
    return quick;
}

/* Seeds remain even where a constant condition has ruled out every derivative. */
static bool has_seeds(const ir_code *code)
{
    for (value v = 1; v < code->count; v++)
        if (code->items[v].op == IR_SEED)
            return true;
    return false;
}

bool optimize(arena *memory, ir_kernel *kernel, bool contract)
{
    if (has_seeds(&kernel->code) && !differentiate(memory, kernel, contract))
        return false;
    arena lowered = {}, held = {}, held_refilled = {};
    remove_dead_values(&lowered, kernel);
    ir_kernel refilled = *kernel;
    simplify_fully(&held, kernel);
    ir_kernel *quick = quick_form(memory, kernel);

    /* Simplifying took the loop's counter for uniform, so a refilled one starts over. */
    refilled.refilled_loop = choose_refilled_loop(kernel);
    if (refilled.refilled_loop) {
        simplify_fully(&held_refilled, &refilled);
        if (split_into_phases(memory, &refilled))
            *kernel = refilled;
    }
    arena_free(&lowered);
    arena_free(&held_refilled);
    finish(memory, &held, kernel, false);
    kernel->quick = quick && (quick->is_scalar || !kernel->refilled_loop) ? quick : nullptr;
    return true;
}
