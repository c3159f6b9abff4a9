/* Implicit conversions, and how untyped values get their type.
 *
 * An untyped expression is either an EXPR_CONSTANT, folded as soon as it is
 * checked, or picks among untyped constants at run time. A conversion reaches
 * down to those constants, so each is converted exactly once.
 */
#include "dsl/check/checker.h"

#include <math.h>

scalar default_scalar(const checker *c, scalar of)
{
    return of == UNTYPED_FLOAT ? c->unit->real : evaluated_as(of);
}

static bool widens(scalar from, scalar to)
{
    return (from == SCALAR_I32 && to == SCALAR_I64) || (from == SCALAR_U32 && to == SCALAR_I64) ||
           (from == SCALAR_U32 && to == SCALAR_U64);
}

scalar common_scalar(checker *c, span where, scalar a, scalar b)
{
    const scalar low = a < b ? a : b, high = a < b ? b : a;
    if (a == b || low == SCALAR_INVALID)
        return low;
    if (is_untyped(low) || widens(low, high))
        return high;
    if ((is_untyped(high) && low != SCALAR_BOOL) || widens(high, low))
        return low;
    if (low == SCALAR_I32 && high == SCALAR_U32)
        return SCALAR_I64;
    error_at(c->diags, where, "cannot mix %s and %s; convert one with a cast, such as %s(x)", scalar_name(a),
             scalar_name(b), scalar_name(default_scalar(c, high)));
    return SCALAR_INVALID;
}

static bool convert_number(number from, scalar source, scalar target, number *to)
{
    if (is_float(target)) {
        if (target == SCALAR_F32)
            to->f = source == UNTYPED_FLOAT  ? (float)from.f
                    : source == UNTYPED_HUGE ? (float)from.u
                                             : (float)from.i;
        else
            to->f = source == UNTYPED_FLOAT  ? from.f
                    : source == UNTYPED_HUGE ? (double)from.u
                                             : (double)from.i;
        if (target == SCALAR_BAND && isfinite(to->f) && to->f != 0)
            return fabs(to->f) >= 0x1p-94 && fabs(to->f) < 0x1p126;
        return !isinf(to->f) || (source == UNTYPED_FLOAT && isinf(from.f));
    }
    bool negative = source == UNTYPED_INTEGER && from.i < 0;
    *to = from;
    if (source == UNTYPED_FLOAT) {
        if (!(from.f >= -0x1p63 && from.f < 0x1p64 && from.f == floor(from.f)))
            return false;
        negative = from.f < 0;
        to->u = negative ? (uint64_t)(int64_t)from.f : (uint64_t)from.f;
    }
    const uint64_t largest = UINT64_MAX >> (64 - 8 * scalar_bytes(target) + !is_unsigned(target));
    return negative ? !is_unsigned(target) && ~to->u <= largest : to->u <= largest;
}

/* A mask drops the leading ones that an unsigned type has no room for. */
static bool convert_mask(number from, scalar target, number *to)
{
    const uint64_t all = UINT64_MAX >> (64 - 8 * scalar_bytes(target));
    to->u = from.u & all;
    return is_unsigned(target) && ~from.u <= all;
}

static expr *report_misfit(checker *c, const expr *e, number value, scalar to)
{
    const char *shown = e->type.scalar == UNTYPED_FLOAT ? format(c->memory, "%.15g", value.f)
                        : e->type.scalar == UNTYPED_HUGE
                            ? format(c->memory, "%llu", (unsigned long long)value.u)
                            : format(c->memory, "%lld", (long long)value.i);
    if (e->type.scalar == UNTYPED_FLOAT && is_integer(to) && value.f != floor(value.f))
        return invalid(c, e->where, "%s is not a whole number, but is used as %s; add a cast such as real(n)",
                       shown, scalar_name(to));
    if (to == SCALAR_BAND)
        return invalid(c, e->where,
                       "'%s' is %s, but a band's magnitudes are 5.1e-29 to 8.5e37; choose other units",
                       span_text(c->memory, e->where), shown);
    return invalid(c, e->where, "%s does not fit in %s", shown, scalar_name(evaluated_as(to)));
}

static expr *convert_constant(checker *c, const expr *e, scalar to)
{
    if (e->has_wrapped && is_float(to))
        return invalid(c, e->where, "this whole number overflowed i64; write one of its parts with '.0'");
    if (e->has_wrapped && evaluated_as(to) == SCALAR_U64) /* right modulo 2^64, as in 2^64 - 1 */
        return new_constant(c->unit, e->where, with_scalar(e->type, to), e->values);
    const number *values = e->decl ? e->decl->converted[to] : nullptr;
    if (!values) {
        number *fresh = NEW(c->memory, number, type_width(e->type));
        for (int k = 0; k < type_width(e->type); k++)
            if (!convert_number(e->values[k], e->type.scalar, to, &fresh[k]) &&
                !(e->is_mask && convert_mask(e->values[k], to, &fresh[k])))
                return report_misfit(c, e, e->values[k], to);
        values = fresh;
    }
    if (e->decl)
        e->decl->converted[to] = values;
    expr *result = new_constant(c->unit, e->where, with_scalar(e->type, to), values);
    result->decl = e->decl;
    return result;
}

static expr *convert_choices(checker *c, expr *e, scalar to)
{
    if (e->kind == EXPR_OPERATION && is_float(e->type.scalar) && !is_float(to))
        return invalid(c, e->where, "this is a float, but is used as %s; write %s(...)", scalar_name(to),
                       scalar_name(to));
    if (e->kind == EXPR_OPERATION && operations[e->op].rule == TAKES_INTEGERS && is_float(to))
        return cast_to(c, convert(c, e, evaluated_as(e->type.scalar)), with_scalar(e->type, to));
    bool valid = true;
    const expr_list links = is_chain_link(e) ? chain_of(c->memory, e) : list_of(c->unit, e, nullptr, nullptr);
    for (int n = 0; n < links.count; n++) {
        expr *link = links.items[n];
        link->type.scalar = to;
        for (int k = n + 1 < links.count; k < link->args.count; k++) {
            if (is_untyped(link->args.items[k]->type.scalar))
                link->args.items[k] = convert(c, link->args.items[k], to);
            valid = valid && is_valid(link->args.items[k]->type);
        }
    }
    return valid ? e : already_reported(c, e->where);
}

expr *cast_to(checker *c, expr *e, type to)
{
    return finish(c, new_expr(c->unit, EXPR_CAST, e->where, list_of(c->unit, e, nullptr, nullptr)), to);
}

expr *convert(checker *c, expr *e, scalar to)
{
    const scalar from = e->type.scalar;
    if (from == to || from == SCALAR_INVALID)
        return e;
    if (to == SCALAR_INVALID)
        return already_reported(c, e->where);
    if (is_untyped(from) && to != SCALAR_BOOL)
        return e->kind == EXPR_CONSTANT ? convert_constant(c, e, to) : convert_choices(c, e, to);
    if (widens(from, to))
        return cast_to(c, e, with_scalar(e->type, to));
    if (to == SCALAR_BOOL)
        return invalid(c, e->where, "expected bool, found %s; compare it, as in x != 0",
                       describe(c, e->type));
    return invalid(c, e->where, "expected %s, found %s; convert it with %s(...)",
                   describe(c, with_scalar(e->type, to)), describe(c, e->type),
                   to == c->unit->real ? "real" : scalar_name(to));
}

expr *convert_to_type(checker *c, expr *e, type to, bool may_broadcast)
{
    if (!is_valid(e->type) || !is_valid(to))
        return already_reported(c, e->where);
    if (same_shape(e->type, to))
        return convert(c, e, to.scalar);
    if (may_broadcast && e->type.rank == 0)
        return cast_to(c, convert(c, e, to.scalar), to);
    return invalid(c, e->where, "expected %s, found %s", describe(c, to), describe(c, e->type));
}
