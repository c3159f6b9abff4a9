/* A GPU orders rows by first running the kernel without effects, only to count them.
 * Where that run reads back its own stores, it must make them, and undo them afterwards. */
#include "gen/emit/emit.h"

value end_of_appends(const kernel_summary *kernel)
{
    const ir_code *code = &kernel->ir.code;
    value end = 0;
    bool has_append = false;
    for (int v = 1, depth = 0; v < code->count; v++) {
        const int op = code->items[v].op;
        depth += opens_region(op) - closes_region(op);
        has_append = has_append || op == IR_APPEND;
        if (has_append && depth == 0) {
            end = v;
            has_append = false;
        }
    }
    return end;
}

map find_reread_members(arena *memory, const kernel_summary *kernel)
{
    const ir_inst *code = kernel->ir.code.items;
    const value end = kernel->ordered_sinks ? end_of_appends(kernel) : 0;
    map first_stores = {.memory = memory}, reread = first_stores;
    value outer_loop = 0;
    for (int v = 1, loops = 0; v < end; v++) {
        const int op = code[v].op;
        outer_loop = op == IR_LOOP && loops == 0 ? v : outer_loop;
        loops += (op == IR_LOOP) - (op == IR_END_LOOP);
        if ((op == IR_STORE || op == IR_ADD_TO_OWN || op == IR_CLEAR_OWN) &&
            !FIND(value, first_stores, code[v].subject))
            *ENTRY(value, first_stores, code[v].subject) = loops ? outer_loop : v;
    }
    for (value v = 1; v < end; v++) {
        const value *first_store = FIND(value, first_stores, code[v].subject);
        if ((code[v].op == IR_RELOAD || code[v].op == IR_TOTAL) && first_store && *first_store < v)
            *ENTRY(bool, reread, code[v].subject) = true;
    }
    return reread;
}
