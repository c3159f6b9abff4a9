/* A domain's count, capacity and shape. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "move.h"

static int64_t read_size(const aeth_instance *instance, const int64_t *sizes, int domain)
{
    if (domain < 0 || domain >= instance->module->domain_count)
        return -1;
    aeth_lock *lock = (aeth_lock *)&instance->lock;
    aeth_take_lock(lock);
    const int64_t size = sizes[domain];
    aeth_release_lock(lock);
    return size;
}

int64_t aeth_count(const aeth_instance *instance, int domain)
{
    return instance ? read_size(instance, instance->counts, domain) : -1;
}

int64_t aeth_capacity(const aeth_instance *instance, int domain)
{
    return instance ? read_size(instance, instance->capacities, domain) : -1;
}

int64_t aeth_needed_capacity(const aeth_instance *instance, int domain)
{
    return instance ? read_size(instance, instance->needed, domain) : -1;
}

aeth_status aeth_move_member(aeth_instance *instance, int member, int64_t capacity)
{
    aeth_buffer *old = instance->buffers[member], *moved;
    const aeth_buffer_spec spec = aeth_member_spec(instance, member);
    TRY(aeth_buffer_create(instance->context, &spec, old->count, capacity, &moved));
    const aeth_status status = aeth_buffer_copy(moved, old);
    if (status == AETH_OK)
        aeth_replace_buffer(instance, member, moved);
    else
        aeth_buffer_drop(moved);
    return status;
}

/* The margin covers spare capacity and padding. */
static bool fits_in_memory(const aeth_instance *instance, int domain, double samples)
{
    int64_t sample_bytes = 1;
    FOR_EACH (member, instance, domain) {
        const aeth_buffer_spec *spec = &instance->buffers[member]->spec;
        sample_bytes += (int64_t)aeth_scalar_size(spec->scalar) * spec->components;
    }
    const int64_t most = PTRDIFF_MAX / 4 / sample_bytes;
    return samples <= (double)most;
}

static aeth_status check_size(const aeth_instance *instance, int domain, int64_t size)
{
    const char *name = instance->module->domains[domain];
    if (size < 0)
        return FAIL(AETH_ERROR_ARGUMENT, "'%s' cannot have %" PRId64 " samples", name, size);
    if (size > instance->capacities[domain] && !fits_in_memory(instance, domain, (double)size))
        return FAIL(AETH_ERROR_MEMORY, "%" PRId64 " samples of '%s' overflow the address space", size, name);
    if (instance->network && size / instance->network->ranks > INT_MAX / 2)
        return FAIL(AETH_ERROR_MEMORY,
                    "%" PRId64 " samples of '%s' are too many for MPI's messages: use more ranks", size,
                    name);
    return AETH_OK;
}

static aeth_status check_shape(const aeth_instance *instance, int domain, const int64_t shape[3])
{
    const aeth_layout *layout = &instance->layouts[domain];
    const char *name = instance->module->domains[domain];
    if (!layout->axes)
        return check_size(instance, domain, shape[0]);
    double stored = 1;
    for (int k = 0; k < layout->axes; k++) {
        if (shape[k] < 0 || (instance->network && layout->axes > 1 && shape[k] > INT_MAX / 2))
            return FAIL(AETH_ERROR_ARGUMENT, "'%s' cannot have %" PRId64 " cells along %c", name, shape[k],
                        "xyz"[k]);
        stored *= (double)shape[k] + 2.0 * layout->halo[k] + (k == 0 ? 2 * layout->row_unit : 1);
    }
    if (!fits_in_memory(instance, domain, stored))
        return FAIL(AETH_ERROR_MEMORY, "the cells of '%s' overflow the address space", name);
    return layout->axes > 1 ? AETH_OK : check_size(instance, domain, shape[0]);
}

aeth_status aeth_check_resizable(const aeth_instance *instance, int domain, const char *action)
{
    if (instance->module->has_globals && domain == instance->module->domain_count - 1)
        return FAIL(AETH_ERROR_ARGUMENT, "global members always have one sample");
    FOR_EACH (member, instance, domain) {
        const aeth_buffer *buffer = instance->buffers[member];
        TRY(aeth_check_views(instance, member, AETH_USE_WRITE, action));
        if (aeth_buffer_must_stay(buffer))
            return FAIL(AETH_ERROR_BUSY, "cannot %s: '%s' is %s", action,
                        instance->module->members[member].name,
                        buffer->graphs ? "held for graphs; call aeth_end_graphs() first"
                                       : "bound or shared; call aeth_unbind() first");
    }
    return AETH_OK;
}

/* One member at a time keeps the peak low. A failure only leaves some with room to spare. */
static aeth_status grow(aeth_instance *instance, int domain, int64_t capacity)
{
    FOR_EACH (member, instance, domain)
        if (instance->buffers[member]->capacity < capacity)
            TRY(aeth_move_member(instance, member, capacity));
    return AETH_OK;
}

/* Any one rank may produce all of the rows that there is room for. */
static int64_t room_to_store(const aeth_layout *layout, int64_t capacity)
{
    const bool has_spare = layout->ranks == 1 || layout->takes_rows;
    return layout->stored + (has_spare ? capacity - aeth_cells_in(aeth_whole(layout)) : 0);
}

static aeth_status reserve(aeth_instance *instance, int domain, int64_t capacity)
{
    TRY(check_size(instance, domain, capacity));
    if (capacity > instance->capacities[domain]) {
        if (instance->layouts[domain].axes)
            return FAIL(AETH_ERROR_ARGUMENT,
                        "'%s' is a grid, which has no spare capacity: use aeth_resize_grid()",
                        instance->module->domains[domain]);
        TRY(aeth_check_resizable(instance, domain, "resize"));
        TRY(grow(instance, domain, room_to_store(&instance->layouts[domain], capacity)));
    }
    FOR_EACH (member, instance, domain)
        TRY(aeth_buffer_allocate(instance->buffers[member], instance->context->space));
    return AETH_OK;
}

aeth_status aeth_reserve(aeth_instance *instance, int domain, int64_t capacity)
{
    ENTER(instance, false);
    TRY(aeth_check_index(instance, "domain", domain, instance->module->domain_count));
    TRY(aeth_agree(instance, reserve(instance, domain, capacity),
                   aeth_subject((int64_t[]){domain, capacity}, 2), NULL, 0));
    instance->capacities[domain] = aeth_max(instance->capacities[domain], capacity);
    return AETH_OK;
}

static void publish_layout(aeth_instance *instance, int domain)
{
    instance->grids[domain] = instance->layouts[domain].storage;
    instance->counts[domain] = aeth_cells_in(aeth_whole(&instance->layouts[domain]));
}

void aeth_set_layout(aeth_instance *instance, int domain, const aeth_layout *layout)
{
    instance->layouts[domain] = *layout;
    publish_layout(instance, domain);
}

aeth_status aeth_set_stored(aeth_instance *instance, int domain, int64_t stored, bool keep_fields)
{
    FOR_EACH (member, instance, domain) {
        aeth_buffer *buffer = instance->buffers[member];
        const bool is_kept = keep_fields && instance->module->members[member].policy == AETH_FIELD;
        if (stored > buffer->count && !is_kept)
            TRY(aeth_buffer_clear_up_to(buffer, stored));
    }
    FOR_EACH (member, instance, domain) {
        aeth_buffer *buffer = instance->buffers[member];
        buffer->version += buffer->count != stored;
        buffer->count = stored;
    }
    return AETH_OK;
}

aeth_status aeth_set_count(aeth_instance *instance, int domain, int64_t count, bool keep_fields)
{
    TRY(aeth_set_stored(instance, domain, count, keep_fields));
    aeth_reshape(&instance->layouts[domain], (int64_t[]){count, 1, 1});
    publish_layout(instance, domain);
    return AETH_OK;
}

static aeth_status resize(aeth_instance *instance, int domain, const int64_t shape[3])
{
    aeth_layout next = instance->layouts[domain];
    const uint64_t subject = aeth_subject((int64_t[]){domain, shape[0], shape[1], shape[2]}, 4);
    TRY(aeth_agree(instance, check_shape(instance, domain, shape), subject, NULL, 0));
    if (memcmp(shape, next.storage.shape, sizeof next.storage.shape) == 0)
        return AETH_OK;
    aeth_status status = aeth_check_resizable(instance, domain, "resize");
    if (status == AETH_OK)
        status = aeth_collect_faults(instance); /* while the counts are those that the launch saw */

    aeth_reshape(&next, shape);
    const int64_t count = aeth_cells_in(aeth_whole(&next));
    int64_t capacity = next.axes ? count : instance->capacities[domain];
    if (count > capacity)
        capacity = aeth_max(count, capacity + capacity / 2);
    if (next.axes || instance->network) {
        TRY(aeth_prepare_move(instance, domain, room_to_store(&next, capacity), false, status));
        instance->capacities[domain] = capacity;
        return aeth_move(instance, domain, &next, NULL, AETH_OK);
    }
    TRY(status);
    TRY(grow(instance, domain, capacity));
    instance->capacities[domain] = capacity;
    return aeth_set_count(instance, domain, count, false);
}

aeth_status aeth_resize(aeth_instance *instance, int domain, int64_t count)
{
    ENTER(instance, false);
    TRY(aeth_check_index(instance, "domain", domain, instance->module->domain_count));
    if (instance->layouts[domain].axes > 1)
        return FAIL(AETH_ERROR_ARGUMENT, "'%s' is a grid of %d axes: use aeth_resize_grid()",
                    instance->module->domains[domain], instance->layouts[domain].axes);
    return resize(instance, domain, (int64_t[]){count, 1, 1});
}

static aeth_status check_grid(const aeth_instance *instance, int domain)
{
    TRY(aeth_check_index(instance, "domain", domain, instance->module->domain_count));
    if (instance->layouts[domain].axes)
        return AETH_OK;
    return FAIL(AETH_ERROR_ARGUMENT, "'%s' is not a grid", instance->module->domains[domain]);
}

aeth_status aeth_resize_grid(aeth_instance *instance, int domain, const int64_t shape[])
{
    ENTER(instance, false);
    REQUIRE(shape);
    TRY(check_grid(instance, domain));
    int64_t padded[3] = {1, 1, 1};
    memcpy(padded, shape, (size_t)instance->layouts[domain].axes * sizeof *shape);
    return resize(instance, domain, padded);
}

aeth_status aeth_shape(aeth_instance *instance, int domain, int64_t shape[])
{
    REQUIRE(instance);
    REQUIRE(shape);
    aeth_take_lock(&instance->lock);
    const aeth_status status = check_grid(instance, domain);
    if (status == AETH_OK)
        memcpy(shape, instance->grids[domain].shape, (size_t)instance->layouts[domain].axes * sizeof *shape);
    aeth_release_lock(&instance->lock);
    return status;
}

aeth_status aeth_make_spare_rows(aeth_instance *instance, int domain, const char *action)
{
    TRY(aeth_check_resizable(instance, domain, action));

    /* An array that was shared may be smaller, and so may a rank's after the count has fallen. */
    return grow(instance, domain, room_to_store(&instance->layouts[domain], instance->capacities[domain]));
}

aeth_status aeth_prepare_spare_rows(aeth_instance *instance, int domain, const char *action)
{
    if (instance->layouts[domain].axes || instance->network)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot %s: '%s' is %s", action, instance->module->domains[domain],
                    instance->network ? "spread over ranks, which one counter cannot serve" : "a grid");
    return aeth_make_spare_rows(instance, domain, action);
}
