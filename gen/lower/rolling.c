/* Loops for operations that would be too long written out for every component.
 * Operands and results pass through scratch arrays; each component is computed
 * exactly as it would be otherwise. */
#include "dsl/ceilings.h"
#include "gen/lower/lowering.h"

/* In simple operations. */
enum { LONGEST_LIBRARY_RUN = 600, LONGEST_MATMUL = 600, LONGEST_COPY = 64, FARTHEST_LOAD = 8 };

/* Scratch arrays are dead between operations, so they are reused. -1 if there is no room. */
static int scratch_array(lowering *l, type of, int role)
{
    static const char *const names[] = {"first", "second", "third", "result"};
    const ir_arrays locals = l->kernel->locals;
    for (int k = 0; k < locals.count; k++)
        if (locals.items[k].name == names[role] && locals.items[k].type == of.scalar &&
            locals.items[k].length == type_width(of))
            return k;
    if (local_bytes(l->kernel) + (int64_t)type_width(of) * scalar_bytes(of.scalar) > MAX_LOCAL_BYTES / 2)
        return -1;
    return new_local(l, names[role], of, (span){});
}

/* Fills arrays[k] for each operand, and arrays[3] for the result. */
static bool stage(lowering *l, const expr *e, const value *const *args, const type *types, int arrays[4])
{
    bool is_invariant = true;
    for (int k = 0; k < e->args.count; k++)
        for (int n = 0; n < type_width(types[k]); n++)
            is_invariant = is_invariant && inst_at(&l->b, args[k][n])->is_invariant;
    if (is_invariant || e->type.scalar == SCALAR_BOOL || (arrays[3] = scratch_array(l, e->type, 3)) < 0)
        return false;
    for (int k = 0; k < e->args.count; k++)
        if ((arrays[k] = scratch_array(l, types[k], k)) < 0)
            return false;
    for (int k = 0; k < e->args.count; k++)
        store_local(l, arrays[k], types[k], args[k]);
    if (l->seeds)
        BUILD(&l->b, IR_LOCAL_FORGET, SCALAR_INVALID, .subject = arrays[3]);
    return true;
}

static value offset_by(builder *b, value position, int offset)
{
    return build_2(b, OP_ADD, position, build_integer(b, SCALAR_I64, offset));
}

static value count_to(lowering *l, int trips)
{
    return begin_counting(l, build_integer(&l->b, SCALAR_I64, trips));
}

static value element(builder *b, scalar of, int array, value position)
{
    return BUILD(b, IR_LOCAL_LOAD, of, .subject = array, .args = {position});
}

static void set_element(builder *b, scalar of, int array, value position, value v)
{
    BUILD(b, IR_LOCAL_STORE, of, .subject = array,
          .args = {position, v, build_integer(b, SCALAR_BOOL, true)});
}

const value *roll_library_call(lowering *l, const expr *e, const value *const *args)
{
    builder *b = &l->b;
    const operation_info *info = &operations[e->op];
    const type types[] = {e->type, e->type, e->type};
    int arrays[4] = {};
    if (!info->header || info->rule != TAKES_FLOATS || info->cost < 8 ||
        info->cost * type_width(e->type) <= LONGEST_LIBRARY_RUN || !stage(l, e, args, types, arrays))
        return nullptr;
    const value k = count_to(l, type_width(e->type));
    value operands[3] = {};
    for (int n = 0; n < e->args.count; n++)
        operands[n] = element(b, e->type.scalar, arrays[n], k);
    set_element(b, e->type.scalar, arrays[3], k, build_3(b, e->op, operands[0], operands[1], operands[2]));
    end_counting(l, k);
    return load_local(l, arrays[3], e->type);
}

const value *roll_matmul(lowering *l, const expr *e, const value *const *args)
{
    builder *b = &l->b;
    const scalar of = e->type.scalar;
    const type types[] = {e->args.items[0]->type, e->args.items[1]->type};
    const int length = types[1].extent[0], columns = types[1].extent[1], rows = type_width(e->type) / columns;
    int arrays[4] = {};
    if (e->type.rank < 2 || (int64_t)rows * columns * length <= LONGEST_MATMUL ||
        !stage(l, e, args, types, arrays))
        return nullptr;

    value *in_row = NEW(l->memory, value, length), *in_column = NEW(l->memory, value, length);
    const value row = count_to(l, rows),
                row_start = build_2(b, OP_MUL, row, build_integer(b, SCALAR_I64, length));
    const value column = count_to(l, columns);
    for (int k = 0; k < length; k++) {
        in_row[k] = element(b, of, arrays[0], offset_by(b, row_start, k));
        in_column[k] = element(b, of, arrays[1], offset_by(b, column, k * columns));
    }
    const value position =
        build_2(b, OP_ADD, build_2(b, OP_MUL, row, build_integer(b, SCALAR_I64, columns)), column);
    set_element(b, of, arrays[3], position, inner_product(l, in_row, in_column, 1, length));
    end_counting(l, column);
    end_counting(l, row);
    return load_local(l, arrays[3], e->type);
}

/* Whether the values are adjacent components of one array in memory, which still holds them. */
static bool is_run_of_loads(const builder *b, const value *values, int width)
{
    const ir_inst *first = inst_at(b, values[0]);
    bool is_run = first->op == IR_LOAD || first->op == IR_RELOAD || first->op == IR_LOCAL_LOAD;
    for (int k = 0; is_run && k < width; k++) {
        const ir_inst *load = inst_at(b, values[k]);
        is_run = load->op == first->op && load->subject == first->subject && values[k] >= values[0] &&
                 is_constant(b, load->args[0]) &&
                 inst_at(b, load->args[0])->constant.i == inst_at(b, first->args[0])->constant.i + k;
    }
    if (!is_run || first->op == IR_LOAD)
        return is_run;
    int loops = 0;
    is_run = b->code.count - values[0] < FARTHEST_LOAD * width;
    for (value v = values[0]; is_run && v < b->code.count; v++) {
        const ir_inst *inst = inst_at(b, v);
        const bool may_change =
            class_of(inst->op) == IR_EFFECT && (inst->subject == first->subject || inst->op == IR_CALL);
        is_run = !may_change;
        loops += (inst->op == IR_LOOP) - (inst->op == IR_END_LOOP);
    }
    return is_run && loops == 0; /* an open loop could still change them */
}

bool roll_copy(lowering *l, const place *to, const value *values)
{
    builder *b = &l->b;
    const int width = type_width(to->type);
    const bool is_dense = to->type.rank == 1 ? to->stride[0] == 1 : to->stride[0] == to->type.extent[1];
    if (width <= LONGEST_COPY || !is_dense || to->type.scalar == SCALAR_BOOL ||
        !is_run_of_loads(b, values, width))
        return false;
    ir_inst load = *inst_at(b, values[0]);
    const bool overlaps = to->storage == IN_LOCAL
                              ? load.op == IR_LOCAL_LOAD && load.subject == to->base
                              : load.op == IR_RELOAD && load.subject == to->root->decl->id;
    if (overlaps)
        return false;
    const value k = count_to(l, width);
    load.args[0] = build_2(b, OP_ADD, load.args[0], k);
    write_to_memory(l, to, build_2(b, OP_ADD, position_of(l, to, to->offset), k), build(b, load));
    end_counting(l, k);
    return true;
}
