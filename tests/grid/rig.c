#include "rig.h"

#include <stdlib.h>
#include <string.h>

#include "cells.h"
#include "swarm.h"

enum { MOST_ALLOCATIONS = 200 };

void run_rig_cases(aeth_context *context, const aeth_module *module, const rig_case *cases)
{
    for (; cases->name; cases++) {
        rig r = {context, module, nullptr};
        running_case = cases->name;
        OK(aeth_create(context, module, &r.instance));
        cases->run(&r);
        OK(aeth_destroy(r.instance));
    }
}

aeth_status launch(const rig *r, const char *kernel)
{
    const aeth_status status = aeth_launch(r->instance, kernel_named(r->module, kernel));
    const bool is_meant_to_fault = strcmp(kernel, "insist") == 0;
    return status == AETH_OK && is_meant_to_fault ? aeth_synchronize(r->instance) : status;
}

static aeth_memory as_structures(const rig *r, int member, void *values)
{
    const aeth_member_info *info = &r->module->members[member];
    const size_t size = aeth_scalar_size(info->type.scalar);
    const int width = aeth_type_width(info->type);
    return (aeth_memory){values,
                         AETH_HOST,
                         info->type.scalar,
                         aeth_count(r->instance, info->domain),
                         width,
                         size * (size_t)width,
                         size};
}

void give(const rig *r, int member, const void *values)
{
    const aeth_memory memory = as_structures(r, member, (void *)values);
    OK(aeth_distribute(r->instance, member, aeth_rank_count(r->context) - 1, &memory));
}

void expect_at(const rig *r, int member, const void *values, const char *file, int line)
{
    const int root = aeth_rank_count(r->context) - 1;
    aeth_memory memory = as_structures(r, member, nullptr);
    const size_t bytes = (size_t)memory.count * memory.sample_stride;
    memory.data = malloc(bytes + 1);
    CHECK(memory.data);
    OK(aeth_collect(r->instance, member, root, &memory));
    if (aeth_rank(r->context) == root && memcmp(memory.data, values, bytes) != 0)
        fail_check(file, line, r->module->members[member].name);
    free(memory.data);
}

double noise(int64_t seed)
{
    uint64_t bits = ((uint64_t)seed + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
    return (double)(bits >> 11) * 0x1p-52 - 1;
}

static aeth_status run_kernels(aeth_instance *instance, const aeth_module *module, const char *const *names)
{
    aeth_status status = AETH_OK;
    for (; *names && status == AETH_OK; names++)
        status = aeth_launch(instance, kernel_named(module, *names));
    return status;
}

static aeth_status run_until_failure(aeth_context *context)
{
    aeth_instance *grids = nullptr, *bees = nullptr;
    aeth_status status = aeth_create(context, &cells_module, &grids);
    for (int64_t n = 40; n < 42 && status == AETH_OK; n++) {
        status = aeth_resize_grid(grids, cells_domain_duct, (int64_t[]){n, 3, 2});
        if (status == AETH_OK)
            status =
                run_kernels(grids, &cells_module, (const char *[]){"wall", "blend_wide", "take", nullptr});
    }
    if (status == AETH_OK)
        status = aeth_create(context, &swarm_module, &bees);
    for (int domain = swarm_domain_bees; domain <= swarm_domain_combs && status == AETH_OK; domain++) {
        status = aeth_reserve(bees, domain, 1000);
        if (status == AETH_OK)
            status = aeth_resize(bees, domain, 100);
    }
    if (status == AETH_OK)
        status = run_kernels(
            bees, &swarm_module,
            (const char *[]){"baptise", "breed", "report", "deposit", "meet", "thin", "tick", nullptr});
    OK(aeth_destroy(bees));
    OK(aeth_destroy(grids));
    OK(aeth_context_trim(context));
    return status;
}

void fail_each_allocation(aeth_context *context, int rank)
{
    running_case = __func__;
    OK(aeth_context_trim(context));
    const long live = live_host_allocations();
    long failures = 0;
    for (long failing = 1; failing <= MOST_ALLOCATIONS; failing++) {
        allocation_countdown = aeth_rank(context) == rank ? failing : 0;
        const aeth_status status = run_until_failure(context);
        CHECK(status == AETH_OK || status == AETH_ERROR_MEMORY);
        CHECK(live_host_allocations() == live);
        failures += status != AETH_OK;
    }
    CHECK(failures > 50 && (aeth_rank(context) != rank || allocation_countdown > 0)); /* all had their turn */
    allocation_countdown = 0;
    (void)failure_was_injected();
}
