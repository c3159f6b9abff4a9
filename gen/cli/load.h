/* Turns generated text into a module in this process, through a per-user cache of shared objects. */
#ifndef GEN_CLI_LOAD_H
#define GEN_CLI_LOAD_H

#include "gen/compile.h"

#include <aether.h>

/* Builds only what will run: `isa`, or the CUDA kernels. The module stays
 * loaded until the process ends. Returns NULL after reporting a failure. */
const aeth_module *load_module(arena *memory, const compile_result *model, aeth_isa isa, bool on_cuda);

#endif
