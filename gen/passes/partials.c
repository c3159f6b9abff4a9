#include "gen/passes/partials.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    builder *b;
    const ir_inst *operation;
    value result;
    const char *at;
} reader;

/* Where the dividend is fixed for the launch, the quotient gives this without a second division. */
static value reciprocal_of_divisor(const reader *r)
{
    builder *b = r->b;
    const value dividend = r->operation->args[0];
    const value zero = build_integer(b, r->operation->type, 0), one = build_integer(b, r->operation->type, 1);
    if (r->operation->type == SCALAR_BAND || !inst_at(b, dividend)->is_invariant ||
        inst_at(b, r->operation->args[1])->is_invariant)
        return build_2(b, OP_DIV, one, r->operation->args[1]);
    const value inverse = build_2(b, OP_DIV, one, dividend);
    return build_2(b, OP_MUL, r->result, build_select(b, build_1(b, OP_ISFINITE, inverse), inverse, zero));
}

static operation operation_named(const char *name, size_t length)
{
    int op = OP_NONE + 1;
    while (operations[op].rule == TAKES_INTEGERS || strlen(operations[op].name) != length ||
           strncmp(operations[op].name, name, length) != 0) {
        op++;
        assert(op < OP_COUNT);
    }
    return (operation)op;
}

static value read_formula(reader *r)
{
    r->at += strspn(r->at, " ,");
    const char *word = r->at;
    const size_t length = strcspn(word, "(),;");
    r->at += length;
    if (word[0] < 'a') {
        const number given = {.f = strtod(word, nullptr)};
        return build_cast(r->b, r->operation->type, build_constant(r->b, SCALAR_F64, given));
    }
    if (length == 1)
        return word[0] == 'y'   ? r->result
               : word[0] == 'r' ? reciprocal_of_divisor(r)
                                : r->operation->args[word[0] - 'a'];

    value args[3] = {};
    r->at++;
    for (int k = 0; k < COUNT_OF(args) && *r->at != ')'; k++)
        args[k] = read_formula(r);
    r->at++;
    if (strncmp(word, "unless", length) == 0)
        return build_select(r->b, args[0], build_integer(r->b, r->operation->type, 0), args[1]);
    return build_3(r->b, operation_named(word, length), args[0], args[1], args[2]);
}

partial build_partial(builder *b, const ir_inst *operation, value result, int operand)
{
    reader r = {b, operation, result, operations[operation->op].partials};
    for (int k = 0; k < operand; k++)
        r.at = strchr(r.at, ';') + 2;
    const bool is_negated = r.at[0] == '-';
    if (r.at[is_negated] != '?')
        return (partial){.factor = read_formula(&r)};
    r.at += is_negated + 1;
    const value gate = read_formula(&r);
    return (partial){build_integer(b, operation->type, is_negated ? -1 : 1), gate};
}

bool has_gates(int op)
{
    return strchr(operations[op].partials, '?') != nullptr;
}
