/* One prefetch for each component that a kernel reads in order; of a stencil's reads, the one furthest on. */
#include "gen/emit/printer.h"

enum { MOST_PREFETCHED = 32, PREFETCHED_BYTES = 8192, SHORTEST_PREFETCH = 1024 };

/* Higher for a read further on in memory. */
static int leading_direction(const ir_inst *read)
{
    const uint32_t others = (uint32_t)(read->constant.i & ALL_NEIGHBOURS), ahead = others / OWN_CELL / 2;
    return ahead ? 32 - __builtin_clz(ahead) : others ? __builtin_ctz(others) - __builtin_ctz(OWN_CELL) : 0;
}

string_list prefetches(printer *p)
{
    value chosen[MOST_PREFETCHED];
    int count = 0;
    for (value v = 1; v < p->kernel->ir.code.count; v++) {
        const ir_inst *inst = &p->code[v];
        value distance = 0;
        const bool is_neighbour = is_run(p->code, inst) && is_beside(p->code, inst->args[1], &distance);
        if ((inst->op != IR_LOAD && !(is_neighbour && p->spelled[v])) ||
            p->code[inst->args[0]].op != IR_CONSTANT || !inst->is_varying)
            continue;
        int k = 0;
        while (k < count &&
               (p->code[chosen[k]].subject != inst->subject || p->code[chosen[k]].args[0] != inst->args[0]))
            k++;
        if (k < MOST_PREFETCHED &&
            (k == count || leading_direction(inst) > leading_direction(&p->code[chosen[k]])))
            chosen[k] = v;
        count += k == count && k < MOST_PREFETCHED;
    }
    string_list lines = {};
    /* The same bytes are in flight however many streams share them. */
    const int share = count ? PREFETCHED_BYTES / count / 64 * 64 : 0,
              ahead = share > SHORTEST_PREFETCH ? share : SHORTEST_PREFETCH;
    if (count)
        PUSH(p->memory, lines, "if (i.streaming) {");
    for (int k = 0; k < count; k++) {
        const ir_inst *inst = &p->code[chosen[k]];
        PUSH(p->memory, lines,
             format(p->memory, "    prefetch(%s, %d, %d, %s, %d);", array_of(p, inst->subject),
                    (int)p->code[inst->args[0]].constant.i, scalar_bytes(inst->type),
                    inst->op == IR_LOAD ? "i.first" : first_of_run(p, inst->args[1]), ahead));
    }
    if (count)
        PUSH(p->memory, lines, "}");
    return lines;
}
