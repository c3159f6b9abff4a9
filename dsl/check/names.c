/* What names mean. Values, functions and types are looked up separately, so a
 * field called `count` or `norm` leaves the built-in callable. */
#include "dsl/check/checker.h"
#include "dsl/suggest.h"

#include <string.h>

static const struct {
    const char *name;
    type type; /* SCALAR_INVALID stands for real */
} builtin_types[] = {
    {"bool", {SCALAR_BOOL, 0, {1, 1}}},    {"i32", {SCALAR_I32, 0, {1, 1}}},
    {"i64", {SCALAR_I64, 0, {1, 1}}},      {"u32", {SCALAR_U32, 0, {1, 1}}},
    {"u64", {SCALAR_U64, 0, {1, 1}}},      {"f32", {SCALAR_F32, 0, {1, 1}}},
    {"f64", {SCALAR_F64, 0, {1, 1}}},      {"band", {SCALAR_BAND, 0, {1, 1}}},
    {"real", {SCALAR_INVALID, 0, {1, 1}}}, {"vec2", {SCALAR_INVALID, 1, {2, 1}}},
    {"vec3", {SCALAR_INVALID, 1, {3, 1}}}, {"vec4", {SCALAR_INVALID, 1, {4, 1}}},
    {"vec6", {SCALAR_INVALID, 1, {6, 1}}}, {"mat3", {SCALAR_INVALID, 2, {3, 3}}},
    {"mat6", {SCALAR_INVALID, 2, {6, 6}}},
};

/* Names that other languages use. */
static const char *const foreign_names[][2] = {
    {"double", "f64"},  {"float", "f32"},      {"int", "i32"},   {"long", "i64"}, {"fabs", "abs"},
    {"length", "norm"}, {"normalize", "unit"}, {"len", "count"}, {"ln", "log"},   {"M_PI", "PI"},
};

struct hidden_name {
    symbol *name;
    decl *global;
    decl_list members;
};

bool builtin_type(const checker *c, const char *name, type *out)
{
    for (int k = 0; k < COUNT_OF(builtin_types); k++) {
        if (strcmp(builtin_types[k].name, name) == 0) {
            *out = builtin_types[k].type;
            out->scalar = is_valid(*out) ? out->scalar : c->unit->real;
            return true;
        }
    }
    return false;
}

const char *kind_name(const decl *d)
{
    static const char *const names[] = {"import", "const", "param", "domain", "grid",  "field",
                                        "plane",  "index", "fn",    "term",   "kernel"};
    return names[d->kind];
}

static void report_duplicate(checker *c, span where, const symbol *name, span earlier)
{
    error_at(c->diags, where, "'%s' is already declared", name->text);
    note_at(c->diags, earlier, "the other declaration is here");
}

static bool is_value(const decl *d)
{
    return d->kind == DECL_CONST || d->kind == DECL_PARAM || d->kind == DECL_FIELD || d->kind == DECL_PLANE;
}

static void declare_member(checker *c, decl *member)
{
    const decl_list namesakes = member->name->members;
    const decl *global = member->name->global;
    if (namesakes.count && namesakes.items[namesakes.count - 1]->domain == member->domain)
        report_duplicate(c, member->where, member->name, namesakes.items[namesakes.count - 1]->where);
    else if (global && is_value(global))
        report_duplicate(c, member->where, member->name, global->where);
    else
        PUSH(c->memory, member->name->members, member);
}

/* Indexes keep their names, but are not stored like members. */
static void declare_members(checker *c, decl *domain)
{
    const decl_list written = domain->members;
    domain->members.count = 0;
    for (int k = 0; k < written.count; k++) {
        decl *member = written.items[k];
        decl_list *list = member->kind == DECL_INDEX ? &c->unit->indexes : &c->unit->members;
        member->domain = domain;
        member->is_global = domain->is_global;
        member->id = list->count;
        PUSH(c->memory, *list, member);
        if (member->kind == DECL_INDEX)
            PUSH(c->memory, domain->indexes, member);
        else
            written.items[domain->members.count++] = member;
        if (domain->is_global)
            continue;
        use_library_names(c, domain->is_from_library);
        declare_member(c, member);
        use_library_names(c, false);
        const symbol *name = member->name;
        if (domain->is_from_library && name->has_two_meanings && !(name->global && is_value(name->global)))
            declare_member(c, member);
    }
}

/* A program's name hides the library's and the built-in, except from the library itself.
 * A member hides only values. */
static void hide_from_program(checker *c, symbol *name, bool is_member)
{
    if (!name->has_two_meanings)
        PUSH(c->memory, c->hidden, (struct hidden_name){name, .global = name->global});
    name->has_two_meanings = true;
    if (name->global && name->global->is_from_library && (!is_member || is_value(name->global)))
        name->global = NULL;
}

bool use_library_names(checker *c, bool in_library)
{
    const bool before = c->in_library;
    for (int k = 0; in_library != before && k < c->hidden.count; k++) {
        const struct hidden_name other = c->hidden.items[k];
        c->hidden.items[k] = (struct hidden_name){other.name, other.name->global, other.name->members};
        other.name->global = other.global;
        other.name->members = other.members;
    }
    c->in_library = in_library;
    return before;
}

static void declare_names(checker *c, bool from_library)
{
    for (int k = 0; k < c->unit->declarations.count; k++) {
        decl *d = c->unit->declarations.items[k];
        if (d->is_from_library != from_library)
            continue;
        if (!from_library)
            hide_from_program(c, d->name, false);
        for (int n = 0; !from_library && n < d->members.count; n++)
            hide_from_program(c, d->members.items[n]->name, true);
        if (d->name->global)
            report_duplicate(c, d->where, d->name, d->name->global->where);
        else
            d->name->global = d;
    }
}

static void gather_global_members(program *unit)
{
    decl_list members = {0};
    bool runs_once = false;
    for (int k = 0; k < unit->declarations.count; k++) {
        decl *d = unit->declarations.items[k];
        runs_once = runs_once || (d->kind == DECL_KERNEL && d->parameters.count == 0);
        if (d->kind == DECL_FIELD || d->kind == DECL_PLANE)
            PUSH(unit->memory, members, d);
    }
    if (!members.count && !runs_once)
        return;
    unit->globals = new_decl(unit, DECL_DOMAIN, (token){.name = intern(unit, "", 0)},
                             (decl){.members = members, .id = unit->domains.count, .is_global = true});
    PUSH(unit->memory, unit->domains, unit->globals);
}

static decl_list *list_for(program *unit, decl_kind kind)
{
    switch (kind) {
    case DECL_PARAM: return &unit->params;
    case DECL_DOMAIN:
    case DECL_GRID: return &unit->domains;
    case DECL_FN:
    case DECL_TERM:
    case DECL_KERNEL: return &unit->functions;
    default: return NULL;
    }
}

void declare_globals(checker *c)
{
    program *unit = c->unit;
    declare_names(c, true);
    declare_names(c, false);
    for (int k = 0; k < unit->declarations.count; k++) {
        decl *d = unit->declarations.items[k];
        decl_list *list = list_for(unit, d->kind);
        if (list) {
            d->id = list->count;
            PUSH(c->memory, *list, d);
        }
    }
    gather_global_members(unit);
    for (int k = 0; k < unit->domains.count; k++)
        declare_members(c, unit->domains.items[k]);
}

int open_scope(checker *c)
{
    c->scope++;
    return c->visible.count;
}

void declare_variable(checker *c, variable *v)
{
    v->hidden = v->name->local;
    v->scope = c->scope;
    if (v->hidden && v->hidden->scope == c->scope && strcmp(v->name->text, "_") != 0)
        report_duplicate(c, v->where, v->name, v->hidden->where);
    v->name->local = v;
    PUSH(c->memory, c->visible, v);
}

void close_scope(checker *c, int opened)
{
    for (c->scope--; c->visible.count > opened; c->visible.count--) {
        const variable *v = c->visible.items[c->visible.count - 1];
        v->name->local = v->hidden;
    }
}

variable *local_named(const checker *c, const symbol *name)
{
    return c->function ? name->local : NULL;
}

decl *domain_named(const expr *e)
{
    decl *d = e->kind == EXPR_NAME ? e->name->global : NULL;
    return d && (d->kind == DECL_DOMAIN || d->kind == DECL_GRID) ? d : NULL;
}

/* Namesakes are in the order of their domains. */
decl *member_of(const decl *domain, const symbol *name)
{
    for (int low = 0, high = name->members.count; domain && low < high;) {
        const int middle = low + (high - low) / 2;
        decl *member = name->members.items[middle];
        if (member->domain == domain)
            return member;
        if (member->domain->id < domain->id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void report_no_member(checker *c, span where, const decl *domain, const symbol *name)
{
    suggestion guess = {.wanted = name->text};
    for (int k = 0; k < domain->members.count; k++)
        suggest(&guess, domain->members.items[k]->name->text);
    error_at(c->diags, where, "'%s' has no member '%s'%s", domain->name->text, name->text,
             did_you_mean(c->memory, &guess));
}

/* The member that `name` or `domain.name` denotes; NULL if e is something else, or *failed. */
decl *member_named(checker *c, const expr *e, bool *failed)
{
    const expr *head = e->kind == EXPR_DOT ? e->args.items[0] : e;
    if (head->kind != EXPR_NAME || local_named(c, head->name))
        return NULL;

    if (e->kind == EXPR_DOT) {
        const decl *domain = domain_named(head);
        decl *member = domain ? member_of(domain, e->name) : NULL;
        if (domain && !member) {
            report_no_member(c, e->where, domain, e->name);
            *failed = true;
        }
        return member;
    }

    const decl_list candidates = e->name->members;
    if (candidates.count <= 1)
        return candidates.count ? candidates.items[0] : NULL;
    decl *own = c->function ? member_of(c->function->domain, e->name) : NULL;
    if (!own) {
        error_at(c->diags, e->where, "several domains have a member '%s'; write '%s.%s' or '%s.%s'",
                 e->name->text, candidates.items[0]->domain->name->text, e->name->text,
                 candidates.items[1]->domain->name->text, e->name->text);
        *failed = true;
    }
    return own;
}

static bool suits(const decl *d, name_use use)
{
    switch (use) {
    case WANT_VALUE: return is_value(d);
    case WANT_FUNCTION: return d->kind == DECL_FN || d->kind == DECL_TERM;
    default: return d->kind == DECL_DOMAIN || d->kind == DECL_GRID;
    }
}

static void suggest_names(checker *c, suggestion *guess, name_use use)
{
    static const char *const values[] = {"PI", "INF", "NAN", "true", "false"};
    static const char *const functions[] = {"count", "shape",  "clear", "assert",  "accumulate",
                                            "swap",  "remove", "grad",  "jacobian"};
    const program *unit = c->unit;
    for (int k = c->visible.count; use == WANT_VALUE && c->function && k-- > 0;)
        suggest(guess, c->visible.items[k]->name->text);
    for (int k = 0; use == WANT_VALUE && k < unit->members.count; k++)
        suggest(guess, unit->members.items[k]->name->text);
    for (int k = 0; k < unit->declarations.count; k++)
        if (suits(unit->declarations.items[k], use))
            suggest(guess, unit->declarations.items[k]->name->text);
    for (int k = 0; use == WANT_VALUE && k < COUNT_OF(values); k++)
        suggest(guess, values[k]);
    for (int op = 0; use == WANT_FUNCTION && op < OP_COUNT; op++)
        if (operations[op].spelling && operations[op].spelling[0] >= 'a')
            suggest(guess, operations[op].spelling);
    for (int k = 0; use == WANT_FUNCTION && k < COUNT_OF(functions); k++)
        suggest(guess, functions[k]);
    for (int k = 0; (use == WANT_FUNCTION || use == WANT_TYPE) && k < COUNT_OF(builtin_types); k++)
        suggest(guess, builtin_types[k].name);
    for (int k = 0; k < COUNT_OF(foreign_names) && !(guess->best && use == WANT_VALUE); k++)
        if (strcmp(guess->wanted, foreign_names[k][0]) == 0)
            guess->best = foreign_names[k][1];
}

void report_unknown(checker *c, span where, const symbol *name, name_use use)
{
    static const char *const nouns[] = {"value", "function", "type", "domain"};
    if (too_many_errors(c->diags))
        return;
    if (name->global) {
        error_at(c->diags, where, "'%s' is a %s, not a %s", name->text, kind_name(name->global), nouns[use]);
        return;
    }
    if (use == WANT_FUNCTION && name->members.count) {
        error_at(c->diags, where, "'%s' is a member, not a function; index it as %s[i]", name->text,
                 name->text);
        return;
    }
    suggestion guess = {.wanted = name->text};
    suggest_names(c, &guess, use);
    error_at(c->diags, where, "unknown %s '%s'%s", use == WANT_VALUE ? "name" : nouns[use], name->text,
             did_you_mean(c->memory, &guess));
}
