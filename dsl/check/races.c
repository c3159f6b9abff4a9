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
    arena *memory;
    decl *launch;
    LIST(use) uses;
    map visited; /* by function: the sets of own arguments seen so far */
} launch_walk;

static bool is_own(const decl *function, uint64_t own_arguments, const expr *index)
{
    const variable *origin = index->kind == EXPR_VARIABLE ? index->variable->origin : nullptr;
    for (int k = 0; origin && k < function->parameters.count && k < 64; k++)
        if (function->parameters.items[k] == origin)
            return own_arguments >> k & 1;
    return false;
}

static void collect_uses(launch_walk *walk, const decl *function, uint64_t own_arguments, bool in_term)
{
    mask_list *seen = ENTRY(mask_list, walk->visited, 2 * function->id + in_term);
    for (int k = 0; k < seen->count; k++)
        if (seen->items[k] == own_arguments)
            return;
    PUSH(walk->memory, *seen, own_arguments);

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
            PUSH(walk->memory, walk->uses, (use){.access = access});
        } else if (in_term && access.kind == ACCESS_READ && site->decl->kind == DECL_PLANE) {
            error_at(walk->c->diags, site->where, "a term cannot read the plane '%s'; read it in a kernel",
                     site->decl->name->text);
        } else {
            PUSH(walk->memory, walk->uses,
                 (use){access, site->decl->is_global ? walk->launch->domain->is_global
                                                     : is_own(function, own_arguments, site->args.items[0])});
        }
    }
}

/* A launch's first uses that change a member. */
typedef struct {
    const use *own, *scatter;
} first_changes;

static void check_use(diagnostics *diags, const decl *launch, const use *u, first_changes first)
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
    } else if ((kind == ACCESS_READ || kind == ACCESS_CLEAR) && first.scatter) {
        error_at(diags, where, "cannot %s '%s' while '%s' scatters into it; do that in a separate kernel",
                 kind == ACCESS_READ ? "read" : "clear", name, launch->name->text);
        note_at(diags, first.scatter->access.site->where, "it scatters here");
    } else if (kind == ACCESS_READ && !u->is_own && first.own && !launch->on_ghosts) {
        error_at(diags, where, "cannot read another sample's '%s' while '%s' writes it", name,
                 launch->name->text);
        note_at(diags, first.own->access.site->where,
                "write to a second member here, or in a separate kernel");
    }
}

/* A request takes effect when the launch ends, so nothing may count on it sooner. Keeps only the uses of
 * members. */
static void check_requests(launch_walk *walk)
{
    map requested = {.memory = walk->memory}, in_domain = requested;
    int kept = 0;
    for (int n = 0; n < walk->uses.count; n++) {
        const use u = walk->uses.items[n];
        const decl *used = u.access.site->decl;
        if (u.access.kind == ACCESS_REQUEST) {
            *ENTRY(const decl *, requested, used) = *ENTRY(const decl *, in_domain, used->domain) = used;
            continue;
        }
        const decl **whole = FIND(const decl *, requested, used);
        if (!whole)
            whole = used->domain ? FIND(const decl *, requested, used->domain)
                                 : FIND(const decl *, in_domain, used);
        if (whole)
            error_at(walk->c->diags, u.access.site->where,
                     "cannot use '%s' after this kernel %s '%s'; do that earlier, or in another kernel",
                     used->name->text, (*whole)->kind == DECL_FIELD ? "swaps" : "clears",
                     (*whole)->name->text);
        if (u.access.kind != ACCESS_APPEND)
            walk->uses.items[kept++] = u;
    }
    walk->uses.count = kept;
}

void check_launch(checker *c, decl *launch)
{
    arena scratch = {};
    launch_walk walk = {c, &scratch, launch, .visited.memory = &scratch};
    collect_uses(&walk, launch, 1, launch->kind == DECL_TERM);
    check_requests(&walk);

    map changes = {.memory = &scratch};
    launch->changes.memory = c->memory;
    for (int n = walk.uses.count; n-- > 0;) {
        const use *u = &walk.uses.items[n];
        const int member = u->access.site->decl->id;
        if (u->access.kind == ACCESS_READ || (!u->is_own && u->access.kind != ACCESS_ACCUMULATE))
            continue;
        first_changes *first = ENTRY(first_changes, changes, member);
        *(u->is_own ? &first->own : &first->scatter) = u;
        *ENTRY(member_change, launch->changes, member) = first->scatter ? AT_ANY_SAMPLE : AT_OWN_SAMPLE;
    }
    for (int n = 0; n < walk.uses.count; n++) {
        const use *u = &walk.uses.items[n];
        check_use(c->diags, launch, u, *ENTRY(first_changes, changes, u->access.site->decl->id));
    }
    arena_free(&scratch);
}
