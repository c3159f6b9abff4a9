/* Shared by the parts of differentiation. A job answers the DERIVATIVEs of one grad or jacobian for up to
 * 64 seeds, which are its directions. A stage copies the kernel once, for all the jobs that are ready. */
#ifndef GEN_PASSES_DERIVATIVES_H
#define GEN_PASSES_DERIVATIVES_H

#include "gen/passes/partials.h"

enum { MOST_DIRECTIONS = 64 };
typedef uint64_t direction_set;

/* A value that is a fixed multiple of base^-power, like the terms of most laws of force. */
typedef struct {
    value base; /* 0 if it is not one */
    int power;
    bool is_scaled; /* merely a multiple of another, whose derivative it should share */
} inverse_power;

/* Derivatives are kept as a factor times a row with one entry for each direction. A chain of
 * functions of one quantity then only changes the factor, as cheaply as in reverse mode. */
typedef struct {
    const value *row; /* nullptr, or an entry that is 0, means exactly zero */
    value factor;     /* 0 means one */
} tangent;

/* An instruction between a job's seeds and its outputs: a value that changes with the seeds, or a write to
 * an array that does. */
typedef struct step {
    struct job *job;
    direction_set moves;
    inverse_power power;
    value adjoint;
    tangent tangent;
    const value *skipped; /* of a MERGE: the row of its first operand */
    const int *shadows;   /* of an access to an array, by direction: the array of its derivatives */
    struct step *next;    /* another job's, at the same instruction */
} step;

typedef struct {
    arena *memory, *kernel_memory;
    ir_kernel *kernel;
    bool contract;
    const ir_inst *old;
    int count;
    const value *ends;
    struct job **asking; /* by DERIVATIVE: the job that answers it in this stage, if any */
    step **steps;        /* by value */
    step still;          /* stands for whatever is not a step */
    builder b;
    value *copy;
    int_list carries;           /* of the open loops, with a 0 after those of each */
    const step **latest_access; /* by array: the last to be given shadows */
} stage;

typedef struct job {
    stage *stage;
    int_list asked, seeds;
    int_list path; /* the instructions of its steps, in order */
    step *steps;
    bool is_reversed;
} job;

/* derivatives.c */
int direction_of(const job *j, value seed);                     /* -1 if it is not one of the job's */
value add_product(stage *g, value sum, value x, value y);       /* sum may be 0, for none */
value inverse_power_slope(const job *j, value v, value weight); /* by its base, times the weight */

/* dependence.c */
typedef struct tracer tracer;
tracer *new_tracer(const stage *g);
/* Finds the job's steps, unless it needs a DERIVATIVE that is still open. Adds up what it looks at. */
bool trace(tracer *t, job *j, int64_t *effort);
step *step_at(const job *j, value v);
bool is_array_access(int op);

/* forward.c. Every instruction is announced before it is copied; its steps are taken afterwards. */
void announce(stage *g, value v);
void add_shadows(const job *j);
tangent tangent_of(const step *s, value v, const ir_inst *inst);
value along(const job *j, value v, int direction);

/* reverse.c */
bool suits_reverse(const job *j);
value answer_in_reverse(const job *j, value derivative);

#endif
