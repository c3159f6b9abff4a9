/* Calls are inlined, so that terms fuse and share their work. A large fn with
 * several calls becomes a subroutine instead, which keeps the output linear. */
#include "gen/lower/lowering.h"

enum { SMALLEST_SUBROUTINE = 100, MOST_INLINED = 1500, STEPS_PER_OPERATION = 16 };

typedef struct {
    const value *values;
    const place *alias; /* instead */
} argument;

typedef struct {
    int calls, inlined; /* how often, and how many operations in all */
    bool is_visited, is_subroutine, can_fault;
    /* A subroutine could not see members held in values, a group's lanes, or that a cell is a neighbour. */
    bool stays_inline;
    int result, mask; /* local arrays of a subroutine */
} function_state;

static function_state *state_of(lowering *l, const decl *function)
{
    return ENTRY(function_state, l->functions, function);
}

/* The arguments are bound already. */
const value *lower_inline(lowering *l, const decl *function, int first_slot)
{
    check_bands(l);
    const int first_change = l->trail.count;
    const frame caller = l->frame;
    l->frame = (frame){.function = function};
    l->frame.returned = new_slot(l, SLOT_KEPT, SCALAR_BOOL, build_integer(&l->b, SCALAR_BOOL, false));
    l->frame.result = l->slots.count;
    for (int k = 0; k < type_width(function->type); k++)
        new_slot(l, SLOT_KEPT, function->type.scalar, 0);

    lower_stmt(l, function->body);
    if (function->kind == DECL_TERM)
        round_planes(l, first_change);
    const value *results = pop_slots(l, l->frame.result, function->type);
    l->slots.count = first_slot;
    l->frame = caller;
    return results;
}

static void lower_subroutine(lowering *l, const decl *function)
{
    function_state *state = state_of(l, function);
    const type flag = scalar_type(SCALAR_BOOL);
    const int first_slot = l->slots.count;
    state->mask = new_local(l, "alive", flag, function->where);
    state->result = new_local(l, function->name->text, function->type, function->where);

    set_line(l, function->where);
    BUILD(&l->b, IR_SUBROUTINE, SCALAR_INVALID, .subject = function->id);
    write_slot(l, ALIVE_SLOT, load_local(l, state->mask, flag)[0]);
    const value entered = read_slot(l, ALIVE_SLOT);
    for (int k = 0; k < function->parameters.count; k++) {
        const variable *parameter = function->parameters.items[k];
        if (has_outgrown(l, parameter) && !parameter->is_differentiated)
            binding_of(l, parameter)->path = l->path;
        else
            bind_variable(l, parameter, load_local(l, local_of(l, parameter), parameter->type));
    }
    store_local(l, state->result, function->type, lower_inline(l, function, first_slot));

    const value alive = read_slot(l, ALIVE_SLOT);
    state->can_fault = alive != entered;
    if (state->can_fault)
        store_local(l, state->mask, flag, &alive);
    l->checked.count = l->seeds = 0;
    BUILD(&l->b, IR_END_SUBROUTINE, SCALAR_INVALID, .name = nullptr);
}

/* Those that `caller` reaches, callees first. */
void lower_subroutines(lowering *l, const decl *caller)
{
    function_state *state = state_of(l, caller);
    state->is_visited = true;
    for (int k = 0; k < caller->accesses.count; k++) {
        const access_record *access = &caller->accesses.items[k];
        const decl *used = access->site->decl;
        if (access->kind == ACCESS_CALL && !state_of(l, used)->is_visited)
            lower_subroutines(l, used);
        state->stays_inline |= access->kind == ACCESS_CALL  ? state_of(l, used)->stays_inline
                               : access->kind < ACCESS_CALL ? writes_own(l, used)
                                                            : access->kind == ACCESS_GROUP;
    }
    for (int k = 0; k < caller->parameters.count; k++)
        state->stays_inline |=
            caller->parameters.items[k]->domain && caller->parameters.items[k]->domain->kind == DECL_GRID;
    state->is_subroutine = has_outgrown(l, caller);
    if (state->is_subroutine)
        lower_subroutine(l, caller);
}

static const value *call_subroutine(lowering *l, const decl *function, const argument *args)
{
    builder *b = &l->b;
    const function_state *state = state_of(l, function);
    const type flag = scalar_type(SCALAR_BOOL);
    for (int k = 0; k < function->parameters.count; k++) {
        const variable *parameter = function->parameters.items[k];
        store_local(l, local_of(l, parameter), parameter->type,
                    args[k].alias ? read_place(l, args[k].alias) : args[k].values);
    }
    const value active = active_mask(l);
    store_local(l, state->mask, flag, &active);
    BUILD(b, IR_CALL, SCALAR_INVALID, .subject = function->id);
    if (state->can_fault)
        stop_unless(l, load_local(l, state->mask, flag)[0]);
    return load_local(l, state->result, function->type);
}

static const value *call_inline(lowering *l, const decl *function, const argument *args)
{
    const int cost = l->b.cost, steps = l->steps, first_slot = l->slots.count, seeds = l->seeds;
    bool has_alias = false; /* which a subroutine would have to copy */
    for (int k = 0; k < function->parameters.count; k++) {
        if (args[k].alias)
            bind_alias(l, function->parameters.items[k], args[k].alias);
        else
            bind_variable(l, function->parameters.items[k], args[k].values);
        has_alias = has_alias || (args[k].alias && type_width(args[k].alias->type) > SMALLEST_SUBROUTINE);
    }
    const value *results = lower_inline(l, function, first_slot);
    l->seeds = seeds;

    function_state *state = state_of(l, function);
    const int size = l->b.cost - cost + (l->steps - steps) / STEPS_PER_OPERATION;
    state->calls++;
    state->inlined += size;
    if (function->kind == DECL_FN && !state->stays_inline && !l->seeds && !has_alias && state->calls > 1 &&
        size >= SMALLEST_SUBROUTINE && state->inlined > MOST_INLINED)
        note_outgrown(l, function);
    return results;
}

/* Not constants, which would hide the code that depends on them. */
static const value *placeholders(lowering *l, type of)
{
    value *values = new_values(l, of);
    for (int k = 0; k < type_width(of); k++)
        values[k] = BUILD(&l->b, IR_LOCAL_LOAD, of.scalar, .name = nullptr);
    return values;
}

const value *lower_call(lowering *l, const expr *call)
{
    const decl *function = call->decl;
    argument *args = NEW(l->memory, argument, call->args.count);
    for (int k = 0; k < call->args.count; k++) {
        args[k].alias = unchanging_place(l, function->parameters.items[k], call->args.items[k]);
        args[k].values = args[k].alias ? nullptr : lower_expr(l, call->args.items[k]);
    }
    /* Derivatives are taken through inlined code only. */
    if (state_of(l, function)->is_subroutine && !l->seeds)
        return call_subroutine(l, function, args);
    if (has_outgrown(l, function) && !l->seeds)
        return placeholders(l, function->type); /* this attempt will be discarded */
    const value *results = call_inline(l, function, args);
    set_line(l, call->where);
    return results;
}
