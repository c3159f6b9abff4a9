/* The constant aeth_module that tells the runtime what a module holds. */
#include "gen/emit/emit.h"

#include <inttypes.h>

static const char *type_info(arena *memory, type of)
{
    return format(memory, "{%s, %d, {%d, %d}}", runtime_constant(memory, scalar_name(of.scalar)), of.rank,
                  of.extent[0], of.extent[1]);
}

/* C has no empty arrays. */
static void print_list(text *out, const char *element, text rows, int count, const char *indent)
{
    if (count)
        text_print(out, "%s(const %s[]){\n%s%s},\n%s%d,\n", indent, element, rows.data, indent, indent,
                   count);
    else
        text_print(out, "%sNULL, 0,\n", indent);
}

static void print_uses(text *out, const module *m, const kernel_summary *kernel, const char *indent)
{
    text rows = text_new(m->memory);
    int count = 0;
    const int_list ids = map_ids(&kernel->members);
    for (int k = 0; k < ids.count; k++) {
        const int id = ids.items[k];
        const member_use use = *FIND(member_use, kernel->members, id);
        if (!use.reads && !use.writes)
            continue;
        text_print(&rows, "%s    {%d, %s%s%s, %#x, %d}, /* %s */\n", indent, id,
                   use.reads ? "AETH_USE_READ" : "AETH_USE_WRITE",
                   use.reads && use.writes ? " | AETH_USE_WRITE" : "",
                   use.packs     ? " | AETH_USE_GATHER | AETH_USE_PACKED"
                   : use.gathers ? " | AETH_USE_GATHER"
                                 : "",
                   use.neighbours, use.depth, m->unit->members.items[id]->name->text);
        count++;
    }
    print_list(out, "aeth_use", rows, count, indent);
}

static void print_chosen(text *out, const module *m, decl_list all, const map *chosen, const char *indent)
{
    text rows = text_new(m->memory);
    const int_list ids = map_ids(chosen);
    for (int k = 0; k < ids.count; k++)
        text_print(&rows, "%s    %d, /* %s */\n", indent, ids.items[k], all.items[ids.items[k]]->name->text);
    print_list(out, "int", rows, ids.count, indent);
}

static void print_kernel_info(text *out, const module *m, const kernel_summary *kernel)
{
    static const char *const faults[] = {"SAMPLE_INDEX", "ARRAY_INDEX",    "DIVISION",
                                         "ASSERT",       "NEGATIVE_POWER", "HEADROOM",
                                         "CELL_INDEX",   "GHOST_ORDER",    "OVERFLOW"};
    static const char indent[] = "            ";
    const decl *source = kernel->ir.source;
    text_print(out, "        {\n%s\"%s\", %d,\n", indent, source->name->text, source->domain->id);
    print_uses(out, m, kernel, indent);
    print_chosen(out, m, m->unit->params, &kernel->params, indent);

    text rows = text_new(m->memory);
    const int count = kernel->can_fault ? kernel->ir.sites.count : 0;
    for (int k = 0; k < count; k++) {
        const ir_site *site = &kernel->ir.sites.items[k];
        text_print(&rows, "%s    {AETH_FAULT_%s, %s, %d, %d, %s, %d},\n", indent, faults[site->kind],
                   string_literal(m->memory, site->where.file->name), span_line(site->where), site->subject,
                   bool_literal(site->is_unsigned), site->axis);
    }
    print_list(out, "aeth_fault_site", rows, count, indent);
    text_print(out, "%s%" PRId64 ", %" PRId64 ",\n", indent, kernel->bytes_read + kernel->bytes_written,
               kernel->cost);

    rows = text_new(m->memory);
    for (int k = 0; k < kernel->sinks.count; k++)
        text_print(&rows, "%s    {%s, %d, %d, %s},\n", indent, sink_constant(kernel->sinks.items[k].kind),
                   kernel->sinks.items[k].target, kernel->sinks.items[k].other,
                   bool_literal(kernel->sinks.items[k].if_asked));
    print_list(out, "aeth_sink_info", rows, kernel->sinks.count, indent);
    print_chosen(out, m, m->unit->indexes, &kernel->indexes, indent);
    text_print(out, "%s%d, %s, %s,\n        },\n", indent, source->group ? source->group : 1,
               bool_literal(kernel->is_uneven), bool_literal(source->on_ghosts));
}

static void print_declarations(text *out, const module *m)
{
    const program *unit = m->unit;
    text rows = text_new(m->memory);
    for (int id = 0; id < unit->domains.count; id++)
        text_print(&rows, "        \"%s\",\n", unit->domains.items[id]->name->text);
    print_list(out, "char *const", rows, unit->domains.count, "    ");

    rows = text_new(m->memory);
    for (int id = 0; id < unit->members.count; id++) {
        const decl *member = unit->members.items[id];
        text_print(&rows, "        {\"%s\", %d, %s, %s},\n", member->name->text, member->domain->id,
                   type_info(m->memory, member->type), policy_constant(m->memory, member));
    }
    print_list(out, "aeth_member_info", rows, unit->members.count, "    ");

    rows = text_new(m->memory);
    for (int id = 0; id < unit->params.count; id++) {
        const decl *param = unit->params.items[id];
        text_print(&rows, "        {\"%s\", %s, ", param->name->text, type_info(m->memory, param->type));
        if (param->values) {
            const scalar given = param->type.scalar == SCALAR_BAND ? SCALAR_F64 : param->type.scalar;
            text_print(&rows, "(const %s[])", stored_type(given));
            print_numbers(&rows, given, param->values, type_width(param->type));
        }
        text_print(&rows, "%s},\n", param->values ? "" : "NULL");
    }
    print_list(out, "aeth_param_info", rows, unit->params.count, "    ");
}

static void print_grids(text *out, const module *m)
{
    text rows = text_new(m->memory);
    bool has_grid = false;
    for (int id = 0; id < m->unit->domains.count; id++) {
        const decl *domain = m->unit->domains.items[id];
        has_grid = has_grid || domain->rank;
        text_print(&rows, "        {%d, %d, {%s, %s, %s}},\n", domain->rank, domain->halo,
                   bool_literal(domain->periodic[0]), bool_literal(domain->periodic[1]),
                   bool_literal(domain->periodic[2]));
    }
    text_print(out, has_grid ? "    (const aeth_grid_info[]){\n%s    },\n" : "    NULL,\n", rows.data);
}

void print_descriptor(text *out, const module *m)
{
    text_print(out, "\n#ifndef AETH_VARIANT\nAETH_DECLARE_ENTRIES(%s_)\n\n", m->name);
    text_print(out, "const aeth_module %s_module = {\n    AETH_GENERATED_ABI,\n    \"%s\",\n", m->name,
               m->name);
    print_declarations(out, m);
    text rows = text_new(m->memory);
    for (int k = 0; k < m->kernels.count; k++)
        print_kernel_info(&rows, m, &m->kernels.items[k]);
    print_list(out, "aeth_kernel_info", rows, m->kernels.count, "    ");
    text_print(out, "    AETH_ALL_ENTRIES(%s_),\n    %s,\n", m->name, bool_literal(m->unit->globals));
    print_grids(out, m);
    rows = text_new(m->memory);
    for (int id = 0; id < m->unit->indexes.count; id++)
        text_print(&rows, "        {\"%s\", %d},\n", m->unit->indexes.items[id]->name->text,
                   m->unit->indexes.items[id]->key->id);
    print_list(out, "aeth_index_info", rows, m->unit->indexes.count, "    ");
    text_print(out, "    %s,\n};\n#endif\n",
               needs_services(m) ? format(m->memory, "AETH_CUDA_SERVICES(%s_)", m->name) : "NULL");
}
