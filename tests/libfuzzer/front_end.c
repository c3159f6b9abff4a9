/* Compiles any bytes as a source. Only a crash, a hang or a sanitizer's report is a finding. */
#include "target.h"

#include "gen/cli/options.h"

#include <getopt.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *const reals[] = {"--real=f64", "--real=f64", "--real=f32", "--real=band"};
    char *words[] = {"aethc", (char *)scratch_file("model.aeth", data, size), reals[size % 4], nullptr};
    arena memory = {};
    cli_options options;
    compile_result result = {};
    optind = 1;
    if (!parse_options(&memory, COUNT_OF(words) - 1, words, &options))
        abort();
    compile(&memory, &options.compile, &result);
    arena_free(&memory);
    return 0;
}
