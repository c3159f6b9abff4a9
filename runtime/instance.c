/* An instance's life, params and synchronisation. */
#include "instance.h"

#include <stdlib.h>
#include <string.h>

#include "bands.h"
#include "index_state.h"
#include "isa.h"

aeth_status aeth_select_device(aeth_call *call, bool capturable)
{
    const aeth_instance *instance = call->instance;
    const aeth_context *context = instance->context;
    TRY(context->gpu->select(context->device, &call->previous_device));
    TRY(context->gpu->is_capturing(context->device, &call->capturing));
    if (call->capturing && !capturable)
        return FAIL(AETH_ERROR_BUSY, "the stream is being captured: only launches, clears and device views "
                                     "of stored components can join a graph");
    if (call->capturing && !instance->in_graphs)
        return FAIL(AETH_ERROR_BUSY, "call aeth_begin_graphs() before capturing work of module '%s'",
                    instance->module->name);
    return AETH_OK;
}

aeth_status aeth_check_views(const aeth_instance *instance, int member, int use, const char *action)
{
    const aeth_buffer *buffer = instance->buffers[member];
    if (!aeth_conflicts_with_views(buffer, use))
        return AETH_OK;
    return FAIL(AETH_ERROR_BUSY, "cannot %s: '%s' is open for %s", action,
                instance->module->members[member].name, buffer->has_writer ? "writing" : "reading");
}

static int stored_components(const aeth_member_info *member)
{
    return aeth_type_width(member->type) * AETH_POLICY_WORDS(member->policy);
}

static bool is_changed_by(const aeth_sink_info *request, int member)
{
    return request->kind == AETH_SINK_SWAP ? request->target == member || request->other == member
                                           : request->kind == AETH_SINK_CLEAR && request->target == member;
}

aeth_buffer_spec aeth_member_spec(const aeth_instance *instance, int member)
{
    const aeth_module *module = instance->module;
    const aeth_member_info *info = &module->members[member];
    aeth_buffer_spec spec = {.name = info->name,
                             .policy = info->policy,
                             .total_scalar = info->type.scalar,
                             .scalar = aeth_word_scalar(info->policy, info->type.scalar),
                             .identity = aeth_cell_identity(info->policy, info->type.scalar),
                             .components = stored_components(info),
                             .services = module->cuda_services,
                             .isa = instance->isa,
                             .unified = instance->context->unified};
    for (int earlier = 0; earlier < member; earlier++)
        spec.first_component += stored_components(&module->members[earlier]);
    for (int k = 0; k < module->kernel_count; k++) {
        const aeth_kernel_info *kernel = &module->kernels[k];
        for (int s = 0; s < kernel->sink_count; s++)
            spec.kernels_write = spec.kernels_write || is_changed_by(&kernel->sinks[s], member);
        for (int u = 0; u < kernel->use_count; u++) {
            if (kernel->uses[u].member != member)
                continue;
            spec.kernels_write = spec.kernels_write || kernel->uses[u].flags & AETH_USE_WRITE;
            spec.cost = kernel->cost > spec.cost ? kernel->cost : spec.cost;
        }
    }
    return spec;
}

static size_t param_bytes(const aeth_param_info *param)
{
    return aeth_scalar_size(param->type.scalar) * (size_t)aeth_type_width(param->type);
}

static size_t param_offset(const aeth_module *module, int param)
{
    size_t offset = 0;
    for (int earlier = 0; earlier < param; earlier++)
        offset += (param_bytes(&module->params[earlier]) + 7) / 8 * 8;
    return offset;
}

static aeth_status store_param(aeth_instance *instance, int param, const void *value)
{
    const aeth_param_info *info = &instance->module->params[param];
    void *stored = instance->param_values + param_offset(instance->module, param);
    if (info->type.scalar != AETH_BAND) {
        memcpy(stored, value, param_bytes(info));
    } else {
        const int64_t refused = aeth_bands_from_doubles(stored, value, NULL, aeth_type_width(info->type));
        if (refused != AETH_NO_SLOT)
            return FAIL(AETH_ERROR_ARGUMENT, "param '%s' cannot be %g: " AETH_BAND_RANGE, info->name,
                        ((const double *)value)[refused]);
    }
    instance->params[param] = stored;
    return AETH_OK;
}

aeth_status aeth_set_param(aeth_instance *instance, int param, const void *value)
{
    REQUIRE(instance);
    REQUIRE(value);
    TRY(aeth_check_index(instance, "param", param, instance->module->param_count));
    aeth_take_lock(&instance->lock);
    const aeth_status status = store_param(instance, param, value);
    aeth_release_lock(&instance->lock);
    return status;
}

/* Returns the bytes that the tables take. With `base` it also points them into it. */
static size_t place_tables(aeth_instance *instance, char *base)
{
    const aeth_module *module = instance->module;
    const int members = module->member_count, domains = module->domain_count;
    int sinks = 0;
    for (int k = 0; k < module->kernel_count; k++)
        sinks = (int)aeth_max(sinks, module->kernels[k].sink_count);
    instance->most_votes = (int)aeth_max(members, 2 + sinks);

    size_t bytes = 0;
#define PLACE(table, count) \
    (instance->table = base ? (void *)(base + bytes) : NULL, \
     bytes += (size_t)(count) * sizeof *instance->table)
    PLACE(kernel_states, module->kernel_count);
    PLACE(buffers, members);
    PLACE(incoming, members);
    PLACE(arrays, members);
    PLACE(packed, members);
    PLACE(stale, instance->most_votes);
    PLACE(layouts, domains);
    PLACE(grids, domains);
    PLACE(counts, domains);
    PLACE(capacities, domains);
    PLACE(needed, domains);
    PLACE(next_rows, domains);
    PLACE(row_limits, domains);
    PLACE(produced, sinks);
    PLACE(produced_in_box, sinks);
    PLACE(produced_anywhere, sinks);
    PLACE(params, module->param_count);
    PLACE(param_values, param_offset(module, module->param_count));
    PLACE(indexes, module->index_count);
    PLACE(index_states, module->index_count);
    PLACE(ballot, AETH_BALLOT_HEAD + instance->most_votes);
    PLACE(row_counts, aeth_rank_count(instance->context));
#undef PLACE
    return bytes;
}

static aeth_status populate(aeth_instance *instance)
{
    const aeth_module *module = instance->module;
    aeth_context *context = instance->context;
    instance->tables = calloc(place_tables(instance, NULL), 1);
    if (!instance->tables)
        return FAIL(AETH_ERROR_MEMORY, "out of host memory for module '%s'", module->name);
    (void)place_tables(instance, instance->tables);
    if (!context->network)
        instance->produced_anywhere = instance->produced;
    for (int k = 0; k < module->kernel_count; k++) {
        aeth_launch_info *launch = &instance->kernel_states[k].launch;
        launch->arrays = instance->arrays;
        launch->counts = instance->counts;
        launch->params = instance->params;
        launch->next_rows = instance->next_rows;
        launch->capacities = instance->row_limits;
        launch->packed = instance->packed;
        launch->grids = instance->grids;
        launch->indexes = instance->indexes;
    }

    for (int domain = 0; domain < module->domain_count; domain++) {
        const aeth_layout layout =
            aeth_first_layout(module, domain, aeth_rank(context), aeth_rank_count(context));
        aeth_set_layout(instance, domain, &layout);
        instance->capacities[domain] = instance->counts[domain];
    }
    for (int param = 0; param < module->param_count; param++)
        if (module->params[param].initial)
            TRY(store_param(instance, param, module->params[param].initial));
    for (int member = 0; member < module->member_count; member++) {
        const aeth_buffer_spec spec = aeth_member_spec(instance, member);
        const int64_t stored = aeth_layout_of(instance, member)->stored;
        TRY(aeth_buffer_create(context, &spec, stored, stored, &instance->buffers[member]));
    }
    bool can_fault = false;
    for (int k = 0; k < module->kernel_count; k++)
        can_fault = can_fault || module->kernels[k].site_count > 0;
    if (!instance->context->gpu || !can_fault)
        return AETH_OK;
    const aeth_buffer_spec record = {.name = "the fault record", .scalar = AETH_BOOL, .components = 1};
    TRY(aeth_buffer_create(instance->context, &record, sizeof(aeth_fault), sizeof(aeth_fault),
                           &instance->faults));

    return aeth_reset_faults(instance); /* allocates both copies, so that a report cannot run out of memory */
}

/* Ends the call, too. */
static void free_instance(aeth_call *call)
{
    aeth_instance *instance = call->instance;
    for (int member = 0; instance->buffers && member < instance->module->member_count; member++)
        aeth_replace_buffer(instance, member, NULL);
    aeth_buffer_drop(instance->faults);
    aeth_buffer_drop(instance->tallies);
    for (int index = 0; instance->tables && index < instance->module->index_count; index++)
        aeth_drop_index(instance->context, &instance->index_states[index].store);
    aeth_exchange_free(&instance->exchange);
    if (instance->network)
        instance->network->ops->close(instance->network);
    free(instance->tables);
    aeth_end_call(call);
    instance->context->instances--;
    free(instance);
}

static aeth_status create(aeth_context *context, const aeth_module *module, aeth_instance **instance)
{
    if (module->abi_version != AETH_ABI_VERSION)
        return FAIL(AETH_ERROR_VERSION,
                    "the module has ABI version %d but the runtime has %d: generate it again",
                    module->abi_version, AETH_ABI_VERSION);
    if (context->gpu && !module->cuda_entries && module->kernel_count > 0)
        return FAIL(AETH_ERROR_UNAVAILABLE, "module '%s' was not built for CUDA", module->name);
    aeth_entry *const *entries = NULL;
    aeth_isa isa;
    TRY(aeth_wanted_isa(&isa));
    TRY(aeth_pick_entries(module, isa, &entries));

    aeth_instance *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL(AETH_ERROR_MEMORY, "out of host memory for module '%s'", module->name);
    *created = (aeth_instance){.lock = AETH_FREE_LOCK,
                               .context = context,
                               .module = module,
                               .isa = isa,
                               .entries = entries,
                               .exchange = {.context = context, .services = module->cuda_services}};
    context->instances++;
    aeth_call call;
    aeth_status status = aeth_begin_call(&call, created, false);
    if (status == AETH_OK)
        status = populate(created);
    if (status != AETH_OK) {
        free_instance(&call);
        return status;
    }
    aeth_end_call(&call);
    *instance = created;
    return AETH_OK;
}

/* Each instance has a communicator of its own, so that distinct ones can run in parallel. */
aeth_status aeth_create(aeth_context *context, const aeth_module *module, aeth_instance **instance)
{
    REQUIRE(instance);
    *instance = NULL;
    REQUIRE(context);
    REQUIRE(module);
    if (!context->network)
        return create(context, module, instance);
    aeth_network *network;
    TRY(context->network->ops->duplicate(context->network, &network));
    const aeth_status status = aeth_share_failure(network, create(context, module, instance));
    if (status == AETH_OK && *instance) {
        (*instance)->network = (*instance)->exchange.network = network;
        return AETH_OK;
    }
    (void)aeth_destroy(*instance);
    *instance = NULL;
    network->ops->close(network);
    return status;
}

aeth_status aeth_check_nothing_open(const aeth_instance *instance, const char *action)
{
    for (int member = 0; member < instance->module->member_count; member++)
        TRY(aeth_check_views(instance, member, AETH_USE_WRITE, action));
    return AETH_OK;
}

static aeth_status synchronize(aeth_instance *instance)
{
    const aeth_context *context = instance->context;
    if (!context->gpu)
        return AETH_OK;
    aeth_status status = AETH_OK;
    for (int member = 0; member < instance->module->member_count; member++) {
        status = first_failure(status, aeth_buffer_hand_back(instance->buffers[member]));
        status =
            first_failure(status, aeth_buffer_await(instance->buffers[member], AETH_HOST, AETH_USE_WRITE));
    }
    TRY(first_failure(status, context->gpu->synchronize(context->device)));
    return aeth_collect_faults(instance);
}

aeth_status aeth_synchronize(aeth_instance *instance)
{
    ENTER(instance, false);
    return synchronize(instance);
}

aeth_status aeth_destroy(aeth_instance *instance)
{
    if (!instance)
        return AETH_OK;
    aeth_call call;
    aeth_status status = aeth_begin_call(&call, instance, false);
    if (status == AETH_ERROR_BUSY || aeth_check_nothing_open(instance, "destroy the instance") != AETH_OK) {
        aeth_end_call(&call);
        return AETH_ERROR_BUSY;
    }

    /* Goes on whatever fails, so that a lost device does not also leak the host's memory. */
    status = first_failure(status, aeth_release_from_graphs(instance));
    status = first_failure(status, synchronize(instance));
    free_instance(&call);
    return status;
}
