/* A run's options, checked against the module before anything is launched. */
#ifndef GEN_CLI_PLAN_H
#define GEN_CLI_PLAN_H

#include "gen/cli/npy.h"
#include "gen/cli/options.h"

typedef struct {
    int64_t count, capacity;
    const char *sized_by; /* the option that set the count, or NULL */
} domain_plan;

typedef struct {
    int_list first, kernels;
    int_list outputs, prints; /* members, in the order of their options */
    npy_input *inputs;        /* by member; open where `file` is set */
    const void **params;      /* by param; NULL keeps the default */
    domain_plan *domains;
} run_plan;

/* Reports what is wrong and returns false. Either way, call close_plan afterwards. */
bool make_plan(arena *memory, const run_options *options, const aeth_module *module, string_list sources,
               run_plan *plan);

void close_plan(const aeth_module *module, run_plan *plan);

#endif
