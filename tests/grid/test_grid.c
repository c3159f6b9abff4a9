/* The shared cases on a single process. With the argument "cuda", on the stand-in. */
#include <string.h>

#include "rig.h"
#ifdef WITH_STANDIN
#include "standin.h"
#endif

static void run_all(aeth_options options)
{
    aeth_context *context;
    OK(aeth_context_create(&options, &context));
    run_grid_cases(context);
    run_sample_cases(context);
    if (options.target == AETH_CPU)
        fail_each_allocation(context, 0);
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
