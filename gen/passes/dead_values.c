/* Dead value removal. Afterwards every instruction has an effect or feeds one,
 * and every region holds such an instruction. */
#include "gen/passes/passes.h"

typedef struct {
    value region;    /* the marker that opens the region that it needs */
    value end, exit; /* of such a marker */
    bool is_live;
} liveness;

static void find_regions(arena *scratch, const ir_code *code, liveness *facts)
{
    int_list carries = {};
    value current = 0, just_closed = 0;
    for (value v = 1; v < code->count; v++) {
        const ir_inst *inst = &code->items[v];
        const bool follows_region = inst->op == IR_MERGE || inst->op == IR_EXIT_VALUE;
        facts[v].region = inst->is_invariant ? 0 : follows_region ? just_closed : current;
        if (inst->op == IR_CARRY)
            PUSH(scratch, carries, v);
        if (inst->op == IR_EXIT_UNLESS)
            facts[current].exit = v;
        while (inst->op == IR_LOOP && carries.count)
            facts[carries.items[--carries.count]].region = v;
        if (opens_region(inst->op))
            current = v;
        if (closes_region(inst->op)) {
            facts[current].end = v;
            just_closed = current;
            current = facts[current].region;
        }
    }
}

void remove_dead_values(arena *memory, ir_kernel *kernel)
{
    arena scratch = {};
    const ir_code *code = &kernel->code;
    liveness *facts = NEW(&scratch, liveness, code->count);
    find_regions(&scratch, code, facts);

    int_list pending = {}, order = {};
    for (value v = 1; v < code->count; v++)
        if (class_of(code->items[v].op) == IR_EFFECT || code->items[v].op == IR_EXPECT)
            PUSH(&scratch, pending, v);
    while (pending.count) {
        const value v = pending.items[--pending.count];
        if (facts[v].is_live)
            continue;
        facts[v].is_live = true;
        const value *args = code->items[v].args;
        const value needed[] = {args[0], args[1], args[2], facts[v].region, facts[v].end, facts[v].exit};
        for (int k = 0; k < COUNT_OF(needed); k++)
            if (needed[k] && !facts[needed[k]].is_live)
                PUSH(&scratch, pending, needed[k]);
    }

    for (value v = 1; v < code->count; v++)
        if (facts[v].is_live)
            PUSH(&scratch, order, v);
    reorder(memory, kernel, order);
    arena_free(&scratch);
}
