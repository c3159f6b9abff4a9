/* The shared cases on a single process. With the argument "cuda", on the stand-in. */
#include <string.h>

#include "rig.h"
#ifdef WITH_STANDIN
#include <cuda_runtime_api.h>

#include "cells.h"
#include "standin.h"
#include "swarm.h"

static long kernels_in(const rig *r, const char *kernel)
{
    OK(aeth_synchronize(r->instance));
    const long before = standin_count.kernels_run;
    OK(launch(r, kernel));
    OK(aeth_synchronize(r->instance));
    return standin_count.kernels_run - before;
}

static void only_stale_ghosts_that_are_read_are_copied(const rig *r)
{
    OK(aeth_resize_grid(r->instance, cells_domain_torus, (int64_t[]){4, 3, 2}));
    CHECK(kernels_in(r, "upwind") == 1 + 1);
    CHECK(kernels_in(r, "star") == 1 + 5);
    CHECK(kernels_in(r, "blend") == 1 + 20);
    CHECK(kernels_in(r, "blend") == 1);
    CHECK(kernels_in(r, "flip") <= 1); /* and so no copy */
}

static void a_graph_refreshes_ghosts_and_swaps(const rig *r)
{
    cudaStream_t stream = aeth_context_stream(r->context);
    cudaGraph_t graph;
    cudaGraphExec_t steps;
    OK(aeth_resize_grid(r->instance, cells_domain_torus, (int64_t[]){1, 1, 5}));
    give(r, cells_member_u, (double[]){1, 2, 3, 4, 5});
    OK(launch(r, "upwind"));
    OK(aeth_begin_graphs(r->instance));
    CHECK(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(launch(r, "upwind"));
    OK(launch(r, "flip"));
    CHECK(!cudaStreamEndCapture(stream, &graph) && !cudaGraphInstantiate(&steps, graph, 0));
    for (int replay = 0; replay < 3; replay++)
        CHECK(!cudaGraphLaunch(steps, stream));
    OK(aeth_end_graphs(r->instance));
    EXPECT(r, cells_member_u, ((double[]){3, 4, 5, 1, 2}));
    CHECK(!cudaGraphExecDestroy(steps) && !cudaGraphDestroy(graph));
}

static void an_index_is_built_only_when_stale(const rig *r)
{
    OK(aeth_resize(r->instance, swarm_domain_combs, 10));
    CHECK(kernels_in(r, "meet") > 1);
    CHECK(kernels_in(r, "meet") == 1);
    OK(launch(r, "rekey"));
    CHECK(kernels_in(r, "meet") > 1);
}

static void run_device_cases(aeth_context *context)
{
    run_rig_cases(context, &cells_module,
                  (rig_case[]){CASE(only_stale_ghosts_that_are_read_are_copied),
                               CASE(a_graph_refreshes_ghosts_and_swaps),
                               {}});
    run_rig_cases(context, &swarm_module, (rig_case[]){CASE(an_index_is_built_only_when_stale), {}});
}
#else
#define run_device_cases(context) (void)0
#endif

static void run_all(aeth_options options)
{
    aeth_context *context;
    OK(aeth_context_create(&options, &context));
    run_grid_cases(context);
    run_sample_cases(context);
    if (options.target == AETH_CPU)
        fail_each_allocation(context, 0);
    else
        run_device_cases(context);
    OK(aeth_context_destroy(context));
}

int main(int argc, char **argv)
{
    if (argc < 2 || strcmp(argv[1], "cuda") != 0) {
        run_all((aeth_options){.threads = 1});
        run_all((aeth_options){.threads = 3, .exact_threads = true});
        return 0;
    }
#ifdef WITH_STANDIN
    for (unsigned schedule = 0; schedule < 2; schedule++) {
        standin_reset((standin_settings){.schedule = schedule});
        run_all((aeth_options){.target = AETH_CUDA, .unified = schedule == 1});
    }
    return standin_count.live != 0;
#else
    return 1;
#endif
}
