/* Runs every kernel of the module named by MODULE on the CPU and on CUDA, from
 * the same seeded inputs, and demands the same bits and the same faults.
 *
 *   compare [extremes] [MEMBER=LOW:HIGH]...
 *
 * `extremes` mixes in zeros, subnormals, infinities, NaNs and huge integers,
 * which suits a model whose loops do not depend on its data. A range gives the
 * magnitudes of a member; with any range, all results must be finite. What the
 * language leaves to the order of writers is not compared.
 */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "require.h"

extern const aeth_module MODULE;

typedef struct {
    aeth_instance *cpu, *gpu;
    bool extremes;
    char **ranges; /* ends with nullptr */
} trial;

static double draw_float(uint64_t *state, bool extreme, bool is_single, double low, double high)
{
    const double special[] = {
        0, 1, INFINITY, NAN, is_single ? FLT_MAX : DBL_MAX, is_single ? 0x1p-149 : 0x1p-1074};
    const double sign = uniform(state) < 0.5 ? -1 : 1, pick = uniform(state);
    if (!extreme)
        return sign * (low + (high - low) * pick);
    if (uniform(state) < 0.5)
        return sign * special[(int)(pick * 6)];
    return sign * ldexp(1 + uniform(state), (int)(is_single ? pick * 276 - 149 : pick * 2097 - 1074));
}

static void draw(void *element, aeth_scalar scalar, uint64_t *state, bool extremes, double low, double high)
{
    const bool extreme = extremes && uniform(state) < 0.25;
    const double real = draw_float(state, extreme, scalar == AETH_F32, low, high);
    const uint64_t limits[] = {*state,    UINT64_MAX,          (uint64_t)INT64_MIN,
                               INT64_MAX, (uint64_t)INT32_MIN, INT32_MAX};
    const uint64_t integer = extreme ? limits[(int)(uniform(state) * 6)] : (uint64_t)(uniform(state) * high);
    switch (scalar) {
    case AETH_BOOL: *(bool *)element = integer % 2; break;
    case AETH_I32:
    case AETH_U32: *(uint32_t *)element = (uint32_t)integer; break;
    case AETH_I64:
    case AETH_U64: *(uint64_t *)element = integer; break;
    case AETH_F32: *(float *)element = (float)real; break;
    case AETH_F64:
    case AETH_BAND: *(double *)element = real; break;
    }
}

/* Samples, or a grid's cells with the ghosts beyond its edges. */
static int64_t places_in(const aeth_view *view)
{
    return (view->high[0] - view->low[0]) * (view->high[1] - view->low[1]) * (view->high[2] - view->low[2]);
}

static void *element_at(const aeth_view *view, int64_t place, int component)
{
    const int64_t width = view->high[0] - view->low[0], height = view->high[1] - view->low[1];
    return aeth_cell(view, aeth_scalar_size(view->scalar), view->low[0] + place % width,
                     view->low[1] + place / width % height, view->low[2] + place / width / height, component);
}

static void fill(const trial *t, aeth_instance *instance, int member, uint64_t state)
{
    const char *name = MODULE.members[member].name;
    double low = 0.0625, high = 4;
    for (char **range = t->ranges; *range; range++) {
        char *rest = *range + strcspn(*range, "=");
        if (strlen(name) != (size_t)(rest - *range) || strncmp(*range, name, strlen(name)) != 0)
            continue;
        low = strtod(rest + 1, &rest);
        require(*rest == ':', "a range is MEMBER=LOW:HIGH");
        high = strtod(rest + 1, nullptr);
    }
    AETH_SCOPED_VIEW(view);
    check(aeth_open(instance, member, AETH_HOST_OVERWRITE, &view));
    const bool extremes = t->extremes && view.type.scalar != AETH_BAND; /* which refuses them */
    for (int c = 0; c < view.components; c++)
        for (int64_t i = 0; i < places_in(&view); i++)
            draw(element_at(&view, i, c), view.scalar, &state, extremes, low, high);
}

static void set_params_without_defaults(aeth_instance *instance)
{
    for (int param = 0; param < MODULE.param_count; param++) {
        const aeth_type type = MODULE.params[param].type;
        const size_t size = aeth_scalar_size(type.scalar);
        uint64_t state = (uint64_t)param;
        char *value = calloc((size_t)aeth_type_width(type), size);
        require(value, "out of memory");
        for (int c = 0; c < aeth_type_width(type); c++)
            draw(value + c * size, type.scalar, &state, false, 0.5, 4);
        if (!MODULE.params[param].initial)
            check(aeth_set_param(instance, param, value));
        free(value);
    }
}

static double as_float(aeth_scalar scalar, const void *element)
{
    return scalar == AETH_F64 ? *(const double *)element : scalar == AETH_F32 ? *(const float *)element : 0;
}

static bool depends_on_order(const aeth_kernel_info *kernel, int member)
{
    const aeth_member_info *info = &MODULE.members[member];
    const bool is_float =
        info->type.scalar == AETH_F32 || info->type.scalar == AETH_F64 || info->type.scalar == AETH_BAND;
    for (int s = 0; s < kernel->sink_count; s++) {
        const aeth_sink_info sink = kernel->sinks[s];
        if (sink.kind == AETH_SINK_UNORDERED_ROWS && sink.target == info->domain)
            return true;
        if (sink.kind == AETH_SINK_PLANE && sink.target == member)
            return is_float && (info->policy == AETH_COMPENSATED || info->policy == AETH_ATOMIC);
    }
    return false;
}

static int64_t compare_member(const trial *t, const char *kernel, int member)
{
    AETH_SCOPED_VIEW(cpu);
    AETH_SCOPED_VIEW(gpu);
    const bool by_lanes =
        MODULE.members[member].policy == AETH_COMPENSATED ||
        (MODULE.members[member].policy == AETH_FIELD && MODULE.members[member].type.scalar == AETH_BAND);
    check((by_lanes ? aeth_open_lanes : aeth_open)(t->cpu, member, AETH_HOST_READ, &cpu));
    check((by_lanes ? aeth_open_lanes : aeth_open)(t->gpu, member, AETH_HOST_READ, &gpu));
    require(cpu.count == gpu.count, "the targets left different numbers of rows");
    const aeth_scalar scalar = cpu.scalar;
    const size_t size = aeth_scalar_size(scalar);
    for (int c = 0; c < cpu.components; c++) {
        for (int64_t i = 0; i < places_in(&cpu); i++) {
            const void *wanted = element_at(&cpu, i, c), *found = element_at(&gpu, i, c);
            require(!*t->ranges || isfinite(as_float(scalar, wanted)),
                    "the ranges give results that are not finite");
            if (memcmp(wanted, found, size) == 0 ||
                (isnan(as_float(scalar, wanted)) && isnan(as_float(scalar, found))))
                continue;
            uint64_t bits[2] = {};
            memcpy(&bits[0], wanted, size);
            memcpy(&bits[1], found, size);
            fprintf(stderr,
                    "after '%s', %s[%" PRId64 "][%d] has bits %" PRIx64 " on the CPU but %" PRIx64
                    " on CUDA\n",
                    kernel, MODULE.members[member].name, i, c, bits[0], bits[1]);
            exit(EXIT_FAILURE);
        }
    }
    return cpu.count * cpu.components;
}

static const char *outcome(aeth_instance *instance, int kernel)
{
    aeth_status status = aeth_launch(instance, kernel);
    if (status == AETH_OK)
        status = aeth_synchronize(instance);
    require(status == AETH_OK || status == AETH_ERROR_FAULT || status == AETH_ERROR_OVERFLOW ||
                status == AETH_ERROR_UNDERFLOW,
            aeth_last_error());
    return status == AETH_OK ? "no fault" : aeth_last_error();
}

static void resize_all(aeth_instance *instance, int64_t count)
{
    for (int domain = 0; domain < MODULE.domain_count - MODULE.has_globals; domain++) {
        if (MODULE.grids && MODULE.grids[domain].rank) {
            const int64_t halo = MODULE.grids[domain].halo;
            check(aeth_resize_grid(instance, domain, (int64_t[]){halo + count, halo + 4, halo + 2}));
        } else {
            check(aeth_reserve(instance, domain, 3 * count));
            check(aeth_resize(instance, domain, count));
        }
    }
}

static int64_t compare_kernel(const trial *t, int kernel, int64_t count)
{
    resize_all(t->cpu, count);
    resize_all(t->gpu, count);
    for (int member = 0; member < MODULE.member_count; member++) {
        const uint64_t seed = (uint64_t)(kernel * MODULE.member_count + member) << 32;
        fill(t, t->cpu, member, seed);
        fill(t, t->gpu, member, seed);
    }
    char wanted[1024];
    snprintf(wanted, sizeof wanted, "%s", outcome(t->cpu, kernel));
    const char *found = outcome(t->gpu, kernel);
    if (strcmp(wanted, found) != 0) {
        fprintf(stderr, "on the CPU: %s\non CUDA: %s\n", wanted, found);
        exit(EXIT_FAILURE);
    }
    int64_t compared = 0;
    for (int member = 0; member < MODULE.member_count; member++)
        if (!depends_on_order(&MODULE.kernels[kernel], member))
            compared += compare_member(t, MODULE.kernels[kernel].name, member);
    return compared;
}

int main(int argc, char **argv)
{
    static const int64_t counts[] = {0, 1, 33, 256, 1031};
    trial t = {.extremes = argc > 1 && strcmp(argv[1], "extremes") == 0};
    t.ranges = argv + 1 + t.extremes;
    aeth_context *gpu = require_gpu((aeth_options){.target = AETH_CUDA}), *cpu;
    check(aeth_context_create(nullptr, &cpu));
    check(aeth_create(cpu, &MODULE, &t.cpu));
    check(aeth_create(gpu, &MODULE, &t.gpu));
    set_params_without_defaults(t.cpu);
    set_params_without_defaults(t.gpu);

    int64_t compared = 0;
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        for (int kernel = 0; kernel < MODULE.kernel_count; kernel++)
            compared += compare_kernel(&t, kernel, counts[k]);
    }
    require(compared > 0, "the module has nothing to compare");
    printf("%s: %d kernels agree in %" PRId64 " values\n", MODULE.name, MODULE.kernel_count, compared);
    check(aeth_destroy(t.cpu));
    check(aeth_destroy(t.gpu));
    check(aeth_context_destroy(cpu));
    check(aeth_context_destroy(gpu));
    return 0;
}
