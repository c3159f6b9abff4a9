#include "gen/cli/plan.h"

#include "gen/cli/fail.h"
#include "gen/cli/files.h"
#include "gen/cli/names.h"
#include "gen/cli/numbers.h"
#include "gen/cli/words.h"

#include <inttypes.h>
#include <string.h>

typedef int finder(arena *memory, const aeth_module *module, const char *name);

static bool find_all(arena *memory, const aeth_module *module, finder *find, string_list names,
                     int_list *found)
{
    for (int k = 0; k < names.count; k++) {
        PUSH(memory, *found, find(memory, module, names.items[k]));
        if (found->items[k] < 0)
            return false;
    }
    return true;
}

static bool plan_setting(arena *memory, const aeth_module *module, assignment setting, run_plan *plan)
{
    const int param = find_param(memory, module, setting.name);
    if (param < 0)
        return false;
    const aeth_type type = module->params[param].type;
    const int width = aeth_type_width(type);
    const string_list words = split(memory, setting.value, ',');
    if (words.count != width)
        return fail("--set %s: the param takes %d value%s, not %d", setting.name, width,
                    width == 1 ? "" : "s", words.count);
    const size_t size = aeth_scalar_size(host_scalar(type.scalar));
    char *value = arena_alloc(memory, (size_t)width, size);
    for (int k = 0; k < width; k++)
        if (!parse_number(host_scalar(type.scalar), words.items[k], value + (size_t)k * size))
            return fail("--set %s: '%s' is not a value of type %s", setting.name, words.items[k],
                        aeth_scalar_name(type.scalar));
    plan->params[param] = value;
    return true;
}

static bool has_params(const aeth_module *module, int_list kernels, const run_plan *plan)
{
    for (int k = 0; k < kernels.count; k++) {
        const aeth_kernel_info *kernel = &module->kernels[kernels.items[k]];
        for (int p = 0; p < kernel->param_count; p++) {
            const aeth_param_info *param = &module->params[kernel->params[p]];
            if (!param->initial && !plan->params[kernel->params[p]])
                return fail("'%s' reads the param '%s', which has no default; give it --set %s=VALUE",
                            kernel->name, param->name, param->name);
        }
    }
    return true;
}

static bool set_shape(arena *memory, const aeth_module *module, int domain, domain_shape shape,
                      const char *origin, run_plan *plan)
{
    domain_shape *known = &plan->domains[domain].shape;
    if (plan->sized_by[domain] && memcmp(known->extent, shape.extent, sizeof shape.extent) != 0)
        return fail("%s gives '%s' %s, but %s gives it %s", origin, module->domains[domain],
                    shape_text(memory, &shape), plan->sized_by[domain], shape_text(memory, known));
    *known = shape;
    plan->sized_by[domain] = origin;
    return true;
}

static int find_sized_domain(arena *memory, const aeth_module *module, domain_size size)
{
    const int domain = find_domain(memory, module, size.domain);
    if (domain < 0 || size.shape.axes == axis_count(module, domain))
        return domain;
    if (is_grid(module, domain))
        fail("the grid '%s' takes %s=%.*s, not %d size%s", size.domain, size.domain,
             3 * axis_count(module, domain) - 1, "NX,NY,NZ", size.shape.axes,
             size.shape.axes == 1 ? "" : "s");
    else
        fail("'%s' is not a grid: it takes one size, not %d", size.domain, size.shape.axes);
    return -1;
}

static bool plan_input(arena *memory, const aeth_module *module, assignment given, int member, run_plan *plan)
{
    npy_input *input = &plan->files[member];
    if (input->file)
        return fail("'%s' has two inputs: %s and %s", given.name, input->path, given.value);
    return npy_open(memory, given.value, module, member, input) &&
           set_shape(memory, module, module->members[member].domain, input->shape, given.value, plan);
}

static bool plan_capacity(arena *memory, const aeth_module *module, domain_size size, run_plan *plan)
{
    const int domain = find_domain(memory, module, size.domain);
    if (domain >= 0 && is_grid(module, domain))
        return fail("'%s' is a grid, which has no capacity; give it --size", size.domain);
    if (domain < 0 || find_sized_domain(memory, module, size) < 0)
        return false;
    const int64_t capacity = size.shape.extent[0], count = plan->domains[domain].shape.extent[0];
    plan->domains[domain].capacity = capacity;
    return capacity >= count ||
           fail("--capacity gives '%s' room for %" PRId64 " samples, but %s gives it %" PRId64, size.domain,
                capacity, plan->sized_by[domain], count);
}

static bool check_outputs(arena *memory, assignment_list outputs)
{
    for (int k = 0; k < outputs.count; k++) {
        const assignment output = outputs.items[k];
        if (!check_replaceable(memory, output.value))
            return false;
        for (int earlier = 0; earlier < k && !is_stream(output.value); earlier++)
            if (is_same_file(memory, outputs.items[earlier].value, output.value))
                return fail("'%s' and '%s' would both be saved as %s", outputs.items[earlier].name,
                            output.name, output.value);
    }
    return true;
}

static string_list names_of(arena *memory, assignment_list assignments)
{
    string_list names = {};
    for (int k = 0; k < assignments.count; k++)
        PUSH(memory, names, assignments.items[k].name);
    return names;
}

bool plan_names(arena *memory, const run_options *options, const aeth_module *module, run_plan *plan)
{
    *plan = (run_plan){.params = NEW(memory, const void *, module->param_count),
                       .domains = NEW(memory, domain_plan, module->domain_count),
                       .sized_by = NEW(memory, const char *, module->domain_count),
                       .files = NEW(memory, npy_input, module->member_count)};
    if (!find_all(memory, module, find_kernel, options->first, &plan->first) ||
        !find_all(memory, module, find_kernel, options->kernels, &plan->kernels) ||
        !find_all(memory, module, find_member, names_of(memory, options->inputs), &plan->inputs) ||
        !find_all(memory, module, find_member, names_of(memory, options->outputs), &plan->outputs) ||
        !find_all(memory, module, find_member, options->prints, &plan->prints))
        return false;
    for (int k = 0; k < options->settings.count; k++)
        if (!plan_setting(memory, module, options->settings.items[k], plan))
            return false;
    return true;
}

bool plan_files(arena *memory, const run_options *options, const aeth_module *module, run_plan *plan)
{
    for (int k = 0; k < options->sizes.count; k++) {
        const domain_size size = options->sizes.items[k];
        const int domain = find_sized_domain(memory, module, size);
        if (domain < 0 || !set_shape(memory, module, domain, size.shape, "--size", plan))
            return false;
    }
    for (int k = 0; k < options->inputs.count; k++)
        if (!plan_input(memory, module, options->inputs.items[k], plan->inputs.items[k], plan))
            return false;
    for (int k = 0; k < options->capacities.count; k++)
        if (!plan_capacity(memory, module, options->capacities.items[k], plan))
            return false;
    return check_outputs(memory, options->outputs) && has_params(module, plan->first, plan) &&
           has_params(module, plan->kernels, plan);
}

void close_plan(const aeth_module *module, run_plan *plan)
{
    for (int member = 0; plan->files && member < module->member_count; member++)
        if (plan->files[member].file)
            fclose(plan->files[member].file);
}
