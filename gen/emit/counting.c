/* A GPU orders rows by first running the kernel without effects, only to count them. */
#include "gen/emit/emit.h"
#include "gen/passes/passes.h"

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

/* Marks, by a nonzero `constant`, each read that a store of the same launch may come before. */
static void mark_rereads(arena *memory, const kernel_summary *kernel, ir_code *code)
{
    value *first_store = NEW(memory, value, kernel->ir.unit->members.count), outer_loop = 0;
    for (int v = 1, loops = 0; v < code->count; v++) {
        const ir_inst *inst = &code->items[v];
        outer_loop = inst->op == IR_LOOP && loops == 0 ? v : outer_loop;
        loops += (inst->op == IR_LOOP) - (inst->op == IR_END_LOOP);
        const bool stores = inst->op == IR_STORE || inst->op == IR_ADD_TO_OWN || inst->op == IR_CLEAR_OWN;
        if (stores && !first_store[inst->subject])
            first_store[inst->subject] = loops ? outer_loop : v;
    }
    for (value v = 1; v < code->count; v++) {
        ir_inst *inst = &code->items[v];
        if (inst->op == IR_RELOAD || inst->op == IR_TOTAL)
            inst->constant.i = first_store[inst->subject] && first_store[inst->subject] < v;
    }
}

/* Without its effects on members, a kernel computes just what a GPU's counting run needs.
 * That run must also get through every loop on its way. */
const ir_inst *find_uncountable_append(arena *memory, const kernel_summary *kernel)
{
    ir_kernel counting = kernel->ir;
    ir_code *code = &counting.code;
    code->items = arena_copy(memory, code->items, (size_t)code->count, sizeof(ir_inst));
    code->count = end_of_appends(kernel) + 1;
    mark_rereads(memory, kernel, code);
    for (value v = 1; v < code->count; v++) {
        ir_inst *inst = &code->items[v];
        const bool is_local = inst->op == IR_LOCAL_STORE || inst->op == IR_LOCAL_CLEAR || inst->op == IR_CALL;
        if (class_of(inst->op) == IR_EFFECT && inst->op != IR_APPEND && !is_local)
            inst->op = IR_CONSTANT;
        else if (inst->op == IR_EXIT_UNLESS)
            inst->op = IR_APPEND; /* any effect will do */
    }
    remove_dead_values(memory, &counting);
    for (value v = 1; v < code->count; v++)
        if ((code->items[v].op == IR_RELOAD || code->items[v].op == IR_TOTAL) && code->items[v].constant.i)
            return &code->items[v];
    return NULL;
}
