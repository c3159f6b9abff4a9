/* Reading, clearing and accumulating into planes.
 *
 * With one writer, a policy is ordinary arithmetic on the slot's place. With
 * many, additions become SCATTERs, and each target's driver finds their way.
 */
#include "gen/lower/lowering.h"

#include <math.h>

place residuals_of(const place *plane)
{
    place residuals = *plane;
    residuals.offset += type_width(plane->root->type);
    return residuals;
}

/* A residual must hold all that its value lane loses, and so also what storing loses. */
static value as_stored(lowering *l, value v)
{
    return inst_at(&l->b, v)->type == SCALAR_BAND ? build_1(&l->b, OP_STORED, v) : v;
}

/* A sum of bands from many samples is left finite but huge when it overflows. Its reader faults. */
static const value *checked_sums(lowering *l, const place *plane, const value *sums)
{
    const policy of = plane->root->decl->policy;
    const bool is_shared_sum = of < POLICY_MIN && of != POLICY_SERIALIZED;
    for (int k = 0; plane->type.scalar == SCALAR_BAND && is_shared_sum && k < type_width(plane->type); k++)
        PUSH(l->b.memory, l->b.unchecked, (struct band_result){{OP_NONE, .args = {sums[k]}}, sums[k]});
    return sums;
}

static value read_wide_cell(lowering *l, const place *plane, int component)
{
    builder *b = &l->b;
    const decl *member = plane->root->decl;
    ir_inst read = {
        IR_TOTAL,
        member->type.scalar,
        .subject = member->id,
        .name = member->name->text,
        .constant.i = plane->reach,
        .args = {position_of(l, plane, offset_of(plane, component)), plane->sample, plane->sample_in_range}};
    const value total = build(b, read);
    if (member->is_global)
        return total;

    const region suspect = enter_region(l, build_1(b, OP_NOT, build_2(b, OP_EQ, total, total)), true);
    read.op = IR_HAS_HEADROOM;
    read.type = SCALAR_BOOL;
    require(l, build(b, read), (ir_site){FAULT_HEADROOM, plane->root->where, .subject = member->id},
            plane->sample);
    apply_changes(l, leave_region(l, &suspect, (change_list){}));
    return total;
}

const value *read_plane(lowering *l, const place *plane)
{
    const decl *member = plane->root->decl;
    value *totals = new_values(l, plane->type);
    if (has_wide_cells(member)) {
        for (int k = 0; k < type_width(plane->type); k++)
            totals[k] = read_wide_cell(l, plane, k);
        return checked_sums(l, plane, totals);
    }
    const value *values = checked_sums(l, plane, read_place(l, plane));
    if (member->policy != POLICY_COMPENSATED)
        return values;
    const place residual_place = residuals_of(plane);
    const value *residuals = read_place(l, &residual_place);
    for (int k = 0; k < type_width(plane->type); k++)
        totals[k] = as_stored(l, build_2(&l->b, OP_DELIVER, values[k], residuals[k]));
    return totals;
}

static void change_wide_cells(lowering *l, const place *plane, int op, const value *terms)
{
    const value mask = effect_mask(l);
    for (int k = 0; k < type_width(plane->type); k++)
        BUILD(&l->b, op, plane->type.scalar, .subject = plane->root->decl->id,
              .args = {position_of(l, plane, offset_of(plane, k)), terms ? terms[k] : 0, mask});
}

/* To what cell_identity gives in templates/cells/one_word.h. */
void clear_place(lowering *l, const place *plane)
{
    const policy of = plane->root->decl->policy;
    value *identities = zeros(l, plane->type);
    if (of >= POLICY_MIN && of != POLICY_ANY) {
        /* An infinity saturates to an integer type's extreme. */
        const number extreme = {.f = of == POLICY_MAX ? -INFINITY : INFINITY};
        for (int k = 0; k < type_width(plane->type); k++)
            identities[k] = build_cast(&l->b, plane->type.scalar, build_constant(&l->b, SCALAR_F64, extreme));
    }
    write_place(l, plane, identities);
    if (of == POLICY_COMPENSATED) {
        const place residuals = residuals_of(plane);
        write_place(l, &residuals, identities);
    }
}

void lower_clear(lowering *l, const stmt *s)
{
    const place plane = place_of(l, s->target);
    const decl *member = plane.root->decl;
    if (plane.storage == IN_OTHER_SAMPLE)
        request(l, (sink){SINK_CLEAR, .target = member->id},
                is_constant(&l->b, l->path) ? BUILD(&l->b, IR_ACTIVE, SCALAR_BOOL, .name = nullptr)
                                            : effect_mask(l));
    else if (has_wide_cells(member))
        change_wide_cells(l, &plane, IR_CLEAR_OWN, nullptr);
    else
        clear_place(l, &plane);
}

static void scatter(lowering *l, const place *plane, const value *terms)
{
    builder *b = &l->b;
    const decl *member = plane->root->decl;
    const value active = effect_mask(l);
    const value slot =
        build_select(b, plane->sample_in_range, plane->sample, build_integer(b, SCALAR_I64, 0));
    const value first_cell = build_2(b, OP_MUL, slot, build_integer(b, SCALAR_I64, type_width(member->type)));
    for (int k = 0; k < type_width(plane->type); k++) {
        const int offset = offset_of(plane, k);
        const bool marks = member->policy == POLICY_ANY;
        if (plane->shift || marks)
            BUILD(b, IR_SCATTER_CELL, member->type.scalar, .subject = member->id,
                  .args = {build_2(b, OP_ADD, first_cell, position_of(l, plane, offset)),
                           marks ? 0 : terms[k], marks ? build_2(b, OP_AND, active, terms[k]) : active});
        else
            BUILD(b, IR_SCATTER, member->type.scalar, .subject = member->id, .constant.i = offset,
                  .args = {slot, terms[k], active});
    }
}

static operation combining_operation(policy of)
{
    switch (of) {
    case POLICY_MIN: return OP_MIN;
    case POLICY_MAX: return OP_MAX;
    case POLICY_MIN_ABS: return OP_MIN_ABS;
    case POLICY_ANY: return OP_OR;
    default: return OP_ADD;
    }
}

/* `lost` holds the terms' own residuals, or is nullptr. */
void combine_in_place(lowering *l, const place *plane, const value *terms, const value *lost)
{
    const policy of = plane->root->decl->policy;
    const value *old = checked_sums(l, plane, read_place(l, plane));
    value *results = new_values(l, plane->type);
    for (int k = 0; k < type_width(plane->type); k++)
        results[k] = build_2(&l->b, combining_operation(of), old[k], terms[k]);
    for (int k = 0; of == POLICY_COMPENSATED && k < type_width(plane->type); k++)
        results[k] = as_stored(l, results[k]);
    write_place(l, plane, results);
    if (of != POLICY_COMPENSATED)
        return;

    const place residual_place = residuals_of(plane);
    const int unchecked = l->b.unchecked.count;
    const value *old_residuals = read_place(l, &residual_place);
    value *residuals = new_values(l, plane->type);
    for (int k = 0; k < type_width(plane->type); k++)
        residuals[k] = build_2(&l->b, OP_ADD,
                               lost ? build_2(&l->b, OP_ADD, old_residuals[k], lost[k]) : old_residuals[k],
                               build_3(&l->b, OP_SUM_ERROR, old[k], terms[k], results[k]));
    for (int k = 0; k < type_width(plane->type); k++)
        residuals[k] = as_stored(l, residuals[k]);
    l->b.unchecked.count = unchecked; /* residuals are far from overflow */
    write_place(l, &residual_place, residuals);
}

void lower_accumulate(lowering *l, const stmt *s)
{
    const value *given = lower_expr(l, s->value);
    const place plane = place_of(l, s->target);
    value *terms = new_values(l, plane.type);
    for (int k = 0; k < type_width(plane.type); k++)
        terms[k] = s->op == OP_SUB ? build_1(&l->b, OP_NEG, given[k]) : given[k];

    if (change_to(l->kernel->source, plane.root->decl) == AT_ANY_SAMPLE)
        scatter(l, &plane, terms);
    else if (has_wide_cells(plane.root->decl))
        change_wide_cells(l, &plane, IR_ADD_TO_OWN, terms);
    else
        combine_in_place(l, &plane, terms, nullptr);
}
