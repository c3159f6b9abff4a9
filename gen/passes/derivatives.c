/* Replaces every DERIVATIVE with the code that computes it. A derivative of a
 * derivative waits until the inner one is ordinary code. */
#include "gen/passes/derivatives.h"

#include "dsl/ceilings.h"
#include "gen/passes/passes.h"

enum {
    MOST_COPIED = 20 * MAX_OPERATIONS, /* by all jobs together */
    COPIES_PER_DERIVED = 16,           /* what differentiating a value takes as long as */
};

int direction_of(const job *j, value seed)
{
    for (int d = 0; d < j->directions; d++)
        if (j->seeds[d] == seed)
            return d;
    return -1;
}

bool is_asked(const job *j, value v)
{
    const ir_inst *inst = &j->old[v];
    return inst->op == IR_DERIVATIVE && inst->subject == j->which && direction_of(j, inst->args[1]) >= 0;
}

value copy_checked(job *j, value v)
{
    builder *b = &j->b;
    const ir_inst inst = translate(b, j->old[v], j->copy);
    b->watches_bands = false;
    if (inst.op == IR_CHECKPOINT) {
        const range_faults faults = take_range_faults(b);
        BUILD(b, IR_UNDERFLOW, SCALAR_INVALID,
              .args = {0, 0, build_2(b, OP_AND, inst.args[2], faults.underflowed)});
        BUILD(b, IR_FAULT, SCALAR_INVALID, .subject = inst.subject,
              .args = {0, build_integer(b, SCALAR_I64, 0),
                       build_2(b, OP_AND, inst.args[2], faults.overflowed)});
    }
    if (class_of(inst.op) == IR_MARKER)
        b->unchecked.count = 0;
    const value copied = build(b, inst);
    b->watches_bands = true;
    return copied;
}

value add_product(job *j, value sum, value x, value y)
{
    if (sum && j->contract)
        return build_3(&j->b, OP_FMA, x, y, sum);
    const value product = build_2(&j->b, OP_MUL, x, y);
    return sum ? build_2(&j->b, OP_ADD, sum, product) : product;
}

value inverse_power_slope(job *j, value v, value weight)
{
    builder *b = &j->b;
    const scalar of = j->old[v].type;
    const value reciprocal = build_2(b, OP_DIV, build_integer(b, of, 1), j->copy[j->powers[v].base]);
    return build_2(b, OP_MUL, build_2(b, OP_MUL, weight, j->copy[v]),
                   build_2(b, OP_MUL, build_integer(b, of, -j->powers[v].power), reciprocal));
}

/* Their derivatives skip the chain of products, which also keeps them in range whenever the value is. */
static void find_inverse_powers(job *j)
{
    enum { HIGHEST = 1024 };
    j->powers = NEW(j->memory, inverse_power, j->count);
    for (value v = j->seeds[0]; v < j->count; v++) {
        const value x = j->old[v].args[0], y = j->old[v].args[1];
        if (j->moves[v] && j->old[v].op == OP_DIV && !j->moves[x])
            j->powers[v] = (inverse_power){y, 1, false};
        if (!j->moves[v] || j->old[v].op != OP_MUL)
            continue;
        const inverse_power left = j->powers[x], right = j->powers[y];
        if (!j->moves[x] || !j->moves[y])
            j->powers[v] =
                (inverse_power){left.base ? left.base : right.base, left.power + right.power, true};
        else if (left.base == right.base && left.power + right.power <= HIGHEST)
            j->powers[v] = (inverse_power){left.base, left.power + right.power, false};
    }
}

/* The operands that a derivative flows from, as bits. */
static unsigned sources_of(const ir_inst *inst)
{
    if (!is_float(inst->type))
        return 0;
    switch (inst->op) {
    case IR_SELECT: return 6;
    case IR_MERGE:
    case IR_CARRY: return 3;
    case IR_LOCAL_STORE: return 2;
    case IR_CAST:
    case IR_SEED:
    case IR_DERIVATIVE:
    case IR_FROM_LANE:
    case IR_FROM_FIRST: return 1;
    default: return inst->op < OP_COUNT && operations[inst->op].partials ? 7 : 0;
    }
}

/* What comes before the seeds is fixed, even if a loop around them carries their effects back to it. */
static void find_moving(job *j)
{
    for (int d = 0; d < j->directions; d++)
        j->moves[j->seeds[d]] = (direction_set)1 << d;
    for (bool changed = true; changed;) {
        changed = false;
        for (value v = j->seeds[0]; v < j->count; v++) {
            const ir_inst *inst = &j->old[v];
            direction_set *own = inst->op == IR_LOCAL_STORE ? &j->array_moves[inst->subject] : &j->moves[v];
            direction_set found = *own | (inst->op == IR_LOCAL_LOAD ? j->array_moves[inst->subject] : 0);
            for (int k = 0; k < 3; k++)
                found |= sources_of(inst) >> k & 1 ? j->moves[inst->args[k]] : 0;
            changed = changed || found != *own;
            *own = found;
        }
    }
}

/* By value: how far the code may run before it comes back there, without passing the seeds again. */
static const value *find_horizons(const job *j)
{
    const value *ends = find_region_ends(j->memory, &j->kernel->code);
    value *horizons = NEW(j->memory, value, j->count);
    for (value v = j->seeds[0]; v < j->count; v++)
        horizons[v] = horizons[v - 1] >= v ? horizons[v - 1] : j->old[v].op == IR_LOOP ? ends[v] : v;
    return horizons;
}

/* Forgets what no answer needs. Returns false if one needs a DERIVATIVE that is still open. */
static bool keep_needed(job *j)
{
    const value *horizons = find_horizons(j);
    bool *needed = NEW(j->memory, bool, j->count);
    value *needed_until = NEW(j->memory, value, j->kernel->locals.count); /* by array */
    for (bool changed = true; changed;) {
        changed = false;
        for (value v = j->count; v-- > j->seeds[0];) {
            const ir_inst *inst = &j->old[v];
            if (!(inst->op == IR_LOCAL_STORE ? v < needed_until[inst->subject] : needed[v] || is_asked(j, v)))
                continue;
            if (inst->op == IR_LOCAL_LOAD && needed_until[inst->subject] < horizons[v]) {
                needed_until[inst->subject] = horizons[v];
                changed = true;
            }
            for (int k = 0; k < 3; k++)
                if (sources_of(inst) >> k & 1 && j->moves[inst->args[k]] && !needed[inst->args[k]])
                    changed = needed[inst->args[k]] = true;
        }
    }
    bool is_ready = true;
    for (value v = j->seeds[0]; v < j->count; v++) {
        j->moves[v] = needed[v] ? j->moves[v] : 0;
        is_ready = is_ready && !(j->moves[v] && j->old[v].op == IR_DERIVATIVE);
    }
    for (int k = 0; k < j->kernel->locals.count; k++)
        j->array_moves[k] = needed_until[k] ? j->array_moves[k] : 0;
    return is_ready;
}

/* `first` is the earliest open DERIVATIVE of its grad or jacobian, and so has its earliest seed. */
static bool try_job(job j, value first, int *copied)
{
    arena *memory = j.memory;
    ir_kernel *kernel = j.kernel;
    const int count = j.count = kernel->code.count;
    j.old = kernel->code.items;
    j.which = j.old[first].subject;
    j.moves = NEW(memory, direction_set, count);
    j.array_moves = NEW(memory, direction_set, kernel->locals.count);
    for (value v = first; v < count && j.directions < MOST_DIRECTIONS; v++)
        if (j.old[v].op == IR_DERIVATIVE && j.old[v].subject == j.which && !is_asked(&j, v))
            j.seeds[j.directions++] = j.old[v].args[1];
    find_moving(&j);
    if (!keep_needed(&j))
        return false;
    for (value v = j.seeds[0]; v < count; v++)
        *copied += j.moves[v] ? COPIES_PER_DERIVED : 0;
    find_inverse_powers(&j);
    j.b = builder_new(memory);
    j.b.keeps_kinks = true;
    j.copy = NEW(memory, value, count);
    if (suits_reverse(&j))
        differentiate_in_reverse(&j);
    else
        differentiate_forward(&j);
    relink_carries(&j.b, &kernel->code, j.copy);
    kernel->code = j.b.code;
    return true;
}

static void drop_copies(arena *memory, ir_kernel *kernel)
{
    const ir_code old = kernel->code;
    builder b = builder_new(memory);
    value *copy = NEW(memory, value, old.count);
    for (value v = 1; v < old.count; v++) {
        const ir_inst inst = translate(&b, old.items[v], copy);
        copy[v] = inst.op == IR_SEED || inst.op == IR_DETACH ? inst.args[0] : build(&b, inst);
    }
    relink_carries(&b, &old, copy);
    kernel->code = b.code;
}

/* The first DERIVATIVE after `after` that belongs to a later grad or jacobian; 0 if there is none. */
static value next_open(const ir_code *code, value after)
{
    for (value v = after + 1; v < code->count; v++)
        if (code->items[v].op == IR_DERIVATIVE &&
            (!after || code->items[v].subject != code->items[after].subject))
            return v;
    return 0;
}

static const char *run_job(const job *blank, int *copied)
{
    const ir_kernel *kernel = blank->kernel;
    for (value first = 0; (first = next_open(&kernel->code, first));) {
        *copied += kernel->code.count;
        if (kernel->code.count > MAX_OPERATIONS || *copied > MOST_COPIED)
            return "the derivatives of this kernel are too many or too large; use loops and smaller types";
        if (!try_job(*blank, first, copied))
            continue;
        return local_bytes(kernel) > MAX_LOCAL_BYTES
                   ? "this derivative needs too many copies of an indexed array; take it by fewer components"
                   : NULL;
    }
    return "a loop feeds this derivative back into its own expression; take it by a 'let' inside the loop";
}

bool differentiate(arena *memory, ir_kernel *kernel, bool contract)
{
    arena scratch[2] = {{0}, {0}};
    const char *failure = NULL;
    int copied = 0;
    for (value first, turn = 0; !failure && (first = next_open(&kernel->code, 0)); turn = !turn) {
        const span where = kernel->derivatives.items[kernel->code.items[first].subject];
        arena_free(&scratch[turn]);
        failure = run_job(&(job){&scratch[turn], memory, kernel, .contract = contract}, &copied);
        if (failure)
            error_at(kernel->unit->diags, where, "%s", failure);
    }
    if (!failure)
        drop_copies(memory, kernel);
    arena_free(&scratch[0]);
    arena_free(&scratch[1]);
    return !failure;
}
