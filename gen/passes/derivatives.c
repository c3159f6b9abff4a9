/* Replaces every DERIVATIVE with the code that computes it. A derivative of a
 * derivative waits for a later stage, when the inner one is ordinary code. */
#include "gen/passes/derivatives.h"

#include "dsl/ceilings.h"
#include "gen/passes/passes.h"

enum {
    MOST_EFFORT = 20 * MAX_OPERATIONS, /* instructions traced or copied, by all stages together */
    EFFORT_PER_STEP = 16,
};

static const char too_large[] =
    "the derivatives of this kernel are too many or too large; use loops and smaller types";

int direction_of(const job *j, value seed)
{
    for (int d = 0; d < j->seeds.count; d++)
        if (j->seeds.items[d] == seed)
            return d;
    return -1;
}

value add_product(stage *g, value sum, value x, value y)
{
    if (sum && g->contract)
        return build_3(&g->b, OP_FMA, x, y, sum);
    const value product = build_2(&g->b, OP_MUL, x, y);
    return sum ? build_2(&g->b, OP_ADD, sum, product) : product;
}

value inverse_power_slope(const job *j, value v, value weight)
{
    stage *g = j->stage;
    builder *b = &g->b;
    const scalar of = g->old[v].type;
    const inverse_power power = step_at(j, v)->power;
    const value reciprocal = build_2(b, OP_DIV, build_integer(b, of, 1), g->copy[power.base]);
    return build_2(b, OP_MUL, build_2(b, OP_MUL, weight, g->copy[v]),
                   build_2(b, OP_MUL, build_integer(b, of, -power.power), reciprocal));
}

/* Their derivatives skip the chain of products, which also keeps them in range whenever the value is. */
static inverse_power as_inverse_power(const job *j, const ir_inst *inst)
{
    enum { HIGHEST = 1024 };
    const step *x = step_at(j, inst->args[0]), *y = step_at(j, inst->args[1]);
    const inverse_power left = x->power, right = y->power;
    if (inst->op == OP_DIV && !x->moves)
        return (inverse_power){inst->args[1], 1, false};
    if (inst->op == OP_MUL && (!x->moves || !y->moves))
        return (inverse_power){left.base ? left.base : right.base, left.power + right.power, true};
    if (inst->op == OP_MUL && left.base == right.base && left.power + right.power <= HIGHEST)
        return (inverse_power){left.base, left.power + right.power, false};
    return (inverse_power){};
}

/* Reports against the grad or jacobian that the DERIVATIVE belongs to. */
static bool refuse(const stage *g, value derivative, const char *reason)
{
    error_at(g->kernel->unit->diags, g->kernel->derivatives.items[g->old[derivative].subject], "%s", reason);
    return false;
}

typedef LIST(job *) job_list;

static job_list find_jobs(stage *g)
{
    job_list jobs = {};
    job **by_seed = NEW(g->memory, job *, g->count), *newest = nullptr;
    for (value v = 1; v < g->count; v++) {
        const ir_inst *inst = &g->old[v];
        if (inst->op != IR_DERIVATIVE)
            continue;
        job **j = &by_seed[inst->args[1]];
        if (!*j || g->old[(*j)->asked.items[0]].subject != inst->subject) {
            if (!newest || g->old[newest->asked.items[0]].subject != inst->subject ||
                newest->seeds.count == MOST_DIRECTIONS) {
                newest = arena_copy(g->memory, &(job){.stage = g}, 1, sizeof(job));
                PUSH(g->memory, jobs, newest);
            }
            *j = newest;
            PUSH(g->memory, newest->seeds, inst->args[1]);
        }
        PUSH(g->memory, (*j)->asked, v);
    }
    return jobs;
}

static void take_on(job *j)
{
    stage *g = j->stage;
    j->is_reversed = suits_reverse(j);
    for (int k = 0; k < j->asked.count; k++)
        g->asking[j->asked.items[k]] = j;
    for (int n = 0; n < j->path.count; n++) {
        const value v = j->path.items[n];
        j->steps[n].power = as_inverse_power(j, &g->old[v]);
        if (!j->is_reversed) {
            j->steps[n].next = g->steps[v];
            g->steps[v] = &j->steps[n];
        }
    }
}

/* Copies one instruction, and checks any bands that the jobs have built. */
static value copy_checked(builder *b, ir_inst inst)
{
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

static bool copy_with_steps(stage *g, value v)
{
    const ir_inst inst = translate(&g->b, g->old[v], g->copy);
    announce(g, v);
    g->copy[v] = copy_checked(&g->b, inst);
    for (step *s = g->steps[v]; s; s = s->next) {
        const int arrays = g->kernel->locals.count;
        if (s == s->job->steps)
            add_shadows(s->job);
        if (g->kernel->locals.count > arrays && local_bytes(g->kernel) > MAX_LOCAL_BYTES)
            return refuse(g, s->job->asked.items[0],
                          "this derivative needs too many copies of an indexed array; take it by fewer "
                          "components");
        s->tangent = tangent_of(s, v, &inst);
        if (g->b.code.count > MAX_OPERATIONS)
            return refuse(g, s->job->asked.items[0], too_large);
    }
    return true;
}

static bool answer(const job *j, value v)
{
    stage *g = j->stage;
    const value *args = g->old[v].args;
    g->copy[v] = j->is_reversed ? answer_in_reverse(j, v) : along(j, args[0], direction_of(j, args[1]));
    return g->b.code.count <= MAX_OPERATIONS || refuse(g, v, too_large);
}

/* Returns false after reporting an error. */
static bool run_stage(stage *g, job_list jobs, int64_t *effort)
{
    g->ends = find_region_ends(g->memory, &g->kernel->code);
    g->asking = NEW(g->memory, job *, g->count);
    g->steps = NEW(g->memory, step *, g->count);
    g->latest_access = NEW(g->memory, const step *, g->kernel->locals.count);
    tracer *t = new_tracer(g);
    bool has_work = false;
    *effort += g->count;
    for (int k = 0; k < jobs.count; k++) {
        if (trace(t, jobs.items[k], effort)) {
            take_on(jobs.items[k]);
            has_work = true;
        }
        *effort += (int64_t)EFFORT_PER_STEP * jobs.items[k]->path.count;
        if (*effort > MOST_EFFORT)
            return refuse(g, jobs.items[k]->asked.items[0], too_large);
    }
    if (!has_work)
        return refuse(g, jobs.items[0]->asked.items[0],
                      "a loop feeds this derivative back into its own expression, through a variable or any "
                      "part of an array; keep it in another, or take it by a 'let' inside the loop");

    g->b = builder_new(g->memory);
    g->b.keeps_kinks = true;
    g->copy = NEW(g->memory, value, g->count);
    for (value v = 1; v < g->count; v++)
        if (!(g->asking[v] ? answer(g->asking[v], v) : copy_with_steps(g, v)))
            return false;
    relink_carries(&g->b, &g->kernel->code, g->copy);
    g->kernel->code = g->b.code;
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

bool differentiate(arena *memory, ir_kernel *kernel, bool contract)
{
    arena scratch[2] = {{}, {}}; /* the code of one stage lasts through the next */
    int64_t effort = 0;
    bool succeeded = true;
    for (int turn = 0; succeeded; turn = !turn) {
        arena_free(&scratch[turn]);
        stage g = {&scratch[turn], memory, kernel, contract, kernel->code.items, .count = kernel->code.count};
        const job_list jobs = find_jobs(&g);
        if (!jobs.count)
            break;
        succeeded = run_stage(&g, jobs, &effort);
    }
    if (succeeded)
        drop_copies(memory, kernel);
    arena_free(&scratch[0]);
    arena_free(&scratch[1]);
    return succeeded;
}
