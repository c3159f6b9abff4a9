/* Variables, members, params and tables, and the parts of them that indices pick. */
#include "gen/lower/lowering.h"

/* Up to this width, a run-time index is a chain of selects and needs no memory. */
enum { WIDEST_SELECTED = 8 };

static place whole(storage in, const expr *root, type of)
{
    return (place){in, root, of, .stride = {of.extent[1], 1}};
}

const value *load_local(lowering *l, int array, type of)
{
    place p = whole(IN_LOCAL, nullptr, of);
    p.base = array;
    return read_place(l, &p);
}

void store_local(lowering *l, int array, type of, const value *values)
{
    place p = whole(IN_LOCAL, nullptr, of);
    p.base = array;
    write_place(l, &p, values);
}

/* The place of e, if v can stand for it instead of holding a copy; otherwise nullptr, with nothing lowered.
 */
const place *unchanging_place(lowering *l, const variable *v, const expr *e)
{
    const expr *root = root_of(e);
    const bool is_unchanging =
        root->kind == EXPR_CONSTANT || root->kind == EXPR_PARAM ||
        (root->kind == EXPR_VARIABLE && binding_of(l, root->variable)->alias) ||
        (root->kind == EXPR_MEMBER && root->decl->kind == DECL_FIELD && !writes_own(l, root->decl));
    if (!is_unchanging || v->is_assigned || v->is_differentiated || type_width(e->type) <= WIDEST_SELECTED)
        return nullptr;
    const place p = place_of(l, e);
    return arena_copy(l->memory, &p, 1, sizeof p);
}

/* Faults unless 0 <= index < limit, and returns whether that holds. */
value require_index(lowering *l, const expr *written, value index, value limit, ir_site site)
{
    const value known = written->kind == EXPR_VARIABLE ? binding_of(l, written->variable)->limit : 0;
    const bool within_constant = known && is_constant(&l->b, known) && is_constant(&l->b, limit) &&
                                 inst_at(&l->b, known)->constant.u <= inst_at(&l->b, limit)->constant.u;
    if (known && (known == limit || within_constant))
        return binding_of(l, written->variable)->within;
    const value in_range = build_in_range(&l->b, index, limit);
    site.where = written->where;
    site.is_unsigned = is_unsigned(written->type.scalar);
    require(l, in_range, site, index);
    return in_range;
}

place own_place(lowering *l, const expr *member)
{
    const int first_slot = *ENTRY(int, l->member_slots, member->decl);
    place p = whole(first_slot ? IN_SLOTS : IN_OWN_SAMPLE, member, member->type);
    p.base = first_slot;
    p.sample = BUILD(&l->b, IR_SAMPLE, SCALAR_I64, .name = nullptr);
    p.sample_in_range = own_lanes(l);
    p.reach = OWN_CELL;
    return p;
}

/* Fills in the sample; false if it is the launch's own. */
static bool locate_sample(lowering *l, place *p)
{
    const decl *domain = p->root->decl->domain;
    const expr *written = p->root->args.items[0];
    p->sample = build_cast(&l->b, SCALAR_I64, lower_expr(l, written)[0]);
    if ((domain->is_global || inst_at(&l->b, p->sample)->op == IR_SAMPLE) &&
        domain == l->kernel->source->domain)
        return false;
    const value count = BUILD(&l->b, IR_COUNT, SCALAR_I64, .subject = domain->id);
    p->sample_in_range = domain->is_global
                             ? build_integer(&l->b, SCALAR_BOOL, true)
                             : require_index(l, written, p->sample, count,
                                             (ir_site){FAULT_SAMPLE_INDEX, .subject = domain->id});
    return true;
}

static place member_place(lowering *l, const expr *e)
{
    place p = whole(IN_OTHER_SAMPLE, e, e->type);
    if ((e->decl->domain->kind == DECL_GRID ? locate_cell : locate_sample)(l, &p))
        return p;
    const place *share = l->shares ? FIND(place, *l->shares, e->decl) : nullptr;
    return share ? *share : own_place(l, e);
}

static place variable_place(lowering *l, const expr *e)
{
    const binding *bound = binding_of(l, e->variable);
    if (bound->alias)
        return *bound->alias;
    place p = whole(bound->values ? IN_VALUES : IN_SLOTS, e, e->type);
    p.values = bound->values;
    p.base = bound->first_slot;
    if (has_outgrown(l, e->variable)) {
        p.storage = IN_LOCAL;
        p.base = local_of(l, e->variable);
    }
    return p;
}

static void move_to_memory(lowering *l, place *p)
{
    const expr *root = p->root;
    if ((p->storage != IN_VALUES && p->storage != IN_SLOTS) || type_width(root->type) <= WIDEST_SELECTED)
        return;
    if (root->kind == EXPR_VARIABLE) {
        note_outgrown(l, root->variable);
    } else if (root->kind == EXPR_MEMBER) {
        note_outgrown(l, root->decl);
    } else {
        p->storage = IN_LOCAL;
        p->base = new_local(l, "indexed", root->type, root->where);
        store_local(l, p->base, root->type, p->values);
    }
}

static void apply_index(lowering *l, place *p, const expr *written, int extent, int stride)
{
    builder *b = &l->b;
    value index = build_cast(b, SCALAR_I64, lower_expr(l, written)[0]);
    const value in_range = require_index(l, written, index, build_integer(b, SCALAR_I64, extent),
                                         (ir_site){FAULT_ARRAY_INDEX, .subject = extent});
    index = build_select(b, in_range, index, build_integer(b, SCALAR_I64, 0));
    if (is_constant(b, index)) {
        p->offset += (int)inst_at(b, index)->constant.i * stride;
        return;
    }
    index = build_2(b, OP_MUL, index, build_integer(b, SCALAR_I64, stride));
    p->shift = p->shift ? build_2(b, OP_ADD, p->shift, index) : index;
    move_to_memory(l, p);
}

static place part_of(lowering *l, const expr *e)
{
    const place outer = place_of(l, e->args.items[0]);
    place p = outer;
    p.type = e->type;
    for (int axis = 0, kept = 0; axis < outer.type.rank; axis++) {
        const expr *subscript = axis + 1 < e->args.count ? e->args.items[axis + 1] : nullptr;
        if (subscript && subscript->kind != EXPR_RANGE) {
            apply_index(l, &p, subscript, outer.type.extent[axis], outer.stride[axis]);
            continue;
        }
        if (subscript)
            p.offset += (int)subscript->args.items[0]->values[0].i * outer.stride[axis];
        p.stride[kept++] = outer.stride[axis];
    }
    return p;
}

place place_of(lowering *l, const expr *e)
{
    switch (e->kind) {
    case EXPR_INDEX: return part_of(l, e);
    case EXPR_MEMBER: return member_place(l, e);
    case EXPR_VARIABLE: return variable_place(l, e);
    case EXPR_CONSTANT: return whole(IN_TABLE, e, e->type);
    case EXPR_PARAM: return whole(IN_PARAM, e, e->type);
    default: break;
    }
    place p = whole(IN_VALUES, e, e->type);
    p.values = lower_expr(l, e);
    return p;
}
