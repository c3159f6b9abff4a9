/* Spells what a kernel produces for others: scatters, totals, rows and clears; and reads of wide cells. */
#include "gen/emit/printer.h"

static const decl *member_of(const printer *p, const ir_inst *inst)
{
    return p->module->unit->members.items[inst->subject];
}

static const char *plane_of(printer *p, const ir_inst *inst)
{
    const decl *member = member_of(p, inst);
    return format(p->memory, "plane_of(%s, %s, %d, %d)", array_of(p, member->id),
                  policy_constant(p->memory, member), type_width(member->type),
                  find_sink(p->kernel, SINK_PLANE, member->id));
}

/* The field of the thread's state for one component; *is_new the first time. */
static const char *state_field(printer *p, const ir_inst *inst, int component, const char *of, bool *is_new)
{
    const decl *member = member_of(p, inst);
    map *components = ENTRY(map, p->state_names, member->id);
    components->memory = p->memory;
    const char **name = ENTRY(const char *, *components, component);
    *is_new = !*name;
    if (*is_new) {
        *name = claim_numbered(&p->names, member->name->text);
        text_print(&p->state, "    %s %s;\n", of, *name);
    }
    return format(p->memory, "state->%s", *name);
}

const char *wide_cell_read(printer *p, value v)
{
    const ir_inst *inst = &p->code[v], *component = &p->code[inst->args[0]];
    const decl *member = member_of(p, inst);
    need_form_for(p->module, member_of(p, inst)->type.scalar, "drivers/cells.h");
    const char *call = format(p->memory, "%s_%s%s(%s, %s)", inst->op == IR_TOTAL ? "total" : "has_headroom",
                              scalar_name(member->type.scalar), inst->is_varying ? "v" : "",
                              plane_of(p, inst), operands(p, inst, inst->is_varying));
    if (!member->is_global || p->kernel->ir.source->domain->is_global || inst->is_varying ||
        component->op != IR_CONSTANT)
        return call;

    /* All samples read the same total, so each thread delivers it once. */
    bool is_new = false;
    const char *field = state_field(p, inst, (int)component->constant.i, scalar_name(inst->type), &is_new);
    if (is_new)
        text_print(&p->begin, "    %s = %s;\n", field, call);
    return field;
}

static const char *add_to_total(printer *p, const ir_inst *inst)
{
    const decl *member = member_of(p, inst);
    const bool widens = has_wide_cells(member) && inst->type == SCALAR_F32;
    const char *of = widens ? "f64" : scalar_name(inst->type), *plane = plane_of(p, inst);
    const char *term = operand(p, inst->args[1], true);
    const int component = (int)inst->constant.i;
    bool is_new = false;
    const char *field = state_field(p, inst, component, format(p->memory, "partial_%sv", of), &is_new);
    if (is_new) {
        p->module->has_totals = true;
        text_print(&p->begin, "    %s = empty_partial_%sv(%s);\n", field, of,
                   policy_constant(p->memory, member));
        text_print(&p->end, "    finish_total_%sv(%s, %d, %s, i);\n", of, plane, component, field);
    }
    return format(p->memory, "add_to_total_%sv(%s, %d, &%s, %s, %s, i);", of, plane, component, field,
                  widens ? format(p->memory, "f64v_from_f32v(%s)", term) : term,
                  operand(p, inst->args[2], true));
}

/* Whether the SCATTERs from v on add to every component of one short slot. */
static bool adds_whole_slot(const printer *p, value v)
{
    const ir_inst *first = &p->code[v];
    const decl *member = member_of(p, first);
    const int width = type_width(member->type);
    bool matches = (width == 3 || width == 4) && is_float(first->type) && first->type != SCALAR_BAND &&
                   v + width <= p->kernel->ir.code.count && member->policy < POLICY_MIN && !member->is_global;
    for (int k = 0; matches && k < width; k++)
        matches = first[k].op == IR_SCATTER && first[k].subject == first->subject &&
                  first[k].constant.i == k && first[k].args[0] == first->args[0] &&
                  first[k].args[2] == first->args[2];
    return matches;
}

static const char *scatter(printer *p, value v)
{
    const ir_inst *inst = &p->code[v];
    const decl *member = member_of(p, inst);
    const int width = type_width(member->type);
    const char *of = scalar_name(inst->type), *mask = operand(p, inst->args[2], true);
    const char *target = operand(p, inst->args[0], true);
    p->module->has_scatters = true;
    if (inst->type == SCALAR_BAND)
        need_header(p->module, "band/scatter.h");
    if (member->policy == POLICY_ANY)
        return format(p->memory, "mark_cells(%s, %s, %s, i);", plane_of(p, inst), target, mask);
    if (inst->op == IR_SCATTER && is_kept_in_lanes(member))
        return add_to_total(p, inst);
    if (adds_whole_slot(p, v)) {
        p->module->has_slot_sums = true;
        p->printed_until = v + width;
        return format(p->memory, "scatter_slots_%sv(%s, %s, %s, %s, %s, %s, %s, i);", of, plane_of(p, inst),
                      target, operand(p, inst[0].args[1], true), operand(p, inst[1].args[1], true),
                      operand(p, inst[2].args[1], true),
                      width == 4 ? operand(p, inst[3].args[1], true) : format(p->memory, "splat_%sv(0)", of),
                      mask);
    }
    if (inst->op == IR_SCATTER && width > 1)
        target = format(p->memory, "cell_of(%s, %d, %d)", target, width, (int)inst->constant.i);
    return format(p->memory, "scatter_cells_%sv(%s, %s, %s, %s, i);", of, plane_of(p, inst), target,
                  operand(p, inst->args[1], true), mask);
}

static const char *claim_rows(printer *p, const ir_inst *inst)
{
    const decl *domain = p->module->unit->domains.items[inst->subject];
    const int sink = find_sink(p->kernel, SINK_ROWS, domain->id);
    const char *sizes = claim_numbered(&p->names, domain->name->text);
    text_print(&p->fields, "    i64 %s[2];\n", sizes);
    text_print(p->prepare,
               "    args->%s[0] = launch->next_rows[%d];\n    args->%s[1] = launch->capacities[%d];\n", sizes,
               domain->id, sizes, domain->id);
    p->argument_bytes += 16;
    p->module->has_rows = true;
    p->rows = claim_numbered(&p->names, "rows");
    return format(p->memory, "%sconst rows %s = claim_rows(%d, %s, %d, args->%s[0], args->%s[1], %s, i);",
                  domain->columns ? "" : "AETH_UNUSED ", p->rows, sink,
                  sink_constant(p->kernel->sinks.items[sink].kind), (int)domain->columns, sizes, sizes,
                  operand(p, inst->args[2], true));
}

static const char *fill(printer *p, const ir_inst *inst)
{
    const decl *field = member_of(p, inst);
    const int component = (int)p->code[inst->args[0]].constant.i;
    return format(p->memory, "fill_%sv(%s, %d, %s, %d, %s);", scalar_name(inst->type), p->rows,
                  (int)field->columns + component, array_of(p, field->id), component,
                  operand(p, inst->args[1], true));
}

static const char *request(const printer *p, const ir_inst *inst)
{
    const int id = find_request(p->kernel, inst->subject);
    const sink wanted = p->kernel->sinks.items[id];
    const program *unit = p->module->unit;
    if (wanted.if_asked)
        return format(p->memory, "make_request(%d, %s, i);", id, operand(p, inst->args[2], true));
    return format(
        p->memory, "/* %s is %s when the launch ends. */",
        (wanted.kind == SINK_EMPTY ? unit->domains : unit->members).items[wanted.target]->name->text,
        wanted.kind == SINK_SWAP ? "swapped" : "cleared");
}

static const char *remove_rows(printer *p, const ir_inst *inst)
{
    need_header(p->module, "drivers/removal.h");
    return format(p->memory, "remove_rows(%d, %s, %s, i);",
                  find_sink(p->kernel, SINK_REMOVAL, p->kernel->ir.source->domain->id),
                  new_argument(p, "uint8_t *", "removed", "launch->removed"),
                  operand(p, inst->args[2], true));
}

const char *sink_effect(printer *p, value v)
{
    const ir_inst *inst = &p->code[v];
    switch (inst->op) {
    case IR_APPEND: return claim_rows(p, inst);
    case IR_FILL: return fill(p, inst);
    case IR_REQUEST: return request(p, inst);
    case IR_REMOVE: return remove_rows(p, inst);
    case IR_SCATTER:
    case IR_SCATTER_CELL: return scatter(p, v);
    default:
        need_form_for(p->module, member_of(p, inst)->type.scalar, "drivers/cells.h");
        return format(p->memory, "%s_own_%sv(%s, %s, %s);", inst->op == IR_ADD_TO_OWN ? "add_to" : "clear",
                      scalar_name(inst->type), plane_of(p, inst), operands(p, inst, true),
                      lanes_for_store(p, inst->subject));
    }
}
