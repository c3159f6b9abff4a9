#include "gen/cli/load.h"

#include "gen/cli/command.h"
#include "gen/cli/fail.h"
#include "gen/cli/files.h"
#include "gen/cli/interrupts.h"
#include "gen/embedded.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const isa_flags[AETH_ISA_COUNT] = {
    [AETH_ISA_PORTABLE] = "-DAETH_PORTABLE",
    [AETH_ISA_AVX2] = AETHC_AVX2_FLAGS,
    [AETH_ISA_AVX512] = AETHC_AVX512_FLAGS,
    [AETH_ISA_NEON] = "",
};

/* The commands lack their file names, which differ from build to build. */
typedef struct {
    const compile_result *model;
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

/* FNV-1a in 128 bits, of everything that the shared object depends on. */
static const char *cache_key(arena *memory, const recipe *build)
{
    text all = text_new(memory);
    command_fingerprint(memory, build->cc, &all);
    command_fingerprint(memory, build->nvcc, &all);
    text_print(&all, "%s%s", build->model->c.data, build->nvcc.count ? build->model->cuda.data : "");
    for (const embedded_file *header = embedded_headers; header->name; header++)
        text_print(&all, "%s", header->text);

    __uint128_t hash = (__uint128_t)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    for (size_t k = 0; k < all.length; k++)
        hash = (hash ^ (unsigned char)all.data[k]) * ((__uint128_t)1 << 88 | 0x13b);
    return format(memory, "%016" PRIx64 "%016" PRIx64, (uint64_t)(hash >> 64), (uint64_t)hash);
}

/* Code from the cache runs as this user, so nobody else may be able to put it there. */
static const char *private_cache(arena *memory)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const char *folder = base && *base == '/' ? format(memory, "%s/aether", base)
                         : home && *home      ? format(memory, "%s/.cache/aether", home)
                                              : NULL;
    if (!folder)
        return NULL;
    struct stat status;
    const bool is_usable = !make_folder(memory, folder, 0700) && stat(folder, &status) == 0 &&
                           S_ISDIR(status.st_mode) && access(folder, W_OK) == 0;
    if (is_usable && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    fprintf(stderr, "aethc: warning: building without a cache: %s %s\n", folder,
            is_usable ? "can be written by other users" : "is not a writable folder");
    return NULL;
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
    if (!write_source(memory, folder, "model.c", build->model->c.data) ||
        !run_compiler(memory, build->cc, "CC", folder, (const char *[]){"model.c", NULL},
                      on_cuda ? "host.o" : "model.so"))
        return false;
    return !on_cuda || (write_source(memory, folder, "model.cu", build->model->cuda.data) &&
                        run_compiler(memory, build->nvcc, "NVCC", folder,
                                     (const char *[]){"model.cu", "host.o", NULL}, "model.so"));
}

/* A library linked with -ffast-math switches on flush-to-zero as it loads. */
static void *open_library(const char *path)
{
    fenv_t environment;
    fegetenv(&environment);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    fesetenv(&environment);
    return library;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* Builds in a folder of its own and publishes by renaming, so concurrent runs need no lock.
 * `cached` may be NULL. */
static void *build_library(arena *memory, const recipe *build, const char *cached)
{
    const char *scratch = getenv("TMPDIR");
    const char *parent = cached ? folder_of(memory, cached) : scratch && *scratch == '/' ? scratch : "/tmp";
    char *folder = format(memory, "%s/aethc-XXXXXX", parent);
    if (!mkdtemp(folder)) {
        fail("cannot create a folder in %s: %s", parent, strerror(errno));
        return NULL;
    }
    const char *built = format(memory, "%s/model.so", folder);
    void *library = NULL;
    if (build_in(memory, build, folder)) {
        library = open_library(cached && rename(built, cached) == 0 ? cached : built);
        if (!library)
            fail("cannot load the built model: %s", dlerror());
    }
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return library;
}

const aeth_module *load_module(arena *memory, const compile_result *model, aeth_isa isa, bool on_cuda)
{
    recipe build = {.model = model};
    if (!choose_commands(memory, isa, on_cuda, &build))
        return NULL;
    const char *cache = private_cache(memory);
    const char *cached = cache ? format(memory, "%s/%s.so", cache, cache_key(memory, &build)) : NULL;
    void *library = cached ? open_library(cached) : NULL;
    if (!library) {
        hold_interrupts();
        library = build_library(memory, &build, cached);
        release_interrupts();
    }
    if (!library)
        return NULL;
    const aeth_module *module = dlsym(library, format(memory, "%s_module", model->module));
    if (!module)
        fail("cannot load the built model: %s", dlerror());
    return module;
}
