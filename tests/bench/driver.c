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
    const aeth_status status = aeth_context_create(NULL, &model->context);
    return status ? status : aeth_create(model->context, module, &model->instance);
}

void bench_destroy(bench_model *model)
{
    aeth_destroy(model->instance);
    aeth_context_destroy(model->context);
    free(model);
}

aeth_status bench_resize(const bench_model *model, const char *domain, int64_t count)
{
    const aeth_module *module = model->module;
    return aeth_resize(model->instance, find(module->domains, sizeof(char *), module->domain_count, domain),
                       count);
}

/* `data` holds one component after another, `size` bytes in all. */
aeth_status bench_copy(const bench_model *model, const char *name, char *data, size_t size, int writes)
{
    const aeth_module *module = model->module;
    const int member = find(module->members, sizeof(aeth_member_info), module->member_count, name);
    aeth_view view;
    const aeth_status status =
        aeth_open(model->instance, member, writes ? AETH_HOST_OVERWRITE : AETH_HOST_READ, &view);
    if (status)
        return status;
    const size_t scalar = aeth_scalar_size(view.type.scalar), row = (size_t)view.count * scalar;
    assert(size == row * (size_t)view.components);
    for (int component = 0; size && component < view.components; component++, data += row) {
        char *own = aeth_element(&view, scalar, 0, component);
        memcpy(writes ? own : data, writes ? data : own, row);
    }
    return aeth_close(&view);
}

aeth_status bench_launch(const bench_model *model, const char *name, int64_t runs)
{
    const aeth_module *module = model->module;
    const int kernel = find(module->kernels, sizeof(aeth_kernel_info), module->kernel_count, name);
    aeth_status status = AETH_OK;
    while (runs-- > 0 && !status)
        status = aeth_launch(model->instance, kernel);
    return status ? status : aeth_synchronize(model->instance);
}
