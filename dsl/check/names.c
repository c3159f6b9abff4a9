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

void report_duplicate(checker *c, span where, const symbol *name, span earlier)
{
    error_at(c->diags, where, "'%s' is already declared", name->text);
    note_at(c->diags, earlier, "the other declaration is here");
}

bool is_value(const decl *d)
{
    return d->kind == DECL_CONST || d->kind == DECL_PARAM || d->kind == DECL_FIELD || d->kind == DECL_PLANE;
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
    return c->function ? name->local : nullptr;
}

decl *domain_named(const expr *e)
{
    decl *d = e->kind == EXPR_NAME ? e->name->global : nullptr;
    return d && (d->kind == DECL_DOMAIN || d->kind == DECL_GRID) ? d : nullptr;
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
    return nullptr;
}

void report_no_member(checker *c, span where, const decl *domain, const symbol *name)
{
    suggestion guess = {.wanted = name->text};
    for (int k = 0; k < domain->members.count; k++)
        suggest(&guess, domain->members.items[k]->name->text);
    error_at(c->diags, where, "'%s' has no member '%s'%s", domain->name->text, name->text,
             did_you_mean(c->memory, &guess));
}

/* The member that `name` or `domain.name` denotes; nullptr if e is something else, or *failed. */
decl *member_named(checker *c, const expr *e, bool *failed)
{
    const expr *head = e->kind == EXPR_DOT ? e->args.items[0] : e;
    if (head->kind != EXPR_NAME || local_named(c, head->name))
        return nullptr;

    if (e->kind == EXPR_DOT) {
        const decl *domain = domain_named(head);
        decl *member = domain ? member_of(domain, e->name) : nullptr;
        if (domain && !member) {
            report_no_member(c, e->where, domain, e->name);
            *failed = true;
        }
        return member;
    }

    const decl_list candidates = e->name->members;
    if (candidates.count <= 1)
        return candidates.count ? candidates.items[0] : nullptr;
    decl *own = c->function ? member_of(c->function->domain, e->name) : nullptr;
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
