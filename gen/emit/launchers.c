/* How each target runs a kernel's body: the drivers that a module needs, and the macros from them. */
#include "gen/emit/emit.h"

#include <string.h>

static bool is_on_grid(const kernel_summary *kernel)
{
    return kernel->ir.source->domain->kind == DECL_GRID;
}

/* Faults number ghosts within the grid and its halo. */
static void print_locator(text *out, const kernel_summary *kernel)
{
    const decl *launch = kernel->ir.source;
    if (is_on_grid(kernel))
        text_print(out, "AETH_ON_GRID(%s_, %d, %d, %d)\n", kernel->prefix, launch->domain->id,
                   launch->domain->rank, launch->on_ghosts ? launch->domain->halo : 0);
    else
        text_print(out, "AETH_ON_SAMPLES(%s_)\n", kernel->prefix);
}

void print_host_launcher(text *out, const kernel_summary *kernel, int position)
{
    const char *prefix = kernel->prefix;
    text_print(out, "AETH_%s(%s_)\n", kernel->ir.refilled_loop ? "REFILLED" : "DIRECT", prefix);
    if (kernel->ir.source->group)
        text_print(out, "AETH_BY_GROUPS(%s_, %d)\n", prefix, kernel->ir.source->group);
    else if (!kernel->ir.quick)
        text_print(out, "AETH_BY_LANES(%s_)\n", prefix);
    else
        text_print(out, "AETH_QUICKLY(%s_, %s, %s, %s)\n", prefix, kernel->interior,
                   kernel->ir.quick->is_scalar ? "1, 1"
                   : kernel->has_stages        ? "AETH_LANES, AETH_STAGED"
                                               : "AETH_LANES, 1",
                   bool_literal(kernel->may_repeat));
    print_locator(out, kernel);
    text_print(out, "AETH_KERNEL(%s_, %d, %s)\n\n", prefix, position, bool_literal(kernel->ordered_sinks));
}

void print_cuda_launcher(text *out, const kernel_summary *kernel, int position)
{
    const char *prefix = kernel->prefix;
    print_locator(out, kernel);
    if (kernel->ir.source->group)
        text_print(out, "AETH_BY_GROUPS(%s_, %d)\n", prefix, kernel->ir.source->group);
    else if (kernel->ir.refilled_loop)
        text_print(out, "AETH_BY_PHASES(%s_)\n", prefix);
    else
        text_print(out, "AETH_BY_THREADS(%s_, %s)\n", prefix, bool_literal(kernel->has_tiles));
    const char *form = kernel->ordered_sinks      ? "ORDERED_"
                       : kernel->ir.refilled_loop ? "REFILLED_"
                       : kernel->has_state        ? "STATEFUL_"
                                                  : "";
    text_print(out, "AETH_%sKERNEL(%s_, %d", form, prefix, position);
    if (kernel->ordered_sinks)
        text_print(out, ", %d, %d", kernel->sinks.count, kernel->ordered_sinks);
    text_print(out, ")\n\n");
}

bool needs_services(const module *m)
{
    bool needs = m->unit->indexes.count > 0;
    for (int id = 0; id < m->unit->domains.count; id++)
        needs = needs || m->unit->domains.items[id]->kind == DECL_GRID;
    for (int k = 0; k < m->kernels.count; k++) {
        const kernel_summary *kernel = &m->kernels.items[k];
        for (int s = 0; s < kernel->sinks.count; s++)
            needs = needs || kernel->sinks.items[s].kind == SINK_REMOVAL ||
                    kernel->sinks.items[s].kind == SINK_SWAP;
    }
    return needs;
}

string_list drivers_for(const module *m, const char *target)
{
    const bool is_cpu = strcmp(target, "cpu") == 0;
    bool has_grids = false, has_groups = false, has_refills = false, has_tiles = false,
         has_quick_forms = false;
    for (int k = 0; k < m->kernels.count; k++) {
        const kernel_summary *kernel = &m->kernels.items[k];
        has_grids = has_grids || is_on_grid(kernel);
        has_groups = has_groups || kernel->ir.source->group;
        has_refills = has_refills || kernel->ir.refilled_loop;
        has_tiles = has_tiles || kernel->has_tiles;
        has_quick_forms = has_quick_forms || kernel->ir.quick;
    }
    const struct {
        bool is_needed;
        const char *name; /* after the target's, if it starts with '_' */
    } drivers[] = {
        {m->has_scatters, "_scatter"},
        {m->has_slot_sums && is_cpu, "_slots"},
        {m->has_totals, "totals"},
        {m->has_rows, "_rows"},
        {has_grids, "_grid"},
        {has_groups, "_groups"},
        {has_refills, "_refill"},
        {has_tiles, "tiles"},
        {has_quick_forms && is_cpu, "_quick"},
    };
    string_list names = {};
    PUSH(m->memory, names, format(m->memory, "drivers/%s.h", target));
    for (int k = 0; k < COUNT_OF(drivers); k++)
        if (drivers[k].is_needed)
            PUSH(m->memory, names,
                 format(m->memory, "drivers/%s%s.h", drivers[k].name[0] == '_' ? target : "",
                        drivers[k].name));
    if (!is_cpu && needs_services(m))
        PUSH(m->memory, names, "services/all.h");
    return names;
}
