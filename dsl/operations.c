#include "dsl/operations.h"

#include <string.h>

#define OPERATION_INFO(id, name, spelling, arity, rule, cost, header, partials) \
    [OP_##id] = {#name, spelling, arity, TAKES_##rule, cost, header, partials},
const operation_info operations[OP_COUNT] = {ALL_OPERATIONS(OPERATION_INFO)};

operation find_builtin(const char *name)
{
    if (strcmp(name, "fmin") == 0 || strcmp(name, "fmax") == 0)
        name++;
    for (int op = 0; op < OP_COUNT; op++)
        if (operations[op].spelling && strcmp(operations[op].spelling, name) == 0)
            return (operation)op;
    return OP_NONE;
}

bool is_vector_operation(operation op)
{
    return op >= OP_DOT;
}

bool gives_bool(operation op)
{
    return operations[op].rule >= TAKES_BOOLS;
}
