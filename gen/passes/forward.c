/* Forward mode: each value's derivatives are computed right beside it, so they follow any control flow.
 *
 * They are kept as a factor times a row with one entry for each direction. A chain of
 * functions of one quantity then only changes the factor, as cheaply as in reverse mode.
 */
#include "gen/passes/derivatives.h"
#include "gen/passes/passes.h"

typedef struct {
    const value *row; /* NULL, or an entry that is 0, means exactly zero */
    value factor;     /* 0 means one */
} tangent;

typedef struct {
    job *j;
    builder *b;
    tangent *of;   /* by old value */
    int **shadows; /* by local array and direction: the array of its derivatives */
    const value *ends;
    value **skipped;  /* by old MERGE: the row of its first operand */
    int_list carries; /* of the open loops, with a 0 after those of each */
} forward;

#define EACH_DIRECTION(d, set) \
    for (int(d) = 0; (d) < MOST_DIRECTIONS; (d)++) \
        if ((set) >> (d)&1)

static value *new_row(const forward *f)
{
    return NEW(f->j->memory, value, f->j->directions);
}

static value factor_of(const forward *f, value v)
{
    return f->of[v].factor ? f->of[v].factor : build_integer(f->b, f->j->old[v].type, 1);
}

static value along(const forward *f, value v, int d)
{
    const tangent t = f->of[v];
    if (!t.row || !t.row[d])
        return build_integer(f->b, f->j->old[v].type, 0);
    return t.factor ? build_2(f->b, OP_MUL, t.factor, t.row[d]) : t.row[d];
}

/* The row of all the operands that move, if they have one and it is worth keeping apart. */
static const value *shared_row(const forward *f, value v)
{
    const value *row = NULL;
    for (int k = 0; k < 3; k++) {
        const value *own = f->of[f->j->old[v].args[k]].row;
        if (own && row && own != row)
            return NULL;
        row = own ? own : row;
    }
    return __builtin_popcountll(f->j->moves[v]) > 1 ? row : NULL;
}

static tangent of_operation(const forward *f, value v, const ir_inst *inst)
{
    job *j = f->j;
    tangent result = {.row = has_gates(inst->op) ? NULL : shared_row(f, v)};
    value *row = result.row ? NULL : new_row(f);
    for (int k = 0; k < 3; k++) {
        const value arg = j->old[v].args[k];
        if (!j->moves[arg])
            continue;
        const partial p = build_partial(f->b, inst, j->copy[v], k);
        if (!row) {
            result.factor = add_product(j, result.factor, p.factor, factor_of(f, arg));
            continue;
        }
        EACH_DIRECTION (d, j->moves[arg]) {
            if (p.gate)
                row[d] = add_product(
                    j, row[d], p.factor,
                    build_select(f->b, p.gate, along(f, arg, d), build_integer(f->b, inst->type, 0)));
            else
                row[d] = add_product(j, row[d], build_2(f->b, OP_MUL, p.factor, factor_of(f, arg)),
                                     f->of[arg].row[d]);
        }
    }
    return row ? (tangent){.row = row} : result;
}

/* For an instruction that only moves values about: the same again, on the derivatives of the operands from
 * `first` to `last`. */
static tangent likewise(const forward *f, value v, ir_inst inst, int first, int last)
{
    value *row = new_row(f);
    inst.name = NULL;
    EACH_DIRECTION (d, f->j->moves[v]) {
        for (int k = first; k <= last; k++)
            inst.args[k] = along(f, f->j->old[v].args[k], d);
        if (inst.op == IR_LOCAL_LOAD)
            inst.subject = f->shadows[f->j->old[v].subject][d];
        row[d] = build(f->b, inst);
    }
    return (tangent){.row = row};
}

static tangent of_select(const forward *f, value v, const ir_inst *inst)
{
    const value yes = f->j->old[v].args[1], no = f->j->old[v].args[2];
    if (f->of[yes].row != f->of[no].row)
        return likewise(f, v, *inst, 1, 2);
    return (tangent){f->of[yes].row, build_select(f->b, inst->args[0], factor_of(f, yes), factor_of(f, no))};
}

static tangent of_seed(const forward *f, value v)
{
    const int d = direction_of(f->j, v);
    if (d < 0)
        return f->of[f->j->old[v].args[0]];
    value *row = new_row(f);
    row[d] = build_integer(f->b, f->j->old[v].type, 1);
    return (tangent){.row = row};
}

static tangent tangent_of(const forward *f, value v, const ir_inst *inst)
{
    const value base = f->j->powers[v].base;
    if (base && !f->j->powers[v].is_scaled)
        return (tangent){f->of[base].row, inverse_power_slope(f->j, v, factor_of(f, base))};
    switch (inst->op) {
    case IR_SEED: return of_seed(f, v);
    case IR_SELECT: return of_select(f, v, inst);

    case IR_LOCAL_LOAD: return likewise(f, v, *inst, 0, -1);
    default: return inst->op < OP_COUNT ? of_operation(f, v, inst) : likewise(f, v, *inst, 0, 0);
    }
}

/* What passes a guard by must be multiplied out before it opens, and what leaves it before it ends. */
static void prepare_merges(const forward *f, value marker)
{
    const job *j = f->j;
    const bool is_entered = j->old[marker].op == IR_END_GUARD;
    const value end = is_entered ? marker : f->ends[marker];
    for (value v = end + 1; v < j->count && class_of(j->old[v].op) != IR_MARKER; v++) {
        if (j->old[v].op != IR_MERGE || !j->moves[v])
            continue;
        value *row = new_row(f);
        EACH_DIRECTION (d, j->moves[v])
            row[d] = j->old[v].args[is_entered] ? along(f, j->old[v].args[is_entered], d) : 0;
        if (is_entered)
            f->of[v].row = row;
        else
            f->skipped[v] = row;
    }
}

static tangent of_merge(const forward *f, value v)
{
    const ir_inst *old = &f->j->old[v];
    value *row = new_row(f);
    EACH_DIRECTION (d, f->j->moves[v])
        row[d] = BUILD(f->b, IR_MERGE, old->type, .args = {f->skipped[v][d], f->of[v].row[d]});
    return (tangent){.row = row};
}

static void close_carries(forward *f)
{
    for (f->carries.count--; f->carries.count > 0 && f->carries.items[f->carries.count - 1];
         f->carries.count--) {
        const value carry = f->carries.items[f->carries.count - 1];
        EACH_DIRECTION (d, f->j->moves[carry]) {
            const value next = along(f, f->j->old[carry].args[1], d);
            inst_at(f->b, f->of[carry].row[d])->args[1] = next;
        }
    }
}

static void add_shadows(forward *f)
{
    const job *j = f->j;
    const int count = j->kernel->locals.count;
    for (int k = 0; k < count; k++) {
        ir_array shadow = j->kernel->locals.items[k];
        shadow.name = j->array_moves[k] ? format(j->kernel_memory, "d_%s", shadow.name) : NULL;
        f->shadows[k] = NEW(j->memory, int, j->directions);
        EACH_DIRECTION (d, j->array_moves[k]) {
            f->shadows[k][d] = j->kernel->locals.count;
            PUSH(j->kernel_memory, j->kernel->locals, shadow);
            BUILD(f->b, IR_LOCAL_CLEAR, SCALAR_INVALID, .subject = f->shadows[k][d]);
        }
    }
}

static void change_shadows(const forward *f, value v, ir_inst inst)
{
    const ir_inst *old = &f->j->old[v];
    EACH_DIRECTION (d, f->j->array_moves[old->subject]) {
        inst.subject = f->shadows[old->subject][d];
        inst.args[1] = old->args[1] ? along(f, old->args[1], d) : 0;
        build(f->b, inst);
    }
}

static void copy_with_tangent(forward *f, value v)
{
    job *j = f->j;
    const ir_inst inst = translate(f->b, j->old[v], j->copy);
    if (v == j->seeds[0])
        add_shadows(f);
    if (inst.op == IR_CARRY || inst.op == IR_LOOP)
        PUSH(j->memory, f->carries, inst.op == IR_CARRY ? v : 0);
    else if (inst.op == IR_END_LOOP)
        close_carries(f);
    else if (inst.op == IR_END_GUARD || inst.op == IR_GUARD)
        prepare_merges(f, v);

    j->copy[v] = copy_checked(j, v);
    if (j->moves[v])
        f->of[v] = inst.op == IR_MERGE ? of_merge(f, v) : tangent_of(f, v, &inst);
    else if ((inst.op == IR_LOCAL_STORE || inst.op == IR_LOCAL_CLEAR) && v > j->seeds[0])
        change_shadows(f, v, inst);
}

void differentiate_forward(job *j)
{
    forward f = {j,
                 &j->b,
                 NEW(j->memory, tangent, j->count),
                 .shadows = NEW(j->memory, int *, j->kernel->locals.count),
                 .ends = find_region_ends(j->memory, &j->kernel->code),
                 .skipped = NEW(j->memory, value *, j->count)};
    for (value v = 1; v < j->count; v++) {
        if (is_asked(j, v))
            j->copy[v] = along(&f, j->old[v].args[0], direction_of(j, j->old[v].args[1]));
        else
            copy_with_tangent(&f, v);
    }
}
