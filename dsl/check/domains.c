/* Domains and grids, with their members and indexes. */
#include "dsl/ceilings.h"
#include "dsl/check/checker.h"
#include "dsl/suggest.h"

#include <string.h>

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

/* Gives `low` after an error. */
static int constant_within(checker *c, expr *written, const char *role, int low, int high)
{
    int64_t value = 0;
    if (!constant_integer(c, check_expr(c, written), role, &value))
        return low;
    if (value >= low && value <= high)
        return (int)value;
    error_at(c->diags, written->where, "%s must be %d to %d, not %lld", role, low, high, (long long)value);
    return low;
}

static void resolve_periodicity(checker *c, decl *grid, const expr *written)
{
    static const char axes[] = "xyz";
    if (strcmp(written->name->text, "periodic") != 0)
        error_at(c->diags, written->where, "expected 'periodic' or '{'");
    for (int axis = 0; axis < grid->rank; axis++)
        grid->periodic[axis] = written->kind == EXPR_NAME;
    for (int k = 0; k < written->args.count; k++) {
        const expr *arg = written->args.items[k];
        const char *axis =
            arg->kind == EXPR_NAME && !arg->name->text[1] ? strchr(axes, arg->name->text[0]) : nullptr;
        if (axis && axis - axes < grid->rank)
            grid->periodic[axis - axes] = true;
        else
            error_at(c->diags, arg->where, "expected an axis of '%s': %.*s", grid->name->text,
                     3 * grid->rank - 2, "x, y, z");
    }
}

static void resolve_grid(checker *c, decl *grid)
{
    grid->rank = constant_within(c, grid->dimensions.items[0], "a grid's number of dimensions", 1, 3);
    if (strcmp(grid->option.name->text, "halo") != 0)
        error_at(c->diags, grid->option.where, "expected 'halo'");
    grid->halo = constant_within(c, grid->dimensions.items[1], "a halo", 0, MAX_HALO);
    if (grid->dimensions.count > 2)
        resolve_periodicity(c, grid, grid->dimensions.items[2]);
}

static void resolve_index(checker *c, decl *index)
{
    decl *key = member_of(index->domain, index->option.name);
    if (index->domain->kind == DECL_GRID)
        error_at(c->diags, index->where,
                 "a grid cannot have an index; its cells are found by their coordinates");
    else if (!key)
        report_no_member(c, index->option.where, index->domain, index->option.name);
    else if (key->kind != DECL_FIELD ||
             (is_valid(key->type) && (!is_integer(key->type.scalar) || key->type.rank)))
        error_at(c->diags, index->option.where, "an index's key must be a field that holds one integer");
    else
        index->key = key;
}

void resolve_domain(checker *c, decl *domain)
{
    if (domain->kind == DECL_GRID)
        resolve_grid(c, domain);
    else if (domain->option.name && strcmp(domain->option.name->text, "unordered") != 0)
        error_at(c->diags, domain->option.where, "expected 'unordered' or '{'");
    domain->is_unordered = domain->kind == DECL_DOMAIN && domain->option.name;
    for (int k = 0; k < domain->members.count; k++) {
        decl *member = domain->members.items[k];
        member->type = resolve_type(c, member->written_type);
        member->columns = domain->columns;
        if (member->kind == DECL_PLANE)
            member->policy = resolve_policy(c, member);
        else
            domain->columns += type_width(member->type);
    }
    for (int k = 0; k < domain->indexes.count; k++)
        resolve_index(c, domain->indexes.items[k]);
}
