/* The runtime by name, for ctypes. Launches repeat here, so that no Python is timed. */
#include <aether.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    const aeth_module *module;
    aeth_context *context;
    aeth_instance *instance;
} bench_model;

/* Returns -1, which the runtime refuses, for an unknown name. Every row begins with its name. */
static int find(const void *rows, size_t row_size, int count, const char *name)
{
    for (int k = 0; k < count; k++)
        if (strcmp(*(const char *const *)((const char *)rows + (size_t)k * row_size), name) == 0)
            return k;
    return -1;
}

aeth_status bench_create(const aeth_module *module, bench_model **created)
{
    bench_model *model = *created = calloc(1, sizeof *model);
    if (!model)
        abort();
    model->module = module;
    const aeth_status status = aeth_context_create(nullptr, &model->context);
    return status ? status : aeth_create(model->context, module, &model->instance);
}

void bench_destroy(bench_model *model)
{
    aeth_destroy(model->instance);
    aeth_context_destroy(model->context);
    free(model);
}

static int find_domain(const bench_model *model, const char *name)
{
    return find(model->module->domains, sizeof(char *), model->module->domain_count, name);
}

static int find_member(const bench_model *model, const char *name)
{
    return find(model->module->members, sizeof(aeth_member_info), model->module->member_count, name);
}

/* `shape` has one entry, or one for each axis of a grid. */
aeth_status bench_resize(const bench_model *model, const char *name, const int64_t *shape)
{
    const int domain = find_domain(model, name);
    if (domain >= 0 && model->module->grids && model->module->grids[domain].rank)
        return aeth_resize_grid(model->instance, domain, shape);
    return aeth_resize(model->instance, domain, shape[0]);
}

aeth_status bench_reserve(const bench_model *model, const char *domain, int64_t capacity)
{
    return aeth_reserve(model->instance, find_domain(model, domain), capacity);
}

int64_t bench_count(const bench_model *model, const char *domain)
{
    return aeth_count(model->instance, find_domain(model, domain));
}

aeth_status bench_set(const bench_model *model, const char *name, const void *value)
{
    const int param = find(model->module->params, sizeof(aeth_param_info), model->module->param_count, name);
    return aeth_set_param(model->instance, param, value);
}

/* `data` holds one component after another, `size` bytes in all. */
aeth_status bench_copy(const bench_model *model, const char *name, char *data, size_t size, int writes)
{
    const int member = find_member(model, name);
    aeth_view view;
    const aeth_status status =
        aeth_open(model->instance, member, writes ? AETH_HOST_OVERWRITE : AETH_HOST_READ, &view);
    if (status)
        return status;
    const size_t scalar = aeth_scalar_size(view.scalar);
    const int64_t width = view.end[0] - view.begin[0];
    const size_t row = (size_t)width * scalar;
    assert(size == (size_t)view.count * scalar * (size_t)view.components);
    for (int component = 0; size && component < view.components; component++) {
        for (int64_t first = 0; first < view.count; first += width, data += row) {
            char *own = aeth_element(&view, scalar, first, component);
            memcpy(writes ? own : data, writes ? data : own, row);
        }
    }
    return aeth_close(&view);
}

static aeth_status sum_afresh(aeth_instance *instance, int kernel, int plane)
{
    AETH_SCOPED_VIEW(totals);
    aeth_status status = aeth_clear(instance, plane);
    if (!status)
        status = aeth_launch(instance, kernel);
    return status ? status : aeth_open(instance, plane, AETH_HOST_READ, &totals);
}

/* Each run first empties the domain `rows`, and clears and then delivers `plane`. Either may be "". */
aeth_status bench_launch(const bench_model *model, const char *name, int64_t runs, const char *plane,
                         const char *rows)
{
    const aeth_module *module = model->module;
    const int kernel = find(module->kernels, sizeof(aeth_kernel_info), module->kernel_count, name);
    const int member = find_member(model, plane), domain = find_domain(model, rows);
    aeth_status status = AETH_OK;
    while (runs-- > 0 && !status) {
        if (*rows)
            status = aeth_resize(model->instance, domain, 0);
        if (!status)
            status =
                *plane ? sum_afresh(model->instance, kernel, member) : aeth_launch(model->instance, kernel);
    }
    return status ? status : aeth_synchronize(model->instance);
}

static aeth_status call_once(const bench_model *model, char verb, int subject)
{
    AETH_SCOPED_VIEW(view);
    aeth_instance *instance = model->instance;
    const int64_t count = aeth_count(instance, subject);
    aeth_status status = AETH_OK;
    switch (verb) {
    case 'o': return aeth_open(instance, subject, AETH_HOST_READ, &view);
    case 'c': return aeth_clear(instance, subject);
    case 'r':
        status = aeth_resize(instance, subject, 0);
        return status ? status : aeth_resize(instance, subject, count);
    default:
        status = aeth_create(model->context, model->module, &instance);
        return status ? status : aeth_destroy(instance);
    }
}

/* Repeats "open" or "clear" of a member, "resize" of a domain to 0 and back, or "new". */
aeth_status bench_call(const bench_model *model, const char *verb, const char *name, int64_t runs)
{
    const int subject = verb[0] == 'r' ? find_domain(model, name) : find_member(model, name);
    aeth_status status = AETH_OK;
    while (runs-- > 0 && !status)
        status = call_once(model, verb[0], subject);
    return status;
}
