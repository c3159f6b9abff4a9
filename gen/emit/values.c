/* Spells single instructions in the lane vocabulary. */
#include "gen/emit/printer.h"

#include <string.h>

static const char *lane_type(const printer *p, scalar of, bool as_lanes)
{
    return as_lanes ? format(p->memory, "%sv", scalar_name(of)) : scalar_name(of);
}

const char *type_of(const printer *p, value v)
{
    if (p->code[v].op == IR_GATHER_SLOT)
        return "f64v_slot";
    if (p->code[v].op == IR_SINE_COSINE)
        return format(p->memory, "%sv_sincos", scalar_name(p->code[v].type));
    return lane_type(p, p->code[v].type, p->code[v].is_varying);
}

const char *operand(const printer *p, value v, bool as_lanes)
{
    if (!as_lanes || p->code[v].is_varying)
        return p->spelled[v];
    return format(p->memory, "splat_%sv(%s)", scalar_name(p->code[v].type), p->spelled[v]);
}

const char *operands(const printer *p, const ir_inst *inst, bool as_lanes)
{
    text out = text_new(p->memory);
    for (int k = 0; k < 3; k++)
        if (inst->args[k])
            text_print(&out, "%s%s", out.length ? ", " : "", operand(p, inst->args[k], as_lanes));
    return out.data;
}

void need_header(module *m, const char *header)
{
    for (int k = 0; k < m->headers.count; k++)
        if (strcmp(m->headers.items[k], header) == 0)
            return;
    PUSH(m->memory, m->headers, header);
}

void need_form_for(module *m, scalar of, const char *header)
{
    const char *slash = strrchr(header, '/');
    need_header(m, of == SCALAR_BAND ? format(m->memory, "band/%s", slash ? slash + 1 : header) : header);
}

static const char *operation_call(printer *p, const ir_inst *inst)
{
    const operation_info *info = &operations[inst->op];
    const bool on_lanes = inst->is_varying || info->header;
    const char *call =
        format(p->memory, "%s_%s(%s)", info->name, lane_type(p, p->code[inst->args[0]].type, on_lanes),
               operands(p, inst, on_lanes));
    if (info->header)
        need_form_for(p->module, p->code[inst->args[0]].type, info->header);
    if (on_lanes == inst->is_varying)
        return call;
    return format(p->memory, inst->type == SCALAR_BOOL ? "any_%sv(%s)" : "first_%sv(%s)",
                  scalar_name(inst->type), call);
}

const char *new_argument(printer *p, const char *c_type, const char *name, const char *source)
{
    enum { LARGEST_ARGUMENT = 16 };
    name = claim_numbered(&p->names, name);
    text_print(&p->fields, "    %s%s;\n", c_type, name);
    text_print(p->prepare, "    args->%s = %s;\n", name, source);
    p->argument_bytes += LARGEST_ARGUMENT;
    return format(p->memory, "args->%s", name);
}

const char *array_of(printer *p, int member)
{
    const char **field = ENTRY(const char *, p->arrays, member);
    if (!*field)
        *field = new_argument(p, "aeth_array ", p->module->unit->members.items[member]->name->text,
                              format(p->memory, "launch->arrays[%d]", member));
    return *field;
}

static const char *index_of(printer *p, int index)
{
    need_header(p->module, "drivers/buckets.h");
    const char **field = ENTRY(const char *, p->indexes, index);
    if (!*field)
        *field = new_argument(p, "aeth_index ", p->module->unit->indexes.items[index]->name->text,
                              format(p->memory, "launch->indexes[%d]", index));
    return *field;
}

static const char *param_values(printer *p, const ir_inst *inst)
{
    if (inst->is_invariant)
        return format(p->memory, "launch->params[%d]", inst->subject);
    const char **copy = ENTRY(const char *, p->copies, inst->subject);
    if (!*copy) {
        const decl *param = p->module->unit->params.items[inst->subject];
        const char *name = claim_numbered(&p->names, param->name->text);
        text_print(&p->fields, "    %s %s[%d];\n", stored_type(inst->type), name, type_width(param->type));
        text_print(p->prepare, "    memcpy(args->%s, launch->params[%d], sizeof args->%s);\n", name,
                   inst->subject, name);
        *copy = format(p->memory, "args->%s", name);
        p->argument_bytes += type_width(param->type) * scalar_bytes(inst->type);
    }
    return *copy;
}

static const char *table_name(const printer *p, int table)
{
    module *m = p->module;
    ir_array wanted = p->kernel->ir.tables.items[table];
    const char **name = ENTRY(const char *, m->table_names, wanted.values);
    if (!*name) {
        *name = wanted.name = claim_name(
            &m->globals, format(m->memory, "%s_constants", identifier_for(m->memory, wanted.name)));
        PUSH(m->memory, m->tables, wanted);
    }
    return *name;
}

const char *first_of_run(const printer *p, value index)
{
    const ir_inst *inst = &p->code[index];
    if (inst->op != OP_ADD && inst->op != OP_SUB)
        return inst->op == IR_SAMPLE ? "i.first" : inst->op == IR_LANE ? "0" : "i.cell[0]";
    const int k = consecutive_operand(p->code, inst);
    return format(p->memory, "%s_i64(%s, %s)", operations[inst->op].name, first_of_run(p, inst->args[k]),
                  p->spelled[inst->args[1 - k]]);
}

/* No sample is left out of a read with this mask, and the lanes without one need nothing. */
static bool is_every_sample(const printer *p, value mask)
{
    const ir_inst *inst = &p->code[mask];
    return inst->op == IR_ACTIVE || inst->op == IR_EXPECT || (p->is_quick && is_always_true(inst));
}

static const char *gather(printer *p, value v)
{
    const ir_inst *inst = &p->code[v];
    const char *array = array_of(p, inst->subject), *of = type_of(p, v);
    const char *component = p->spelled[inst->args[0]];
    if (p->code[inst->args[0]].is_varying)
        return format(p->memory, "gather_part_%s(%s, %s)", of, array, operands(p, inst, true));
    if (p->tiles[v])
        return format(p->memory, "staged_%s(%s, %s, %s, %s)", of, p->tiles[v], array, component,
                      p->spelled[inst->args[1]]);
    if (is_run(p->code, inst)) {
        const bool is_own_mask = is_every_sample(p, inst->args[2]);
        const char *first = first_of_run(p, inst->args[1]), *in_range = operand(p, inst->args[2], true);
        value distance = 0;
        /* Masked loads do not start the CPU's own prefetcher. */
        if (!is_own_mask && !is_beside(p->code, inst->args[1], &distance))
            return format(p->memory, "(prefetch(%s, %s, %d, %s, 1024), load_run_%s(%s, %s, %s, %s))", array,
                          component, scalar_bytes(inst->type), first, of, array, component, first, in_range);
        return format(p->memory, "load_%s_%s(%s, %s, %s, %s)", is_own_mask ? "beside" : "run", of, array,
                      component, first, is_own_mask ? "i" : in_range);
    }
    return format(p->memory, "gather_%s(%s, %s)", of, array, operands(p, inst, false));
}

static const char *gather_slot(printer *p, const ir_inst *inst)
{
    const decl *member = p->module->unit->members.items[inst->subject];
    const char *array = array_of(p, member->id);
    const char **packed = ENTRY(const char *, p->packed, member->id);
    if (!*packed)
        *packed = new_argument(p, "const f64 *", format(p->memory, "%s_packed", member->name->text),
                               format(p->memory, "launch->packed ? launch->packed[%d] : NULL", member->id));
    need_header(p->module, "drivers/packed.h");
    return format(p->memory, "gather_slot(%s, %s, %d, %s)", array, *packed, type_width(member->type),
                  operands(p, inst, true));
}

static const char *load(printer *p, value v)
{
    const ir_inst *inst = &p->code[v];
    const char *array = array_of(p, inst->subject), *of = type_of(p, v),
               *component = p->spelled[inst->args[0]];
    if (!inst->is_varying)
        return format(p->memory, "gather_%s(%s, %s, i.first, true)", of, array, component);
    /* A loop over components reads more streams than the hardware would follow. */
    if (inst->op == IR_LOAD && !p->code[inst->args[0]].is_varying && p->code[inst->args[0]].op != IR_CONSTANT)
        return format(p->memory, "(prefetch(%s, %s, %d, i.first, 128), load_%s(%s, %s, i))", array, component,
                      scalar_bytes(inst->type), of, array, component);
    return format(p->memory, "load%s_%s(%s, %s, i)", p->code[inst->args[0]].is_varying ? "_part" : "", of,
                  array, component);
}

static const char *grid_expression(const printer *p, const ir_inst *inst)
{
    static const char *const parts[] = {"shape", "stride", "low", "span"};
    if (inst->op == IR_COORDINATE)
        return format(p->memory,
                      !inst->is_varying ? "i.cell[%d]"
                      : inst->subject   ? "splat_i64v(i.cell[%d])"
                                        : "counting_from(i.cell[%d])",
                      inst->subject);
    if (inst->constant.i / 3 == GRID_ZERO)
        return format(p->memory, "launch->grids[%d].zero", inst->subject);
    return format(p->memory, "launch->grids[%d].%s[%d]", inst->subject, parts[inst->constant.i / 3],
                  (int)(inst->constant.i % 3));
}

static const char *group_expression(const printer *p, const ir_inst *inst)
{
    const char *prefix = p->kernel->prefix, *of = scalar_name(inst->type), *given = p->spelled[inst->args[0]];
    switch (inst->op) {
    case IR_GROUP_STEP: return format(p->memory, "AETH_STEP_OF(%s_, %d)", prefix, inst->subject);
    case IR_RANK: return "i.rank";
    case IR_LANE: return "lane_numbers()";
    case IR_FROM_LANE:
        return format(p->memory, "from_lane_%sv(%s, %s_lanes)", of, operands(p, inst, true), prefix);
    default:
        if (!p->code[inst->args[0]].is_varying)
            return given;
        return format(p->memory, "%s_%sv(%s, %s_lanes)",
                      inst->op == IR_FROM_FIRST ? "from_first" : "in_any_lane", of, given, prefix);
    }
}

const char *expression(printer *p, value v)
{
    const ir_inst *inst = &p->code[v], *first = &p->code[inst->args[0]];
    const char *of = type_of(p, v), *position = p->spelled[inst->args[0]];
    if (inst->type == SCALAR_BAND)
        need_header(p->module, "drivers/bands.h");
    switch (inst->op) {
    case IR_CONSTANT: return number_literal(p->memory, inst->type, inst->constant);
    case IR_PACK: return format(p->memory, "cell_of_%s(%s)", type_of(p, inst->args[0]), position);
    case IR_UNPACK: return format(p->memory, "%s_of_cell(%s)", of, position);
    case IR_PARAM: return format(p->memory, "element_%s(%s, %s)", of, param_values(p, inst), position);
    case IR_TABLE: return format(p->memory, "element_%s(%s, %s)", of, table_name(p, inst->subject), position);
    case IR_COUNT: return format(p->memory, "launch->counts[%d]", inst->subject);
    case IR_SAMPLE: return inst->is_varying ? "sample_numbers(i)" : "i.first";
    case IR_GRID:
    case IR_COORDINATE: return grid_expression(p, inst);
    case IR_BUCKET_START:
        return format(p->memory, "bucket_start_%s(%s, %s, %d)", of, index_of(p, inst->subject), position,
                      (int)inst->constant.i);
    case IR_BUCKET_ENTRY:
        return format(p->memory, "bucket_entry_%s(%s, %s)", of, index_of(p, inst->subject),
                      operands(p, inst, inst->is_varying));
    case IR_IS_COHERENT: return format(p->memory, "are_coherent(%s)", operands(p, inst, true));
    case IR_IN_FIRST_OF: return format(p->memory, "in_first_of(%s)", operands(p, inst, true));
    case IR_GROUP_STEP:
    case IR_RANK:
    case IR_LANE:
    case IR_FROM_LANE:
    case IR_FROM_FIRST:
    case IR_IN_ANY_LANE: return group_expression(p, inst);
    case IR_ACTIVE: return "i.active";
    case IR_SELECT: return format(p->memory, "select_%s(%s)", of, operands(p, inst, inst->is_varying));
    case IR_CAST: return format(p->memory, "%s_from_%s(%s)", of, type_of(p, inst->args[0]), position);
    case IR_SINE_COSINE:
        need_form_for(p->module, inst->type, operations[OP_SIN].header);
        return format(p->memory, "sincos_%sv(%s)", scalar_name(inst->type), operand(p, inst->args[0], true));
    case IR_GATHER_SLOT: return gather_slot(p, inst);
    case IR_PART:
        if (first->op == IR_SINE_COSINE)
            return format(p->memory, "%s.%s", position, inst->subject ? "cos" : "sin");
        return format(p->memory, "%s.part[%d]", position, inst->subject);
    case IR_IN_RANGE:
        return format(p->memory, "in_range_%s(%s)", lane_type(p, SCALAR_I64, inst->is_varying),
                      operands(p, inst, inst->is_varying));
    case IR_WRAP:
        need_header(p->module, "drivers/wrap.h");
        return format(p->memory, "wrap_%s(%s)", of, operands(p, inst, inst->is_varying));
    case IR_PLACES:
        return format(p->memory, p->code[inst->args[1]].is_varying ? "%s, any_boolv(%s)" : "%s, %s",
                      operand(p, inst->args[0], true), p->spelled[inst->args[1]]);
    case IR_KEEP: return position;
    case IR_EXPECT: return format(p->memory, first->is_varying ? "!lacks_any(%s)" : "%s", position);
    case IR_LOAD:
    case IR_RELOAD: return load(p, v);
    case IR_GATHER: return gather(p, v);
    case IR_TOTAL:
    case IR_HAS_HEADROOM: return wide_cell_read(p, v);
    case IR_LOCAL_LOAD:
        if (first->is_varying)
            return format(p->memory, "load_local_%s(%s, %s)", of, p->locals[inst->subject], position);
        return format(p->memory, "%s[%s]", p->locals[inst->subject], position);
    default: return operation_call(p, inst);
    }
}

const char *lanes_for_store(const printer *p, int member)
{
    return FIND(bool, p->reread, member) ? "even_if_counting(i)" : "i";
}

static const char *store(printer *p, const ir_inst *inst)
{
    const char *array = array_of(p, inst->subject), *of = scalar_name(inst->type);
    const char *position = p->spelled[inst->args[0]], *stored = operand(p, inst->args[1], true);
    if (p->kernel->ir.is_scalar)
        return format(p->memory, "put_%s(%s, %s, i);", of, array, operands(p, inst, false));
    const bool is_loaded = FIND(member_use, p->kernel->members, inst->subject)->loads;
    if (is_always_true(&p->code[inst->args[2]]) && !p->code[inst->args[0]].is_varying)
        return format(p->memory, "%s_%sv(%s, %s, %s, i);", is_loaded ? "store" : "overwrite", of, array,
                      position, stored);
    if (inst->constant.i == UNLESS_STOPPED && !is_loaded)
        return format(p->memory, "overwrite_%sv(%s, %s, %s, only_where(%s, i));", of, array, position, stored,
                      operand(p, inst->args[2], true));
    return format(p->memory, "store_%s_%sv(%s, %s, %s, %s, %s);",
                  p->code[inst->args[0]].is_varying ? "part" : "where", of, array, position, stored,
                  operand(p, inst->args[2], true), lanes_for_store(p, inst->subject));
}

static const char *store_local(const printer *p, const ir_inst *inst)
{
    const char *array = p->locals[inst->subject], *of = scalar_name(inst->type);
    if (p->code[inst->args[0]].is_varying)
        return format(p->memory, "store_local_%sv(%s, %s);", of, array, operands(p, inst, true));
    const char *element = format(p->memory, "%s[%s]", array, p->spelled[inst->args[0]]);
    const char *stored = operand(p, inst->args[1], true);
    if (!is_always_true(&p->code[inst->args[2]]))
        stored =
            format(p->memory, "select_%sv(%s, %s, %s)", of, operand(p, inst->args[2], true), stored, element);
    return format(p->memory, "%s = %s;", element, stored);
}

const char *subroutine_name(const printer *p, int function)
{
    return format(p->memory, "%s_%s_fn%d", p->kernel->prefix,
                  p->module->unit->functions.items[function]->name->text, function);
}

const char *effect(printer *p, value v)
{
    const ir_inst *inst = &p->code[v];
    switch (inst->op) {
    case IR_STORE: return store(p, inst);
    case IR_LOCAL_STORE: return store_local(p, inst);
    case IR_LOCAL_CLEAR:
        return format(p->memory, "memset(%s, 0, sizeof %s);", p->locals[inst->subject],
                      p->locals[inst->subject]);
    case IR_CALL: return format(p->memory, "%s(args, state, local, i);", subroutine_name(p, inst->subject));
    case IR_UNDERFLOW: return format(p->memory, "underflow_where(%s, i);", operand(p, inst->args[2], true));
    case IR_NEXT_ROUND: return format(p->memory, "next_round(&i, %s);", p->spelled[inst->args[0]]);
    case IR_AWAIT_GROUP: return format(p->memory, "await_group(%s_lanes);", p->kernel->prefix);
    case IR_FAULT:
        return format(p->memory, "fault_where(%s, %d, %s, i);", operand(p, inst->args[2], true),
                      inst->subject, operand(p, inst->args[1], true));
    default: return sink_effect(p, v);
    }
}
