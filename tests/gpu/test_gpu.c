/* The runtime's cases on a real GPU. usage: test_runtime_gpu [unified | legacy | large] */
#include "sources.h"

#include <string.h>

#include <cuda_runtime_api.h>

#include "require.h"

/* More blocks than a device holds at once, all contending for slots and rows. */
static void many_blocks_cooperate(const fixture *f)
{
    const sources s = {.count = 600011, .slots = 997, .most_copies = 4, .step = 1};
    check_scatter(f, s, 1);
    check_rows(f, s, kernel_named(&crowd_module, "pick"), s.count);
    check_rows(f, s, kernel_named(&crowd_module, "expand"), 3 * s.count);
}

/* The default stream cannot be captured, which rules out some of the other cases. */
static void run_on_legacy_stream(void)
{
    const aeth_options options = {.target = AETH_CUDA, .stream = cudaStreamLegacy};
    run_case(case_named("explicit_transfers_change_no_result"), options);
    run_case(case_named("no_sequence_of_calls_shows_stale_data"), options);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    const aeth_options options = {.target = AETH_CUDA, .unified = strcmp(mode, "unified") == 0};
    OK(aeth_context_destroy(require_gpu(options)));
    if (strcmp(mode, "large") == 0)
        RUN_CASE(many_blocks_cooperate, options);
    else if (strcmp(mode, "legacy") == 0)
        run_on_legacy_stream();
    else
        run_cases(options);
    return 0;
}
