#include "gen/cli/ranks.h"

#include "gen/cli/command.h"
#include "gen/cli/fail.h"
#include "gen/cli/layout.h"
#include "gen/cli/load.h"
#include "gen/cli/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Defaults for Open MPI; other launchers ignore them. */
static void prepare_launcher(void)
{
    setenv("OMPI_MCA_hwloc_base_binding_policy", "none", false); /* or each of two ranks gets one core */
    setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", false);
    setenv("OMPI_MCA_orte_execute_quiet", "1", false); /* the first rank explains its own failures */
}

bool run_on_ranks(arena *memory, const cli_options *options, const compile_result *model)
{
    const char *program = beside_program(memory, "aethc-mpi");
    if (!program)
        return fail("--ranks needs aethc-mpi beside aethc, which is built only where CMake finds MPI; "
                    "install MPI and build Aether again");
    string_list command = {0};
    loaded_model loaded;
    if (!command_from_environment(memory, "MPIEXEC", "mpiexec", &command) ||
        !load_model(memory, model, options->run.on_cuda, NULL, &loaded))
        return false;
    if (!loaded.cached)
        return fail("--ranks needs the cache, where the ranks find the built model; "
                    "set $XDG_CACHE_HOME to a folder of your own that they can all read");

    command_append(memory, &command, format(memory, "-n %" PRId64, options->run.ranks));
    PUSH(memory, command, program);
    PUSH(memory, command, format(memory, "+%s", loaded.cached));
    PUSH(memory, command, can_show_progress() ? "+1" : "+0");
    for (char **word = options->words + 1; *word; word++)
        PUSH(memory, command, format(memory, "+%s", *word));
    PUSH(memory, command, NULL);
    prepare_launcher();
    fflush(stdout);
    execvp(command.items[0], (char **)command.items);
    return fail("cannot run '%s': %s; set $MPIEXEC to the MPI launcher to use", command.items[0],
                strerror(errno));
}
