/* aethc-mpi: one rank of `aethc run --ranks`, which starts it as ranks.h describes. */
#include "gen/cli/fail.h"
#include "gen/cli/load.h"
#include "gen/cli/ranks.h"
#include "gen/cli/run.h"

#include <aether_mpi.h>

#include <dlfcn.h>
#include <fenv.h>
#include <omp.h>
#include <stdlib.h>

static void broadcast(void *data, size_t bytes)
{
    MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

/* By default, the ranks of one machine share out its processors. */
static aeth_status create_context(aeth_options options, aeth_context **context)
{
    MPI_Comm machine;
    int neighbours = 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    const int share = omp_get_num_procs() / neighbours;
    if (!options.threads && !getenv("OMP_NUM_THREADS"))
        options.threads = share > 1 ? share : 1;
    return aeth_mpi_context_create(&options, MPI_COMM_WORLD, nullptr, context);
}

static bool run_rank(arena *memory, int argc, char **argv, bool is_root)
{
    for (int k = 1; k < argc; k++)
        argv[k]++;
    const run_team team = {is_root, is_root && *argv[RANK_SHOWS_PROGRESS] == '1', broadcast};
    const aeth_module *module = open_module(argv[RANK_LIBRARY]);
    if (!module)
        fail("cannot load the built model: %s; every rank must be able to read the cache", dlerror());
    cli_options options;
    if (!module || !parse_options(memory, argc - RANK_OPTIONS + 1, argv + RANK_OPTIONS - 1, &options)) {
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        return false;
    }
    aeth_context *context = nullptr;
    if (create_context(context_options(&options.run), &context) != AETH_OK)
        return is_root && fail("%s", aeth_last_error());
    const bool ok = run_module(memory, &options.run, module, context, team);
    aeth_context_destroy(context);
    return flush_output() && ok;
}

int main(int argc, char **argv)
{
    if (argc <= RANK_OPTIONS || *argv[RANK_LIBRARY] != '+') {
        fail("aethc-mpi is started by 'aethc run --ranks N'");
        return 2;
    }
    int level = 0, rank = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    fesetenv(FE_DFL_ENV);
    arena memory = {};
    const bool ok = run_rank(&memory, argc, argv, rank == 0);
    arena_free(&memory);
    MPI_Finalize();
    /* At the first failed rank a launcher ends the others, so only the one that reports fails. */
    return ok || rank != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
