/* Shared by the emitters. */
#ifndef GEN_EMIT_EMIT_H
#define GEN_EMIT_EMIT_H

#include "gen/ir/ir.h"

/* spelling.c: users' names, text and numbers as C. */
typedef struct {
    arena *memory;
    struct claimed_name *entries;
    int count, capacity;
} name_table;

const char *claim_name(name_table *names, const char *wanted);     /* with '_' added while taken */
const char *claim_numbered(name_table *names, const char *wanted); /* never a keyword or macro */
const char *identifier_for(arena *memory, const char *name);
const char *comment_text(arena *memory, const char *raw);
const char *string_literal(arena *memory, const char *raw);
const char *bool_literal(bool holds);
const char *number_literal(arena *memory, scalar of, number n);
void print_numbers(text *out, scalar of, const number *values, int count);
const char *stored_type(scalar of);
const char *runtime_constant(arena *memory, const char *name);
const char *policy_constant(arena *memory, const decl *member);
const char *sink_constant(int kind);
const char *member_spelling(arena *memory, const decl *member);

/* summary.c */
typedef struct {
    bool loads; /* unlike `reads`, not just because a part is written */
    bool reads, writes, gathers, packs;
    bool reloads, scatters_cells;
    int whole_stores;
    uint64_t streamed; /* the components counted so far */
    uint32_t neighbours;
    int depth;
} member_use;

typedef struct {
    ir_kernel ir;
    const char *prefix;  /* of its C names */
    map members;         /* by id: a member_use, if it is used at all */
    map params, indexes; /* by id: those that are read */
    map sink_positions;
    LIST(sink) sinks; /* ordered rows first */
    int ordered_sinks;
    bool has_state; /* set when it is printed */
    bool has_loop, is_uneven;
    bool shares_threads;         /* a GPU can give a group's lanes a thread each */
    bool has_tiles;              /* set when it is printed */
    bool has_stages, may_repeat; /* likewise, of its quick form */
    const char *interior;        /* likewise: the first sample that it may take, and the end */
    bool can_fault;
    bool waits_on_latency; /* it is short and scatters, or spends its time in a short loop */
    int64_t bytes_read, bytes_written;
    int64_t operations; /* per sample, with each loop counted once */
    int64_t cost;       /* per sample, with a guess for loops */
} kernel_summary;

typedef struct {
    arena *memory;
    const program *unit;
    const char *name;        /* a C identifier */
    const char *source_name; /* fit for a comment */
    LIST(kernel_summary) kernels;
    name_table globals;
    ir_arrays tables;
    map table_names;                                        /* by values */
    string_list headers;                                    /* the templates that the bodies need */
    bool has_scatters, has_slot_sums, has_totals, has_rows; /* and those that differ by target */
} module;

kernel_summary summarize(arena *memory, const ir_kernel *kernel);
/* -1 if there is none. SINK_ROWS stands for every kind of rows. */
int find_sink(const kernel_summary *kernel, sink_kind kind, int target);
int find_request(const kernel_summary *kernel, int request);
bool is_idempotent(const kernel_summary *kernel); /* running a sample twice does no harm */
bool is_kept_in_lanes(const decl *plane);

/* interleaving.c */
enum { MOST_TIGHT_CARRIES = 6 }; /* with more lane values, four registers for each would spill */
void print_interleaving(text *out, const module *m);

/* counting.c */
value end_of_appends(const kernel_summary *kernel); /* outside every region */

map find_reread_members(arena *memory, const kernel_summary *kernel); /* by id */

/* report.c */
const char *describe_work(arena *memory, const kernel_summary *kernel);
void print_report(text *out, const module *m);

/* functions.c: the same text serves every target, and `host` only the CPU.
 * Returns about how many bytes the arguments take. */
int print_kernel(module *m, kernel_summary *kernel, text *body, text *host);

/* templates.c: appends a template, with the templates that it includes, unless it is in `printed`. */
void print_template(text *out, string_list *printed, const char *name);

/* descriptor.c */
void print_descriptor(text *out, const module *m);

/* header.c */
void print_header(text *out, const module *m);

/* launchers.c: the macros that run a kernel's body on each target, and the drivers that define them. */
void print_host_launcher(text *out, const kernel_summary *kernel, int position);
void print_cuda_launcher(text *out, const kernel_summary *kernel, int position);
string_list drivers_for(const module *m, const char *target);
bool needs_services(const module *m);

/* sources.c. Returns false after reporting an error. */
void print_banner(text *out, const module *m);
bool print_sources(module *m, text *c, text *cuda);

#endif
