/* `aethc run --ranks`: hands the run to aethc-mpi, so that aethc itself needs no MPI library. */
#ifndef GEN_CLI_RANKS_H
#define GEN_CLI_RANKS_H

#include "gen/cli/options.h"

/* aethc-mpi's arguments, of which all from RANK_OPTIONS on are aethc's own. Each has one character
 * in front, since launchers take words such as ":" for themselves, wherever they stand. */
enum { RANK_LIBRARY = 1, RANK_SHOWS_PROGRESS, RANK_OPTIONS };

/* Builds the model, and then runs the MPI launcher. */
bool run_on_ranks(arena *memory, const cli_options *options, const compile_result *model);

#endif
