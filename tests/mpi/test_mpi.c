/* The shared cases on the ranks of mpiexec, and what only several ranks can show.
 * Arguments: "thread" for a progress thread, "cuda" for the stand-in, "aware" for both it and CUDA-aware MPI.
 */
#include <aether_mpi.h>

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cells.h"
#include "rig.h"
#include "traffic.h"

static traffic traffic_of(const rig *r, const char *kernel)
{
    sent = (traffic){};
    OK(launch(r, kernel));
    return sent;
}

static void only_stale_ghosts_that_are_read_travel(const rig *r)
{
    const int ranks = aeth_rank_count(r->context);
    if (ranks != 8 && ranks != 2)
        return;

    /* Eight ranks have blocks of 10 x 5 x 5. Two cut just z, and wrap the other axes themselves. */
    OK(aeth_resize_grid(r->instance, cells_domain_torus, (int64_t[]){ranks == 8 ? 20 : 10, 10, 10}));
    const int64_t x = 10, y = ranks == 8 ? 5 : 10, z = 5, size = sizeof(double);
    traffic step = traffic_of(r, "upwind");
    CHECK(step.messages == 1 && step.bytes == size * x * y &&
          step.reductions == 1 + (aeth_context_stream(r->context) != nullptr));
    step = traffic_of(r, "star");
    CHECK(step.messages == (ranks == 8 ? 5 : 1));
    CHECK(step.bytes == size * (x * y + (ranks == 8 ? 2 * (x * z + y * z) : 0)));
    step = traffic_of(r, "blend");
    CHECK(step.messages == (ranks == 8 ? 20 : 16) &&
          step.bytes == size * (4 * (x + y + (ranks == 8 ? z : 0)) + 8));
    CHECK(traffic_of(r, "blend").messages == 0);
    step = traffic_of(r, "flip");
    CHECK(step.messages == 0 && step.reductions == 2);
    CHECK(traffic_of(r, "blend").messages == (ranks == 8 ? 26 : 18));
}

static void ranks_that_disagree_get_an_error(const rig *r)
{
    if (aeth_rank_count(r->context) == 1)
        return;
    const bool is_odd = aeth_rank(r->context) == 1;
    FAILS(aeth_resize(r->instance, cells_domain_dots, 5 + is_odd), AETH_ERROR_ARGUMENT, "different sizes");
    FAILS(launch(r, is_odd ? "star" : "blend"), AETH_ERROR_ARGUMENT, "different calls");
    FAILS(is_odd ? launch(r, "star") : aeth_reserve(r->instance, cells_domain_dots, 9), AETH_ERROR_ARGUMENT,
          "different calls");
    FAILS(aeth_collect(r->instance, cells_member_u, 1, nullptr), AETH_ERROR_ARGUMENT,
          "rank 1: the root needs host memory for 'u'");
    CHECK(aeth_count(r->instance, cells_domain_dots) == 0);
    OK(aeth_resize(r->instance, cells_domain_dots, 5));
}

static void a_wall_cannot_reach_past_the_halo_into_another_rank(const rig *r)
{
    const bool is_split = aeth_rank_count(r->context) > 1;
    OK(aeth_resize_grid(r->instance, cells_domain_sheet, (int64_t[]){3, 64}));
    FAILS(launch(r, "mirror"), is_split ? AETH_ERROR_FAULT : AETH_OK,
          is_split ? "is on another rank" : nullptr);
}

static void a_refused_band_changes_no_rank(const rig *r)
{
    const aeth_module module = {.abi_version = AETH_ABI_VERSION,
                                .name = "bands",
                                .domains = (const char *const[]){"samples"},
                                .domain_count = 1,
                                .members = &(aeth_member_info){"mass", 0, {AETH_BAND, 0, {1, 1}}, AETH_FIELD},
                                .member_count = 1,
                                .entries = {cells_module.entries[0], cells_module.entries[1],
                                            cells_module.entries[2], cells_module.entries[3]}};
    double values[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    const aeth_memory memory = {values, AETH_HOST, AETH_F64, 9, 1, sizeof *values, 0};
    aeth_instance *instance;
    OK(aeth_create(r->context, &module, &instance));
    OK(aeth_resize(instance, 0, 9));
    OK(aeth_distribute(instance, 0, 0, &memory));
    values[0] = -1;
    values[8] = 1e300;
    FAILS(aeth_distribute(instance, 0, 0, &memory), AETH_ERROR_ARGUMENT, "sample 8 is out of range");
    OK(aeth_collect(instance, 0, 0, &memory));
    CHECK(aeth_rank(r->context) > 0 || (values[0] == 1 && values[8] == 9));
    OK(aeth_destroy(instance));
}

/* Had this rank's array a sample 0, it would lie in the guard page. */
static void idle_lanes_read_within_the_block(const rig *r)
{
    enum { SHARE = 3, MOST_RANKS = 8 };
    if (aeth_context_stream(r->context))
        return;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *space = mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(space != MAP_FAILED && mprotect(space, page, PROT_NONE) == 0);
    OK(aeth_resize(r->instance, cells_domain_dots, (int64_t)SHARE * aeth_rank_count(r->context)));
    OK(aeth_bind(r->instance, cells_member_at,
                 &(aeth_memory){space + page, AETH_HOST, AETH_I64, SHARE, 2, sizeof(int64_t),
                                SHARE * sizeof(int64_t)}));
    int64_t at[SHARE * MOST_RANKS][2], seen[SHARE * MOST_RANKS];
    for (int i = 0; i < SHARE * MOST_RANKS; i++) {
        at[i][i % 2] = seen[i] = i;
        at[i][1 - i % 2] = -1;
    }
    give(r, cells_member_at, at);
    OK(launch(r, "pick"));
    EXPECT(r, cells_member_seen, seen);
    OK(aeth_unbind(r->instance, cells_member_at));
    CHECK(munmap(space, 2 * page) == 0);
}

static void run_all(MPI_Comm communicator, const char *mode)
{
    static const rig_case cases[] = {CASE(only_stale_ghosts_that_are_read_travel),
                                     CASE(ranks_that_disagree_get_an_error),
                                     CASE(a_wall_cannot_reach_past_the_halo_into_another_rank),
                                     CASE(a_refused_band_changes_no_rank),
                                     CASE(idle_lanes_read_within_the_block),
                                     {}};
    const aeth_mpi_options mpi = {.progress_thread = strcmp(mode, "thread") == 0,
                                  .cuda_aware = strcmp(mode, "aware") == 0};
    const aeth_options options = {.target =
                                      mpi.cuda_aware || strcmp(mode, "cuda") == 0 ? AETH_CUDA : AETH_CPU,
                                  .threads = 1 + mpi.progress_thread,
                                  .exact_threads = true};
    aeth_context *context;
    takes_device_memory = mpi.cuda_aware;
    OK(aeth_mpi_context_create(&options, communicator, &mpi, &context));
    run_grid_cases(context);
    run_sample_cases(context);
    run_rig_cases(context, &cells_module, cases);
    CHECK((device_messages > 0) == mpi.cuda_aware);
    if (aeth_rank_count(context) == 3 && options.target == AETH_CPU && !mpi.progress_thread)
        fail_each_allocation(context, 1);
    OK(aeth_context_destroy(context));
}

int main(int argc, char **argv)
{
    aeth_context *context;
    FAILS(aeth_mpi_context_create(nullptr, MPI_COMM_WORLD, nullptr, &context), AETH_ERROR_UNAVAILABLE,
          "MPI_Init");
    int level, rank, ranks;
    CHECK(MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level) == MPI_SUCCESS);
    FAILS(aeth_mpi_context_create(nullptr, MPI_COMM_NULL, nullptr, &context), AETH_ERROR_ARGUMENT,
          "intracommunicator");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* The caller's communicator need not be the world's, nor in its order. */
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, ranks - rank, &reversed);
    run_all(reversed, argc > 1 ? argv[1] : "");
    MPI_Comm_free(&reversed);
    return MPI_Finalize();
}
