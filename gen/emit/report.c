/* What --report prints. */
#include "gen/emit/emit.h"

#include <inttypes.h>

const char *describe_work(arena *memory, const kernel_summary *kernel)
{
    return format(memory, "%" PRId64 " bytes read, %" PRId64 " written, %" PRId64 " operations per sample%s",
                  kernel->bytes_read, kernel->bytes_written, kernel->operations,
                  kernel->has_loop ? ", counting each loop once" : "");
}

static const char *plane_strategy(const kernel_summary *kernel, const decl *member, const member_use *use)
{
    if (find_sink(kernel, SINK_CLEAR, member->id) >= 0)
        return "cleared when the launch ends";
    if (find_sink(kernel, SINK_PLANE, member->id) < 0)
        return has_wide_cells(member) || use->reloads ? "own sample, in memory, no atomics"
                                                      : "own sample, in registers, no atomics";

    if (is_kept_in_lanes(member) && !use->scatters_cells)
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

static void print_sink_strategies(text *out, const module *m, const kernel_summary *kernel)
{
    const int_list members = map_ids(&kernel->members);
    for (int k = 0; k < members.count; k++) {
        const decl *member = m->unit->members.items[members.items[k]];
        const member_use *use = FIND(member_use, kernel->members, member->id);
        if (member->kind == DECL_PLANE && (use->writes || find_sink(kernel, SINK_CLEAR, member->id) >= 0))
            text_print(out, "  %s (%s): %s\n", member->name->text, policy_names[member->policy],
                       plane_strategy(kernel, member, use));
    }
    for (int k = 0; k < kernel->sinks.count; k++) {
        const sink rows = kernel->sinks.items[k];
        if (k < kernel->ordered_sinks || rows.kind == SINK_UNORDERED_ROWS)
            text_print(out, "  %s (%s): CPU: packed per thread; GPU: %s\n",
                       m->unit->domains.items[rows.target]->name->text,
                       rows.kind == SINK_UNORDERED_ROWS ? "unordered rows" : "ordered rows",
                       rows.kind == SINK_UNORDERED_ROWS ? "claimed per warp"
                                                        : "counted, placed, then written");
    }
}

void print_report(text *out, const module *m)
{
    for (int k = 0; k < m->kernels.count; k++) {
        const kernel_summary *kernel = &m->kernels.items[k];
        text_print(out, "%s: %s\n", kernel->ir.source->name->text, describe_work(m->memory, kernel));
        print_loop_strategies(out, kernel);
        print_sink_strategies(out, m, kernel);
    }
}
