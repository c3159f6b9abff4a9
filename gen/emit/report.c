/* What --report prints. */
#include "gen/emit/emit.h"

#include <inttypes.h>

static bool has_instruction(const kernel_summary *kernel, int op, int subject)
{
    for (value v = 1; v < kernel->ir.code.count; v++)
        if (kernel->ir.code.items[v].op == op && kernel->ir.code.items[v].subject == subject)
            return true;
    return false;
}

const char *describe_work(arena *memory, const kernel_summary *kernel)
{
    return format(memory, "%" PRId64 " bytes read, %" PRId64 " written, %" PRId64 " operations per sample%s",
                  kernel->bytes_read, kernel->bytes_written, kernel->operations,
                  kernel->has_loop ? ", counting each loop once" : "");
}

static const char *plane_strategy(const kernel_summary *kernel, const decl *member)
{
    if (find_sink(kernel, SINK_CLEAR, member->id) >= 0)
        return "cleared when the launch ends";
    if (find_sink(kernel, SINK_PLANE, member->id) < 0)
        return has_wide_cells(member) || has_instruction(kernel, IR_RELOAD, member->id)
                   ? "own sample, in memory, no atomics"
                   : "own sample, in registers, no atomics";

    if (is_kept_in_lanes(member) && !has_instruction(kernel, IR_SCATTER_CELL, member->id))
        return "in registers; CPU: merged per thread; GPU: reduced per warp and block, then atomics";
    if (has_wide_cells(member) || member->policy == POLICY_ANY)
        return "any slot; CPU: per-thread copies, or logs if sparse; GPU: atomics";
    return "any slot; CPU: per-thread copies, or logs if sparse; GPU: combined per warp, then atomics";
}

static void print_loop_strategies(text *out, const kernel_summary *kernel)
{
    if (kernel->ir.refilled_loop)
        text_print(out, "  uneven loop: finished lanes are refilled%s\n",
                   kernel->ordered_sinks ? ", on the CPU" : "");
    if (kernel->has_tiles)
        text_print(out, "  loop over a domain: GPU: tiled through shared memory\n");
    if (kernel->ir.source->group)
        text_print(out, "  group(%d): CPU: SIMD lanes; GPU: %s\n", kernel->ir.source->group,
                   kernel->shares_threads ? "threads" : "one thread");
}

void print_report(text *out, const module *m)
{
    for (int k = 0; k < m->kernels.count; k++) {
        const kernel_summary *kernel = &m->kernels.items[k];
        text_print(out, "%s: %s\n", kernel->ir.source->name->text, describe_work(m->memory, kernel));
        print_loop_strategies(out, kernel);
        for (int id = 0; id < m->unit->members.count; id++) {
            const decl *member = m->unit->members.items[id];
            if (member->kind == DECL_PLANE &&
                (kernel->members[id].writes || find_sink(kernel, SINK_CLEAR, id) >= 0))
                text_print(out, "  %s (%s): %s\n", member->name->text, policy_names[member->policy],
                           plane_strategy(kernel, member));
        }
        for (int id = 0; id < m->unit->domains.count; id++) {
            const decl *domain = m->unit->domains.items[id];
            if (find_sink(kernel, SINK_ROWS, id) >= 0)
                text_print(out, "  %s (%s): CPU: packed per thread; GPU: %s\n", domain->name->text,
                           domain->is_unordered ? "unordered rows" : "ordered rows",
                           domain->is_unordered ? "claimed per warp" : "counted, placed, then written");
        }
    }
}
