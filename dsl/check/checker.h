/* Shared by the parts of the checker. A function that takes and returns an
 * expression may replace it; after an error the result has an invalid type. */
#ifndef DSL_CHECK_CHECKER_H
#define DSL_CHECK_CHECKER_H

#include "dsl/check.h"

typedef struct {
    program *unit;
    arena *memory;
    diagnostics *diags;
    constant_evaluator *evaluate;
    decl *function; /* nullptr outside bodies */
    variable_list visible;
    variable_list assigned; /* so far, with repeats */
    int scope, loops, nesting;
    int untaken; /* how many enclosing branches a constant condition rules out */
    struct {
        group_loop *loop; /* nullptr outside one */
        int scope, loops; /* of its counter and its body */
        expr_list outer_uses;
    } group;
    LIST(struct hidden_name) hidden; /* what the program's names would mean in the library, and the reverse */
    bool in_library;
} checker;

/* globals.c */
void declare_globals(checker *c);
bool use_library_names(checker *c, bool in_library); /* returns what to restore */

/* names.c */
typedef enum { WANT_VALUE, WANT_FUNCTION, WANT_TYPE, WANT_DOMAIN } name_use;
void declare_variable(checker *c, variable *v);
int open_scope(checker *c);
void close_scope(checker *c, int opened);
variable *local_named(const checker *c, const symbol *name);
decl *domain_named(const expr *e);
decl *member_named(checker *c, const expr *e, bool *failed);
decl *member_of(const decl *domain, const symbol *name);
void report_no_member(checker *c, span where, const decl *domain, const symbol *name);
bool builtin_type(const checker *c, const char *name, type *out);
void report_unknown(checker *c, span where, const symbol *name, name_use use);
void report_duplicate(checker *c, span where, const symbol *name, span earlier);
const char *kind_name(const decl *d);
bool is_value(const decl *d);

/* declarations.c */
void resolve_value(checker *c, decl *d);
type resolve_type(checker *c, expr *written);

/* functions.c */
void check_functions(checker *c);

/* errors.c */
PRINTF_LIKE(3) expr *invalid(checker *c, span where, const char *pattern, ...);
expr *already_reported(checker *c, span where);
expr *too_many_components(checker *c, span where);
const char *describe(checker *c, type of);

/* conversions.c */
scalar default_scalar(const checker *c, scalar of);
scalar common_scalar(checker *c, span where, scalar a, scalar b);
expr *cast_to(checker *c, expr *e, type to);
expr *convert(checker *c, expr *e, scalar to);
expr *convert_to_type(checker *c, expr *e, type to, bool may_broadcast);

/* folding.c */
expr *evaluated(checker *c, expr *e);
expr *finish(checker *c, expr *e, type result);
bool constant_integer(checker *c, expr *e, const char *role, int64_t *value);

/* expressions.c */
expr *check_expr(checker *c, expr *e);
bool check_args(checker *c, expr *e);
bool rules_out(checker *c, expr *condition, bool branch);
expr *check_condition(checker *c, expr *e);
expr *as_integer(checker *c, expr *e, const char *role);
scalar common_of(checker *c, const expr *e, int first);
bool convert_args(checker *c, expr *e, int first, scalar to);
bool broadcast_args(checker *c, const expr *e, type *shape);

/* subscripts.c */
expr *check_index(checker *c, expr *e);
expr *check_dot(checker *c, expr *e);
expr *member_at(checker *c, span where, decl *member, expr *index);
expr *as_sample(checker *c, expr *index, const decl *domain);

/* operators.c: the arguments are checked already. */
expr *check_operation(checker *c, expr *e);

/* calls.c */
expr *check_call(checker *c, expr *e);
bool check_arity(checker *c, const expr *call, int arity);
expr *call_function(checker *c, expr *e, decl *callee);

/* statements.c */
void check_body(checker *c, decl *function);
void record_change(checker *c, const expr *member, access_kind kind);
void check_accumulation(checker *c, stmt *s);
void check_stmt(checker *c, stmt *s);

/* actions.c: a call as a statement. */
void check_call_statement(checker *c, stmt *s);

/* loops.c */
void check_loop(checker *c, stmt *s);
bool is_outside_group(const checker *c, const variable *v);
void refuse_in_group(checker *c, span where, const char *action);
void check_group_assignment(checker *c, const stmt *s, const expr *root);

/* domains.c */
void resolve_domain(checker *c, decl *domain);

/* appends.c */
void check_append(checker *c, stmt *s);

/* races.c */
void check_launch(checker *c, decl *launch);

#endif
