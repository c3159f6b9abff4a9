/* aethc: parse the command line, compile, then write the result or run it. */
#include "gen/cli/fail.h"
#include "gen/cli/files.h"
#include "gen/cli/load.h"
#include "gen/cli/outputs.h"
#include "gen/cli/ranks.h"
#include "gen/cli/run.h"

#include <fenv.h>
#include <stdio.h>

enum { EXIT_OK, EXIT_ERROR, EXIT_USAGE };

static bool run(arena *memory, const cli_options *options, const compile_result *model)
{
    for (int k = 0; k < options->run.outputs.count; k++)
        if (!check_not_source(memory, options->run.outputs.items[k].value, model->inputs))
            return false;
    return options->run.ranks > 1 ? run_on_ranks(memory, options, model)
                                  : run_model(memory, &options->run, model);
}

static bool perform(arena *memory, const cli_options *options)
{
    if (options->action == ACTION_HELP || options->action == ACTION_VERSION) {
        fputs(options->action == ACTION_HELP ? usage_text : "aethc " AETHC_VERSION "\n", stdout);
        return true;
    }

    compile_result result = {};
    if (!compile(memory, &options->compile, &result))
        return false;
    if (options->report)
        fputs(result.report.data, stdout);
    if (options->writes_files && !write_outputs(memory, options, &result))
        return false;
    if (options->action == ACTION_BUILD)
        return check_not_source(memory, options->library, result.inputs) &&
               load_model(memory, &result, options->run.on_cuda, options->library, &(loaded_model){});
    return options->action != ACTION_RUN || run(memory, options, &result);
}

int main(int argc, char **argv)
{
    fesetenv(FE_DFL_ENV); /* linking with -ffast-math switches on flush-to-zero */
    arena memory = {};
    cli_options options;
    int status = EXIT_USAGE;
    if (parse_options(&memory, argc, argv, &options))
        status = perform(&memory, &options) ? EXIT_OK : EXIT_ERROR;
    else
        fputs("usage: aethc [run | build] FILE.aeth ...; 'aethc --help' lists the options\n", stderr);
    if (!flush_output())
        status = EXIT_ERROR;
    arena_free(&memory);
    return status;
}
