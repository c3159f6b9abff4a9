/* Shared by body.c, which prints statements, and functions.c, which wraps them. */
#ifndef GEN_EMIT_BODY_H
#define GEN_EMIT_BODY_H

#include "gen/emit/printer.h"

typedef struct {
    int count;
    value last_user;
    bool in_body; /* some user is not an invariant */
} usage;

typedef struct {
    value marker;
    int_list carries;
    bool diverges; /* some of a GPU's threads may skip it, or leave it sooner */
} open_block;

typedef struct {
    const char *expression, *name;
} known_invariant;

typedef struct {
    printer p;
    LIST(known_invariant) invariants; /* of the full body, for the quick form to share */
    text kept;                        /* the declarations of what stages hand on */
    const char *interior;
    usage *uses;
    int *stretch; /* by value: which run of straight-line code it is in */
    const value *ends;
    LIST(open_block) open;
    int_list carries; /* that await their loop */
    const ir_inst *last_located;
    bool has_locals, may_tile;
} walk;

void count_uses(walk *w, int count);
PRINTF_LIKE(3) void print_line(walk *w, const ir_inst *origin, const char *pattern, ...);
void print_lines(walk *w, string_list lines);
void print_range(walk *w, value first, value end);

#endif
