/* Expressions other than operations and calls. */
#include "gen/lower/lowering.h"

value *new_values(lowering *l, type of)
{
    spend(l, type_width(of));
    return NEW(l->memory, value, type_width(of));
}

value *zeros(lowering *l, type of)
{
    value *values = new_values(l, of);
    const value zero = build_integer(&l->b, of.scalar, 0);
    for (int k = 0; k < type_width(of); k++)
        values[k] = zero;
    return values;
}

/* A scalar stands for every component of the shape. */
const value *spread(lowering *l, type of, const value *values, type shape)
{
    if (type_width(of) == type_width(shape))
        return values;
    value *copies = new_values(l, shape);
    for (int k = 0; k < type_width(shape); k++)
        copies[k] = values[0];
    return copies;
}

const value *lower_as(lowering *l, const expr *e, type shape)
{
    return spread(l, e->type, lower_expr(l, e), shape);
}

/* Evaluates e in the lanes with `condition`; elsewhere the result means nothing. */
const value *lower_where(lowering *l, value condition, const expr *e, type shape)
{
    if (is_constant(&l->b, condition))
        return is_integer_constant(&l->b, condition, true) ? lower_as(l, e, shape) : zeros(l, shape);
    const int first = l->slots.count;
    for (int k = 0; k < type_width(shape); k++)
        new_slot(l, SLOT_KEPT, shape.scalar, 0);
    const region r = enter_region(l, condition, true);
    const value *inner = lower_as(l, e, shape);
    for (int k = 0; k < type_width(shape); k++)
        write_slot(l, first + k, inner[k]);
    apply_changes(l, leave_region(l, &r, (change_list){}));
    return pop_slots(l, first, shape);
}

static const value *lower_conditional(lowering *l, const expr *e)
{
    expr *const *args = e->args.items;
    const value *conditions = lower_as(l, args[0], e->type);
    const bool per_component = args[0]->type.rank > 0;
    const value always = build_integer(&l->b, SCALAR_BOOL, true);
    const value *yes = lower_where(l, per_component ? always : conditions[0], args[1], e->type);
    const value *no =
        lower_where(l, per_component ? always : build_1(&l->b, OP_NOT, conditions[0]), args[2], e->type);
    value *results = new_values(l, e->type);
    for (int k = 0; k < type_width(e->type); k++)
        results[k] = build_select(&l->b, conditions[k], yes[k], no[k]);
    return results;
}

static const value *lower_array(lowering *l, const expr *e)
{
    value *results = new_values(l, e->type);
    const int row = type_width(e->args.items[0]->type);
    for (int item = 0; item < e->args.count; item++) {
        const value *values = lower_expr(l, e->args.items[item]);
        for (int k = 0; k < row; k++)
            results[item * row + k] = values[k];
    }
    return results;
}

static const value *lower_cast(lowering *l, const expr *e)
{
    const value *values = lower_as(l, e->args.items[0], e->type);
    value *results = new_values(l, e->type);
    for (int k = 0; k < type_width(e->type); k++)
        results[k] = build_cast(&l->b, e->type.scalar, values[k]);
    return results;
}

static const value *lower_count(lowering *l, const expr *e)
{
    value *counts = new_values(l, e->type);
    for (int axis = 0; axis < type_width(e->type); axis++)
        counts[axis] = e->type.rank ? grid_value(l, e->decl, GRID_SHAPE, axis)
                                    : BUILD(&l->b, IR_COUNT, SCALAR_I64, .subject = e->decl->id);
    return counts;
}

/* Left for a pass, which can reach back into the code that led here. */
const value *lower_derivative(lowering *l, const expr *e, bool is_negated)
{
    const value *outputs = lower_expr(l, e->args.items[0]);
    const variable *by = e->args.items[1]->variable;
    const int width = type_width(by->type);
    value *results = new_values(l, e->type);
    PUSH(l->memory, l->kernel->derivatives, e->where);
    for (int k = 0; k < type_width(e->type); k++)
        results[k] =
            BUILD(&l->b, IR_DERIVATIVE, e->type.scalar, .subject = l->kernel->derivatives.count - 1,
                  .args = {is_negated ? build_1(&l->b, OP_NEG, outputs[k / width]) : outputs[k / width],
                           binding_of(l, by)->seeds[k % width]});
    for (int k = 0; e->type.scalar == SCALAR_BAND && k < type_width(e->type); k++)
        PUSH(l->memory, l->b.unchecked, (struct band_result){*inst_at(&l->b, results[k]), results[k]});
    return results;
}

static const value *lower_read(lowering *l, const expr *e)
{
    const place p = place_of(l, e);
    return is_plane(p.root) ? read_plane(l, &p) : read_place(l, &p);
}

static const value *lower_by_kind(lowering *l, const expr *e)
{
    switch (e->kind) {
    case EXPR_OPERATION: return lower_operation(l, e);
    case EXPR_CONDITIONAL: return lower_conditional(l, e);
    case EXPR_ARRAY: return lower_array(l, e);
    case EXPR_CAST: return lower_cast(l, e);
    case EXPR_COUNT: return lower_count(l, e);
    case EXPR_DERIVATIVE: return lower_derivative(l, e, false);
    case EXPR_CALL: return lower_call(l, e);
    default: return lower_read(l, e);
    }
}

const value *lower_expr(lowering *l, const expr *e)
{
    l->nesting++;
    const value *values = spend(l, 0) ? lower_by_kind(l, e) : zeros(l, e->type);
    l->nesting--;
    return values;
}
