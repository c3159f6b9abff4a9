/* A run's options, checked against the module before anything is launched. */
#ifndef GEN_CLI_PLAN_H
#define GEN_CLI_PLAN_H

#include "gen/cli/npy.h"
#include "gen/cli/options.h"

typedef struct {
    domain_shape shape;
    int64_t capacity;
} domain_plan;

typedef struct {
    int_list first, kernels;
    int_list inputs, outputs, prints; /* members, in the order of their options */
    const void **params;              /* by param; nullptr keeps the default */
    domain_plan *domains;
    const char **sized_by; /* by domain: the option that set its shape, or nullptr */
    npy_input *files;      /* by member; open where `file` is set */
} run_plan;

/* These report what is wrong and return false. The first touches no file, and leaves the domains empty.
 * Whatever they return, call close_plan afterwards. */
bool plan_names(arena *memory, const run_options *options, const aeth_module *module, run_plan *plan);
bool plan_files(arena *memory, const run_options *options, const aeth_module *module, run_plan *plan);

void close_plan(const aeth_module *module, run_plan *plan);

#endif
