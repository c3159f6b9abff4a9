/* `aethc run`: fills a model from files and options, launches its kernels, and delivers the results. */
#ifndef GEN_CLI_RUN_H
#define GEN_CLI_RUN_H

#include "gen/cli/options.h"

#include <aether.h>

/* This process's place among those of a run. Only the root touches files, or prints. */
typedef struct {
    bool is_root, shows_progress;
    void (*broadcast)(void *data, size_t bytes); /* from the root; nullptr if there is no other */
} run_team;

aeth_options context_options(const run_options *options);

/* Both report a failure. The second builds the model, and runs it in this process alone. */
bool run_module(arena *memory, const run_options *options, const aeth_module *module, aeth_context *context,
                run_team team);
bool run_model(arena *memory, const run_options *options, const compile_result *model);

#endif
