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
    const size_t size = aeth_scalar_size(type.scalar);
    char *value = arena_alloc(memory, (size_t)width, size);
    for (int k = 0; k < width; k++)
        if (!parse_number(type.scalar, words.items[k], value + (size_t)k * size))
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

static bool set_count(const aeth_module *module, int index, int64_t count, const char *origin, run_plan *plan)
{
    domain_plan *domain = &plan->domains[index];
    if (domain->sized_by && domain->count != count)
        return fail("%s gives '%s' %" PRId64 " samples, but %s gives it %" PRId64, origin,
                    module->domains[index], count, domain->sized_by, domain->count);
    domain->count = count;
    domain->sized_by = origin;
    return true;
}

static int find_flat_domain(arena *memory, const aeth_module *module, domain_size size)
{
    const int domain = find_domain(memory, module, size.domain);
    if (domain < 0 || size.axes == 1)
        return domain;
    fail("'%s' is not a grid: it takes one size, not %d", size.domain, size.axes);
    return -1;
}

static bool plan_input(arena *memory, const aeth_module *module, assignment given, run_plan *plan)
{
    const int member = find_member(memory, module, given.name);
    if (member < 0)
        return false;
    npy_input *input = &plan->inputs[member];
    if (input->file)
        return fail("'%s' has two inputs: %s and %s", given.name, input->path, given.value);
    return npy_open(memory, given.value, &module->members[member], is_global(module, member), input) &&
           set_count(module, module->members[member].domain, input->count, given.value, plan);
}

static bool plan_domains(arena *memory, const run_options *options, const aeth_module *module, run_plan *plan)
{
    for (int k = 0; k < options->sizes.count; k++) {
        const domain_size size = options->sizes.items[k];
        const int domain = find_flat_domain(memory, module, size);
        if (domain < 0 || !set_count(module, domain, size.count, "--size", plan))
            return false;
    }
    for (int k = 0; k < options->inputs.count; k++)
        if (!plan_input(memory, module, options->inputs.items[k], plan))
            return false;
    for (int k = 0; k < options->capacities.count; k++) {
        const domain_size size = options->capacities.items[k];
        const int domain = find_flat_domain(memory, module, size);
        if (domain < 0)
            return false;
        if (size.count < plan->domains[domain].count)
            return fail("--capacity gives '%s' room for %" PRId64 " samples, but %s gives it %" PRId64,
                        size.domain, size.count, plan->domains[domain].sized_by, plan->domains[domain].count);
        plan->domains[domain].capacity = size.count;
    }
    return true;
}

static bool plan_outputs(arena *memory, assignment_list outputs, const aeth_module *module,
                         string_list sources, run_plan *plan)
{
    for (int k = 0; k < outputs.count; k++) {
        const assignment output = outputs.items[k];
        PUSH(memory, plan->outputs, find_member(memory, module, output.name));
        if (plan->outputs.items[k] < 0 || !check_not_source(memory, output.value, sources) ||
            !check_replaceable(memory, output.value))
            return false;
        for (int earlier = 0; earlier < k && !is_stream(output.value); earlier++)
            if (is_same_file(memory, outputs.items[earlier].value, output.value))
                return fail("'%s' and '%s' would both be saved as %s", outputs.items[earlier].name,
                            output.name, output.value);
    }
    return true;
}

bool make_plan(arena *memory, const run_options *options, const aeth_module *module, string_list sources,
               run_plan *plan)
{
    *plan = (run_plan){.inputs = NEW(memory, npy_input, module->member_count),
                       .params = NEW(memory, const void *, module->param_count),
                       .domains = NEW(memory, domain_plan, module->domain_count)};
    if (!find_all(memory, module, find_kernel, options->first, &plan->first) ||
        !find_all(memory, module, find_kernel, options->kernels, &plan->kernels) ||
        !find_all(memory, module, find_member, options->prints, &plan->prints))
        return false;
    for (int k = 0; k < options->settings.count; k++)
        if (!plan_setting(memory, module, options->settings.items[k], plan))
            return false;
    return plan_domains(memory, options, module, plan) &&
           plan_outputs(memory, options->outputs, module, sources, plan) &&
           has_params(module, plan->first, plan) && has_params(module, plan->kernels, plan);
}

void close_plan(const aeth_module *module, run_plan *plan)
{
    for (int member = 0; member < module->member_count; member++)
        if (plan->inputs[member].file)
            fclose(plan->inputs[member].file);
}
