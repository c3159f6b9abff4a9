/* The syntax tree. The parser builds it; the checker resolves names, adds
 * types and makes conversions explicit, in place. */
#ifndef DSL_AST_H
#define DSL_AST_H

#include "dsl/map.h"
#include "dsl/operations.h"
#include "dsl/source.h"
#include "dsl/types.h"

typedef struct decl decl;
typedef struct expr expr;
typedef struct stmt stmt;
typedef struct variable variable;
typedef LIST(decl *) decl_list;
typedef LIST(expr *) expr_list;
typedef LIST(stmt *) stmt_list;
typedef LIST(variable *) variable_list;

/* One for each distinct name, holding what it currently means. */
typedef struct symbol {
    const char *text;
    decl *global;
    decl_list members;
    variable *local;
    bool has_two_meanings; /* the program declares it, and the library must not see that */
    struct symbol *next_in_bucket;
} symbol;

typedef struct {
    span where;
    symbol *name; /* of a word, or the contents of a string */
    scalar scalar;
    number value;
} token;

typedef enum {
    /* Only before checking. */
    EXPR_NAME,
    EXPR_DOT,   /* args[0].name */
    EXPR_NAMED, /* name = args[0], in an append */
    /* Before and after. */
    EXPR_CONSTANT,    /* values; decl if it is a whole const */
    EXPR_ARRAY,       /* [args] */
    EXPR_OPERATION,   /* op(args) */
    EXPR_CONDITIONAL, /* args[0] ? args[1] : args[2] */
    EXPR_CALL,        /* name(args); then decl(args) */
    EXPR_INDEX,       /* args[0][args[1], ...]: integers or ranges */
    EXPR_RANGE,       /* args[0]..args[1]; then constants */
    /* Only after. */
    EXPR_VARIABLE,
    EXPR_PARAM,
    EXPR_MEMBER,     /* decl[args[0]] */
    EXPR_COUNT,      /* count(decl), or shape(decl) if it is a vector */
    EXPR_DERIVATIVE, /* of args[0], with respect to the variable args[1] */
    EXPR_CAST,       /* of args[0], whose shape is the same or scalar */
} expr_kind;

struct expr {
    expr_kind kind;
    span where;
    type type;
    operation op;
    bool is_constant;
    bool parenthesized;
    bool has_wrapped; /* an untyped integer whose evaluation overflowed */
    bool is_mask;     /* one that comes from bit_not, whose leading ones suit any width */
    int nesting;
    expr_list args;
    symbol *name;
    decl *decl;
    variable *variable;
    const number *values;
};

struct variable {
    symbol *name;
    span where;
    expr *written_type;
    type type;
    bool is_mutable;
    bool is_used, is_assigned, is_differentiated;
    bool is_parameter;
    decl *domain;     /* of a sample variable */
    variable *origin; /* the sample argument that it is, or is a copy of */
    variable *hidden; /* what the name meant before */
    int scope;
    const stmt *assigned_in;            /* the latest loop that lists it */
    const struct group_loop *summed_by; /* the latest group that adds to it */
};

typedef enum {
    STMT_BLOCK,
    STMT_LET,    /* variables = value; also var */
    STMT_ASSIGN, /* target op= value */
    STMT_IF,
    STMT_FOR, /* variables[0] in value: a range, or a bucket of an index. target is group(G) */
    STMT_WHILE,
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_CALL,
    STMT_APPEND, /* then value->decl is the domain, and each named argument's decl its field */
    /* Only after checking. */
    STMT_ACCUMULATE, /* value into target; op is OP_SUB for -= */
    STMT_CLEAR,
    STMT_ASSERT,
    STMT_REMOVE,
    STMT_REQUEST, /* clear the whole of target->decl, or swap it with value->decl, when the launch ends */
    STMT_SWAP,    /* two global fields */
} stmt_kind;

struct stmt {
    stmt_kind kind;
    span where;
    int nesting;
    operation op;
    bool unpacks; /* let [a, b] = */
    variable_list variables;
    expr *target, *value;
    stmt *body, *otherwise;
    stmt_list statements;
    struct group_loop *group;
    int first_access, end_access; /* of a loop's body, among the function's */
    variable_list assigned;       /* by a loop's body, and declared outside it */
};

typedef struct group_loop {
    int size;
    expr_list sums; /* the outer variables that its body adds to */
} group_loop;

typedef enum {
    DECL_IMPORT,
    DECL_CONST,
    DECL_PARAM,
    DECL_DOMAIN,
    DECL_GRID,
    DECL_FIELD,
    DECL_PLANE,
    DECL_INDEX,
    DECL_FN,
    DECL_TERM,
    DECL_KERNEL,
} decl_kind;

typedef enum {
    POLICY_NONE,
    POLICY_COMPENSATED,
    POLICY_SERIALIZED,
    POLICY_ATOMIC,
    POLICY_REPRODUCIBLE,
    POLICY_MIN, /* from here on, not sums */
    POLICY_MAX,
    POLICY_MIN_ABS,
    POLICY_ANY,
} policy;
extern const char *const policy_names[];

typedef enum {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_ACCUMULATE,
    ACCESS_CLEAR,
    ACCESS_CALL, /* from here on, the site is not an EXPR_MEMBER */
    ACCESS_APPEND,
    ACCESS_REQUEST,
    ACCESS_GROUP
} access_kind;

/* Something that a function does, to the site's decl. */
typedef struct {
    access_kind kind;
    const expr *site;
} access_record;

typedef enum { UNVISITED, VISITING, VISITED } progress;

struct decl {
    decl_kind kind;
    span where; /* of the name */
    symbol *name;
    token option; /* a policy, "unordered", "halo", or an index's key */
    expr *written_type, *value;
    expr_list dimensions; /* of a grid: its rank, its halo and any periodicity */
    bool is_from_library;
    decl_list members;
    variable_list parameters;
    stmt *body;

    /* Set by the checker. */
    int id; /* in its list in the program */
    progress resolution;
    int call_depth;
    type type;    /* of the value, or the result */
    decl *domain; /* of a member, or of a function's first argument */
    policy policy;
    const number *values;                  /* of a const; a param's default */
    const number *converted[SCALAR_COUNT]; /* an untyped const at each type that it is used as */
    LIST(access_record) accesses;
    bool is_global; /* the domain of one sample that holds what is declared outside any, and its members */
    bool is_unordered;
    int rank, halo; /* of a grid */
    bool periodic[3];
    decl *key;         /* of an index */
    bool on_ghosts;    /* of a kernel */
    int group;         /* of a launch: the size of its widest group, or 0 */
    map changes;       /* of a launch, by member: a member_change */
    decl_list indexes; /* of a domain */
    int64_t columns;   /* the components of a domain's fields; of a member, those before it */
};

typedef struct {
    arena *memory;
    diagnostics *diags;
    scalar real;
    symbol **buckets;
    string_list paths; /* of the files read */
    bool is_too_deep;  /* to be walked safely */
    decl_list declarations;

    /* Set by the checker, in order of declaration. */
    decl_list domains, members, indexes, params, functions;
    decl_list launches; /* kernels, and terms with one argument */
    decl *globals;      /* the last domain, if one is needed */
} program;

/* Whether the member is a reproducible float plane, whose cells are wide integers. */
bool has_wide_cells(const decl *member);

/* The components that any other member keeps in memory: a compensated plane adds its residuals. */
int stored_width(const decl *member);

/* Once some additions go to any slot, those to the own slot take the same way. */
typedef enum { UNCHANGED, AT_OWN_SAMPLE, AT_ANY_SAMPLE } member_change;
member_change change_to(const decl *launch, const decl *member);

bool is_plane(const expr *e);           /* a whole slot of one */
const expr *root_of(const expr *place); /* without the indices that pick a part */

/* i64, or for a grid a vector of coordinates. */
type sample_type(const decl *domain);

symbol *intern(program *unit, const char *start, size_t length);

expr *new_expr(program *unit, expr_kind kind, span where, expr_list args);
expr *new_constant(program *unit, span where, type of, const number *values);
expr *new_number(program *unit, span where, scalar of, number value);
expr *new_named(program *unit, expr_kind kind, symbol *name, span where, expr_list args);
expr *new_operation(program *unit, operation op, span where, expr_list args);
expr *new_index(program *unit, expr *base, expr_list subscripts, span end);
expr *new_dot(program *unit, expr *base, token name);
stmt *new_stmt(program *unit, stmt_kind kind, span where, stmt parts);
decl *new_decl(program *unit, decl_kind kind, token name, decl parts);
variable *new_variable(program *unit, token name, expr *written_type, bool is_mutable);

/* A list of up to three expressions; nullptr ends it early. */
expr_list list_of(program *unit, expr *first, expr *second, expr *third);

/* Whether walkers treat e's left operand as an earlier link of one flat chain. */
bool is_chain_link(const expr *e);

/* The links of the chain that ends in e, last first. */
expr_list chain_of(arena *memory, const expr *e);

#endif
