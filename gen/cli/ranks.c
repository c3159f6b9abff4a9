#include "gen/cli/ranks.h"

#include "gen/cli/command.h"
#include "gen/cli/fail.h"
#include "gen/cli/interrupts.h"
#include "gen/cli/layout.h"
#include "gen/cli/load.h"
#include "gen/cli/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Defaults for Open MPI; other launchers ignore them. */
static void prepare_launcher(void)
{
    setenv("OMPI_MCA_hwloc_base_binding_policy", "none", false); /* or each of two ranks gets one core */
    setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", false);
    setenv("OMPI_MCA_orte_execute_quiet", "1", false); /* the first rank explains its own failures */
}

[[noreturn]] static void become_launcher(char **words, const int pipe_ends[2])
{
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* or the ranks would outlive a killed aethc */
    close(pipe_ends[0]);
    if (pipe_ends[1] != STDOUT_FILENO) {
        dup2(pipe_ends[1], STDOUT_FILENO);
        close(pipe_ends[1]);
    }
    prepare_launcher();
    execvp(words[0], words);
    fail("cannot run '%s': %s; set $MPIEXEC to the MPI launcher to use", words[0], strerror(errno));
    _exit(EXIT_FAILURE);
}

/* Reads on after a failure, so that the run can finish. */
static bool copy_to_output(int from)
{
    char bytes[1 << 16];
    bool ok = true;
    for (ssize_t count; (count = read(from, bytes, sizeof bytes)) > 0;) {
        if (ok)
            fwrite(bytes, 1, (size_t)count, stdout);
        ok = ok && flush_output();
    }
    clearerr(stdout); /* it has been reported */
    return ok;
}

/* Its output passes through us, since a launcher drops what it cannot write and still succeeds. */
static bool run_launcher(char **words)
{
    int pipe_ends[2];
    const pid_t launcher = pipe(pipe_ends) == 0 ? fork() : -1;
    if (launcher < 0)
        return fail("cannot start '%s': %s", words[0], strerror(errno));
    if (launcher == 0)
        become_launcher(words, pipe_ends);
    hold_interrupts();
    pass_interrupts_to(launcher);
    close(pipe_ends[1]);
    const bool has_printed = copy_to_output(pipe_ends[0]);
    close(pipe_ends[0]);
    const int status = command_wait(launcher, words[0]);
    release_interrupts();
    return has_printed && status == 0;
}

bool run_on_ranks(arena *memory, const cli_options *options, const compile_result *model)
{
    const char *program = beside_program(memory, "aethc-mpi");
    if (!program)
        return fail("--ranks needs aethc-mpi beside aethc, which is built only where CMake finds MPI; "
                    "install MPI and build Aether again");
    string_list command = {};
    loaded_model loaded;
    if (!command_from_environment(memory, "MPIEXEC", "mpiexec", &command) ||
        !load_model(memory, model, options->run.on_cuda, nullptr, &loaded))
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
    PUSH(memory, command, nullptr);
    fflush(stdout);
    return run_launcher((char **)command.items);
}
