/* Replays a recording on every target that a module was built for.
 *
 *     replay MODULE.so SYMBOL STEPS
 *
 * Each line of STEPS is one of these. Values are listed sample by sample.
 *
 *     test NAME                  start again with a new instance
 *     size DOMAIN COUNT          or a grid's extents, x first
 *     reserve DOMAIN CAPACITY
 *     set PARAM VALUE...
 *     fill MEMBER VALUE...
 *     clear MEMBER
 *     launch KERNEL [MESSAGE]    with a message, it must fail and say that; `*` is any text
 *     expect MEMBER ULPS VALUE...  which also checks the domain's count
 *     expect_rows MEMBER VALUE... MEMBER VALUE...  these members of one domain hold these rows, in any order
 *
 * All targets must give the same bits, even where ULPS allows a distance.
 * Built with ON_RANKS it is an MPI program, in which every rank checks everything.
 */
#ifdef ON_RANKS
#include <aether_mpi.h>
#else
#include <aether.h>
#endif

#include <dlfcn.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const aeth_module *module;
    aeth_context *context;
    aeth_instance *instance;
    char target[32], test[128], kernel[128];
    char *rest; /* of the line */
    uint64_t digest;
    int64_t comparisons;
    int failures;
} replay;

typedef union {
    uint8_t b;
    int32_t i32;
    int64_t i64;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} element;

__attribute__((format(printf, 2, 3))) static void complain(replay *r, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    printf("%s, %s, after '%s': ", r->test, r->target, r->kernel);
    vprintf(format, values);
    printf("\n");
    va_end(values);
    r->failures++;
}

_Noreturn static void give_up(replay *r, const char *problem, const char *detail)
{
    complain(r, "%s %s", problem, detail);
    exit(2);
}

static void must(replay *r, aeth_status status)
{
    if (status != AETH_OK)
        give_up(r, "the runtime says:", aeth_last_error());
}

static const char *next_word(replay *r)
{
    if (!*r->rest)
        give_up(r, "a step has too few", "values");
    char *word = r->rest;
    r->rest += strcspn(word, " ");
    if (*r->rest)
        *r->rest++ = 0;
    return word;
}

/* Every list in a descriptor has items that start with their name. */
static int find(replay *r, const char *name, const void *items, size_t size, int first, int count)
{
    for (int k = first; k < count; k++)
        if (strcmp(*(const char *const *)((const char *)items + (size_t)k * size), name) == 0)
            return k;
    give_up(r, "the module has no", name);
}

#define FIND(r, name, kind, first) \
    find(r, name, (r)->module->kind##s, sizeof *(r)->module->kind##s, first, (r)->module->kind##_count)

static int next_member(replay *r)
{
    const char *name = next_word(r);
    char *dot = strchr(name, '.');
    if (!dot)
        return FIND(r, name, member, 0);
    *dot = 0;
    const int domain = FIND(r, name, domain, 0);
    int member = FIND(r, dot + 1, member, 0);
    while (r->module->members[member].domain != domain)
        member = FIND(r, dot + 1, member, member + 1);
    return member;
}

/* Refuses a value that the type cannot hold, which would be a mistake in the test. */
static element next_value(replay *r, aeth_scalar scalar)
{
    const char *word = next_word(r);
    char *end;
    element value = {.u64 = 0};
    bool fits = true;
    if (scalar == AETH_F64) {
        value.f64 = strtod(word, &end);
    } else if (scalar == AETH_F32) {
        const double wide = strtod(word, &end);
        value.f32 = (float)wide;
        fits = value.f32 == wide || isnan(wide);
    } else {
        const uint64_t wide = strtoull(word, &end, 10);
        value.u64 = aeth_scalar_size(scalar) == 8 ? wide : (uint32_t)wide;
        fits = scalar == AETH_I32 ? value.i32 == (int64_t)wide : value.u64 == wide;
    }
    if (*end || !fits)
        give_up(r, word, "is not a value of the member's type");
    return value;
}

static const char *spell(char text[64], aeth_scalar scalar, element value)
{
    const double real = scalar == AETH_F32 ? value.f32 : value.f64;
    if (scalar == AETH_F32 || scalar == AETH_F64)
        snprintf(text, 64, "%.17g (%a)", real, real);
    else if (scalar == AETH_I32 || scalar == AETH_I64)
        snprintf(text, 64, "%" PRId64, scalar == AETH_I32 ? value.i32 : value.i64);
    else
        snprintf(text, 64, "%" PRIu64, value.u64);
    return text;
}

/* Neighbouring floats get neighbouring numbers, and all NaNs one that is far from them. */
static uint64_t rank_of(aeth_scalar scalar, element value)
{
    if (scalar != AETH_F32 && scalar != AETH_F64)
        return value.u64;
    if (isnan(scalar == AETH_F32 ? value.f32 : value.f64))
        return UINT64_MAX;
    const uint64_t sign = (uint64_t)1 << (8 * aeth_scalar_size(scalar) - 1);
    return value.u64 & sign ? sign - 1 - (value.u64 ^ sign) : sign + value.u64;
}

static void resize(replay *r)
{
    const int domain = FIND(r, next_word(r), domain, 0);
    const int rank = r->module->grids ? r->module->grids[domain].rank : 0;
    int64_t shape[3] = {next_value(r, AETH_I64).i64};
    for (int axis = 1; axis < rank; axis++)
        shape[axis] = next_value(r, AETH_I64).i64;
    must(r, rank ? aeth_resize_grid(r->instance, domain, shape) : aeth_resize(r->instance, domain, shape[0]));
}

static aeth_scalar as_shown(aeth_type type)
{
    return type.scalar == AETH_BAND ? AETH_F64 : type.scalar;
}

/* Dense, and the caller's to free. */
static aeth_memory memory_for(aeth_type type, int64_t count)
{
    const size_t size = aeth_scalar_size(as_shown(type)), stride = size * (size_t)aeth_type_width(type);
    return (aeth_memory){calloc((size_t)count + 1, stride),
                         AETH_HOST,
                         as_shown(type),
                         count,
                         aeth_type_width(type),
                         stride,
                         size};
}

static aeth_memory memory_for_member(const replay *r, int member)
{
    const aeth_member_info *info = &r->module->members[member];
    return memory_for(info->type, aeth_count(r->instance, info->domain));
}

static aeth_memory read_values(replay *r, aeth_memory to)
{
    for (int64_t k = 0; k < to.count * to.components; k++) {
        const element value = next_value(r, to.scalar);
        memcpy((char *)to.data + (size_t)k * to.component_stride, &value, to.component_stride);
    }
    return to;
}

static aeth_memory collected(replay *r, int member)
{
    const aeth_memory all = memory_for_member(r, member);
    for (int root = 0; root < aeth_rank_count(r->context); root++)
        must(r, aeth_collect(r->instance, member, root, &all));
    r->comparisons += all.count * all.components;
    return all;
}

static element element_of(aeth_memory memory, int64_t k)
{
    element value = {.u64 = 0};
    memcpy(&value, (char *)memory.data + (size_t)k * memory.component_stride, memory.component_stride);
    return value;
}

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1;
    return hash ^ hash >> 32;
}

static void set_param(replay *r)
{
    const int param = FIND(r, next_word(r), param, 0);
    const aeth_memory values = read_values(r, memory_for(r->module->params[param].type, 1));
    must(r, aeth_set_param(r->instance, param, values.data));
    free(values.data);
}

static void fill(replay *r)
{
    const int member = next_member(r);
    const aeth_memory values = read_values(r, memory_for_member(r, member));
    must(r, aeth_distribute(r->instance, member, 0, &values));
    free(values.data);
}

static void expect(replay *r)
{
    const int member = next_member(r);
    const uint64_t ulps = next_value(r, AETH_U64).u64;
    const aeth_memory all = collected(r, member);
    int wrong = 0;
    for (int64_t k = 0; k < all.count * all.components; k++) {
        const element found = element_of(all, k), wanted = next_value(r, all.scalar);
        const uint64_t a = rank_of(all.scalar, found), b = rank_of(all.scalar, wanted);
        r->digest = mixed(r->digest, a);
        char texts[2][64];
        if ((a > b ? a - b : b - a) > ulps && wrong++ < 3)
            complain(r, "%s[%" PRId64 "][%" PRId64 "] is %s, expected %s", r->module->members[member].name,
                     k / all.components, k % all.components, spell(texts[0], all.scalar, found),
                     spell(texts[1], all.scalar, wanted));
    }
    free(all.data);
}

/* Compares the sums of the rows' hashes. */
static void expect_rows(replay *r)
{
    const int first = next_member(r), domain = r->module->members[first].domain;
    const int64_t count = aeth_count(r->instance, domain);
    struct {
        uint64_t found, wanted;
    } *hashes = calloc((size_t)count + 1, sizeof *hashes);
    for (int member = first; member >= 0; member = *r->rest ? next_member(r) : -1) {
        if (r->module->members[member].domain != domain)
            give_up(r, "a row has no", r->module->members[member].name);
        const aeth_memory all = collected(r, member);
        for (int64_t k = 0; k < count * all.components; k++) {
            const int64_t row = k / all.components;
            hashes[row].found = mixed(hashes[row].found, rank_of(all.scalar, element_of(all, k)));
            hashes[row].wanted = mixed(hashes[row].wanted, rank_of(all.scalar, next_value(r, all.scalar)));
        }
        free(all.data);
    }
    uint64_t difference = 0;
    for (int64_t row = 0; row < count; row++)
        difference += mixed(hashes[row].found, 0) - mixed(hashes[row].wanted, 0);
    if (difference)
        complain(r, "'%s' has other rows than expected", r->module->domains[domain]);
    free(hashes);
}

static void launch(replay *r)
{
    snprintf(r->kernel, sizeof r->kernel, "%s", next_word(r));
    aeth_status status = aeth_launch(r->instance, FIND(r, r->kernel, kernel, 0));
    if (status == AETH_OK)
        status = aeth_synchronize(r->instance);
    const char *message = status == AETH_OK ? "" : aeth_last_error();
    if (fnmatch(r->rest, message, 0) != 0)
        complain(r, "the launch says \"%s\", expected \"%s\"", message, r->rest);
    r->rest += strlen(r->rest);
}

static void take_step(replay *r)
{
    const char *verb = next_word(r);
    if (strcmp(verb, "test") == 0) {
        if (r->instance)
            must(r, aeth_destroy(r->instance));
        snprintf(r->test, sizeof r->test, "%s", next_word(r));
        must(r, aeth_create(r->context, r->module, &r->instance));
    } else if (strcmp(verb, "size") == 0) {
        resize(r);
    } else if (strcmp(verb, "reserve") == 0) {
        const int domain = FIND(r, next_word(r), domain, 0);
        must(r, aeth_reserve(r->instance, domain, next_value(r, AETH_I64).i64));
    } else if (strcmp(verb, "set") == 0) {
        set_param(r);
    } else if (strcmp(verb, "fill") == 0) {
        fill(r);
    } else if (strcmp(verb, "clear") == 0) {
        must(r, aeth_clear(r->instance, next_member(r)));
    } else if (strcmp(verb, "launch") == 0) {
        launch(r);
    } else if (strcmp(verb, "expect") == 0) {
        expect(r);
    } else if (strcmp(verb, "expect_rows") == 0) {
        expect_rows(r);
    } else {
        give_up(r, "unknown step", verb);
    }
    if (*r->rest)
        give_up(r, "too many values in a step:", verb);
}

static replay replay_on(const aeth_module *module, const char *path, const char *name, aeth_options options)
{
    replay r = {.module = module};
    snprintf(r.target, sizeof r.target, options.threads > 1 ? "%s on %d threads" : "%s", name,
             options.threads);
    FILE *steps = fopen(path, "r");
    if (!steps)
        give_up(&r, "cannot read", path);
#ifdef ON_RANKS
    must(&r, aeth_mpi_context_create(&options, MPI_COMM_WORLD, NULL, &r.context));
#else
    must(&r, aeth_context_create(&options, &r.context));
#endif
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, steps) > 0;) {
        line[strcspn(line, "\n")] = 0;
        r.rest = line;
        take_step(&r);
    }
    free(line);
    fclose(steps);
    if (r.comparisons == 0)
        give_up(&r, "nothing is compared in", path);
    must(&r, aeth_destroy(r.instance));
    must(&r, aeth_context_destroy(r.context));
    return r;
}

int main(int argc, char **argv)
{
    void *library = argc == 4 ? dlopen(argv[1], RTLD_NOW) : NULL;
    const aeth_module *module = library ? dlsym(library, argv[2]) : NULL;
    if (!module) {
        printf("%s\n", argc == 4 ? dlerror() : "usage: replay MODULE.so SYMBOL STEPS");
        return 2;
    }

#ifdef ON_RANKS
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
#endif
    replay runs[2 * AETH_ISA_COUNT + 1];
    int count = 0;
    for (aeth_isa isa = AETH_ISA_PORTABLE; isa < AETH_ISA_COUNT; isa++) {
        const bool is_emulated = isa == AETH_ISA_AVX512 && dlsym(library, "avx512_is_emulated");
        const aeth_isa runs_as = is_emulated ? AETH_ISA_AVX2 : isa;
        aeth_module relabelled = *module;
        relabelled.entries[runs_as] = module->entries[isa];
        setenv("AETH_ISA", aeth_isa_name(runs_as), 1);
        for (int threads = 1; module->entries[isa] && threads <= 3; threads += 2)
            runs[count++] =
                replay_on(&relabelled, argv[3], is_emulated ? "emulated avx512" : aeth_isa_name(isa),
                          (aeth_options){.threads = threads, .exact_threads = true});
    }
    unsetenv("AETH_ISA");
    if (module->cuda_entries)
        runs[count++] = replay_on(module, argv[3], "cuda", (aeth_options){.target = AETH_CUDA});

    bool passed = count > 0;
    for (int k = 0; k < count; k++) {
        const bool agrees = runs[k].digest == runs[0].digest;
        if (runs[k].failures || !agrees)
            printf("%s: %d failures%s\n", runs[k].target, runs[k].failures,
                   agrees ? "" : ", and other bits than the first target");
        passed = passed && agrees && !runs[k].failures;
    }
    if (passed)
        printf("%s: %" PRId64 " values agree in %d runs, the last on %s\n", module->name, runs[0].comparisons,
               count, runs[count - 1].target);
#ifdef ON_RANKS
    MPI_Finalize();
#endif
    return !passed;
}
