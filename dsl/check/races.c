/* The race rules. They hold per launch, so calls are followed, keeping track of
 * which arguments are the launch's own sample. */
#include "dsl/check/checker.h"

typedef struct {
    access_record access;
    bool is_own;
} use;

typedef LIST(uint64_t) mask_list;

typedef struct {
    checker *c;
    decl *launch;
    LIST(use) uses;
    mask_list *visited; /* by function: the sets of own arguments seen so far */
} launch_walk;

static bool is_own(const decl *function, uint64_t own_arguments, const expr *index)
{
    const variable *origin = index->kind == EXPR_VARIABLE ? index->variable->origin : NULL;
    for (int k = 0; origin && k < function->parameters.count && k < 64; k++)
        if (function->parameters.items[k] == origin)
            return own_arguments >> k & 1;
    return false;
}

static void collect_uses(launch_walk *walk, const decl *function, uint64_t own_arguments, bool in_term)
{
    mask_list *seen = &walk->visited[2 * function->id + in_term];
    for (int k = 0; k < seen->count; k++)
        if (seen->items[k] == own_arguments)
            return;
    PUSH(walk->c->memory, *seen, own_arguments);

    for (int k = 0; k < function->accesses.count; k++) {
        const access_record access = function->accesses.items[k];
        const expr *site = access.site;
        if (access.kind == ACCESS_CALL) {
            uint64_t passed = 0;
            for (int arg = 0; arg < site->args.count && arg < 64; arg++)
                passed |= (uint64_t)is_own(function, own_arguments, site->args.items[arg]) << arg;
            collect_uses(walk, site->decl, passed, in_term || site->decl->kind == DECL_TERM);
        } else if (access.kind == ACCESS_GROUP) {
            if (site->values[0].i > walk->launch->group)
                walk->launch->group = (int)site->values[0].i;
        } else if (access.kind == ACCESS_APPEND && walk->launch->on_ghosts && !site->decl->is_unordered) {
            error_at(walk->c->diags, site->where, "ghosts have no order, so '%s' must be declared unordered",
                     site->decl->name->text);
        } else if (access.kind > ACCESS_CALL) {
            PUSH(walk->c->memory, walk->uses, (use){.access = access});
        } else if (in_term && access.kind == ACCESS_READ && site->decl->kind == DECL_PLANE) {
            error_at(walk->c->diags, site->where, "a term cannot read the plane '%s'; read it in a kernel",
                     site->decl->name->text);
        } else {
            PUSH(walk->c->memory, walk->uses,
                 (use){access, site->decl->is_global ? walk->launch->domain->is_global
                                                     : is_own(function, own_arguments, site->args.items[0])});
        }
    }
}

/* `change` is a use that writes the same member, and `scatter` one that does so at another index. */
static void check_use(diagnostics *diags, const decl *launch, const use *u, const use *change,
                      const use *scatter)
{
    const span where = u->access.site->where;
    const decl *member = u->access.site->decl;
    const char *name = member->name->text;
    const access_kind kind = u->access.kind;
    const char *any_sample = is_float(member->type.scalar) ? "compensated" : "atomic";
    if (kind == ACCESS_WRITE && !u->is_own && member->is_global) {
        error_at(diags, where, "every sample would write '%s'; write it in a kernel that runs once", name);
        note_at(diags, member->where, "or make it a plane to add into it from any sample");
    } else if (kind == ACCESS_WRITE && !u->is_own) {
        error_at(diags, where, "cannot write another sample's '%s'", name);
        note_at(diags, member->where, "make it a plane to add into it from any sample");
    } else if (kind == ACCESS_CLEAR && !u->is_own && !member->is_global) {
        error_at(diags, where, "cannot clear another sample's '%s'; clear it in a kernel over '%s'", name,
                 member->domain->name->text);
    } else if (kind == ACCESS_ACCUMULATE && !u->is_own && member->policy == POLICY_SERIALIZED) {
        error_at(diags, where, "cannot add into %s'%s', which is serialized",
                 member->is_global ? "the global " : "another sample's ", name);
        note_at(diags, member->where, "make it '%s' to add into it from any sample", any_sample);
    } else if ((kind == ACCESS_READ || kind == ACCESS_CLEAR) && scatter) {
        error_at(diags, where, "cannot %s '%s' while '%s' scatters into it; do that in a separate kernel",
                 kind == ACCESS_READ ? "read" : "clear", name, launch->name->text);
        note_at(diags, scatter->access.site->where, "it scatters here");
    } else if (kind == ACCESS_READ && !u->is_own && change && !launch->on_ghosts) {
        error_at(diags, where, "cannot read another sample's '%s' while '%s' writes it", name,
                 launch->name->text);
        note_at(diags, change->access.site->where, "write to a second member here, or in a separate kernel");
    }
}

/* A request takes effect when the launch ends, so nothing may count on it sooner. Keeps only the uses of
 * members. */
static void check_requests(launch_walk *walk)
{
    LIST(const expr *) requests = {0};
    int kept = 0;
    for (int n = 0; n < walk->uses.count; n++) {
        const use u = walk->uses.items[n];
        const decl *used = u.access.site->decl;
        for (int k = 0; u.access.kind != ACCESS_REQUEST && k < requests.count; k++) {
            const decl *whole = requests.items[k]->decl;
            if (whole != used && whole != used->domain && whole->domain != used)
                continue;
            error_at(walk->c->diags, u.access.site->where,
                     "cannot use '%s' after this kernel %s '%s'; do that earlier, or in another kernel",
                     used->name->text, whole->kind == DECL_FIELD ? "swaps" : "clears", whole->name->text);
            break;
        }
        if (u.access.kind == ACCESS_REQUEST)
            PUSH(walk->c->memory, requests, u.access.site);
        else if (u.access.kind != ACCESS_APPEND)
            walk->uses.items[kept++] = u;
    }
    walk->uses.count = kept;
}

void check_launches(checker *c)
{
    const program *unit = c->unit;
    for (int k = 0; k < unit->launches.count; k++) {
        decl *launch = unit->launches.items[k];
        arena scratch = {0};
        launch_walk walk = {c, launch, .visited = NEW(&scratch, mask_list, 2 * unit->functions.count)};
        collect_uses(&walk, launch, 1, launch->kind == DECL_TERM);
        check_requests(&walk);

        const use **changes = NEW(&scratch, const use *, unit->members.count);
        const use **scatters = NEW(&scratch, const use *, unit->members.count);
        launch->writes = NEW(c->memory, bool, unit->members.count);
        launch->scatters = NEW(c->memory, bool, unit->members.count);
        for (int n = walk.uses.count; n-- > 0;) {
            const use *u = &walk.uses.items[n];
            const int member = u->access.site->decl->id;
            if (u->access.kind == ACCESS_ACCUMULATE && !u->is_own) {
                scatters[member] = u;
            } else if (u->access.kind != ACCESS_READ && u->is_own) {
                changes[member] = u;
            }
            /* Once some additions go to any slot, those to the own slot take the same way. */
            launch->scatters[member] = scatters[member] != NULL;
            launch->writes[member] = changes[member] && !scatters[member];
        }
        for (int n = 0; n < walk.uses.count; n++) {
            const use *u = &walk.uses.items[n];
            const int member = u->access.site->decl->id;
            check_use(c->diags, launch, u, changes[member], scatters[member]);
        }
        arena_free(&scratch);
    }
}
