/* Shared by the parts of lowering. An expression becomes an array of values,
 * one per component. Whatever can be assigned lives in slots, or in memory. */
#ifndef GEN_LOWER_LOWERING_H
#define GEN_LOWER_LOWERING_H

#include "gen/ir/builder.h"
#include "gen/lower/lower.h"

typedef enum {
    SLOT_LOCAL, /* dead once its function has returned */
    SLOT_KEPT,  /* outlives a return; a result is 0 until first assigned */
    SLOT_ALIVE, /* the lanes that have not faulted: right in every lane, so never selected */
} slot_kind;

typedef struct {
    value current;
    slot_kind kind;
    scalar type;
    const char *name;
    value load, loaded; /* of a member's slot: what it held at the start, as stored and as worked on */
    int stamp;
} slot;

typedef struct {
    int slot;
    value held;
} change;
typedef LIST(change) change_list;

/* Code that only the lanes with `condition` take. */
typedef struct {
    value condition, outer_path;
    int first_change, slot_count, checked_count;
    bool is_guarded;
    bool locals_are_dead; /* in the other lanes */
    int cleared_flag;     /* a slot known to be false inside, or 0 */
} region;

typedef struct {
    const value *values;       /* if it is never assigned */
    const struct place *alias; /* if it stands for a large array that cannot change */
    int first_slot;
    int array; /* 1 + its local array, once it has one */
    value path;
    value limit, within; /* a loop counter is in 0..limit wherever `within` holds */
    const value *seeds;  /* of a variable that is differentiated by */
} binding;

typedef struct {
    const decl *function;
    int returned, result;
    int skipping, broke; /* flags of the innermost loop, or 0 */
} frame;

typedef struct {
    arena *memory;
    program *unit;
    builder b;
    ir_kernel *kernel;
    bool contract;
    map *outgrown; /* see has_outgrown; nullptr for a constant */
    bool must_restart, failed;
    int steps, budget, nesting;

    LIST(slot) slots;
    change_list trail; /* earlier contents of slots, for leaving regions */
    int stamp;
    int_list checked; /* conditions that every active lane has passed */
    value path;       /* the conditions of the enclosing regions */
    frame frame;
    int shared_slots; /* ALIVE_SLOT and the members' */
    map member_slots; /* by member: its first slot */
    map bindings, functions, table_ranges;
    map tables, requests; /* by values and by target: 1 + its place in the kernel's list */
    span where;           /* the statement in hand */
    int loops;            /* how many have been named */
    int seeds;            /* variables in scope that are differentiated by */
    map *shares;          /* inside a group's loop, by member: this lane's share of an own plane */
} lowering;

enum { ALIVE_SLOT = 0 };

/* kernel.c */
PRINTF_LIKE(3) void refuse(lowering *l, span where, const char *pattern, ...); /* only the first shows */
bool spend(lowering *l, int64_t steps);
value own_lanes(lowering *l); /* those that hold a sample */
void set_line(lowering *l, span where);
bool writes_own(const lowering *l, const decl *member);

/* Lowering starts out optimistic. It starts again on finding that a variable or member must be in memory, a
 * loop's statement rolled, or a fn out of line. */
void note_outgrown(lowering *l, const void *subject);
bool has_outgrown(const lowering *l, const void *subject);

/* regions.c */
int new_slot(lowering *l, slot_kind kind, scalar of, value initial);
value read_slot(lowering *l, int id);
void write_slot(lowering *l, int id, value v);
value active_mask(lowering *l);
value effect_mask(lowering *l); /* for what a sample does once, however many lanes hold it */
region enter_region(lowering *l, value condition, bool is_guarded);
void clear_flag_within(lowering *l, region *r, int flag);
change_list leave_region(lowering *l, const region *r, change_list other_branch);
change_list first_changes(lowering *l, int first, int slot_count);
void apply_changes(lowering *l, change_list changes);
const value *pop_slots(lowering *l, int first, type of);
void stop_unless(lowering *l, value holds);
void require(lowering *l, value holds, ir_site site, value offender);

/* bands.c */
void check_bands(lowering *l);  /* those computed since the last check, all in the current region */
void report_bands(lowering *l); /* likewise, in a counting loop, which cannot stop a sample */
void round_planes(lowering *l, int first_change);

/* places.c */
typedef enum { IN_VALUES, IN_SLOTS, IN_LOCAL, IN_TABLE, IN_PARAM, IN_OWN_SAMPLE, IN_OTHER_SAMPLE } storage;

/* Component (r, c) is at position shift + offset + r * stride[0] + c * stride[1] of the whole. */
typedef struct place {
    storage storage;
    const expr *root;
    type type;
    int offset, stride[2];
    value shift; /* the run-time part, or 0 */
    int base;    /* first slot, or local array */
    const value *values;
    value sample, sample_in_range;
    int64_t reach;
    bool is_share; /* one lane's part of a group's sum */
} place;

place place_of(lowering *l, const expr *e);
place own_place(lowering *l, const expr *member);
value require_index(lowering *l, const expr *written, value index, value limit, ir_site site);
const place *unchanging_place(lowering *l, const variable *v, const expr *e);
const value *load_local(lowering *l, int array, type of);
void store_local(lowering *l, int array, type of, const value *values);

/* variables.c */
binding *binding_of(lowering *l, const variable *v);
void bind_alias(lowering *l, const variable *v, const place *alias);
void bind_variable(lowering *l, const variable *v, const value *values);
int new_local(lowering *l, const char *name, type of, span where);
int new_group_local(lowering *l, const char *name, type of, int group, span where);
int local_of(lowering *l, const variable *v);
const char *component_name(lowering *l, const char *name, type of, int component);

/* grids.c */
const value *own_cell(lowering *l, const decl *grid);
const value *cell_numbered(lowering *l, const decl *grid, value number);
value grid_value(lowering *l, const decl *grid, grid_part part, int axis);
bool locate_cell(lowering *l, place *p); /* fills in the sample; false if it is the launch's own */

/* ranges.c */
typedef struct {
    int64_t low, high;
} range;
range range_of(lowering *l, value integer);

/* access.c */
int offset_of(const place *p, int component);
value position_of(lowering *l, const place *p, int offset);
const value *read_place(lowering *l, const place *p);
void write_to_memory(lowering *l, const place *p, value position, value v);
void write_place(lowering *l, const place *p, const value *values);

/* planes.c */
const value *read_plane(lowering *l, const place *plane);
void lower_accumulate(lowering *l, const stmt *s);
void lower_clear(lowering *l, const stmt *s);
void clear_place(lowering *l, const place *plane);
void combine_in_place(lowering *l, const place *plane, const value *terms, const value *lost);
place residuals_of(const place *plane);

/* requests.c */
void request(lowering *l, sink wanted, value mask);
void lower_request(lowering *l, const stmt *s);

/* expressions.c */
const value *spread(lowering *l, type of, const value *values, type shape);
const value *lower_as(lowering *l, const expr *e, type shape);
const value *lower_where(lowering *l, value condition, const expr *e, type shape);
const value *lower_derivative(lowering *l, const expr *e, bool is_negated);
const value *lower_expr(lowering *l, const expr *e);
value *new_values(lowering *l, type of);
value *zeros(lowering *l, type of);

/* arithmetic.c */
const value *lower_operation(lowering *l, const expr *e);
value multiply_add(lowering *l, value x, value y, value addend);

/* random.c */
value lower_random(lowering *l, const expr *e, value seed, value sample, value draw);

/* counting.c */
value begin_counting(lowering *l, value trips); /* 0, ..., trips - 1 */
void end_counting(lowering *l, value counter);
value begin_halving(lowering *l, value count); /* count / 2, ..., 1 */
void end_halving(lowering *l, value distance);

/* rolling.c: nullptr or false if the operation is better written out. */
bool roll_copy(lowering *l, const place *to, const value *values);
const value *roll_library_call(lowering *l, const expr *e, const value *const *args);
const value *roll_matmul(lowering *l, const expr *e, const value *const *args);

/* vectors.c */
value inner_product(lowering *l, const value *a, const value *b, int b_stride, int length);
const value *lower_vector_operation(lowering *l, const expr *e, const value *a, const value *b);

/* calls.c */
const value *lower_call(lowering *l, const expr *call);
const value *lower_inline(lowering *l, const decl *function, int first_slot);
void lower_subroutines(lowering *l, const decl *caller);

/* uses.c */
typedef struct {
    const expr *read, *change;
} member_sites;
map members_used_in(lowering *l, const stmt *loop);                      /* by id, through all its calls */
int_list slots_changed_in(lowering *l, const stmt *loop, int first_own); /* its own state is the last slots */

/* statements.c */
void lower_stmt(lowering *l, const stmt *s);
typedef LIST(region) region_list;
bool enter_rest(lowering *l, region_list *open, int loop_flag);
void leave_rest(lowering *l, region_list open);

/* loops.c */
typedef struct {
    int first_change, slot_count;
    change_list before; /* each slot's value ahead of the loop */
    value *carries;
} open_loop;
open_loop begin_loop(lowering *l, int_list slots, int64_t trips);
void end_loop(lowering *l, open_loop loop);
void bind_counter(lowering *l, const stmt *s, value current, value limit, value within);
value known_limit(lowering *l, value first, value end);
void lower_iteration(lowering *l, const stmt *s);
void repeat(lowering *l, const stmt *s, value first, value end, int64_t trips);
void lower_loop(lowering *l, const stmt *s);

/* buckets.c */
void lower_bucket_loop(lowering *l, const stmt *s);

/* groups.c */
void lower_group(lowering *l, const stmt *s, value first, value end);

#endif
