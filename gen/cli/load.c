#include "gen/cli/load.h"

#include "gen/cli/cache.h"
#include "gen/cli/command.h"
#include "gen/cli/fail.h"
#include "gen/cli/files.h"
#include "gen/cli/interrupts.h"
#include "gen/embedded.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/* Points to the descriptor, whatever the model is called. */
#define MODULE_SYMBOL "aeth_built_descriptor"

static const char *const isa_flags[AETH_ISA_COUNT] = {
    [AETH_ISA_PORTABLE] = "-DAETH_PORTABLE",
    [AETH_ISA_AVX2] = AETHC_AVX2_FLAGS,
    [AETH_ISA_AVX512] = AETHC_AVX512_FLAGS,
    [AETH_ISA_NEON] = "",
};

/* The commands lack their file names, which differ from build to build. */
typedef struct {
    const char *c, *cuda;
    string_list cc;
    string_list nvcc; /* empty for the CPU */
} recipe;

static bool has_option(string_list command, const char *start)
{
    for (int k = 0; k < command.count; k++)
        if (strncmp(command.items[k], start, strlen(start)) == 0)
            return true;
    return false;
}

static bool choose_commands(arena *memory, aeth_isa isa, bool on_cuda, recipe *build)
{
    if (!command_from_environment(memory, "CC", "cc", &build->cc))
        return false;
    if (!has_option(build->cc, "-O"))
        command_append(memory, &build->cc, "-O2");
    command_append(memory, &build->cc, "-fno-finite-math-only"); /* see strict_math.h */
    command_append(memory, &build->cc, isa_flags[on_cuda ? AETH_ISA_PORTABLE : isa]);
    command_append(memory, &build->cc, on_cuda ? "-fPIC -DAETH_WITH_CUDA -c" : "-fPIC -fopenmp -shared");
    if (!on_cuda)
        return true;
    if (!command_from_environment(memory, "NVCC", "nvcc", &build->nvcc))
        return false;
    if (!has_option(build->nvcc, "-arch") && !has_option(build->nvcc, "-gencode") &&
        !has_option(build->nvcc, "--g"))
        command_append(memory, &build->nvcc, "-arch=sm_" AETHC_OLDEST_GPU);
    command_append(memory, &build->nvcc, "-Xcompiler -fPIC -shared");
    return true;
}

/* Everything that the shared object depends on. */
static text describe(arena *memory, const recipe *build)
{
    text all = text_new(memory);
    command_fingerprint(memory, build->cc, &all);
    command_fingerprint(memory, build->nvcc, &all);
    text_print(&all, "%s%s", build->c, build->cuda);
    for (const embedded_file *header = embedded_headers; header->name; header++)
        text_print(&all, "%s", header->text);
    return all;
}

static bool write_source(arena *memory, const char *folder, const char *name, const char *source)
{
    const char *path = format(memory, "%s/%s", folder, name);
    const char *problem = make_folder(memory, folder_of(memory, path), 0700);
    return problem ? fail("%s", problem) : replace_file(memory, path, source, strlen(source));
}

static bool run_compiler(arena *memory, string_list command, const char *variable, const char *folder,
                         const char *const files[], const char *output)
{
    PUSH(memory, command, format(memory, "-I%s", folder));
    for (; *files; files++)
        PUSH(memory, command, format(memory, "%s/%s", folder, *files));
    PUSH(memory, command, "-o");
    PUSH(memory, command, format(memory, "%s/%s", folder, output));
    if (strcmp(output, "model.so") == 0)
        PUSH(memory, command, "-lm");
    return command_run(memory, command, variable);
}

/* Makes model.so in `folder`. */
static bool build_in(arena *memory, const recipe *build, const char *folder)
{
    for (const embedded_file *header = embedded_headers; header->name; header++)
        if (!write_source(memory, folder, header->name, header->text))
            return false;
    const bool on_cuda = build->nvcc.count > 0;
    if (!write_source(memory, folder, "model.c", build->c) ||
        !run_compiler(memory, build->cc, "CC", folder, (const char *[]){"model.c", nullptr},
                      on_cuda ? "host.o" : "model.so"))
        return false;
    return !on_cuda || (write_source(memory, folder, "model.cu", build->cuda) &&
                        run_compiler(memory, build->nvcc, "NVCC", folder,
                                     (const char *[]){"model.cu", "host.o", nullptr}, "model.so"));
}

const aeth_module *open_module(const char *path)
{
    /* A library linked with -ffast-math switches on flush-to-zero as it loads. */
    fenv_t environment;
    fegetenv(&environment);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    fesetenv(&environment);
    const aeth_module *const *module = library ? dlsym(library, MODULE_SYMBOL) : nullptr;
    return module ? *module : nullptr;
}

static bool copy_library(arena *memory, const char *from, const char *to)
{
    text bytes = text_new(memory);
    if (!text_read_file(&bytes, from, INT32_MAX))
        return fail("cannot read %s: %s", from, strerror(errno));
    return replace_file(memory, to, bytes.data, bytes.length);
}

/* Builds in a folder of its own and publishes by renaming, so concurrent runs need no lock. */
static bool build_library(arena *memory, const recipe *build, const char *copy, loaded_model *loaded)
{
    const char *scratch = getenv("TMPDIR"),
               *cache = loaded->cached ? folder_of(memory, loaded->cached) : nullptr;
    const char *folder = make_build_folder(memory, cache                        ? cache
                                                   : scratch && *scratch == '/' ? scratch
                                                                                : "/tmp");
    if (!folder)
        return false;
    const char *built = format(memory, "%s/model.so", folder);
    bool ok = build_in(memory, build, folder) && (!copy || copy_library(memory, built, copy));
    if (ok) {
        if (cache && rename(built, loaded->cached) != 0)
            loaded->cached = nullptr;
        loaded->module = open_module(loaded->cached ? loaded->cached : built);
        ok = loaded->module || fail("cannot load the built model: %s", dlerror());
    }
    remove_build_folder(folder);
    if (cache)
        trim_cache(memory, cache);
    return ok;
}

bool load_model(arena *memory, const compile_result *model, bool on_cuda, const char *copy,
                loaded_model *loaded)
{
    aeth_isa isa = AETH_ISA_PORTABLE;
    if (aeth_wanted_isa(&isa) != AETH_OK)
        return fail("%s", aeth_last_error());
    recipe build = {.c = format(memory, "%s\nconst aeth_module *const " MODULE_SYMBOL " = &%s_module;\n",
                                model->c.data, model->module),
                    .cuda = on_cuda ? model->cuda.data : ""};
    if (!choose_commands(memory, isa, on_cuda, &build))
        return false;
    const text inputs = describe(memory, &build);
    loaded->cached = cache_entry(memory, &inputs);
    loaded->module = loaded->cached ? open_module(loaded->cached) : nullptr;
    if (loaded->module)
        return !copy || copy_library(memory, loaded->cached, copy);
    hold_interrupts();
    const bool ok = build_library(memory, &build, copy, loaded);
    release_interrupts();
    return ok;
}
