/* aethc: parse the command line, compile, then write the result or run it. */
#include "gen/cli/fail.h"
#include "gen/cli/options.h"
#include "gen/cli/outputs.h"
#include "gen/cli/run.h"

#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_OK, EXIT_ERROR, EXIT_USAGE };

static bool perform(arena *memory, const cli_options *options)
{
    if (options->action == ACTION_HELP || options->action == ACTION_VERSION) {
        fputs(options->action == ACTION_HELP ? usage_text : "aethc " AETHC_VERSION "\n", stdout);
        return true;
    }
    if (options->unsupported)
        return fail("%s is not supported yet", options->unsupported);

    compile_result result = {0};
    if (!compile(memory, &options->compile, &result))
        return false;
    if (options->report)
        fputs(result.report.data, stdout);
    if (options->writes_files && !write_outputs(memory, options, &result))
        return false;
    return options->action != ACTION_RUN || run_model(memory, &options->run, &result);
}

int main(int argc, char **argv)
{
    fesetenv(FE_DFL_ENV); /* linking with -ffast-math switches on flush-to-zero */
    arena memory = {0};
    cli_options options;
    int status = EXIT_USAGE;
    if (parse_options(&memory, argc, argv, &options))
        status = perform(&memory, &options) ? EXIT_OK : EXIT_ERROR;
    else
        fputs("usage: aethc [run] FILE.aeth ...; 'aethc --help' lists the options\n", stderr);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail("cannot write to standard output: %s", strerror(errno));
        status = EXIT_ERROR;
    }
    arena_free(&memory);
    return status;
}
