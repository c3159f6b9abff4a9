/* Seeded arguments that visit each function's whole domain and its hard places. */
#ifndef MATH_INPUTS_H
#define MATH_INPUTS_H

#include <stdbool.h>
#include <stdint.h>

#include "suite.h"

enum { BATCH = 4096 };

/* Arguments and results, held as doubles whatever the type. */
typedef struct {
    bool single;
    double in[3][BATCH], out[BATCH];
} batch;

/* How many batches, from number 0, hold every combination of the special values. */
int special_batches(const math_function *function);

void fill_batch(batch *points, const math_function *function, int64_t number);

void evaluate_batch(batch *points, const math_function *function);

#endif
