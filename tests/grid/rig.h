/* Cases that must pass on any target and any number of ranks. They go through whole arrays, which every rank
 * computes for itself in plain C, and only the last rank sends or compares. */
#ifndef RIG_H
#define RIG_H

#include "check.h"

typedef struct {
    aeth_context *context;
    const aeth_module *module;
    aeth_instance *instance;
} rig;

typedef struct {
    const char *name;
    void (*run)(const rig *r);
} rig_case;

#define CASE(function) {#function, function}

/* Each case gets a new instance. A list ends with a null name. */
void run_rig_cases(aeth_context *context, const aeth_module *module, const rig_case *cases);
void run_grid_cases(aeth_context *context);
void run_sample_cases(aeth_context *context);

/* A GPU reports a fault only when it is waited for. */
aeth_status launch(const rig *r, const char *kernel);

/* `values` has the member's type, with each sample's components adjacent. */
void give(const rig *r, int member, const void *values);
void expect_at(const rig *r, int member, const void *values, const char *file, int line);
#define EXPECT(r, member, values) expect_at(r, member, values, __FILE__, __LINE__)

/* Repeatable, from -1 to 1, with all 53 bits in use. */
double noise(int64_t seed);

/* Runs a bit of everything again and again, failing another of one rank's allocations each time.
 * Every rank must be told, and nothing may leak. */
void fail_each_allocation(aeth_context *context, int rank);

#endif
