/* Lowers one launch, or one constant. */
#include "dsl/ceilings.h"
#include "gen/lower/lowering.h"

#include <assert.h>

/* Wider members are cheaper to update in memory than to hold. */
enum { WIDEST_RESIDENT_MEMBER = 64 };

void set_line(lowering *l, span where)
{
    l->where = where;
    l->b.file = where.file;
    l->b.line = span_line(where);
}

void refuse(lowering *l, span where, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    if (!l->failed)
        error_at_v(l->unit->diags, where, pattern, values);
    va_end(values);
    l->failed = true;
}

/* Whether lowering should go on. */
bool spend(lowering *l, int64_t steps)
{
    const decl *launch = l->kernel->source;
    const span where = launch ? launch->where : (span){};
    if (steps > l->budget - l->steps || l->b.code.count > l->budget)
        refuse(l, where, "the module exceeds %d operations once inlined; use loops and smaller types",
               MAX_OPERATIONS);
    else if (l->nesting > MAX_TOTAL_NESTING)
        refuse(l, where, "once inlined, this is nested more than %d deep", MAX_TOTAL_NESTING);
    else
        l->steps += (int)steps;
    return !l->failed;
}

bool writes_own(const lowering *l, const decl *member)
{
    return change_to(l->kernel->source, member) == AT_OWN_SAMPLE;
}

void note_outgrown(lowering *l, const void *subject)
{
    *ENTRY(bool, *l->outgrown, subject) = l->must_restart = true;
}

bool has_outgrown(const lowering *l, const void *subject)
{
    return FIND(bool, *l->outgrown, subject) != nullptr;
}

value own_lanes(lowering *l)
{
    return l->kernel->source->group ? build_integer(&l->b, SCALAR_BOOL, true)
                                    : BUILD(&l->b, IR_ACTIVE, SCALAR_BOOL, .name = nullptr);
}

static void start(lowering *l)
{
    l->b = builder_new(l->memory);
    l->member_slots = l->bindings = l->functions = l->tables = l->table_ranges = l->requests =
        (map){.memory = l->memory};
    l->b.watches_bands = l->b.keeps_kinks = true;
    l->path = build_integer(&l->b, SCALAR_BOOL, true);
    new_slot(l, SLOT_ALIVE, SCALAR_BOOL, l->path);
    l->slots.items[ALIVE_SLOT].name = "alive";
    l->shared_slots = l->slots.count;
}

static void make_members_resident(lowering *l, const decl *launch)
{
    const int_list changed = map_ids(&launch->changes);
    for (int k = 0; k < changed.count; k++) {
        const int id = changed.items[k];
        const decl *member = l->unit->members.items[id];
        const int width = type_width(member->type);
        if (!writes_own(l, member) || has_outgrown(l, member) || width > WIDEST_RESIDENT_MEMBER ||
            has_wide_cells(member))
            continue;
        *ENTRY(int, l->member_slots, member) = l->slots.count;
        for (int component = 0; component < stored_width(member); component++) {
            const char *name = component_name(l, member->name->text, member->type, component % width);
            name = component < width ? name : format(l->memory, "%s_residual", name);
            const value load = BUILD(&l->b, IR_LOAD, stored_as(member->type.scalar), .subject = id,
                                     .name = name, .args = {build_integer(&l->b, SCALAR_I64, component)});
            const value loaded = build_unpack(&l->b, member->type.scalar, load);
            const int added = new_slot(l, SLOT_KEPT, member->type.scalar, loaded);
            l->slots.items[added].name = name;
            l->slots.items[added].load = load;
            l->slots.items[added].loaded = loaded;
        }
    }
    l->shared_slots = l->slots.count;
}

static void store_resident_members(lowering *l)
{
    const value always = build_integer(&l->b, SCALAR_BOOL, true);
    if (l->kernel->source->group && l->shared_slots > ALIVE_SLOT + 1)
        BUILD(&l->b, IR_AWAIT_GROUP, SCALAR_INVALID, .name = nullptr); /* until every lane has loaded them */
    for (int id = ALIVE_SLOT + 1; id < l->shared_slots; id++) {
        const slot s = l->slots.items[id];
        const ir_inst load = *inst_at(&l->b, s.load);
        const ir_inst last = *inst_at(&l->b, s.current);
        /* A stopped sample keeps its old value. Leaving that unwritten saves loading it. */
        const bool skips = last.op == IR_SELECT && last.subject == FOR_SAMPLES_ONLY &&
                           last.args[2] == s.loaded && !l->kernel->source->group;
        if (s.current != s.loaded)
            BUILD(&l->b, IR_STORE, load.type, .subject = load.subject,
                  .constant.i = skips ? UNLESS_STOPPED : 0,
                  .args = {load.args[0], build_pack(&l->b, skips ? last.args[1] : s.current),
                           skips ? last.args[0] : always});
    }
}

static void attempt(lowering *l, const decl *launch)
{
    start(l);
    lower_subroutines(l, launch);

    set_line(l, launch->where);
    make_members_resident(l, launch);
    l->slots.items[ALIVE_SLOT].current = own_lanes(l);
    value *sample = NEW(l->memory, value, 1);
    *sample = BUILD(&l->b, IR_SAMPLE, SCALAR_I64, .name = nullptr);
    if (launch->parameters.count)
        bind_variable(l, launch->parameters.items[0],
                      launch->domain->kind == DECL_GRID ? own_cell(l, launch->domain) : sample);
    lower_inline(l, launch, l->slots.count);
    set_line(l, launch->body->where);
    store_resident_members(l);
    l->kernel->code = l->b.code;
}

bool lower_kernel(arena *memory, program *unit, const decl *launch, bool contract, int *budget,
                  ir_kernel *kernel)
{
    arena scratch = {};
    map outgrown = {.memory = &scratch};
    lowering l;
    do {
        arena_free(memory);
        *kernel = (ir_kernel){.unit = unit, .source = launch};
        l = (lowering){memory,           unit, .kernel = kernel, .contract = contract, .outgrown = &outgrown,
                       .budget = *budget};
        attempt(&l, launch);
    } while (l.must_restart && !l.failed);
    arena_free(&scratch);
    *budget -= kernel->code.count;
    return !l.failed;
}

static bool evaluate(program *unit, const expr *e, number *values, bool contract)
{
    arena scratch = {};
    ir_kernel kernel = {.unit = unit};
    lowering l = {&scratch,         unit, .kernel = &kernel, .contract = contract, .budget = MAX_OPERATIONS,
                  .where = e->where};
    start(&l);
    const value *results = lower_expr(&l, e);
    check_bands(&l);
    for (int k = 0; !l.failed && k < type_width(e->type); k++) {
        assert(is_constant(&l.b, results[k]));
        values[k] = inst_at(&l.b, results[k])->constant;
    }
    arena_free(&scratch);
    return !l.failed;
}

bool evaluate_contracted(program *unit, const expr *e, number *values)
{
    return evaluate(unit, e, values, true);
}

bool evaluate_uncontracted(program *unit, const expr *e, number *values)
{
    return evaluate(unit, e, values, false);
}
