/* Finds the values that differ between lanes; the others stay scalars.
 *
 * Control flow is predicated already, so this is plain data flow. A loop's
 * carried values can feed each other, hence the repetition.
 */
#include "gen/passes/passes.h"

static bool starts_varying(int op)
{
    return op == IR_SAMPLE || op == IR_ACTIVE || op == IR_LOAD || op == IR_RELOAD || op == IR_LOCAL_LOAD;
}

void find_varying(ir_kernel *kernel)
{
    ir_inst *code = kernel->code.items;
    for (value v = 1; v < kernel->code.count; v++)
        code[v].is_varying = starts_varying(code[v].op);
    for (bool changed = true; changed;) {
        changed = false;
        for (value v = 1; v < kernel->code.count; v++) {
            const value *args = code[v].args;
            if (!code[v].is_varying &&
                (code[args[0]].is_varying || code[args[1]].is_varying || code[args[2]].is_varying))
                changed = code[v].is_varying = true;
        }
    }
}
