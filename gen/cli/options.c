#include "gen/cli/options.h"

#include "gen/cli/fail.h"
#include "gen/cli/layout.h"
#include "gen/cli/numbers.h"
#include "gen/cli/words.h"

#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

const char usage_text[] = "usage: aethc FILE.aeth [OPTION]...\n"
                          "       aethc run FILE.aeth KERNEL... [OPTION]...\n"
                          "       aethc build FILE.aeth LIBRARY.so [OPTION]...\n"
                          "\n"
                          "The first form writes FILE.h, FILE.c and FILE.cu. The second builds the model\n"
                          "with $CC and launches the named kernels in order. The third only builds it, as\n"
                          "a shared object for this machine, and of run's options takes --target.\n"
                          "\n"
                          "Options of every form:\n"
                          "  -o DIR               write the generated files to DIR (default: .)\n"
                          "  --emit c,cuda        which sources to write beside the header (default: both)\n"
                          "  -I DIR               search DIR for imports\n"
                          "  -D NAME=VALUE        override a const\n"
                          "  --real f64|f32|band  what 'real' means (default: f64)\n"
                          "  --fma on|off         contract multiply-adds (default: on)\n"
                          "  --depfile FILE       write the sources that were read as a make rule\n"
                          "  --check              write nothing; fail if the files in DIR are out of date\n"
                          "  --report             print each kernel's bytes, operations and accumulations\n"
                          "  -h, --help           print this text\n"
                          "  --version            print the version\n"
                          "\n"
                          "Options of run:\n"
                          "  --in NAME=FILE.npy   fill a member, and size its domain, from a NumPy file\n"
                          "  --out NAME=FILE.npy  save a member at the end\n"
                          "  --print NAME         print a member at the end, one sample a line\n"
                          "  --set NAME=V[,V...]  set a param\n"
                          "  --size DOMAIN=N      give a domain N samples, or a grid NX,NY,NZ cells\n"
                          "  --capacity DOMAIN=N  let append grow a domain to N samples\n"
                          "  --first KERNEL       launch KERNEL once before the steps\n"
                          "  --steps N            repeat the kernels N times (default: 1)\n"
                          "  --threads N          use N CPU threads (default: as many as pay)\n"
                          "  --ranks N            spread the run over N MPI processes, through $MPIEXEC\n"
                          "  --target cpu|cuda    where to run; cuda builds with $NVCC (default: cpu)\n"
                          "  --time               print each kernel's median nanoseconds per launch\n"
                          "\n"
                          "Exit status: 0 success, 1 an error in source, data or launch, 2 bad usage.\n";

enum {
    OPERAND = 1, /* what getopt_long returns for a word that is no option */
    OPTION_EMIT = UCHAR_MAX + 1,
    OPTION_REAL,
    OPTION_FMA,
    OPTION_DEPFILE,
    OPTION_CHECK,
    OPTION_REPORT,
    OPTION_VERSION,
    OPTION_IN, /* this one and those below belong to run */
    OPTION_OUT,
    OPTION_PRINT,
    OPTION_SET,
    OPTION_SIZE,
    OPTION_CAPACITY,
    OPTION_FIRST,
    OPTION_STEPS,
    OPTION_THREADS,
    OPTION_RANKS,
    OPTION_TARGET,
    OPTION_TIME,
};

enum { MOST_THREADS = 4096 };

static const struct option long_options[] = {
    {"emit", required_argument, nullptr, OPTION_EMIT},
    {"real", required_argument, nullptr, OPTION_REAL},
    {"fma", required_argument, nullptr, OPTION_FMA},
    {"depfile", required_argument, nullptr, OPTION_DEPFILE},
    {"check", no_argument, nullptr, OPTION_CHECK},
    {"report", no_argument, nullptr, OPTION_REPORT},
    {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, OPTION_VERSION},
    {"in", required_argument, nullptr, OPTION_IN},
    {"out", required_argument, nullptr, OPTION_OUT},
    {"print", required_argument, nullptr, OPTION_PRINT},
    {"set", required_argument, nullptr, OPTION_SET},
    {"size", required_argument, nullptr, OPTION_SIZE},
    {"capacity", required_argument, nullptr, OPTION_CAPACITY},
    {"first", required_argument, nullptr, OPTION_FIRST},
    {"steps", required_argument, nullptr, OPTION_STEPS},
    {"threads", required_argument, nullptr, OPTION_THREADS},
    {"ranks", required_argument, nullptr, OPTION_RANKS},
    {"target", required_argument, nullptr, OPTION_TARGET},
    {"time", no_argument, nullptr, OPTION_TIME},
    {nullptr, 0, nullptr, 0},
};

static bool parse_count(const char *option, const char *word, int64_t least, int64_t most, int64_t *count)
{
    if (!parse_number(AETH_I64, word, count) || *count < least)
        return fail("%s needs a whole number, at least %" PRId64 ", not '%s'", option, least, word);
    return *count <= most || fail("%s is at most %" PRId64 ", not '%s'", option, most, word);
}

static bool parse_choice(const char *option, const char *word, const char *no, const char *yes, bool *choice)
{
    *choice = strcmp(word, yes) == 0;
    return *choice || strcmp(word, no) == 0 || fail("%s is %s or %s, not '%s'", option, no, yes, word);
}

static bool is_assignment(const char *form, const char *word)
{
    const char *equals = strchr(word, '=');
    return (equals && equals != word && equals[1]) || fail("expected %s, not '%s'", form, word);
}

static bool parse_assignment(arena *memory, const char *form, const char *word, assignment_list *list)
{
    const size_t length = strcspn(word, "=");
    if (!is_assignment(form, word))
        return false;
    PUSH(memory, *list, (assignment){arena_string(memory, word, length), word + length + 1});
    return true;
}

/* Whether the domain takes that many extents is the model's to say. */
static bool parse_size(arena *memory, const char *form, const char *word, size_list *list)
{
    assignment_list given = {};
    if (!parse_assignment(memory, form, word, &given))
        return false;
    const string_list extents = split(memory, given.items[0].value, ',');
    if (extents.count > MOST_AXES)
        return fail("%s takes at most %d sizes, not '%s'", form, MOST_AXES, word);
    domain_size size = {.domain = given.items[0].name, .shape.axes = extents.count};
    for (int axis = 0; axis < extents.count; axis++)
        if (!parse_count(form, extents.items[axis], 0, INT64_MAX, &size.shape.extent[axis]))
            return false;
    PUSH(memory, *list, size);
    return true;
}

static bool parse_path(const char *option, const char *word, const char **path)
{
    *path = word;
    return *word || fail("%s needs a path, not an empty word", option);
}

static bool parse_emit(arena *memory, const char *word, cli_options *options)
{
    options->emit_c = options->emit_cuda = false;
    const string_list items = split(memory, word, ',');
    for (int k = 0; k < items.count; k++) {
        bool is_cuda = false;
        if (!parse_choice("each item of --emit", items.items[k], "c", "cuda", &is_cuda))
            return false;
        *(is_cuda ? &options->emit_cuda : &options->emit_c) = true;
    }
    return true;
}

static bool parse_run_option(arena *memory, int code, const char *word, cli_options *options)
{
    run_options *run = &options->run;
    switch (code) {
    case OPTION_IN: return parse_assignment(memory, "--in NAME=FILE.npy", word, &run->inputs);
    case OPTION_OUT: return parse_assignment(memory, "--out NAME=FILE.npy", word, &run->outputs);
    case OPTION_SET: return parse_assignment(memory, "--set NAME=V[,V...]", word, &run->settings);
    case OPTION_SIZE: return parse_size(memory, "--size DOMAIN=N", word, &run->sizes);
    case OPTION_CAPACITY: return parse_size(memory, "--capacity DOMAIN=N", word, &run->capacities);
    case OPTION_STEPS: return parse_count("--steps", word, 0, INT64_MAX, &run->steps);
    case OPTION_THREADS: return parse_count("--threads", word, 1, MOST_THREADS, &run->threads);
    case OPTION_TARGET: return parse_choice("--target", word, "cpu", "cuda", &run->on_cuda);
    case OPTION_PRINT: PUSH(memory, run->prints, word); break;
    case OPTION_FIRST: PUSH(memory, run->first, word); break;
    case OPTION_TIME: run->time = true; break;
    case OPTION_RANKS: return parse_count("--ranks", word, 1, INT_MAX, &run->ranks);
    }
    return true;
}

static bool parse_shared_option(arena *memory, int code, const char *word, cli_options *options)
{
    compile_options *compile = &options->compile;
    switch (code) {
    case 'o': return parse_path("-o", word, &options->folder);
    case 'I': PUSH(memory, compile->include_dirs, word); break;
    case 'D': PUSH(memory, compile->defines, word); return is_assignment("-D NAME=VALUE", word);
    case OPTION_EMIT: return parse_emit(memory, word, options);
    case OPTION_FMA: return parse_choice("--fma", word, "off", "on", &compile->contract);
    case OPTION_DEPFILE: return parse_path("--depfile", word, &options->depfile);
    case OPTION_CHECK: options->check = true; break;
    case OPTION_REPORT: options->report = true; break;
    case OPTION_REAL:
        compile->real = !strcmp(word, "band") ? REAL_BAND : !strcmp(word, "f32") ? REAL_F32 : REAL_F64;
        return compile->real != REAL_F64 || !strcmp(word, "f64") ||
               fail("--real is f64, f32 or band, not '%s'", word);
    }
    return true;
}

/* `run_option` names one of run's options, if any was given; --target comes last, since build takes it too.
 */
static bool assign_operands(string_list operands, const char *run_option, cli_options *options)
{
    const char *first = operands.count > 0 ? operands.items[0] : "";
    const bool is_run = strcmp(first, "run") == 0, is_build = strcmp(first, "build") == 0;
    const int source = is_run || is_build;
    if (operands.count == source)
        return fail("no source file");
    options->compile.source = operands.items[source];
    options->action = is_run ? ACTION_RUN : is_build ? ACTION_BUILD : ACTION_GENERATE;
    options->run.kernels = (string_list){operands.items + source + 1, operands.count - source - 1, 0};
    options->writes_files = !source || options->folder || options->depfile || options->check;
    options->compile.emit_cuda = options->run.on_cuda || (options->emit_cuda && options->writes_files);

    if (is_run)
        return options->run.kernels.count > 0 || fail("name a kernel to run after %s", operands.items[1]);
    if (run_option && !(is_build && strcmp(run_option, "target") == 0))
        return fail("--%s is an option of 'aethc run'", run_option);
    if (is_build)
        return operands.count == 3 ? parse_path("build", operands.items[2], &options->library)
                                   : fail("name one library to write after %s", operands.items[1]);
    return operands.count == 1 ||
           fail("one source file at a time: '%s' follows '%s'", operands.items[1], operands.items[0]);
}

bool parse_options(arena *memory, int argc, char **argv, cli_options *options)
{
    *options = (cli_options){
        .words = argv, .compile.contract = true, .emit_c = true, .emit_cuda = true, .run.steps = 1};
    string_list operands = {};
    const char *run_option = nullptr;
    for (;;) {
        const char *given = argv[optind];
        int row = 0;
        /* '-' keeps operands in place, and ':' leaves the messages to us. */
        const int code = getopt_long(argc, argv, "-:ho:I:D:", long_options, &row);
        if (code == -1)
            break;
        if (code == '?' || code == ':')
            return fail(code == '?' ? "unknown option '%s'" : "%s needs a value", given);
        if (code == 'h' || code == OPTION_VERSION) {
            options->action = code == 'h' ? ACTION_HELP : ACTION_VERSION;
            return true;
        }
        if (code >= OPTION_IN && !(code == OPTION_TARGET && run_option))
            run_option = long_options[row].name;
        if (code == OPERAND)
            PUSH(memory, operands, optarg);
        else if (!(code >= OPTION_IN ? parse_run_option : parse_shared_option)(memory, code, optarg, options))
            return false;
    }
    while (optind < argc)
        PUSH(memory, operands, argv[optind++]);
    options->compile.library = beside_program(memory, "../share/aether/std");
    return assign_operands(operands, run_option, options);
}
