/* Reading and writing places. */
#include "gen/lower/lowering.h"

int offset_of(const place *p, int component)
{
    const int columns = p->type.extent[1];
    return p->offset + component / columns * p->stride[0] + component % columns * p->stride[1];
}

value position_of(lowering *l, const place *p, int offset)
{
    const value fixed = build_integer(&l->b, SCALAR_I64, offset);
    return p->shift ? build_2(&l->b, OP_ADD, p->shift, fixed) : fixed;
}

/* For a place without memory: how many shifts keep this offset within the whole. */
static int possible_shifts(const place *p, int offset)
{
    const int width = type_width(p->root->type);
    return p->shift ? width - offset % width : 1;
}

static value shift_is(lowering *l, const place *p, int shift)
{
    return p->shift ? build_2(&l->b, OP_EQ, p->shift, build_integer(&l->b, SCALAR_I64, shift))
                    : build_integer(&l->b, SCALAR_BOOL, true);
}

static value read_held(lowering *l, const place *p, int offset)
{
    value result = 0;
    for (int shift = 0; shift < possible_shifts(p, offset); shift++) {
        const value held =
            p->storage == IN_SLOTS ? read_slot(l, p->base + offset + shift) : p->values[offset + shift];
        result = result ? build_select(&l->b, shift_is(l, p, shift), held, result) : held;
    }
    return result;
}

static int table_of(lowering *l, const expr *constant)
{
    ir_arrays *tables = &l->kernel->tables;
    int *known = ENTRY(int, l->tables, constant->values);
    if (!*known) {
        PUSH(l->memory, *tables,
             (ir_array){constant->decl ? constant->decl->name->text : "values", constant->type.scalar,
                        type_width(constant->type), .values = constant->values});
        *known = tables->count;
    }
    return *known - 1;
}

static value read_component(lowering *l, const place *p, int offset)
{
    builder *b = &l->b;
    const scalar of = p->type.scalar;
    if (p->storage == IN_VALUES || p->storage == IN_SLOTS)
        return read_held(l, p, offset);
    if (p->storage == IN_TABLE && !p->shift)
        return build_constant(b, of, p->root->values[offset]);

    const value position = position_of(l, p, offset);
    if (p->storage == IN_TABLE)
        return BUILD(b, IR_TABLE, of, .subject = table_of(l, p->root), .args = {position});
    if (p->storage == IN_LOCAL)
        return build_cast(b, of,
                          BUILD(b, IR_LOCAL_LOAD, l->kernel->locals.items[p->base].type, .subject = p->base,
                                .args = {position}));

    const decl *d = p->root->decl;
    const char *name =
        p->shift ? d->name->text : component_name(l, d->name->text, d->type, offset % type_width(d->type));
    if (p->storage == IN_OTHER_SAMPLE)
        return build_unpack(b, of,
                            BUILD(b, IR_GATHER, stored_as(of), .subject = d->id,
                                  .args = {position, p->sample, p->sample_in_range}, .constant.i = p->reach,
                                  .name = name));
    const int op = p->storage == IN_PARAM ? IR_PARAM : writes_own(l, d) ? IR_RELOAD : IR_LOAD;
    return build_unpack(b, of,
                        BUILD(b, op, stored_as(of), .subject = d->id, .args = {position}, .name = name));
}

const value *read_place(lowering *l, const place *p)
{
    value *values = new_values(l, p->type);
    for (int k = 0; k < type_width(p->type); k++)
        values[k] = read_component(l, p, offset_of(p, k));
    return values;
}

static void write_held(lowering *l, const place *p, int offset, value v)
{
    if (p->root->kind == EXPR_MEMBER)
        check_bands(l);
    /* Slots are merged when their region ends, but a stopped sample must keep its members. */
    const value alive =
        p->root->kind == EXPR_MEMBER ? read_slot(l, ALIVE_SLOT) : build_integer(&l->b, SCALAR_BOOL, true);
    if (p->root->kind == EXPR_MEMBER && l->seeds) /* as if it had gone through memory */
        v = BUILD(&l->b, IR_DETACH, inst_at(&l->b, v)->type, .args = {v});
    for (int shift = 0; shift < possible_shifts(p, offset); shift++) {
        const int id = p->base + offset + shift;
        const value old = read_slot(l, id);
        const value updated = build_select(&l->b, shift_is(l, p, shift), v, old);
        write_slot(l, id,
                   BUILD(&l->b, IR_SELECT, evaluated_as(p->type.scalar), .subject = FOR_SAMPLES_ONLY,
                         .args = {alive, updated, old}));
    }
}

void write_to_memory(lowering *l, const place *p, value position, value v)
{
    builder *b = &l->b;
    if (p->storage == IN_OWN_SAMPLE) {
        const value mask = effect_mask(l);
        BUILD(b, IR_STORE, stored_as(p->type.scalar), .subject = p->root->decl->id,
              .args = {position, build_pack(b, v), mask});
        return;
    }
    const scalar stored = l->kernel->locals.items[p->base].type;
    const bool others_care = p->is_share || (p->root && binding_of(l, p->root->variable)->path != l->path);
    const value mask = others_care ? l->path : build_integer(b, SCALAR_BOOL, true);
    BUILD(b, IR_LOCAL_STORE, stored, .subject = p->base, .args = {position, build_cast(b, stored, v), mask});
}

void write_place(lowering *l, const place *p, const value *values)
{
    if (l->seeds && p->storage == IN_LOCAL && !p->shift &&
        type_width(p->type) == l->kernel->locals.items[p->base].length)
        BUILD(&l->b, IR_LOCAL_FORGET, SCALAR_INVALID, .subject = p->base);
    if (l->failed || (p->storage != IN_SLOTS && roll_copy(l, p, values)))
        return;
    for (int k = 0; k < type_width(p->type); k++) {
        if (p->storage == IN_SLOTS)
            write_held(l, p, offset_of(p, k), values[k]);
        else
            write_to_memory(l, p, position_of(l, p, offset_of(p, k)), values[k]);
    }
}
