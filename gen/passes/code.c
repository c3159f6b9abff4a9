/* What several passes do with a list of instructions. */
#include "gen/passes/passes.h"

void reorder(arena *memory, ir_kernel *kernel, int_list order)
{
    arena scratch = {};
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
    int_list open = {};
    for (value v = 1; v < code->count; v++) {
        if (opens_region(code->items[v].op))
            PUSH(memory, open, v);
        else if (closes_region(code->items[v].op) && open.count)
            ends[open.items[--open.count]] = v;
    }
    return ends;
}
