/* Cuts a quick form into stages, each of which runs over a block of vectors before the next starts. Expects
 * find_varying to have run. */
#include "gen/passes/stages.h"
#include "gen/ir/builder.h"
#include "gen/passes/passes.h"

typedef struct {
    const ir_inst *old;
    builder b;
    value *copy, *kept;
} cutter;

static void fetch_operands(cutter *c, value user, value first)
{
    for (int k = 0; k < 3; k++) {
        const value v = c->old[user].args[k];
        if (v < first && is_fetched_again(c->old, v)) {
            fetch_operands(c, v, first);
            c->copy[v] = build(&c->b, translate(&c->b, c->old[v], c->copy));
        }
    }
}

/* Members are loaded next to their first use, but ahead of any region or store. A KEEP that nothing reads is
 * dropped later. */
static void copy_stage(cutter *c, value first, value end, bool is_last)
{
    const ir_inst *old = c->old;
    BUILD(&c->b, IR_STAGE, SCALAR_INVALID, .subject = is_last);
    for (value v = first, fetched_until = first; v < end; v++) {
        for (; fetched_until < (class_of(old[v].op) == IR_PURE ? v + 1 : end); fetched_until++)
            fetch_operands(c, fetched_until, first);
        c->copy[v] = build(&c->b, translate(&c->b, old[v], c->copy));
        if (!is_last && can_be_kept(old, v))
            c->kept[v] = BUILD(&c->b, IR_KEEP, old[v].type, .args = {c->copy[v]}, .name = old[v].name);
    }
    BUILD(&c->b, IR_END_STAGE, SCALAR_INVALID, .name = nullptr);
    for (value v = first; v < end; v++)
        c->copy[v] = c->kept[v] ? c->kept[v] : c->copy[v];
}

void cut_into_stages(arena *memory, ir_kernel *kernel)
{
    const int count = kernel->code.count;
    const bool *starts = plan_stages(memory, &kernel->code);
    cutter c = {kernel->code.items, builder_new(memory), NEW(memory, value, count),
                NEW(memory, value, count)};
    for (value first = 1, end = 2; first < count; first = end++) {
        while (end < count && !starts[end])
            end++;
        copy_stage(&c, first, end, end == count);
    }
    relink_carries(&c.b, &kernel->code, c.copy);
    kernel->code = c.b.code;
}
