/* Functions: every signature, then the bodies, then what follows the calls between them. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"

#include <string.h>

/* The grid of a kernel's `c: ghosts(mesh)`; nullptr if the type is something else. */
static decl *ghosts_named(checker *c, decl *function, const expr *written)
{
    if (written->kind != EXPR_CALL || strcmp(written->name->text, "ghosts") != 0 || written->args.count != 1)
        return nullptr;
    decl *grid = domain_named(written->args.items[0]);
    if (grid && grid->kind != DECL_GRID)
        error_at(c->diags, written->where, "only a grid has ghosts, and '%s' is a domain", grid->name->text);
    else if (grid && function->kind != DECL_KERNEL)
        error_at(c->diags, written->where,
                 "only a kernel runs over ghosts; write '%s' here, and call this from one", grid->name->text);
    function->on_ghosts = grid != nullptr;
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

void check_functions(checker *c)
{
    const program *unit = c->unit;
    each_function(c, resolve_signature);
    each_function(c, check_body);

    bool calls_end = true;
    for (int k = 0; k < unit->functions.count; k++)
        if (unit->functions.items[k]->resolution == UNVISITED)
            calls_end = check_calls(c, unit->functions.items[k], 0) && calls_end;
    for (int k = 0; calls_end && k < unit->launches.count; k++)
        check_launch(c, unit->launches.items[k]);
}
