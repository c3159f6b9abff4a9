/* What is installed with aethc. It is found from the running program, so an installation can be moved. */
#ifndef GEN_CLI_LAYOUT_H
#define GEN_CLI_LAYOUT_H

#include "dsl/arena.h"

/* `relative` is a path from the program's folder. Returns nullptr if nothing is there. */
const char *beside_program(arena *memory, const char *relative);

#endif
