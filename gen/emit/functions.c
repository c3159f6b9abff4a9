/* The C functions and types of one kernel: its arguments, state, subroutines, and its body or phases. */
#include "gen/emit/body.h"
#include "gen/passes/passes.h"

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

static void print_undoing(walk *w, const char *macro)
{
    printer *p = &w->p;
    const int_list ids = map_ids(&p->reread);
    for (int k = 0; k < ids.count; k++) {
        const int id = ids.items[k];
        const decl *member = p->module->unit->members.items[id];
        print_line(w, nullptr, "%s(saved%d, %s, %s, %d * AETH_POLICY_WORDS(%s), i);", macro, id,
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
        print_line(w, nullptr, "AETH_LOCALS(%s_);", prefix);
}

static void print_phases(walk *w, value first)
{
    static const char *const names[] = {"head", "loop", "tail"};
    const char *parked =
        format(w->p.memory, "AETH_UNUSED %s_parked *__restrict parked, ", w->p.kernel->prefix);
    for (phase part = PHASE_HEAD; part <= PHASE_TAIL; part++) {
        begin_function(w, "AETH_PHASE", names[part], parked);

        value marker = first;
        while (marker < w->p.kernel->ir.code.count && w->p.code[marker].op != IR_PHASE)
            marker++;
        if (marker < w->p.kernel->ir.code.count && w->p.code[marker].subject == (int)part) {
            print_range(w, first, w->ends[marker]);
            first = w->ends[marker];
        }
        if (part == PHASE_HEAD)
            print_lines(w, prefetches(&w->p));
        text_print(w->p.body, "}\n\n");
    }
}

/* A GPU's thread leaves a loop when its sample stops. If a uniform value that the loop carries is used
 * afterwards, that thread has an older one, and may take another way past the tiles. */
static bool keeps_threads_in_step(const walk *w)
{
    const ir_inst *code = w->p.code;
    const int count = w->p.kernel->ir.code.count;
    value *carried_by = NEW(w->p.memory, value, count);
    for (value loop = 1; loop < count; loop++) {
        if (code[loop].op != IR_LOOP)
            continue;
        value exit = loop + 1;
        while (code[exit].op != IR_EXIT_UNLESS)
            exit = opens_region(code[exit].op) ? w->ends[exit] : exit + 1;
        const ir_inst *mask = &code[code[exit].args[1]];
        for (value v = loop - 1; mask->is_varying && mask->op != IR_ACTIVE && code[v].op == IR_CARRY; v--)
            carried_by[v] = loop;
    }
    for (value v = 1; v < count; v++) {
        for (int k = 0; k < 3; k++) {
            const value arg = code[v].args[k], loop = code[arg].is_varying ? 0 : carried_by[arg];
            if (loop && (v > w->ends[loop] || (v < loop && carried_by[v] != loop)))
                return false;
        }
    }
    return true;
}

static void print_body(walk *w, value first)
{
    const kernel_summary *kernel = w->p.kernel;
    const decl *launch = kernel->ir.source;
    const value counted = kernel->ordered_sinks ? end_of_appends(kernel) + 1 : kernel->ir.code.count;
    w->may_tile = !launch->group && launch->domain->kind != DECL_GRID && !launch->domain->is_global &&
                  keeps_threads_in_step(w);
    begin_function(w, "AETH_INLINE", "body", "");
    print_undoing(w, "AETH_SAVE_IF_COUNTING");
    print_range(w, first, counted);
    print_undoing(w, "AETH_RESTORE_IF_COUNTING");
    if (kernel->ordered_sinks)
        print_line(w, nullptr, "AETH_ROWS_ARE_COUNTED(i);");
    print_range(w, counted, kernel->ir.code.count);
    if (!kernel->ir.quick)
        print_lines(w, prefetches(&w->p));
    text_print(w->p.body, "}\n\n");
}

static void start_walk(walk *w, const kernel_summary *kernel, text *body)
{
    arena *memory = w->p.memory;
    const int count = kernel->ir.code.count;
    w->p.kernel = kernel;
    w->p.code = kernel->ir.code.items;
    w->p.body = body;
    w->p.spelled = NEW(memory, const char *, count);
    w->p.tiles = NEW(memory, const char *, count);
    w->p.printed_until = 0;
    w->uses = NEW(memory, usage, count);
    w->stretch = NEW(memory, int, count);
    w->ends = find_region_ends(memory, &kernel->ir.code);
    count_uses(w, count);
}

/* Indices that differ only at the ends of a domain are one in the quick form, which may then be alone in
 * reading a packed copy. The runtime refreshes just those that the kernel declares. */
static void declare_packed_reads(kernel_summary *kernel, const kernel_summary *quick)
{
    const int_list ids = map_ids(&quick->members);
    for (int k = 0; k < ids.count; k++)
        if (FIND(member_use, quick->members, ids.items[k])->packs)
            FIND(member_use, kernel->members, ids.items[k])->packs = true;
}

/* It shares the full body's arguments, state and sinks. */
static void print_quick_form(walk *w, kernel_summary *kernel, text *out)
{
    arena *memory = w->p.memory;
    kernel_summary *quick = arena_copy(memory, kernel, 1, sizeof *kernel);
    quick->ir = *kernel->ir.quick;
    quick->members = summarize(memory, &quick->ir).members;
    declare_packed_reads(kernel, quick);
    text *stages = NEW(memory, text, 1);
    *stages = text_new(memory);
    start_walk(w, quick, stages);
    w->p.is_quick = true;
    w->may_tile = false;
    w->kept = text_new(memory);
    if (w->has_locals)
        print_line(w, nullptr, "AETH_LOCALS(%s_);", kernel->prefix);
    print_range(w, 1, quick->ir.code.count);
    text_print(out, "AETH_QUICK(%s_)\n{\n%s%s    return vectors;\n}\n\n", kernel->prefix, w->kept.data,
               stages->data);
    kernel->interior = format(w->p.module->memory, "%s", w->interior ? w->interior : "0, INT64_MAX / 2");
    kernel->has_stages = w->kept.length > 0;
    kernel->may_repeat = is_idempotent(quick) && is_idempotent(kernel);
}

int print_kernel(module *m, kernel_summary *kernel, text *body, text *host)
{
    arena scratch = {}, *memory = &scratch;
    const char *prefix = kernel->prefix;
    text functions = text_new(memory), prepare = text_new(memory);
    walk w = {.p = {memory, m, .arrays.memory = memory, .packed.memory = memory, .indexes.memory = memory,
                    .copies.memory = memory, .locals = NEW(memory, const char *, kernel->ir.locals.count),
                    .names = {.memory = memory}, .fields = text_new(memory), .prepare = &prepare,
                    .reread = find_reread_members(memory, kernel), .state_names.memory = memory,
                    .state = text_new(memory), .begin = text_new(memory), .end = text_new(memory)}};
    start_walk(&w, kernel, &functions);
    w.has_locals = print_arrays(&w.p, &functions);
    (kernel->ir.refilled_loop ? print_phases : print_body)(&w, print_subroutines(&w));
    if (kernel->ir.quick)
        print_quick_form(&w, kernel, host);
    text_print(host, "AETH_PREPARE(%s_)\n{\n%s}\n", prefix, prepare.data);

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
