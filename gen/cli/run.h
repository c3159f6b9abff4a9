/* aethc run: build a model, fill it, launch its kernels and save the results. */
#ifndef GEN_CLI_RUN_H
#define GEN_CLI_RUN_H

#include "gen/cli/options.h"

/* Reports a failure and returns false. A run whose launches fail writes no file. */
bool run_model(arena *memory, const run_options *options, const compile_result *model);

#endif
