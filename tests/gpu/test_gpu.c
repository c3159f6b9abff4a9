/* The runtime's cases on a real GPU. Pass "unified" for managed memory. */
#include "harness.h"

#include <string.h>

#include "require.h"

int main(int argc, char **argv)
{
    const aeth_options options = {.target = AETH_CUDA,
                                  .unified = argc > 1 && strcmp(argv[1], "unified") == 0};
    OK(aeth_context_destroy(require_gpu(options)));
    run_cases(options);
    return 0;
}
