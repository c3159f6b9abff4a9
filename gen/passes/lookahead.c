/* Software pipelining of counted loops that wait on the divider. Expects find_varying to have run, and
 * leaves its results current. It comes after scheduling, and puts the last stage first to free its registers.
 *
 * One iteration of an all-pairs loop is a single long chain: distance, root, quotient, sum. A CPU cannot see
 * far enough to overlap two, so each link runs one iteration ahead of the next, and only then does it pay to
 * move some roots to the FMA units. Values reach their users through carries; the cheapest are recomputed.
 *
 * The original instructions stay, and OP_AHEAD lets each target take one version and drop the other.
 */
#include "gen/ir/builder.h"
#include "gen/passes/passes.h"

/* Times are in multiplications. Spreading a root adds half of its FMA form. */
enum { ROOT_TIME = 15, QUOTIENT_TIME = 8, SPREADING_TIME = 6, DEEPEST = 2, MOST_STAGED = 48 };

typedef struct {
    bool is_free;   /* depends on no carried value but the counter */
    bool is_staged; /* free, and either uses the divider or feeds a value that does */
    int depth;      /* roots and quotients on the longest path to it, itself included */
    int lead;       /* how many iterations early it is computed; 0 if wherever it is needed */
} role;

typedef struct {
    const ir_inst *old;
    role *of;
    value first_carry, start, body, end, counter, limit;
    int stages;
} loop;

static int divider_uses(const ir_inst *inst)
{
    const int uses = inst->op == OP_RSQRT_CUBE ? 2 : inst->op == OP_SQRT || inst->op == OP_DIV;
    return inst->is_varying && inst->type == SCALAR_F64 ? uses : 0;
}

/* Matches `for counter in first..limit` with bounds that all lanes share, and a straight body. */
static bool is_counted(loop *l)
{
    const ir_inst *old = l->old, *test = &old[l->start + 1];
    for (l->first_carry = l->start; old[l->first_carry - 1].op == IR_CARRY;)
        l->first_carry--;
    l->body = l->start + 3;
    l->counter = test->args[0];
    l->limit = test->args[1];
    if (test->op != OP_LT || test->is_varying || l->counter < l->first_carry || l->limit >= l->first_carry ||
        old[l->body - 1].op != IR_EXIT_UNLESS || old[l->body - 1].args[0] != l->start + 1)
        return false;
    for (l->end = l->body; class_of(old[l->end].op) != IR_MARKER;)
        l->end++;
    return old[l->end].op == IR_END_LOOP && counts_by_one(old, l->counter);
}

static bool is_in_body(const loop *l, value v)
{
    return v >= l->body && v < l->end;
}

/* A loop with no iterations still runs its first stages. Gathers can be masked for that, but other reads
 * rely on the loop's bounds. */
static bool is_safe_early(int op)
{
    return op < OP_COUNT || op == IR_SELECT || op == IR_CAST || op == IR_IN_RANGE || op == IR_SINE_COSINE ||
           op == IR_PART || op == IR_GATHER || op == IR_GATHER_SLOT;
}

static void find_free_values(loop *l)
{
    for (value v = l->body; v < l->end; v++) {
        const ir_inst *inst = &l->old[v];
        role own = {.is_free = is_safe_early(inst->op)};
        for (int k = 0; k < 3; k++) {
            const value arg = inst->args[k];
            own.is_free &=
                is_in_body(l, arg) ? l->of[arg].is_free : arg < l->first_carry || arg == l->counter;
            own.depth = is_in_body(l, arg) && l->of[arg].depth > own.depth ? l->of[arg].depth : own.depth;
        }
        own.depth += divider_uses(inst) + (inst->op == OP_CUBE_SCALE); /* which goes with its root */
        own.is_free &= own.depth <= DEEPEST;
        l->of[v] = own;
    }
}

/* Only plain lane values are carried, and not those that are one step from scalars and outer values. */
static bool is_recomputed(const loop *l, value v)
{
    const ir_inst *inst = &l->old[v];
    bool is_cheap = cost_of(inst) <= 1;
    for (int k = 0; k < 3; k++)
        is_cheap &= !is_in_body(l, inst->args[k]) || !l->old[inst->args[k]].is_varying;
    return is_cheap || !inst->is_varying || inst->op == IR_SINE_COSINE || inst->op == IR_GATHER_SLOT;
}

/* Gives each value its role, and says whether the divider is the limit. */
static bool is_worth_staging(loop *l)
{
    if (!is_counted(l))
        return false;
    find_free_values(l);
    int staged = 0, roots = 0, divider = 0, multiplier = 0, all = 0;
    for (value v = l->end; v-- > l->body;) {
        const ir_inst *inst = &l->old[v];
        const int op = inst->op, uses = divider_uses(inst);
        role *own = &l->of[v];
        own->is_staged |= own->is_free && uses;
        for (int k = 0; k < 3 && own->is_staged; k++)
            l->of[inst->args[k]].is_staged |= is_in_body(l, inst->args[k]);
        if (own->is_staged) {
            staged++;
            l->stages = own->depth >= l->stages ? own->depth + 1 : l->stages;
            roots += uses && op != OP_DIV;
            divider += !uses ? 0 : (op != OP_DIV) * ROOT_TIME + (op != OP_SQRT) * QUOTIENT_TIME;
        }
        if (inst->is_varying && !uses) {
            all += cost_of(inst);
            multiplier += op == OP_MUL || op == OP_FMA || op == OP_FMS || op == OP_FNMA;
        }
    }
    for (value v = l->body; v < l->end; v++)
        l->of[v].lead = l->of[v].is_staged && !is_recomputed(l, v) ? l->stages - l->of[v].depth : 0;
    const int others = multiplier > all / 2 ? multiplier : all / 2; /* additions have their own units */
    return roots && staged <= MOST_STAGED && divider > others + roots * SPREADING_TIME;
}

static value append(arena *memory, ir_kernel *kernel, int_list *order, ir_inst like, operation op, value x,
                    value y)
{
    like.op = (int)op;
    like.name = nullptr;
    like.args[0] = x;
    like.args[1] = y;
    PUSH(memory, kernel->code, like);
    PUSH(memory, *order, kernel->code.count - 1);
    return kernel->code.count - 1;
}

/* The root and the quotient of a staged rsqrt_cube belong to different stages. */
static void split_cubes(arena *memory, ir_kernel *kernel, const role *roles)
{
    int_list order = {};
    for (value v = 1, count = kernel->code.count; v < count; v++) {
        const ir_inst cube = kernel->code.items[v];
        if (cube.op == OP_RSQRT_CUBE && divider_uses(&cube) && roles[v].is_staged) {
            const value x = cube.args[0], root = append(memory, kernel, &order, cube, OP_SQRT, x, 0);
            const value scale = append(memory, kernel, &order, cube, OP_CUBE_SCALE, x, 0);
            const value divisor = append(memory, kernel, &order, cube, OP_CUBE_DIVISOR, x, root);
            ir_inst *quotient = &kernel->code.items[v];
            quotient->op = OP_DIV;
            quotient->args[0] = scale;
            quotient->args[1] = divisor;
        }
        PUSH(memory, order, v);
    }
    reorder(memory, kernel, order);
}

typedef struct {
    builder b;
    value *copy;
    /* Indexed by iterations ahead, then by old value: before the loop, the carries, and within it. */
    value *before[DEEPEST + 2], *carried[DEEPEST + 2], *within[DEEPEST + 2];
} rewriter;

/* Builds the staged values of the iteration `ahead` after `counter`, or of the last one if there is none. */
static void build_iteration(rewriter *r, const loop *l, value counter, int ahead, bool is_within)
{
    builder *b = &r->b;
    const scalar of = l->old[l->counter].type;
    const value limit = r->copy[l->limit], has_iterations = is_within ? 0 : build_2(b, OP_LT, counter, limit);
    const value last = build_2(b, OP_SUB, limit, build_integer(b, of, 1));
    const value later = build_2(b, OP_ADD, counter, build_integer(b, of, ahead));
    value *values = is_within ? r->within[ahead] : r->before[ahead];
    values[l->counter] = build_2(b, OP_MIN, later, last);
    for (value v = l->body; v < l->end; v++) {
        if (!l->of[v].is_staged)
            continue;
        if (is_within && ahead < l->of[v].lead) {
            values[v] = r->carried[ahead][v];
            continue;
        }
        ir_inst inst = translate(b, l->old[v], r->copy);
        for (int k = 0; k < 3; k++)
            if (is_in_body(l, l->old[v].args[k]) || l->old[v].args[k] == l->counter)
                inst.args[k] = values[l->old[v].args[k]];
        if (has_iterations && (inst.op == IR_GATHER || inst.op == IR_GATHER_SLOT))
            inst.args[2] = build_2(b, OP_AND, inst.args[2], has_iterations);
        if (is_within && inst.op == OP_SQRT && divider_uses(&l->old[v]))
            inst.op = OP_SQRT_SPREAD;
        values[v] = build(b, inst);
    }
}

static void copy_range(rewriter *r, const ir_inst *old, value first, value end)
{
    for (value v = first; v < end; v++)
        r->copy[v] = build(&r->b, translate(&r->b, old[v], r->copy));
}

/* The rest of the body reads the divider's results through OP_AHEAD. */
static void copy_body(rewriter *r, const loop *l)
{
    for (value v = l->body; v < l->end; v++) {
        ir_inst inst = translate(&r->b, l->old[v], r->copy);
        for (int k = 0; k < 3 && !l->of[v].is_staged; k++) {
            const value arg = l->old[v].args[k];
            if (is_in_body(l, arg) && l->of[arg].lead && l->old[arg].type == SCALAR_F64)
                inst.args[k] = build_2(&r->b, OP_AHEAD, r->carried[0][arg], inst.args[k]);
        }
        r->copy[v] = build(&r->b, inst);
    }
}

static void rewrite_loop(rewriter *r, const loop *l)
{
    for (int ahead = 0; ahead < l->stages; ahead++)
        build_iteration(r, l, r->copy[l->old[l->counter].args[0]], ahead, false);
    for (value v = l->body; v < l->end; v++)
        for (int ahead = 0; ahead < l->of[v].lead; ahead++)
            r->carried[ahead][v] =
                BUILD(&r->b, IR_CARRY, l->old[v].type, .args = {r->before[ahead][v]}, .name = "ahead");
    copy_range(r, l->old, l->first_carry, l->body);
    copy_body(r, l);
    for (int ahead = 1; ahead <= l->stages; ahead++)
        build_iteration(r, l, r->copy[l->counter], ahead, true);
    for (value v = l->body; v < l->end; v++)
        for (int ahead = 0; ahead < l->of[v].lead; ahead++)
            inst_at(&r->b, r->carried[ahead][v])->args[1] = r->within[ahead + 1][v];
}

typedef LIST(loop) loop_list;

static loop_list choose_loops(arena *memory, const ir_kernel *kernel)
{
    loop_list chosen = {};
    role *roles = NEW(memory, role, kernel->code.count);
    for (value v = 1; v < kernel->code.count; v++) {
        loop l = {kernel->code.items, roles, .start = v};
        if (l.old[v].op == IR_LOOP && is_worth_staging(&l))
            PUSH(memory, chosen, l);
        else
            for (value inside = l.body; inside < l.end; inside++)
                roles[inside] = (role){};
    }
    return chosen;
}

void look_ahead(arena *memory, ir_kernel *kernel)
{
    loop_list chosen = choose_loops(memory, kernel);
    if (!chosen.count)
        return;
    split_cubes(memory, kernel, chosen.items[0].of);
    chosen = choose_loops(memory, kernel);

    const ir_inst *old = kernel->code.items;
    const int count = kernel->code.count;
    rewriter r = {builder_new(memory), .copy = NEW(memory, value, count)};
    for (int ahead = 0; ahead < COUNT_OF(r.before); ahead++) {
        r.before[ahead] = NEW(memory, value, count);
        r.carried[ahead] = NEW(memory, value, count);
        r.within[ahead] = NEW(memory, value, count);
    }
    value rest = 1;
    for (int k = 0; k < chosen.count; k++) {
        copy_range(&r, old, rest, chosen.items[k].first_carry);
        rewrite_loop(&r, &chosen.items[k]);
        rest = chosen.items[k].end;
    }
    copy_range(&r, old, rest, count);
    relink_carries(&r.b, &kernel->code, r.copy);
    kernel->code = r.b.code;
    remove_dead_values(memory, kernel);
    find_varying(kernel);
}
