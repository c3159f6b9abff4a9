/* The one body printer. What is the same for all samples goes into a function
 * that the host runs once per launch; the body reads it from its arguments. */
#include "gen/emit/printer.h"
#include "gen/passes/passes.h"

#include <assert.h>
#include <string.h>

enum { LONGEST_INLINED = 64, MOST_PREFETCHED = 32 };

typedef struct {
    int count;
    value last_user;
    bool in_body; /* some user is not an invariant */
} usage;

typedef struct {
    value marker;
    int_list carries;
    bool diverges; /* some of a GPU's threads may skip it, or leave it sooner */
} open_block;

typedef struct {
    printer p;
    usage *uses;
    int *stretch; /* by value: which run of straight-line code it is in */
    const value *ends;
    LIST(open_block) open;
    int_list carries; /* that await their loop */
    const ir_inst *last_located;
    bool has_locals, may_tile;
} walk;

static void add_use(walk *w, value v, value user)
{
    usage *use = &w->uses[v];
    *use = (usage){use->count + 1, user, use->in_body || !w->p.code[user].is_invariant};
}

static bool is_unused(const walk *w, value v)
{
    return class_of(w->p.code[v].op) == IR_PURE && w->uses[v].count == 0;
}

static void count_uses(walk *w, int count)
{
    const ir_inst *code = w->p.code;
    for (value v = 1; v < count; v++) {
        w->stretch[v] = w->stretch[v - 1] + (class_of(code[v - 1].op) == IR_MARKER);
        for (int k = 0; k < 3; k++)
            if (k != 1 || !is_run(code, &code[v]))
                add_use(w, code[v].args[k], v);
        /* A run needs only the parts of its index that all lanes share. */
        for (value sum = is_run(code, &code[v]) ? code[v].args[1] : 0;
             code[sum].op == OP_ADD || code[sum].op == OP_SUB;) {
            const int k = consecutive_operand(code, &code[sum]);
            add_use(w, code[sum].args[1 - k], v);
            sum = code[sum].args[k];
        }
    }
    for (value v = count; v-- > 1;)
        for (int k = 0; is_unused(w, v) && k < 3; k++)
            w->uses[code[v].args[k]].count--;
}

PRINTF_LIKE(3) static void print_line(walk *w, const ir_inst *origin, const char *pattern, ...)
{
    text *out = w->p.body;
    text_print(out, "%*s", 4 * (w->open.count + 1), "");
    va_list values;
    va_start(values, pattern);
    text_vprint(out, pattern, values);
    va_end(values);
    const ir_inst *last = w->last_located;
    if (origin && origin->file && (!last || last->line != origin->line || last->file != origin->file)) {
        text_print(out, " /* %s:%d */", comment_text(w->p.memory, origin->file->name), origin->line);
        w->last_located = origin;
    }
    text_print(out, "\n");
}

static const char *name_value(walk *w, value v)
{
    const char *name = w->p.code[v].name;
    return w->p.spelled[v] = claim_numbered(&w->p.names, name ? name : "t");
}

static bool is_worth_inlining(const walk *w, value v, const char *spelled)
{
    const ir_inst *inst = &w->p.code[v];
    const usage use = w->uses[v];
    if (inst->op == IR_CONSTANT || inst->op == IR_ACTIVE || inst->op == IR_RANK)
        return true;
    if (use.count != 1 || inst->name || class_of(inst->op) != IR_PURE || strlen(spelled) > LONGEST_INLINED)
        return false;
    if (inst->is_invariant)
        return !use.in_body;
    /* Moving a value far down to its user would undo the schedule. */
    const int user = w->p.code[use.last_user].op;
    return w->stretch[v] == w->stretch[use.last_user] && user != IR_CARRY && use.last_user - v <= 3;
}

static void print_value(walk *w, value v)
{
    printer *p = &w->p;
    const ir_inst *inst = &p->code[v];
    const char *spelled = expression(p, v);
    if (is_worth_inlining(w, v, spelled)) {
        p->spelled[v] = spelled;
    } else if (!inst->is_invariant) {
        print_line(w, inst, "const %s %s = %s;", type_of(p, v), name_value(w, v), spelled);
    } else if (!w->uses[v].in_body) {
        text_print(p->prepare, "    const %s %s = %s;\n", type_of(p, v), name_value(w, v), spelled);
    } else {
        text_print(&p->fields, "    %s %s;\n", type_of(p, v), name_value(w, v));
        p->spelled[v] = format(p->memory, "args->%s", p->spelled[v]);
        text_print(p->prepare, "    %s = %s;\n", p->spelled[v], spelled);
        p->argument_bytes += 8;
    }
}

static bool depends_on_lanes(const walk *w, const ir_inst *marker)
{
    const ir_inst *code = w->p.code, *mask = &code[marker->args[1]];
    const bool is_all =
        !marker->args[1] || mask->op == IR_ACTIVE || (mask->op == IR_CONSTANT && mask->constant.i);
    return code[marker->args[0]].is_varying || !is_all;
}

/* Whether any lane has both of a marker's operands. */
static const char *any_lane(const walk *w, const ir_inst *marker)
{
    const printer *p = &w->p;
    const value condition = marker->args[0], mask = marker->args[1];
    if (p->code[condition].is_varying && !mask)
        return format(p->memory, "any_boolv(%s)", p->spelled[condition]);
    if (p->code[condition].is_varying)
        return format(p->memory, "any_boolv(and_boolv(%s, %s))", p->spelled[condition],
                      operand(p, mask, true));
    if (!depends_on_lanes(w, marker))
        return p->spelled[condition];
    return format(p->memory, "(%s && any_boolv(%s))", p->spelled[condition], operand(p, mask, true));
}

/* Steps through the MERGEs or EXIT_VALUEs after a region's end; 0 after the last. */
static value next_result(const walk *w, value v)
{
    for (v++; v < w->p.kernel->ir.code.count; v++) {
        const ir_inst *inst = &w->p.code[v];
        if (inst->op == IR_MERGE || inst->op == IR_EXIT_VALUE)
            return v;
        if (class_of(inst->op) == IR_MARKER)
            break;
    }
    return 0;
}

static void declare_variable(walk *w, value v, value initial)
{
    const printer *p = &w->p;
    const ir_inst *inst = &p->code[v];
    const char *zero = inst->is_varying ? format(p->memory, "splat_%s(0)", type_of(p, v)) : "0";
    print_line(w, NULL, "%s %s = %s;", type_of(p, v), name_value(w, v),
               initial ? operand(p, initial, inst->is_varying) : zero);
}

static void assign(walk *w, value variable, value v)
{
    print_line(w, NULL, "%s = %s;", w->p.spelled[variable],
               operand(&w->p, v, w->p.code[variable].is_varying));
}

static open_block *innermost(const walk *w)
{
    assert(w->open.count > 0);
    return &w->open.items[w->open.count - 1];
}

static bool is_refilled(const walk *w, value loop)
{
    return w->p.kernel->ir.refilled_loop && w->p.code[loop].constant.i == w->p.kernel->ir.refilled_loop;
}

static void open_region(walk *w, value v)
{
    const ir_inst *inst = &w->p.code[v];
    for (value result = next_result(w, w->ends[v]); result; result = next_result(w, result))
        declare_variable(w, result, inst->op == IR_GUARD ? w->p.code[result].args[0] : 0);
    if (inst->op == IR_GUARD)
        print_line(w, inst, "if (%s) {", any_lane(w, inst));
    else
        print_line(w, inst, is_refilled(w, v) ? "for (int idle = 0;;) {" : "for (;;) {");
    const bool diverges =
        (w->open.count && innermost(w)->diverges) || (inst->op == IR_GUARD && depends_on_lanes(w, inst));
    PUSH(w->p.memory, w->open, (open_block){v, w->carries, diverges});
    w->carries = (int_list){0};
}

static void print_refilled_exit(walk *w, const ir_inst *exit)
{
    const printer *p = &w->p;
    print_line(w, NULL, "if (stops_to_refill(and_boolv(%s), &idle, %d, &parked->going, i))",
               operands(p, exit, true), p->kernel->ir.patience);
}

static void print_exit(walk *w, value v)
{
    open_block *loop = innermost(w);
    const ir_inst *exit = &w->p.code[v];
    const value end = w->ends[loop->marker];
    for (value result = next_result(w, end); result; result = next_result(w, result))
        assign(w, result, w->p.code[result].args[0]);
    /* Every thread must help to load a tile, even one whose sample has stopped. */
    const string_list tiles = w->may_tile && !loop->diverges ? stage_tiles(&w->p, v, end) : (string_list){0};
    if (is_refilled(w, loop->marker))
        print_refilled_exit(w, exit);
    else if (tiles.count && depends_on_lanes(w, exit))
        print_line(w, NULL, "if (!%s || AETH_MAY_LEAVE_TILES(%s))", w->p.spelled[exit->args[0]],
                   operand(&w->p, exit->args[1], true));
    else
        print_line(w, NULL, "if (!%s)", any_lane(w, exit));
    print_line(w, NULL, "    break;");
    for (int k = 0; k < tiles.count; k++)
        print_line(w, NULL, "%s", tiles.items[k]);
    loop->diverges = loop->diverges || (!tiles.count && depends_on_lanes(w, exit));
}

/* All at once: one carried value may take another's old contents. */
static void advance_carries(walk *w, int_list carries)
{
    printer *p = &w->p;
    const char **next = NEW(p->memory, const char *, carries.count);
    for (int k = 0; k < carries.count; k++) {
        const ir_inst *carry = &p->code[carries.items[k]];
        next[k] = operand(p, carry->args[1], carry->is_varying);
        if (p->code[carry->args[1]].op == IR_CARRY) {
            const char *saved = claim_numbered(&p->names, "t");
            print_line(w, NULL, "const %s %s = %s;", type_of(p, carries.items[k]), saved, next[k]);
            next[k] = saved;
        }
    }
    for (int k = 0; k < carries.count; k++)
        if (p->code[carries.items[k]].args[1] != carries.items[k])
            print_line(w, NULL, "%s = %s;", p->spelled[carries.items[k]], next[k]);
}

static void close_region(walk *w, value v)
{
    if (w->p.code[v].op == IR_END_LOOP)
        advance_carries(w, innermost(w)->carries);
    else
        for (value result = next_result(w, v); result; result = next_result(w, result))
            assign(w, result, w->p.code[result].args[1]);
    w->open.count--;
    print_line(w, NULL, "}");
}

static void print_range(walk *w, value first, value end)
{
    for (value v = first; v < end; v++) {
        const ir_inst *inst = &w->p.code[v];
        switch (inst->op) {
        case IR_GUARD:
        case IR_LOOP: open_region(w, v); break;
        case IR_END_GUARD:
        case IR_END_LOOP: close_region(w, v); break;
        case IR_EXIT_UNLESS: print_exit(w, v); break;
        case IR_CARRY:
            declare_variable(w, v, inst->args[0]);
            PUSH(w->p.memory, w->carries, v);
            break;
        case IR_MERGE:
        case IR_EXIT_VALUE:
        case IR_SUBROUTINE:
        case IR_END_SUBROUTINE:
        case IR_PHASE:
        case IR_END_PHASE: break;
        default:
            if (is_unused(w, v))
                break;
            if (class_of(inst->op) != IR_EFFECT)
                print_value(w, v);
            else if (v >= w->p.printed_until)
                print_line(w, inst, "%s", effect(&w->p, v));
        }
    }
}

/* Returns where the kernel's own code starts. */
static value print_subroutines(walk *w)
{
    const char *prefix = w->p.kernel->prefix;
    value rest = 1;
    for (value v = 1; v < w->p.kernel->ir.code.count; v++) {
        if (w->p.code[v].op != IR_SUBROUTINE)
            continue;
        text_print(w->p.body,
                   "AETH_OUTLINE void %s(AETH_ARGUMENTS(%s_), %s_locals *local, AETH_LANES_ARGUMENT)\n{\n",
                   subroutine_name(&w->p, w->p.code[v].subject), prefix, prefix);
        print_range(w, rest, w->ends[v]);
        text_print(w->p.body, "}\n\n");
        rest = w->ends[v];
    }
    return rest;
}

static void print_prefetches(walk *w)
{
    printer *p = &w->p;
    for (value v = 1, count = 0; v < p->kernel->ir.code.count && count < MOST_PREFETCHED; v++) {
        const ir_inst *inst = &p->code[v], *component = &p->code[inst->args[0]];
        if (inst->op != IR_LOAD || component->op != IR_CONSTANT || !inst->is_varying)
            continue;
        print_line(w, NULL, "prefetch(%s, %d, %d, i);", array_of(p, inst->subject),
                   (int)component->constant.i, scalar_bytes(inst->type));
        count++;
    }
}

static void print_undoing(walk *w, const char *macro)
{
    printer *p = &w->p;
    for (int id = 0; id < p->module->unit->members.count; id++) {
        const decl *member = p->module->unit->members.items[id];
        if (p->is_reread[id])
            print_line(w, NULL, "%s(saved%d, %s, %s, %d * AETH_POLICY_WORDS(%s), i);", macro, id,
                       array_of(p, id),
                       has_wide_cells(member) ? "u64" : stored_type(stored_as(member->type.scalar)),
                       type_width(member->type), policy_constant(p->memory, member));
    }
}

static void print_state(text *out, const printer *p)
{
    static const char hook[] = "AETH_INLINE void %s_%s(AETH_ARGUMENTS(%s_), AETH_LANES_ARGUMENT)\n{\n%s}\n\n";
    const char *prefix = p->kernel->prefix;
    if (!p->state.length) {
        text_print(out, "AETH_STATELESS(%s_)\n\n", prefix);
        return;
    }
    text_print(out, "\ntypedef struct {\n%s} %s_state;\n\n", p->state.data, prefix);
    text_print(out, hook, prefix, "begin", prefix, p->begin.data);
    text_print(out, hook, prefix, "end", prefix, p->end.data);
}

static void begin_function(walk *w, const char *form, const char *name, const char *parameter)
{
    const char *prefix = w->p.kernel->prefix;
    text_print(w->p.body, "%s void %s_%s(AETH_ARGUMENTS(%s_), %sAETH_LANES_ARGUMENT)\n{\n", form, prefix,
               name, prefix, parameter);
    if (w->has_locals)
        print_line(w, NULL, "AETH_LOCALS(%s_);", prefix);
}

static void print_phases(walk *w, value first)
{
    static const char *const names[] = {"head", "loop", "tail"};
    const char *parked =
        format(w->p.memory, "AETH_UNUSED %s_parked *__restrict parked, ", w->p.kernel->prefix);
    for (phase part = PHASE_HEAD; part <= PHASE_TAIL; part++) {
        begin_function(w, "AETH_PHASE", names[part], parked);
        if (part == PHASE_HEAD)
            print_prefetches(w);
        value marker = first;
        while (marker < w->p.kernel->ir.code.count && w->p.code[marker].op != IR_PHASE)
            marker++;
        if (marker < w->p.kernel->ir.code.count && w->p.code[marker].subject == (int)part) {
            print_range(w, first, w->ends[marker]);
            first = w->ends[marker];
        }
        text_print(w->p.body, "}\n\n");
    }
}

static void print_body(walk *w, value first)
{
    const kernel_summary *kernel = w->p.kernel;
    const decl *launch = kernel->ir.source;
    const value counted = kernel->ordered_sinks ? end_of_appends(kernel) + 1 : kernel->ir.code.count;
    w->may_tile = !launch->group && launch->domain->kind != DECL_GRID && !launch->domain->is_global;
    begin_function(w, "AETH_INLINE", "body", "");
    print_prefetches(w);
    print_undoing(w, "AETH_SAVE_IF_COUNTING");
    print_range(w, first, counted);
    print_undoing(w, "AETH_RESTORE_IF_COUNTING");
    if (kernel->ordered_sinks)
        print_line(w, NULL, "AETH_ROWS_ARE_COUNTED(i);");
    print_range(w, counted, kernel->ir.code.count);
    text_print(w->p.body, "}\n\n");
}

int print_kernel(module *m, kernel_summary *kernel, text *body, text *prepare)
{
    arena scratch = {0}, *memory = &scratch;
    const int count = kernel->ir.code.count;
    const char *prefix = kernel->prefix;
    text functions = text_new(memory);
    walk w = {.p = {memory, m, kernel, kernel->ir.code.items, .spelled = NEW(memory, const char *, count),
                    .arrays = NEW(memory, const char *, m->unit->members.count),
                    .indexes = NEW(memory, const char *, m->unit->indexes.count),
                    .tiles = NEW(memory, const char *, count),
                    .copies = NEW(memory, const char *, m->unit->params.count),
                    .locals = NEW(memory, const char *, kernel->ir.locals.count), .names = {.memory = memory},
                    .fields = text_new(memory), .prepare = prepare, .body = &functions,
                    .is_reread = find_reread_members(memory, kernel),
                    .state_names = NEW(memory, const char **, m->unit->members.count),
                    .state = text_new(memory), .begin = text_new(memory), .end = text_new(memory)},
              .uses = NEW(memory, usage, count),
              .stretch = NEW(memory, int, count),
              .ends = find_region_ends(memory, &kernel->ir.code)};
    count_uses(&w, count);

    text_print(prepare, "AETH_PREPARE(%s_)\n{\n", prefix);
    w.has_locals = print_arrays(&w.p, &functions);
    (kernel->ir.refilled_loop ? print_phases : print_body)(&w, print_subroutines(&w));
    text_print(prepare, "}\n");

    const span where = kernel->ir.source->where;
    text_print(body, "/* %s (%s:%d): %s. */\n", kernel->ir.source->name->text,
               comment_text(memory, where.file->name), span_line(where), describe_work(memory, kernel));
    text_print(body, "typedef struct {\n%s} %s_args;\n",
               w.p.fields.length ? w.p.fields.data : "    char nothing;\n", prefix);
    print_state(body, &w.p);
    text_append(body, functions.data, functions.length);
    kernel->has_state = w.p.state.length > 0;
    kernel->has_tiles = w.p.tile_count > 0;
    arena_free(&scratch);
    return w.p.argument_bytes;
}
