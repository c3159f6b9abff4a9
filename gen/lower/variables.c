/* Gives each variable its home: values, slots, a local array, or a place that it stands for. */
#include "dsl/ceilings.h"
#include "gen/lower/lowering.h"

binding *binding_of(lowering *l, const variable *v)
{
    return ENTRY(binding, l->bindings, v);
}

const char *component_name(lowering *l, const char *name, type of, int component)
{
    if (of.rank == 0)
        return name;
    if (of.rank == 1 && of.extent[0] <= 3)
        return format(l->memory, "%s_%c", name, "xyz"[component]);
    return format(l->memory, "%s%d", name, component);
}

int new_group_local(lowering *l, const char *name, type of, int group, span where)
{
    PUSH(l->memory, l->kernel->locals, (ir_array){name, held_as(of.scalar), type_width(of), .group = group});
    if (local_bytes(l->kernel) > MAX_LOCAL_BYTES)
        refuse(l, where, "one sample's indexed arrays exceed %d KiB; %s", MAX_LOCAL_BYTES >> 10,
               group ? "a group's lanes each have a share of this, so add to a reproducible plane instead"
                     : "make this one a field");
    return l->kernel->locals.count - 1;
}

int new_local(lowering *l, const char *name, type of, span where)
{
    return new_group_local(l, name, of, 0, where);
}

int local_of(lowering *l, const variable *v)
{
    binding *bound = binding_of(l, v);
    if (!bound->array)
        bound->array = 1 + new_local(l, v->name->text, v->type, v->where);
    return bound->array - 1;
}

void bind_alias(lowering *l, const variable *v, const place *alias)
{
    binding_of(l, v)->alias = alias;
}

/* Sets the values apart from equal ones that do not come through this variable. */
static const value *seeds_for(lowering *l, type of, const value *values)
{
    value *seeds = new_values(l, of);
    for (int k = 0; k < type_width(of); k++)
        seeds[k] = BUILD(&l->b, IR_SEED, of.scalar, .args = {values[k]});
    l->seeds++;
    return seeds;
}

/* nullptr values mean zeros. */
void bind_variable(lowering *l, const variable *v, const value *values)
{
    binding *bound = binding_of(l, v);
    *bound = (binding){.array = bound->array, .path = l->path};
    if (v->is_differentiated && values)
        values = bound->seeds = seeds_for(l, v->type, values);
    if (has_outgrown(l, v)) {
        if (values)
            store_local(l, local_of(l, v), v->type, values);
        else
            BUILD(&l->b, IR_LOCAL_CLEAR, SCALAR_INVALID, .subject = local_of(l, v));
        return;
    }
    values = values ? values : zeros(l, v->type);
    bound->values = v->is_assigned ? nullptr : values;
    bound->first_slot = l->slots.count;
    for (int k = 0; k < type_width(v->type); k++) {
        if (!v->is_assigned && inst_at(&l->b, values[k])->name)
            continue;
        const char *name = component_name(l, v->name->text, v->type, k);
        if (!inst_at(&l->b, values[k])->name)
            inst_at(&l->b, values[k])->name = name;
        if (v->is_assigned) {
            const int added = new_slot(l, SLOT_LOCAL, v->type.scalar, values[k]);
            l->slots.items[added].name = name;
        }
    }
}
