/* A kernel's quick form, for CPUs: every lane holds a sample, and none faults. A check that comes before the
 * first lasting effect becomes an EXPECT, which hands the samples back to the full body if it fails. So no
 * mask has to follow the lanes that have stopped. */
#include "gen/passes/interior.h"
#include "gen/passes/passes.h"

static bool is_lasting(int op)
{
    return class_of(op) == IR_EFFECT && !touches_local(op) && op != IR_FAULT && op != IR_UNDERFLOW;
}

/* Nothing before this can follow a lasting effect, even in a loop. */
static value point_of_no_return(const ir_code *code)
{
    value outer_loop = 0;
    for (value v = 1, depth = 0; v < code->count; v++) {
        const int op = code->items[v].op;
        outer_loop = depth == 0 ? v : outer_loop;
        depth += (op == IR_LOOP) - (op == IR_END_LOOP);
        if (is_lasting(op))
            return outer_loop;
    }
    return code->count;
}

bool expects_all_checks(const ir_kernel *kernel)
{
    for (value v = point_of_no_return(&kernel->code); v < kernel->code.count; v++)
        if (kernel->code.items[v].op == IR_FAULT)
            return false;
    return true;
}

bool gains_from_quick_form(const ir_kernel *kernel)
{
    const value limit = point_of_no_return(&kernel->code);
    bool has_loop = false, expects = false;
    for (value v = 1; v < kernel->code.count; v++) {
        const int op = kernel->code.items[v].op;
        if (op == IR_CALL)
            return false;
        has_loop = has_loop || op == IR_LOOP;
        expects = expects || (op == IR_FAULT && v < limit);
    }
    return !kernel->source->group && !kernel->source->domain->is_global && (expects || !has_loop);
}

typedef struct {
    builder b;
    bool *still_faults;
    interior inner;
    int_list fixed; /* the conditions that hold wherever there is an interior */
} hastener;

/* A condition that is fixed for the launch just leaves no interior where it fails. */
static value expect(hastener *h, value holds)
{
    if (!inst_at(&h->b, holds)->is_invariant || is_constant(&h->b, holds))
        return BUILD(&h->b, IR_EXPECT, SCALAR_BOOL, .args = {holds});
    empty_unless(&h->b, &h->inner, holds);
    PUSH(h->b.memory, h->fixed, holds);
    return 0;
}

static bool is_fixed(hastener *h, value v)
{
    for (int k = 0; k < h->fixed.count; k++)
        if (h->fixed.items[k] == v)
            return true;
    const ir_inst *inst = inst_at(&h->b, v);
    if (inst->op != OP_AND || !inst->is_invariant || !is_fixed(h, inst->args[0]) ||
        !is_fixed(h, inst->args[1]))
        return false;
    PUSH(h->b.memory, h->fixed, v);
    return true;
}

static value hasten(hastener *h, const ir_kernel *kernel, ir_inst inst, bool may_return)
{
    builder *b = &h->b;
    /* Invariants are computed even where there is no interior, so one that picks a position stays as it is.
     */
    if (inst.op != IR_SELECT || !inst_at(b, inst.args[1])->is_invariant)
        for (int k = 0; k < 3; k++)
            inst.args[k] = is_fixed(h, inst.args[k]) ? build_integer(b, SCALAR_BOOL, true) : inst.args[k];
    if (inst.op == IR_ACTIVE)
        return build_integer(b, SCALAR_BOOL, true);
    if (inst.op == OP_AND && inst.subject && !h->still_faults[inst.subject - 1])
        return inst.args[0];
    if (inst.op == IR_FAULT && may_return)
        return expect(h, build_1(b, OP_NOT, inst.args[2]));
    if (kernel->is_scalar && inst.op == IR_SCATTER)
        inst.args[2] = build_2(b, OP_AND, inst.args[2], BUILD(b, IR_ACTIVE, SCALAR_BOOL, .name = nullptr));
    const bool has_edges = !kernel->is_scalar && kernel->source->domain->kind != DECL_GRID;
    const value known = has_edges ? in_interior(b, &h->inner, &inst) : 0;
    return known ? known : build(b, inst);
}

void make_quick(arena *memory, ir_kernel *kernel)
{
    const ir_code old = kernel->code;
    const value limit = point_of_no_return(&old);
    hastener h = {builder_new(memory), .still_faults = NEW(memory, bool, kernel->sites.count)};
    for (value v = limit; v < old.count; v++)
        if (old.items[v].op == IR_FAULT)
            h.still_faults[old.items[v].subject] = true;
    value *copy = NEW(memory, value, old.count);
    for (value v = 1; v < old.count; v++)
        copy[v] = hasten(&h, kernel, translate(&h.b, old.items[v], copy), v < limit);
    relink_carries(&h.b, &old, copy);
    if (h.inner.begin)
        BUILD(&h.b, IR_INTERIOR, SCALAR_INVALID, .args = {h.inner.begin, h.inner.end});
    kernel->code = h.b.code;
}
