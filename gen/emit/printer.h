/* State shared by the files that print one kernel's body. */
#ifndef GEN_EMIT_PRINTER_H
#define GEN_EMIT_PRINTER_H

#include "gen/emit/emit.h"

typedef struct {
    arena *memory;
    module *module;
    const kernel_summary *kernel;
    const ir_inst *code;
    bool is_quick;        /* `kernel` stands for the quick form */
    const char **spelled; /* by value: a name, a literal or a short expression */
    map arrays;           /* by member: its field in the arguments */
    map packed;           /* by member: likewise, for its packed copy */
    map indexes;          /* by index: likewise */
    const char **tiles;   /* by GATHER: where a GPU has staged it, if anywhere */
    map copies;           /* by param: likewise, if it has run-time indices */
    const char **locals;  /* by local array */
    name_table names;
    int tile_count;
    int argument_bytes; /* roughly */
    text fields, *prepare, *body;
    map state_names; /* by member and component: its field in the thread's state */
    text state, begin, end;
    const char *rows;    /* the latest claimed */
    map reread;          /* by member: see counting.c */
    value printed_until; /* one statement may stand for several instructions */
} printer;

/* values.c */
const char *type_of(const printer *p, value v);
void need_header(module *m, const char *header);
void need_form_for(module *m, scalar of, const char *header); /* bands have their own */
const char *lanes_for_store(const printer *p, int member);
const char *new_argument(printer *p, const char *c_type, const char *name, const char *source);
const char *array_of(printer *p, int member);
const char *subroutine_name(const printer *p, int function);

/* A scalar is spread across the lanes if `as_lanes`. */
const char *operand(const printer *p, value v, bool as_lanes);
const char *operands(const printer *p, const ir_inst *inst, bool as_lanes);

/* What a consecutive index is in the first lane. */
const char *first_of_run(const printer *p, value index);

/* The right-hand side of an instruction that computes or loads. */
const char *expression(printer *p, value v);

/* The statement for an instruction with an effect. */
const char *effect(printer *p, value v);

/* tiles.c: the statements that open a trip of the loop that `exit` belongs to; none unless it is tiled. */
string_list stage_tiles(printer *p, value exit, value end);

/* prefetches.c: for after the reads have been spelled. */
string_list prefetches(printer *p);

/* arrays.c: declares a kernel's local arrays, and fills in p->locals. Returns whether any is not parked. */
bool print_arrays(printer *p, text *out);

/* sinks.c */
const char *sink_effect(printer *p, value v);
const char *wide_cell_read(printer *p, value v);

#endif
