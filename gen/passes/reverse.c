/* Reverse mode: the gradient of one number through straight-line code, in one sweep back from it. */
#include "gen/passes/derivatives.h"

/* The one value that the job differentiates; 0 if there are several. */
static value only_output(const job *j)
{
    value output = 0;
    for (value v = j->seeds[0]; v < j->count; v++) {
        if (!is_asked(j, v))
            continue;
        if (output && j->old[v].args[0] != output)
            return 0;
        output = j->old[v].args[0];
    }
    return output;
}

/* Going back through a choice would multiply the other side's NaNs by zero. */
bool suits_reverse(const job *j)
{
    for (value v = j->seeds[0]; v < j->count; v++) {
        const int op = j->old[v].op;
        if (j->moves[v] && op != IR_SEED && (op >= OP_COUNT || has_gates(op)))
            return false;
    }
    return j->directions > 1 && only_output(j);
}

static void pass_back(job *j, value v, value *adjoints)
{
    builder *b = &j->b;
    if (j->powers[v].base && !j->powers[v].is_scaled) {
        value *total = &adjoints[j->powers[v].base];
        const value slope = inverse_power_slope(j, v, adjoints[v]);
        *total = *total ? build_2(b, OP_ADD, *total, slope) : slope;
        return;
    }
    const value *args = j->old[v].args;
    const ir_inst inst = translate(b, j->old[v], j->copy);
    const bool squares = args[0] == args[1] && (inst.op == OP_MUL || inst.op == OP_FMA || inst.op == OP_FMS);
    for (int k = 2; k >= squares; k--) {
        if (!j->moves[args[k]])
            continue;
        const value factor = inst.op == IR_SEED ? build_integer(b, inst.type, 1)
                                                : build_partial(b, &inst, j->copy[v], k).factor;
        const value adjoint = squares && k == 1 ? build_2(b, OP_ADD, adjoints[v], adjoints[v]) : adjoints[v];
        adjoints[args[k]] = add_product(j, adjoints[args[k]], factor, adjoint);
    }
}

static const value *sweep(job *j, value output)
{
    value *adjoints = NEW(j->memory, value, j->count);
    adjoints[output] = build_integer(&j->b, j->old[output].type, 1);
    for (value v = output; v >= j->seeds[0]; v--)
        if (adjoints[v] && j->moves[v])
            pass_back(j, v, adjoints);
    return adjoints;
}

void differentiate_in_reverse(job *j)
{
    const value *adjoints = NULL;
    for (value v = 1; v < j->count; v++) {
        const ir_inst *inst = &j->old[v];
        if (!is_asked(j, v)) {
            j->copy[v] = copy_checked(j, v);
            continue;
        }
        adjoints = adjoints ? adjoints : sweep(j, inst->args[0]);
        j->copy[v] = adjoints[inst->args[1]] ? adjoints[inst->args[1]] : build_integer(&j->b, inst->type, 0);
    }
}
