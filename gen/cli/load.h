/* Turns generated text into a module in this process, through a per-user cache of shared objects. */
#ifndef GEN_CLI_LOAD_H
#define GEN_CLI_LOAD_H

#include "gen/compile.h"

#include <aether.h>

typedef struct {
    const aeth_module *module; /* stays loaded until the process ends */
    const char *cached;        /* its shared object, or nullptr if there is no cache */
} loaded_model;

/* Builds only what will run: this CPU's instruction set, or the CUDA kernels.
 * Also saves the shared object as `copy`, unless that is nullptr. Reports a failure. */
bool load_model(arena *memory, const compile_result *model, bool on_cuda, const char *copy,
                loaded_model *loaded);

/* Of a shared object that load_model() built. nullptr leaves the reason to dlerror(). */
const aeth_module *open_module(const char *path);

#endif
