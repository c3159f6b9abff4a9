/* Forward mode: each value's derivatives are computed right beside it, so they follow any control flow. */
#include "gen/passes/derivatives.h"

#define EACH_DIRECTION(d, set) \
    for (int(d) = 0; (d) < MOST_DIRECTIONS; (d)++) \
        if ((set) >> (d) & 1)

static value *new_row(const job *j)
{
    return NEW(j->stage->memory, value, j->seeds.count);
}

static const value *row_of(const job *j, value v)
{
    return step_at(j, v)->tangent.row;
}

static value factor_of(const job *j, value v)
{
    const value factor = step_at(j, v)->tangent.factor;
    return factor ? factor : build_integer(&j->stage->b, j->stage->old[v].type, 1);
}

value along(const job *j, value v, int direction)
{
    builder *b = &j->stage->b;
    const tangent t = step_at(j, v)->tangent;
    if (!t.row || !t.row[direction])
        return build_integer(b, j->stage->old[v].type, 0);
    return t.factor ? build_2(b, OP_MUL, t.factor, t.row[direction]) : t.row[direction];
}

/* The row of all the operands that move, if they have one and it is worth keeping apart. */
static const value *shared_row(const step *s, const value *args)
{
    const value *row = nullptr;
    for (int k = 0; k < 3; k++) {
        const value *own = row_of(s->job, args[k]);
        if (own && row && own != row)
            return nullptr;
        row = own ? own : row;
    }
    return __builtin_popcountll(s->moves) > 1 ? row : nullptr;
}

static tangent of_operation(const step *s, value v, const ir_inst *inst)
{
    const job *j = s->job;
    stage *g = j->stage;
    builder *b = &g->b;
    tangent result = {.row = has_gates(inst->op) ? nullptr : shared_row(s, g->old[v].args)};
    value *row = result.row ? nullptr : new_row(j);
    for (int k = 0; k < 3; k++) {
        const value arg = g->old[v].args[k];
        const step *operand = step_at(j, arg);
        if (!operand->moves)
            continue;
        const partial p = build_partial(b, inst, g->copy[v], k);
        if (!row) {
            result.factor = add_product(g, result.factor, p.factor, factor_of(j, arg));
            continue;
        }
        EACH_DIRECTION (d, operand->moves) {
            if (p.gate)
                row[d] =
                    add_product(g, row[d], p.factor,
                                build_select(b, p.gate, along(j, arg, d), build_integer(b, inst->type, 0)));
            else
                row[d] = add_product(g, row[d], build_2(b, OP_MUL, p.factor, factor_of(j, arg)),
                                     operand->tangent.row[d]);
        }
    }
    return row ? (tangent){.row = row} : result;
}

/* For an instruction that only moves values about: the same again, on the derivatives of the operands from
 * `first` to `last`, and in the arrays that hold derivatives. */
static tangent likewise(const step *s, value v, ir_inst inst, int first, int last)
{
    stage *g = s->job->stage;
    value *row = new_row(s->job);
    inst.name = nullptr;
    EACH_DIRECTION (d, s->moves) {
        for (int k = first; k <= last; k++)
            inst.args[k] = along(s->job, g->old[v].args[k], d);
        if (s->shadows)
            inst.subject = s->shadows[d];
        row[d] = build(&g->b, inst);
    }
    return (tangent){.row = row};
}

static tangent of_select(const step *s, value v, const ir_inst *inst)
{
    const job *j = s->job;
    const value yes = j->stage->old[v].args[1], no = j->stage->old[v].args[2];
    if (row_of(j, yes) != row_of(j, no))
        return likewise(s, v, *inst, 1, 2);
    return (tangent){row_of(j, yes),
                     build_select(&j->stage->b, inst->args[0], factor_of(j, yes), factor_of(j, no))};
}

static tangent of_seed(const job *j, value v)
{
    const int d = direction_of(j, v);
    if (d < 0)
        return step_at(j, j->stage->old[v].args[0])->tangent;
    value *row = new_row(j);
    row[d] = build_integer(&j->stage->b, j->stage->old[v].type, 1);
    return (tangent){.row = row};
}

static tangent of_merge(const step *s, scalar of)
{
    value *row = new_row(s->job);
    EACH_DIRECTION (d, s->moves)
        row[d] = BUILD(&s->job->stage->b, IR_MERGE, of, .args = {s->skipped[d], s->tangent.row[d]});
    return (tangent){.row = row};
}

tangent tangent_of(const step *s, value v, const ir_inst *inst)
{
    const job *j = s->job;
    const value base = s->power.base;
    if (base && !s->power.is_scaled)
        return (tangent){row_of(j, base), inverse_power_slope(j, v, factor_of(j, base))};
    switch (inst->op) {
    case IR_SEED: return of_seed(j, v);
    case IR_SELECT: return of_select(s, v, inst);
    case IR_MERGE: return of_merge(s, inst->type);
    case IR_LOCAL_STORE: return likewise(s, v, *inst, 1, 1);
    default:
        return inst->op < OP_COUNT ? of_operation(s, v, inst) : likewise(s, v, *inst, 0, s->shadows ? -1 : 0);
    }
}

/* What passes a guard by must be multiplied out before it opens, and what leaves it before it ends. */
static void prepare_merges(const stage *g, value marker)
{
    const bool is_entered = g->old[marker].op == IR_END_GUARD;
    const value end = is_entered ? marker : g->ends[marker];
    for (value v = end + 1; v < g->count && class_of(g->old[v].op) != IR_MARKER; v++) {
        const value operand = g->old[v].args[is_entered];
        for (step *s = g->old[v].op == IR_MERGE ? g->steps[v] : nullptr; s; s = s->next) {
            value *row = new_row(s->job);
            EACH_DIRECTION (d, s->moves)
                row[d] = operand ? along(s->job, operand, d) : 0;
            *(is_entered ? &s->tangent.row : &s->skipped) = row;
        }
    }
}

static void close_carries(stage *g)
{
    int_list *carries = &g->carries;
    for (carries->count--; carries->count > 0 && carries->items[carries->count - 1]; carries->count--) {
        const value carry = carries->items[carries->count - 1];
        for (const step *s = g->steps[carry]; s; s = s->next) {
            EACH_DIRECTION (d, s->moves) {
                const value next = along(s->job, g->old[carry].args[1], d);
                inst_at(&g->b, s->tangent.row[d])->args[1] = next;
            }
        }
    }
}

void announce(stage *g, value v)
{
    const int op = g->old[v].op;
    if (op == IR_CARRY || op == IR_LOOP)
        PUSH(g->memory, g->carries, op == IR_CARRY ? v : 0);
    else if (op == IR_END_LOOP)
        close_carries(g);
    else if (op == IR_END_GUARD || op == IR_GUARD)
        prepare_merges(g, v);
}

static const int *new_shadows(const step *s, int array)
{
    stage *g = s->job->stage;
    ir_array shadow = g->kernel->locals.items[array];
    shadow.name = format(g->kernel_memory, "d_%s", shadow.name);
    int *shadows = new_row(s->job);
    EACH_DIRECTION (d, s->moves) {
        shadows[d] = g->kernel->locals.count;
        PUSH(g->kernel_memory, g->kernel->locals, shadow);
        BUILD(&g->b, IR_LOCAL_CLEAR, SCALAR_INVALID, .subject = shadows[d]);
    }
    return shadows;
}

void add_shadows(const job *j)
{
    const stage *g = j->stage;
    for (int n = 0; n < j->path.count; n++) {
        const ir_inst *inst = &g->old[j->path.items[n]];
        if (!is_array_access(inst->op))
            continue;
        const step **latest = &g->latest_access[inst->subject];
        j->steps[n].shadows =
            *latest && (*latest)->job == j ? (*latest)->shadows : new_shadows(&j->steps[n], inst->subject);
        *latest = &j->steps[n];
    }
}
