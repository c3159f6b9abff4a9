/* What aethc writes: the generated files and the depfile. */
#ifndef GEN_CLI_OUTPUTS_H
#define GEN_CLI_OUTPUTS_H

#include "gen/cli/options.h"

/* Replaces the files whose text has changed or, under --check, reports them. */
bool write_outputs(arena *memory, const cli_options *options, const compile_result *result);

#endif
