/* Shared by the parts of differentiation. One job copies the kernel, and answers the DERIVATIVEs
 * of one grad or jacobian for up to 64 seeds. Those are its directions. */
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

typedef struct {
    arena *memory, *kernel_memory;
    ir_kernel *kernel;
    const ir_inst *old;
    int count;
    bool contract;
    int which;
    value seeds[MOST_DIRECTIONS];
    int directions;
    /* By value and by local array: the directions in which it changes, or none if no answer needs it. */
    direction_set *moves, *array_moves;
    inverse_power *powers; /* by value */
    builder b;
    value *copy;
} job;

/* derivatives.c */
int direction_of(const job *j, value seed); /* -1 if it is not one of the job's */
bool is_asked(const job *j, value v);
value copy_checked(job *j, value v); /* copies one instruction, and checks any bands that the job has built */
value add_product(job *j, value sum, value x, value y);   /* sum may be 0, for none */
value inverse_power_slope(job *j, value v, value weight); /* by its base, times the weight */

/* forward.c and reverse.c. Each builds the whole copy. */
void differentiate_forward(job *j);
bool suits_reverse(const job *j);
void differentiate_in_reverse(job *j);

#endif
