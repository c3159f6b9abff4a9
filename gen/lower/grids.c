/* Where a grid's cells are stored. A neighbour within the halo is at a fixed distance and needs no
 * check. Any other cell is wrapped on periodic axes, and checked. */
#include "gen/lower/lowering.h"

enum { DEEPEST_OFFSET = 8 };

value grid_value(lowering *l, const decl *grid, grid_part part, int axis)
{
    static const char *const names[] = {"shape", "stride", "low", "span", "zero"};
    if (part == GRID_STRIDE && axis == 0)
        return build_integer(&l->b, SCALAR_I64, 1);
    return BUILD(&l->b, IR_GRID, SCALAR_I64, .subject = grid->id, .constant.i = 3 * part + axis,
                 .name =
                     part == GRID_ZERO ? names[part] : format(l->memory, "%s_%c", names[part], "xyz"[axis]));
}

const value *own_cell(lowering *l, const decl *grid)
{
    value *cell = new_values(l, sample_type(grid));
    for (int axis = 0; axis < grid->rank; axis++)
        cell[axis] = BUILD(&l->b, IR_COORDINATE, SCALAR_I64, .subject = axis);
    return cell;
}

const value *cell_numbered(lowering *l, const decl *grid, value number)
{
    value *cell = new_values(l, sample_type(grid));
    for (int axis = 0; axis + 1 < grid->rank; axis++) {
        const value extent = grid_value(l, grid, GRID_SHAPE, axis);
        const value rest = build_2(&l->b, OP_FLOOR_DIV, number, extent);
        cell[axis] = build_2(&l->b, OP_SUB, number, build_2(&l->b, OP_MUL, rest, extent));
        number = rest;
    }
    cell[grid->rank - 1] = number;
    return cell;
}

/* The coordinate less the own cell's, if it is written as such a sum; otherwise 0. */
static value offset_from_own(builder *b, value coordinate, int axis, int depth)
{
    const ir_inst inst = *inst_at(b, coordinate);
    if (inst.op == IR_COORDINATE && inst.subject == axis)
        return build_integer(b, SCALAR_I64, 0);
    if (depth == 0 || (inst.op != OP_ADD && inst.op != OP_SUB && inst.op != IR_SELECT && inst.op != IR_MERGE))
        return 0;
    const int first = inst.op == IR_SELECT;
    const value x = offset_from_own(b, inst.args[first], axis, depth - 1);
    const value y = offset_from_own(b, inst.args[first + 1], axis, depth - 1);
    switch (inst.op) {
    case OP_ADD: return x ? build_2(b, OP_ADD, x, inst.args[1]) : y ? build_2(b, OP_ADD, inst.args[0], y) : 0;
    case OP_SUB: return x ? build_2(b, OP_SUB, x, inst.args[1]) : 0;
    case IR_SELECT: return x && y ? build_select(b, inst.args[0], x, y) : 0;
    default: return !inst.args[0] && y && inst_at(b, y)->is_invariant ? y : 0;
    }
}

/* The faces, edges and corners that such offsets reach, from some cell of a block. */
static int64_t reach_of(const range offsets[3])
{
    int64_t neighbours = 0, depth = 0;
    for (int direction = 0; direction < 27; direction++) {
        bool reaches = true;
        for (int axis = 0, digits = direction; axis < 3; axis++, digits /= 3)
            reaches =
                reaches && (digits % 3 == 1 || (digits % 3 ? offsets[axis].high > 0 : offsets[axis].low < 0));
        neighbours |= (int64_t)reaches << direction;
    }
    for (int axis = 0; axis < 3; axis++) {
        depth = -offsets[axis].low > depth ? -offsets[axis].low : depth;
        depth = offsets[axis].high > depth ? offsets[axis].high : depth;
    }
    return neighbours | depth << DEPTH_SHIFT;
}

static void report_past_halo(lowering *l, const expr *e, int axis, int64_t offset)
{
    const decl *grid = e->decl->domain;
    if (l->failed)
        return;
    error_at(l->unit->diags, e->where, "the offset %lld along %c is past the halo of '%s'", (long long)offset,
             "xyz"[axis], grid->name->text);
    note_at(l->unit->diags, grid->dimensions.items[1]->where, "widen the halo here");
    l->failed = true;
}

/* Sets p->reach and p->sample if the cell is within the halo of the launch's own. */
static void locate_neighbour(lowering *l, place *p, const value *cell)
{
    builder *b = &l->b;
    const decl *grid = p->root->decl->domain;
    value distance = build_integer(b, SCALAR_I64, 0);
    range offsets[3] = {{0, 0}, {0, 0}, {0, 0}};
    value steps[3] = {};
    for (int axis = 0; axis < grid->rank; axis++)
        if (!(steps[axis] = offset_from_own(b, cell[axis], axis, DEEPEST_OFFSET)))
            return;
    bool is_near = true;
    for (int axis = 0; axis < grid->rank; axis++) {
        offsets[axis] = range_of(l, steps[axis]);
        const bool fits = offsets[axis].low >= -grid->halo && offsets[axis].high <= grid->halo;
        if (!fits && is_constant(b, steps[axis]) && !l->kernel->source->on_ghosts)
            report_past_halo(l, p->root, axis, inst_at(b, steps[axis])->constant.i);
        is_near = is_near && fits;
        distance = build_2(b, OP_ADD, distance,
                           build_2(b, OP_MUL, steps[axis], grid_value(l, grid, GRID_STRIDE, axis)));
    }
    p->reach = is_near ? reach_of(offsets) : 0;
    p->sample = build_2(b, OP_ADD, BUILD(b, IR_SAMPLE, SCALAR_I64, .name = nullptr), distance);
    p->sample_in_range = own_lanes(l);
}

static value axes_outside(lowering *l, const decl *grid, const value *cell)
{
    builder *b = &l->b;
    value count = build_integer(b, SCALAR_I32, 0);
    for (int axis = 0; axis < grid->rank; axis++) {
        const value is_outside =
            build_1(b, OP_NOT, build_in_range(b, cell[axis], grid_value(l, grid, GRID_SHAPE, axis)));
        count =
            grid->periodic[axis] ? count : build_2(b, OP_ADD, count, build_cast(b, SCALAR_I32, is_outside));
    }
    return count;
}

/* Ghosts are set faces first, then edges, then corners, so each can read only those of an earlier kind. */
static void require_earlier_ghost(lowering *l, place *p, const value *cell)
{
    const decl *grid = p->root->decl->domain;
    const value is_earlier =
        build_2(&l->b, OP_LT, axes_outside(l, grid, cell), axes_outside(l, grid, own_cell(l, grid)));
    require(l, is_earlier, (ir_site){FAULT_GHOST_ORDER, p->root->where, .subject = p->root->decl->id}, 0);
    p->sample_in_range = build_2(&l->b, OP_AND, p->sample_in_range, is_earlier);
}

static void locate_anywhere(lowering *l, place *p, const value *cell)
{
    builder *b = &l->b;
    const decl *grid = p->root->decl->domain;
    p->sample = grid_value(l, grid, GRID_ZERO, 0);
    for (int axis = 0; axis < grid->rank; axis++)
        p->sample = build_2(
            b, OP_ADD, p->sample,
            build_2(b, OP_MUL, grid_value(l, grid, GRID_LOW, axis), grid_value(l, grid, GRID_STRIDE, axis)));
    p->sample_in_range = build_integer(b, SCALAR_BOOL, true);
    for (int axis = grid->rank; axis-- > 0;) {
        const value low = grid_value(l, grid, GRID_LOW, axis),
                    stride = grid_value(l, grid, GRID_STRIDE, axis);
        value step = build_2(b, OP_SUB, cell[axis], low);
        if (grid->periodic[axis])
            step = BUILD(b, IR_WRAP, SCALAR_I64, .args = {step, grid_value(l, grid, GRID_SHAPE, axis)});
        /* Only a kernel on ghosts may be given less than a whole period. */
        const bool is_whole = grid->periodic[axis] && !l->kernel->source->on_ghosts;
        const value is_stored = is_whole ? build_2(b, OP_LT, build_integer(b, SCALAR_I64, 0),
                                                   grid_value(l, grid, GRID_SHAPE, axis))
                                         : build_in_range(b, step, grid_value(l, grid, GRID_SPAN, axis));
        require(l, is_stored,
                (ir_site){FAULT_CELL_INDEX, p->root->args.items[0]->where, grid->id, .axis = axis},
                cell[axis]);
        p->sample_in_range = build_2(b, OP_AND, p->sample_in_range, is_stored);
        p->sample = build_2(b, OP_ADD, p->sample, build_2(b, OP_MUL, step, stride));
    }
}

static const value *lower_cell(lowering *l, const decl *grid, const expr *written)
{
    const value *given = lower_expr(l, written);
    if (written->type.rank)
        return given;
    const value number = build_cast(&l->b, SCALAR_I64, given[0]);
    if (grid->rank > 1)
        require_index(l, written, number, BUILD(&l->b, IR_COUNT, SCALAR_I64, .subject = grid->id),
                      (ir_site){FAULT_SAMPLE_INDEX, .subject = grid->id});
    return cell_numbered(l, grid, number);
}

bool locate_cell(lowering *l, place *p)
{
    const decl *member = p->root->decl, *grid = member->domain, *launch = l->kernel->source;
    const value *cell = lower_cell(l, grid, p->root->args.items[0]);
    if (grid == launch->domain)
        locate_neighbour(l, p, cell);
    if (p->reach == OWN_CELL)
        return false;
    /* An addition must reach the true cell, not its image in the halo. */
    if (p->reach && !launch->on_ghosts && change_to(launch, member) != AT_ANY_SAMPLE)
        return true;
    locate_anywhere(l, p, cell);
    p->reach =
        grid == launch->domain && launch->on_ghosts ? ALL_NEIGHBOURS | (int64_t)grid->halo << DEPTH_SHIFT : 0;
    if (writes_own(l, member))
        require_earlier_ghost(l, p, cell);
    return true;
}
