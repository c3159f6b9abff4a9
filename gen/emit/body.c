/* The one body printer. What is the same for all samples goes into a function
 * that the host runs once per launch; the body reads it from its arguments. */
#include "gen/emit/body.h"

#include <assert.h>
#include <string.h>

enum { LONGEST_INLINED = 64 };

static void add_use(walk *w, value v, value user)
{
    usage *use = &w->uses[v];
    *use = (usage){use->count + 1, user, use->in_body || !w->p.code[user].is_invariant};
}

static bool is_unused(const walk *w, value v)
{
    return class_of(w->p.code[v].op) == IR_PURE && w->p.code[v].op != IR_EXPECT && w->uses[v].count == 0;
}

void count_uses(walk *w, int count)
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

void print_line(walk *w, const ir_inst *origin, const char *pattern, ...)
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

void print_lines(walk *w, string_list lines)
{
    for (int k = 0; k < lines.count; k++)
        print_line(w, nullptr, "%s", lines.items[k]);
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

static const char *shared_invariant(const walk *w, value v, const char *spelled)
{
    for (int k = 0; w->p.is_quick && k < w->invariants.count; k++) {
        const known_invariant known = w->invariants.items[k];
        if (strcmp(known.expression, spelled) == 0 && (!w->uses[v].in_body || strstr(known.name, "->")))
            return known.name;
    }
    return nullptr;
}

static void print_invariant(walk *w, value v, const char *spelled)
{
    printer *p = &w->p;
    if ((p->spelled[v] = shared_invariant(w, v, spelled)))
        return;
    if (w->uses[v].in_body) {
        text_print(&p->fields, "    %s %s;\n", type_of(p, v), name_value(w, v));
        p->spelled[v] = format(p->memory, "args->%s", p->spelled[v]);
        text_print(p->prepare, "    %s = %s;\n", p->spelled[v], spelled);
        p->argument_bytes += 8;
    } else {
        text_print(p->prepare, "    const %s %s = %s;\n", type_of(p, v), name_value(w, v), spelled);
    }
    PUSH(p->memory, w->invariants, (known_invariant){spelled, p->spelled[v]});
}

static void print_value(walk *w, value v)
{
    printer *p = &w->p;
    const ir_inst *inst = &p->code[v];
    const char *spelled = expression(p, v);
    if (inst->op == IR_PLACES) {
        print_line(w, inst, "AETH_PLACES(%s, %s);", name_value(w, v), spelled);
    } else if (inst->op == IR_EXPECT) {
        print_line(w, inst, "AETH_EXPECT(%s, %s);", spelled,
                   p->code[w->open.items[0].marker].subject ? "n" : "0");
        p->spelled[v] = "true";
    } else if (inst->op == IR_KEEP) {
        text_print(&w->kept, "    %s %s[AETH_STAGED];\n", type_of(p, v), name_value(w, v));
        print_line(w, nullptr, "%s = %s;", p->spelled[v] = format(p->memory, "%s[n]", p->spelled[v]),
                   spelled);
    } else if (is_worth_inlining(w, v, spelled)) {
        p->spelled[v] = spelled;
    } else if (inst->is_invariant) {
        print_invariant(w, v, spelled);
    } else {
        print_line(w, inst, "const %s %s = %s;", type_of(p, v), name_value(w, v), spelled);
    }
}

static bool depends_on_lanes(const walk *w, const ir_inst *marker)
{
    const ir_inst *code = w->p.code, *mask = &code[marker->args[1]];
    const bool is_all = !marker->args[1] || mask->op == IR_ACTIVE || is_always_true(mask);
    return code[marker->args[0]].is_varying || !is_all;
}

/* Whether any lane has both of a marker's operands. */
static const char *any_lane(const walk *w, const ir_inst *marker)
{
    const printer *p = &w->p;
    const value condition = marker->args[0], mask = marker->args[1];
    if (p->code[condition].is_varying && (!mask || is_always_true(&p->code[mask])))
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
    const char *zero = number_literal(p->memory, inst->type, (number){});
    zero = inst->is_varying ? format(p->memory, "splat_%s(%s)", type_of(p, v), zero) : zero;
    print_line(w, nullptr, "%s %s = %s;", type_of(p, v), name_value(w, v),
               initial ? operand(p, initial, inst->is_varying) : zero);
}

static void assign(walk *w, value variable, value v)
{
    print_line(w, nullptr, "%s = %s;", w->p.spelled[variable],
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
    w->carries = (int_list){};
}

static void print_refilled_exit(walk *w, const ir_inst *exit)
{
    const printer *p = &w->p;
    print_line(w, nullptr, "if (stops_to_refill(and_boolv(%s), &idle, %d, &parked->going, i))",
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
    const string_list tiles = w->may_tile && !loop->diverges ? stage_tiles(&w->p, v, end) : (string_list){};
    if (is_refilled(w, loop->marker))
        print_refilled_exit(w, exit);
    else if (tiles.count && depends_on_lanes(w, exit))
        print_line(w, nullptr, "if (!%s || AETH_MAY_LEAVE_TILES(%s))", w->p.spelled[exit->args[0]],
                   operand(&w->p, exit->args[1], true));
    else
        print_line(w, nullptr, "if (!%s)", any_lane(w, exit));
    print_line(w, nullptr, "    break;");
    print_lines(w, tiles);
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
            print_line(w, nullptr, "const %s %s = %s;", type_of(p, carries.items[k]), saved, next[k]);
            next[k] = saved;
        }
    }
    for (int k = 0; k < carries.count; k++)
        if (p->code[carries.items[k]].args[1] != carries.items[k])
            print_line(w, nullptr, "%s = %s;", p->spelled[carries.items[k]], next[k]);
}

static void close_region(walk *w, value v)
{
    if (w->p.code[v].op == IR_END_LOOP)
        advance_carries(w, innermost(w)->carries);
    else
        for (value result = next_result(w, v); result; result = next_result(w, result))
            assign(w, result, w->p.code[result].args[1]);
    w->open.count--;
    print_line(w, nullptr, "}");
}

static void open_stage(walk *w, value v)
{
    print_line(w, nullptr, "for (int n = 0; n < vectors; n++) {");
    PUSH(w->p.memory, w->open, (open_block){.marker = v});
    print_line(w, nullptr, "AETH_UNUSED const lanes i = lanes_further(block, (i64)n * AETH_LANES);");
}

void print_range(walk *w, value first, value end)
{
    for (value v = first; v < end; v++) {
        const ir_inst *inst = &w->p.code[v];
        switch (inst->op) {
        case IR_GUARD:
        case IR_LOOP: open_region(w, v); break;
        case IR_STAGE: open_stage(w, v); break;
        case IR_END_STAGE:
            if (w->p.code[innermost(w)->marker].subject)
                print_lines(w, prefetches(&w->p));
            [[fallthrough]];
        case IR_END_GUARD:
        case IR_END_LOOP: close_region(w, v); break;
        case IR_EXIT_UNLESS: print_exit(w, v); break;
        case IR_CARRY:
            declare_variable(w, v, inst->args[0]);
            PUSH(w->p.memory, w->carries, v);
            break;
        case IR_INTERIOR: w->interior = operands(&w->p, inst, false); break;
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
