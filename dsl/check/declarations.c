/* Declarations. Their order does not matter: constants are resolved on first
 * use, and every signature before any body. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"
#include "dsl/suggest.h"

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
        return invalid(c, written->where, "a type has at most %d components; use a domain", MAX_COMPONENTS)
            ->type;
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
    c->function = user;
    c->untaken = untaken;
    d->resolution = VISITED;
}

static policy resolve_policy(checker *c, const decl *plane)
{
    const scalar element = plane->type.scalar;
    const policy for_floats = plane->is_global ? POLICY_REPRODUCIBLE : POLICY_COMPENSATED;
    const policy usual = element == SCALAR_BOOL ? POLICY_ANY
                         : is_integer(element)  ? POLICY_ATOMIC
                                                : for_floats;
    if (!plane->option.name)
        return usual;

    suggestion guess = {.wanted = plane->option.name->text};
    for (int k = POLICY_COMPENSATED; policy_names[k]; k++) {
        suggest(&guess, policy_names[k]);
        if (strcmp(guess.wanted, policy_names[k]) != 0)
            continue;
        if (element == SCALAR_BOOL && k != POLICY_ANY)
            error_at(c->diags, plane->option.where, "a bool plane cannot be '%s'; use 'any'", guess.wanted);
        else if (k == POLICY_ANY && element != SCALAR_BOOL && is_valid(plane->type))
            error_at(c->diags, plane->option.where, "only a bool plane can be 'any'");
        else if (k == POLICY_COMPENSATED && is_integer(element))
            error_at(c->diags, plane->option.where, "integer sums are exact already; use 'atomic'");
        return (policy)k;
    }
    error_at(c->diags, plane->option.where, "unknown policy '%s'; did you mean '%s'?", guess.wanted,
             guess.best ? guess.best : policy_names[usual]);
    return usual;
}

static void resolve_domain(checker *c, decl *domain)
{
    if (domain->kind == DECL_GRID)
        error_at(c->diags, domain->where, "grids are not supported yet");
    if (domain->option.name && strcmp(domain->option.name->text, "unordered") != 0)
        error_at(c->diags, domain->option.where, "expected 'unordered' or '{'");
    domain->is_unordered = domain->option.name != NULL;
    for (int k = 0; k < domain->members.count; k++) {
        decl *member = domain->members.items[k];
        if (member->kind == DECL_INDEX) {
            error_at(c->diags, member->where, "an index is not supported yet");
            continue;
        }
        member->type = resolve_type(c, member->written_type);
        if (member->kind == DECL_PLANE)
            member->policy = resolve_policy(c, member);
    }
}

static void resolve_signature(checker *c, decl *function)
{
    const variable_list parameters = function->parameters;
    if (function->kind == DECL_KERNEL && parameters.count == 0)
        function->domain = c->unit->globals;
    for (int k = 0; k < parameters.count; k++) {
        variable *p = parameters.items[k];
        p->domain = domain_named(p->written_type);
        if (p->domain) {
            p->type = scalar_type(SCALAR_I64);
            p->is_mutable = false;
            p->origin = p;
            function->domain = function->domain ? function->domain : p->domain;
        } else if (k == 0 && function->kind != DECL_FN) {
            const expr *written = p->written_type;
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

void check_program(program *unit, constant_evaluator *evaluate)
{
    checker c = {.unit = unit, .memory = unit->memory, .diags = unit->diags, .evaluate = evaluate};
    declare_globals(&c);
    for (int k = 0; k < unit->declarations.count; k++) {
        decl *d = unit->declarations.items[k];
        switch (d->kind) {
        case DECL_CONST:
        case DECL_PARAM: resolve_value(&c, d); break;
        case DECL_DOMAIN:
        case DECL_GRID: resolve_domain(&c, d); break;
        case DECL_FN:
        case DECL_TERM:
        case DECL_KERNEL: resolve_signature(&c, d); break;
        case DECL_INDEX: error_at(c.diags, d->where, "an index belongs inside a domain"); break;
        default: break;
        }
    }
    if (unit->globals)
        resolve_domain(&c, unit->globals);
    for (int k = 0; k < unit->functions.count; k++)
        check_body(&c, unit->functions.items[k]);

    bool calls_end = true;
    for (int k = 0; k < unit->functions.count; k++)
        if (unit->functions.items[k]->resolution == UNVISITED)
            calls_end = check_calls(&c, unit->functions.items[k], 0) && calls_end;
    if (calls_end)
        check_launches(&c);
}
