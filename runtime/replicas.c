/* Domains that every rank stores whole, global members among them. All of this goes through host memory.
 *
 * A rank's own block is always right, and the rest is fetched when a kernel is about to read
 * it. A kernel that scatters finds the rest cleared; what it adds there goes to the owners.
 */
#include "launch.h"

bool aeth_lacks_replica(const aeth_run *run, int member, bool reads_anywhere)
{
    const aeth_layout *layout = aeth_layout_of(run->instance, member);
    const aeth_buffer *buffer = run->instance->buffers[member];
    return layout->is_replicated && (reads_anywhere || layout->is_global) &&
           (buffer->replica_version != buffer->version || aeth_buffer_is_exposed(buffer));
}

static aeth_box territory(const aeth_layout *layout, int rank)
{
    return aeth_with_walls(layout, aeth_block_of(layout, rank));
}

static aeth_status allocate_on_host(const aeth_instance *instance, int member)
{
    return aeth_layout_of(instance, member)->is_replicated
               ? aeth_buffer_allocate(instance->buffers[member], AETH_HOST)
               : AETH_OK;
}

aeth_status aeth_reserve_replicas(aeth_run *run)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    for (int u = 0; u < kernel->use_count; u++)
        TRY(allocate_on_host(instance, kernel->uses[u].member));
    for (int k = 0; k < kernel->index_count; k++)
        TRY(allocate_on_host(instance, instance->module->indexes[kernel->indexes[k]].key));

    int64_t bytes = 0;
    for (int s = 0; s < kernel->sink_count; s++) {
        if (kernel->sinks[s].kind != AETH_SINK_PLANE)
            continue;
        const aeth_layout *layout = aeth_layout_of(instance, kernel->sinks[s].target);
        int64_t most = (int64_t)aeth_slot_bytes(instance->buffers[kernel->sinks[s].target]);
        for (int k = 0; k < 3; k++) /* rank 0 has the largest block */
            most *= aeth_block_of(layout, 0).extent[k] + 2 * (int64_t)layout->halo[k];
        bytes = aeth_max(bytes, aeth_max(most, AETH_CACHE_LINE));
    }
    for (int is_sent = 0; is_sent < 2 && bytes > 0; is_sent++)
        TRY(aeth_pool_take(&instance->context->scratch, (size_t)bytes, kernel->name, &run->slots[is_sent]));
    return aeth_exchange_make_room(&instance->exchange, 2);
}

/* A global member comes from `root`, and any other from the owner of each block. */
static aeth_status replicate(aeth_instance *instance, int member, int root)
{
    aeth_network *network = instance->network;
    const aeth_layout *layout = aeth_layout_of(instance, member);
    aeth_buffer *buffer = instance->buffers[member];
    aeth_status status = aeth_buffer_acquire(buffer, AETH_HOST, READ_WRITE);
    for (int rank = 0; rank < network->ranks; rank++) {
        const aeth_region block = aeth_member_region(instance, member, AETH_HOST, territory(layout, rank));
        if (aeth_elements_in(&block) > 0)
            status = first_failure(status,
                                   network->ops->broadcast(network, &block, layout->is_global ? root : rank));
    }
    buffer->copies[AETH_HOST].current = true;
    buffer->copies[AETH_DEVICE].current = false;
    buffer->replica_version = ++buffer->version;
    return status;
}

aeth_status aeth_refresh_replicas(aeth_instance *instance)
{
    aeth_network *network = instance->network;
    aeth_status status = AETH_OK;
    for (int member = 0; member < instance->module->member_count; member++) {
        if (!(instance->stale[member] & AETH_STALE_REPLICA))
            continue;

        /* Only the host leaves a global member stale. The lowest rank that wrote it has the say. */
        const aeth_buffer *buffer = instance->buffers[member];
        const bool wrote = buffer->replica_version != buffer->version || aeth_buffer_is_exposed(buffer);
        int64_t root = wrote ? -network->rank : -network->ranks;
        if (aeth_layout_of(instance, member)->is_global)
            status = first_failure(status, network->ops->combine(network, AETH_LARGEST, &root, 1));
        status = first_failure(status, replicate(instance, member, (int)-root));
    }
    return status;
}

static aeth_status clear_others(aeth_instance *instance, int member)
{
    const aeth_layout *layout = aeth_layout_of(instance, member);
    aeth_buffer *buffer = instance->buffers[member];
    TRY(aeth_buffer_acquire(buffer, AETH_HOST, READ_WRITE));
    uint64_t neutral = aeth_cell_neutral(buffer->spec.policy, buffer->spec.total_scalar);
    aeth_box others[6];
    const int count =
        aeth_peel(aeth_with_walls(layout, aeth_whole(layout)), territory(layout, layout->rank), others);
    for (int k = 0; k < count; k++) {
        const aeth_region slots = aeth_member_region(instance, member, AETH_HOST, others[k]);
        aeth_region repeated = slots;
        repeated.start = (aeth_strided){.data = &neutral};
        TRY(aeth_copy_region(instance->context, NULL, slots, repeated));
    }
    buffer->copies[AETH_DEVICE].current = false;
    buffer->version++;
    return AETH_OK;
}

aeth_status aeth_clear_others_slots(const aeth_run *run)
{
    for (int s = 0; s < run->kernel->sink_count; s++)
        if (run->kernel->sinks[s].kind == AETH_SINK_PLANE)
            TRY(clear_others(run->instance, run->kernel->sinks[s].target));
    return AETH_OK;
}

static aeth_status pack_slots(const aeth_instance *instance, int member, aeth_box box, char *slots)
{
    const aeth_buffer *buffer = instance->buffers[member];
    const aeth_memory words = aeth_buffer_memory(buffer, AETH_HOST);
    const aeth_grid dense = aeth_dense_storage(box);
    const int width = aeth_buffer_plane(buffer).width;
    for (int word = 0; word * width < words.components; word++) {
        const aeth_memory from = aeth_components(words, word * width, (word + 1) * width);
        aeth_memory to = from;
        to.data = slots + (size_t)(word * AETH_PADDED_WIDTH(width)) * from.sample_stride;
        to.sample_stride = aeth_slot_bytes(buffer);
        to.component_stride = from.sample_stride;
        TRY(aeth_copy_region(instance->context, NULL, aeth_region_in(to, &dense, box),
                             aeth_region_in(from, &aeth_layout_of(instance, member)->storage, box)));
    }
    return AETH_OK;
}

typedef struct {
    const aeth_buffer *plane;
    const char *slots;
} merge_job;

static int64_t merge_row(const void *data, int64_t begin, int64_t end, int64_t number)
{
    const merge_job *job = data;
    aeth_plane row = aeth_buffer_plane(job->plane);
    row.words.data = (char *)row.words.data + (size_t)begin * aeth_scalar_size(job->plane->spec.scalar);
    const int64_t full =
        aeth_cells_merge(&row, job->slots + (size_t)number * aeth_slot_bytes(job->plane), 0, end - begin);
    return full == AETH_NO_SLOT ? full : begin + full;
}

/* Sends one box of slots and adds in another. Both arrays go by is_sent, and a box may be empty. */
static aeth_status trade(const aeth_run *run, int member, const aeth_box boxes[2], const int peers[2])
{
    aeth_instance *instance = run->instance;
    const aeth_buffer *buffer = instance->buffers[member];
    aeth_status status = pack_slots(instance, member, boxes[true], run->slots[true].data);
    aeth_exchange_reset(&instance->exchange, false);
    for (int is_sent = 0; is_sent < 2; is_sent++) {
        const int64_t *extent = boxes[is_sent].extent;
        const aeth_region shape = {.extent = {extent[0], extent[1], extent[2], 1},
                                   .size = aeth_slot_bytes(buffer)};
        const aeth_region slots = aeth_packed_like(&shape, run->slots[is_sent].data, AETH_HOST);
        status = first_failure(status, aeth_exchange_add(&instance->exchange,
                                                         (aeth_message){slots, peers[is_sent], 0, is_sent}));
    }
    TRY(first_failure(status, aeth_exchange_run(&instance->exchange)));
    const int threads =
        aeth_threads_for(instance->context, aeth_cells_in(boxes[false]), 8 * buffer->spec.components);
    return aeth_check_headroom(
        buffer->spec.name, aeth_in_rows(merge_row, &(merge_job){buffer, run->slots[false].data},
                                        &aeth_layout_of(instance, member)->storage, boxes[false], threads));
}

/* Each pair of ranks trades blocks, in a fixed order. A global member goes up a tree to rank 0 instead. */
static aeth_status merge(const aeth_run *run, int member)
{
    const aeth_layout *layout = aeth_layout_of(run->instance, member);
    aeth_buffer *buffer = run->instance->buffers[member];
    const int rank = layout->rank, ranks = layout->ranks;
    aeth_status status = aeth_buffer_acquire(buffer, AETH_HOST, READ_WRITE);
    for (int step = 1; step < ranks; step += layout->is_global ? step : 1) {
        const int peers[2] = {(rank + step) % ranks, (rank - step + ranks) % ranks};
        aeth_box boxes[2] = {territory(layout, rank), territory(layout, peers[true])};
        if (layout->is_global) {
            boxes[false] = rank % (2 * step) == 0 && rank + step < ranks ? aeth_whole(layout) : (aeth_box){0};
            boxes[true] = rank % (2 * step) == step ? aeth_whole(layout) : (aeth_box){0};
        }
        status = first_failure(status, trade(run, member, boxes, peers));
    }
    return first_failure(status, aeth_buffer_release(buffer, AETH_HOST, READ_WRITE, NULL));
}

aeth_status aeth_merge_across_ranks(const aeth_run *run)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    aeth_status status = AETH_OK;
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        if (aeth_has_sink(kernel, AETH_SINK_PLANE, use->member))
            status = first_failure(status, merge(run, use->member));
        if (!(use->flags & AETH_USE_WRITE) || !aeth_layout_of(instance, use->member)->is_global)
            continue;
        aeth_buffer *buffer = instance->buffers[use->member];
        status = first_failure(status, replicate(instance, use->member, 0));
        status = first_failure(status, aeth_buffer_release(buffer, AETH_HOST, READ_WRITE, NULL));
        buffer->replica_version = buffer->version;
    }
    return status;
}
