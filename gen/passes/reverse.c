/* Reverse mode: the gradient of one number through straight-line code, in one sweep back from it. */
#include "gen/passes/derivatives.h"

/* Going back through a choice would multiply the other side's NaNs by zero. */
bool suits_reverse(const job *j)
{
    const ir_inst *old = j->stage->old;
    for (int n = 0; n < j->path.count; n++) {
        const int op = old[j->path.items[n]].op;
        if (op != IR_SEED && (op >= OP_COUNT || has_gates(op)))
            return false;
    }
    for (int k = 1; k < j->asked.count; k++)
        if (old[j->asked.items[k]].args[0] != old[j->asked.items[0]].args[0])
            return false;
    return j->seeds.count > 1;
}

static void pass_back(const step *s, value v)
{
    stage *g = s->job->stage;
    builder *b = &g->b;
    if (s->power.base && !s->power.is_scaled) {
        value *total = &step_at(s->job, s->power.base)->adjoint;
        const value slope = inverse_power_slope(s->job, v, s->adjoint);
        *total = *total ? build_2(b, OP_ADD, *total, slope) : slope;
        return;
    }
    const value *args = g->old[v].args;
    const ir_inst inst = translate(b, g->old[v], g->copy);
    const bool squares = args[0] == args[1] && (inst.op == OP_MUL || inst.op == OP_FMA || inst.op == OP_FMS);
    for (int k = 2; k >= squares; k--) {
        step *operand = step_at(s->job, args[k]);
        if (!operand->moves)
            continue;
        const value factor = inst.op == IR_SEED ? build_integer(b, inst.type, 1)
                                                : build_partial(b, &inst, g->copy[v], k).factor;
        const value adjoint = squares && k == 1 ? build_2(b, OP_ADD, s->adjoint, s->adjoint) : s->adjoint;
        operand->adjoint = add_product(g, operand->adjoint, factor, adjoint);
    }
}

/* The output is the last step. */
static void sweep(const job *j)
{
    const int last = j->path.count - 1;
    j->steps[last].adjoint = build_integer(&j->stage->b, j->stage->old[j->path.items[last]].type, 1);
    for (int n = last; n >= 0; n--)
        if (j->steps[n].adjoint)
            pass_back(&j->steps[n], j->path.items[n]);
}

value answer_in_reverse(const job *j, value derivative)
{
    const ir_inst *inst = &j->stage->old[derivative];
    if (derivative == j->asked.items[0] && j->path.count)
        sweep(j);
    const value adjoint = step_at(j, inst->args[1])->adjoint;
    return adjoint ? adjoint : build_integer(&j->stage->b, inst->type, 0);
}
