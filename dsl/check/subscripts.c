/* A member's sample, and the parts of vectors and matrices. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

#include <string.h>

expr *as_sample(checker *c, expr *index, const decl *domain)
{
    const decl *its_domain = index->kind == EXPR_VARIABLE ? index->variable->domain : nullptr;
    if (its_domain && its_domain != domain)
        return invalid(c, index->where,
                       "'%s' is a sample of '%s', not of '%s'; write i64(%s) if you mean that",
                       index->name->text, its_domain->name->text, domain->name->text, index->name->text);
    if (domain->kind != DECL_GRID || !index->type.rank)
        return as_integer(c, index, "a sample's index");
    const scalar of = index->type.scalar;
    if (!same_shape(index->type, sample_type(domain)) || !(is_integer(of) || is_untyped(of)))
        return invalid(c, index->where, "a cell of '%s' is %s, not %s", domain->name->text,
                       describe(c, sample_type(domain)), describe(c, index->type));
    return of == SCALAR_U64 ? cast_to(c, index, sample_type(domain)) : convert(c, index, SCALAR_I64);
}

expr *member_at(checker *c, span where, decl *member, expr *index)
{
    if (!c->function)
        return invalid(c, where, "a constant cannot read the %s '%s'", kind_name(member), member->name->text);
    if (member->kind == DECL_INDEX)
        return invalid(c, where, "an index can only be looped over: for j in %s[key] { }",
                       member->name->text);
    if (!is_valid(index->type) || !is_valid(member->type))
        return already_reported(c, where);
    expr *result = new_expr(c->unit, EXPR_MEMBER, where, list_of(c->unit, index, nullptr, nullptr));
    result->decl = member;
    result->type = member->type;
    PUSH(c->memory, c->function->accesses, (access_record){ACCESS_READ, result});
    return result;
}

static expr *check_slice(checker *c, expr *range, int extent)
{
    int64_t bounds[2] = {0, 0};
    bool valid = true;
    for (int k = 0; k < 2; k++) {
        valid =
            constant_integer(c, check_expr(c, range->args.items[k]), "a slice's bound", &bounds[k]) && valid;
        range->args.items[k] = new_number(c->unit, range->where, SCALAR_I64, (number){.i = bounds[k]});
    }
    if (!valid)
        return already_reported(c, range->where);
    if (bounds[0] < 0 || bounds[1] > (c->untaken ? MAX_COMPONENTS : extent) || bounds[0] >= bounds[1])
        return invalid(c, range->where, "the slice %lld..%lld is %s", (long long)bounds[0],
                       (long long)bounds[1],
                       bounds[0] >= bounds[1] ? "empty" : format(c->memory, "outside 0..%d", extent));
    return finish(c, range, vector_type(SCALAR_I64, (int)(bounds[1] - bounds[0])));
}

static expr *check_position(checker *c, expr *position, int extent)
{
    position = as_integer(c, check_expr(c, position), "an index");
    if (!position->is_constant)
        return position;
    position = evaluated(c, position);
    if (is_valid(position->type) && position->values[0].u >= (uint64_t)extent)
        return c->untaken ? new_number(c->unit, position->where, SCALAR_I64, (number){})
                          : invalid(c, position->where, "index %lld is outside 0..%d",
                                    (long long)position->values[0].i, extent);
    return position;
}

/* args[0] is checked already. */
static expr *check_parts(checker *c, expr *e)
{
    const type whole = e->args.items[0]->type;
    if (!is_valid(whole))
        return already_reported(c, e->where);
    if (whole.rank == 0)
        return invalid(c, e->where, "this is a single %s, which has no parts", describe(c, whole));
    if (e->args.count - 1 > whole.rank)
        return invalid(c, e->where, "too many indices for %s", describe(c, whole));

    type part = scalar_type(whole.scalar);
    for (int axis = 0; axis < whole.rank; axis++) {
        if (axis + 1 >= e->args.count) {
            part.extent[part.rank++] = whole.extent[axis];
            continue;
        }
        expr **subscript = &e->args.items[axis + 1];
        const bool is_slice = (*subscript)->kind == EXPR_RANGE;
        *subscript = (is_slice ? check_slice : check_position)(c, *subscript, whole.extent[axis]);
        if (is_slice)
            part.extent[part.rank++] = (*subscript)->type.extent[0];
    }
    return finish(c, e, part);
}

expr *check_index(checker *c, expr *e)
{
    bool failed = false;
    decl *member = member_named(c, e->args.items[0], &failed);
    if (failed)
        return already_reported(c, e->where);
    if (!member) {
        e->args.items[0] = check_expr(c, e->args.items[0]);
        return check_parts(c, e);
    }
    expr *sample =
        member_at(c, e->where, member, as_sample(c, check_expr(c, e->args.items[1]), member->domain));
    if (e->args.count == 2)
        return sample;
    /* pos[i, k] is pos[i][k]. */
    e->args = (expr_list){e->args.items + 1, e->args.count - 1, e->args.count - 1};
    e->args.items[0] = sample;
    return check_parts(c, e);
}

expr *check_dot(checker *c, expr *e)
{
    bool failed = false;
    if (member_named(c, e, &failed)) {
        const char *name = span_text(c->memory, e->where);
        return invalid(c, e->where, "'%s' has one value per sample; write %s[i]", name, name);
    }
    expr *whole = failed ? already_reported(c, e->where) : check_expr(c, e->args.items[0]);
    if (!is_valid(whole->type))
        return whole;

    static const char axes[] = "xyzw";
    const char *name = e->name->text, *axis = name[1] ? nullptr : strchr(axes, name[0]);
    if (!axis || whole->type.rank != 1 || (axis - axes >= whole->type.extent[0] && !c->untaken))
        return invalid(c, e->where, "%s has no part '.%s'%s", describe(c, whole->type), name,
                       !axis && whole->type.rank ? "; write .x, .y, .z, .w, an index or a slice" : "");
    expr *position = new_number(c->unit, e->where, SCALAR_I64, (number){.i = axis - axes});
    return check_parts(c,
                       new_expr(c->unit, EXPR_INDEX, e->where, list_of(c->unit, whole, position, nullptr)));
}
