/* Declarations. Their order does not matter: constants are resolved on first
 * use, and every signature before any body. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

#include <string.h>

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
    c->function = NULL;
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

/* The grid of a kernel's `c: ghosts(mesh)`; NULL if the type is something else. */
static decl *ghosts_named(checker *c, decl *function, const expr *written)
{
    if (written->kind != EXPR_CALL || strcmp(written->name->text, "ghosts") != 0 || written->args.count != 1)
        return NULL;
    decl *grid = domain_named(written->args.items[0]);
    if (grid && grid->kind != DECL_GRID)
        error_at(c->diags, written->where, "only a grid has ghosts, and '%s' is a domain", grid->name->text);
    else if (grid && function->kind != DECL_KERNEL)
        error_at(c->diags, written->where,
                 "only a kernel runs over ghosts; write '%s' here, and call this from one", grid->name->text);
    function->on_ghosts = grid != NULL;
    return grid;
}

static void resolve_signature(checker *c, decl *function)
{
    const variable_list parameters = function->parameters;
    if (function->kind == DECL_KERNEL && parameters.count == 0)
        function->domain = c->unit->globals;
    for (int k = 0; k < parameters.count; k++) {
        variable *p = parameters.items[k];
        p->domain = domain_named(p->written_type);
        p->domain = p->domain ? p->domain : ghosts_named(c, function, p->written_type);
        p->is_parameter = true;
        if (p->domain) {
            p->type = sample_type(p->domain);
            p->is_mutable = false;
            p->origin = p;
            function->domain = function->domain ? function->domain : p->domain;
        } else if (k == 0 && function->kind != DECL_FN) {
            const expr *written = p->written_type;
            if (written->kind == EXPR_CALL && written->args.count == 1)
                written = written->args.items[0];
            if (written->name && !builtin_type(c, written->name->text, &p->type))
                report_unknown(c, written->where, written->name, WANT_DOMAIN);
            else
                error_at(c->diags, written->where, "a %s's first argument is its sample: name a domain",
                         kind_name(function));
            p->type = scalar_type(SCALAR_INVALID);
        } else {
            p->type = resolve_type(c, p->written_type);
        }
    }

    if (function->kind == DECL_FN)
        function->type = resolve_type(c, function->written_type);
    else if (parameters.count == 0 && function->kind == DECL_TERM)
        error_at(c->diags, function->where, "a term needs a sample: write %s(i: domain)",
                 function->name->text);
    else if (parameters.count > 1 && function->kind == DECL_KERNEL)
        error_at(c->diags, parameters.items[1]->where, "a kernel takes only its sample; make this a param");
    else if (parameters.count <= 1 && function->domain)
        PUSH(c->memory, c->unit->launches, function);
}

/* Rules out recursion, and call chains too deep to follow. */
static bool check_calls(checker *c, decl *function, int depth)
{
    function->resolution = VISITING;
    bool fine = true;
    for (int k = 0; fine && k < function->accesses.count; k++) {
        if (function->accesses.items[k].kind != ACCESS_CALL)
            continue;
        const expr *call = function->accesses.items[k].site;
        decl *callee = call->decl;
        if (callee->resolution == VISITING) {
            error_at(c->diags, call->where, "this call makes '%s' recursive; write a loop",
                     callee->name->text);
            fine = false;
        } else if (depth + callee->call_depth >= MAX_NESTING) {
            error_at(c->diags, call->where, "calls are nested more than %d deep", MAX_NESTING);
            fine = false;
        } else if (callee->resolution == UNVISITED) {
            fine = check_calls(c, callee, depth + 1);
        }
        if (callee->call_depth >= function->call_depth)
            function->call_depth = callee->call_depth + 1;
    }
    function->resolution = VISITED;
    return fine;
}

static void each_function(checker *c, void (*visit)(checker *, decl *))
{
    for (int k = 0; k < c->unit->functions.count; k++) {
        use_library_names(c, c->unit->functions.items[k]->is_from_library);
        visit(c, c->unit->functions.items[k]);
    }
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
    each_function(&c, resolve_signature);
    each_function(&c, check_body);

    bool calls_end = true;
    for (int k = 0; k < unit->functions.count; k++)
        if (unit->functions.items[k]->resolution == UNVISITED)
            calls_end = check_calls(&c, unit->functions.items[k], 0) && calls_end;
    for (int k = 0; calls_end && k < unit->launches.count; k++)
        check_launch(&c, unit->launches.items[k]);
}
