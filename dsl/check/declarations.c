/* Declarations. Their order does not matter: constants are resolved on first use. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

static type add_extent(checker *c, type inner, expr *written, int position)
{
    int64_t extent = 0;
    if (!constant_integer(c, check_expr(c, written), "a size", &extent) || !is_valid(inner))
        return scalar_type(SCALAR_INVALID);
    if (inner.rank == 2)
        return invalid(c, written->where, "a type has at most two dimensions")->type;
    if (extent < 1)
        return invalid(c, written->where, "a size must be at least 1, not %lld", (long long)extent)->type;
    if (extent > MAX_COMPONENTS / type_width(inner))
        return too_many_components(c, written->where)->type;
    if (inner.rank == 0)
        return vector_type(inner.scalar, (int)extent);
    return position == 0 ? matrix_type(inner.scalar, (int)extent, inner.extent[0])
                         : matrix_type(inner.scalar, inner.extent[0], (int)extent);
}

type resolve_type(checker *c, expr *written)
{
    const bool has_extents = written->kind == EXPR_INDEX;
    const expr *name = has_extents ? written->args.items[0] : written;
    type result = scalar_type(SCALAR_INVALID);
    if (name->kind != EXPR_NAME || !builtin_type(c, name->name->text, &result)) {
        if (domain_named(name))
            error_at(c->diags, name->where,
                     "only an argument can be a sample of '%s'; store its index as i64", name->name->text);
        else if (name->kind == EXPR_CALL && builtin_type(c, name->name->text, &result))
            return invalid(c, name->where, "write sizes in brackets: %s[...]", name->name->text)->type;
        else
            report_unknown(c, name->where, name->name, WANT_TYPE);
    }
    for (int k = 1; has_extents && k < written->args.count; k++)
        result = add_extent(c, result, written->args.items[k], k - 1);
    return result;
}

void resolve_value(checker *c, decl *d)
{
    if (d->resolution == VISITING)
        error_at(c->diags, d->where, "'%s' is defined in terms of itself", d->name->text);
    if (d->resolution != UNVISITED)
        return;
    d->resolution = VISITING;
    decl *user = c->function;
    const int untaken = c->untaken;
    const bool was_in_library = use_library_names(c, d->is_from_library);
    c->function = nullptr;
    c->untaken = 0;

    type of = d->written_type ? resolve_type(c, d->written_type) : scalar_type(SCALAR_INVALID);
    if (d->value) {
        expr *value = check_expr(c, d->value);
        if (is_valid(value->type) && !value->is_constant)
            value = invalid(c, value->where, "the %s of '%s' may use only literals, consts and built-ins",
                            d->kind == DECL_CONST ? "value" : "default", d->name->text);
        d->value = evaluated(c, d->written_type ? convert_to_type(c, value, of, true) : value);
        d->values = d->value->values;
        of = d->kind == DECL_CONST ? d->value->type : of;
    }
    d->type = of;
    use_library_names(c, was_in_library);
    c->function = user;
    c->untaken = untaken;
    d->resolution = VISITED;
}

void check_program(program *unit, constant_evaluator *evaluate)
{
    checker c = {.unit = unit, .memory = unit->memory, .diags = unit->diags, .evaluate = evaluate};
    declare_globals(&c);
    for (int k = 0; k < unit->declarations.count; k++) {
        decl *d = unit->declarations.items[k];
        use_library_names(&c, d->is_from_library);
        switch (d->kind) {
        case DECL_CONST:
        case DECL_PARAM: resolve_value(&c, d); break;
        case DECL_DOMAIN:
        case DECL_GRID: resolve_domain(&c, d); break;
        case DECL_INDEX: error_at(c.diags, d->where, "an index belongs inside a domain"); break;
        default: break;
        }
    }
    use_library_names(&c, false);
    if (unit->globals)
        resolve_domain(&c, unit->globals);
    check_functions(&c);
}
