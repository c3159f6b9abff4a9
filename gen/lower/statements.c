/* Statements other than loops.
 *
 * return, break and continue only set flags. What follows them in the block
 * becomes a region for the lanes whose flags are still clear.
 */
#include "gen/lower/lowering.h"

static bool enter_unless_set(lowering *l, region_list *open, int flag)
{
    const value set = read_slot(l, flag);
    if (is_constant(&l->b, set))
        return is_integer_constant(&l->b, set, false);
    region r = enter_region(l, build_1(&l->b, OP_NOT, set), true);
    clear_flag_within(l, &r, flag);
    r.locals_are_dead = flag == l->frame.returned;
    PUSH(l->memory, *open, r);
    return true;
}

/* Returns false if no lane goes on. */
bool enter_rest(lowering *l, region_list *open, int loop_flag)
{
    return spend(l, 1) && enter_unless_set(l, open, l->frame.returned) &&
           (!loop_flag || enter_unless_set(l, open, loop_flag));
}

void leave_rest(lowering *l, region_list open)
{
    while (open.count-- > 0)
        apply_changes(l, leave_region(l, &open.items[open.count], (change_list){}));
}

static void lower_block(lowering *l, const stmt *s)
{
    const int first_slot = l->slots.count, seeds = l->seeds;
    region_list open = {};
    for (int k = 0; k < s->statements.count && enter_rest(l, &open, l->frame.skipping); k++)
        lower_stmt(l, s->statements.items[k]);
    leave_rest(l, open);
    l->seeds = seeds;
    l->slots.count = first_slot;
}

static void lower_let(lowering *l, const stmt *s)
{
    const place *alias =
        s->value && !s->unpacks ? unchanging_place(l, s->variables.items[0], s->value) : nullptr;
    if (alias) {
        bind_alias(l, s->variables.items[0], alias);
        return;
    }
    const value *values = s->value ? lower_expr(l, s->value) : nullptr;
    for (int k = 0; k < s->variables.count; k++) {
        const variable *v = s->variables.items[k];
        bind_variable(l, v, values);
        values = values ? values + type_width(v->type) : nullptr;
    }
}

static void lower_if(lowering *l, const stmt *s)
{
    const value condition = lower_expr(l, s->value)[0];
    if (is_constant(&l->b, condition)) {
        const stmt *taken = is_integer_constant(&l->b, condition, true) ? s->body : s->otherwise;
        if (taken)
            lower_stmt(l, taken);
        return;
    }
    const region first = enter_region(l, condition, true);
    lower_stmt(l, s->body);
    change_list changes = leave_region(l, &first, (change_list){});
    if (s->otherwise) {
        /* Only the faults of the first branch carry over into the second. */
        for (int k = 0; k < changes.count; k++) {
            if (changes.items[k].slot == ALIVE_SLOT) {
                write_slot(l, ALIVE_SLOT, changes.items[k].held);
                changes.items[k] = changes.items[--changes.count];
            }
        }
        const region second = enter_region(l, build_1(&l->b, OP_NOT, condition), true);
        lower_stmt(l, s->otherwise);
        changes = leave_region(l, &second, changes);
    }
    apply_changes(l, changes);
}

static void lower_assign(lowering *l, const stmt *s)
{
    const value *values = lower_expr(l, s->value);
    const place target = place_of(l, s->target);
    write_place(l, &target, values);
}

/* A sample that faults in any of the values appends nothing. */
static void lower_append(lowering *l, const stmt *s)
{
    const expr_list fields = s->value->args;
    const value **values = NEW(l->memory, const value *, fields.count);
    for (int k = 0; k < fields.count; k++)
        values[k] = lower_expr(l, fields.items[k]->args.items[0]);
    const value mask = effect_mask(l);
    BUILD(&l->b, IR_APPEND, SCALAR_INVALID, .subject = s->value->decl->id, .args = {0, 0, mask});
    for (int k = 0; k < fields.count; k++) {
        const decl *field = fields.items[k]->decl;
        for (int component = 0; component < type_width(field->type); component++)
            BUILD(&l->b, IR_FILL, stored_as(field->type.scalar), .subject = field->id,
                  .args = {build_integer(&l->b, SCALAR_I64, component),
                           build_pack(&l->b, values[k][component]), mask});
    }
}

static void lower_exit(lowering *l, const stmt *s)
{
    const value *results = s->value ? lower_expr(l, s->value) : nullptr;
    for (int k = 0; results && k < type_width(s->value->type); k++)
        write_slot(l, l->frame.result + k, results[k]);
    const value set = build_integer(&l->b, SCALAR_BOOL, true);
    write_slot(l, s->kind == STMT_RETURN ? l->frame.returned : l->frame.skipping, set);
    if (s->kind == STMT_BREAK)
        write_slot(l, l->frame.broke, set);
}

void lower_stmt(lowering *l, const stmt *s)
{
    if (s->kind != STMT_BLOCK)
        set_line(l, s->where);
    l->nesting++;
    switch (s->kind) {
    case STMT_BLOCK: lower_block(l, s); break;
    case STMT_LET: lower_let(l, s); break;
    case STMT_IF: lower_if(l, s); break;
    case STMT_FOR:
    case STMT_WHILE: lower_loop(l, s); break;
    case STMT_ASSIGN: lower_assign(l, s); break;
    case STMT_CLEAR: lower_clear(l, s); break;
    case STMT_SWAP:
    case STMT_REQUEST: lower_request(l, s); break;
    case STMT_REMOVE: BUILD(&l->b, IR_REMOVE, SCALAR_INVALID, .args = {0, 0, effect_mask(l)}); break;
    case STMT_APPEND: lower_append(l, s); break;
    case STMT_ACCUMULATE: lower_accumulate(l, s); break;
    case STMT_ASSERT:
        require(l, lower_expr(l, s->value)[0], (ir_site){FAULT_ASSERT, .where = s->where}, 0);
        break;
    case STMT_CALL: lower_call(l, s->value); break;
    default: lower_exit(l, s);
    }
    check_bands(l);
    l->nesting--;
}
