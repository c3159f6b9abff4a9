/* A domain's count and capacity. */
#include "instance.h"

#include <inttypes.h>

static int64_t read_size(const aeth_instance *instance, const int64_t *sizes, int domain)
{
    if (domain < 0 || domain >= instance->module->domain_count)
        return -1;
    pthread_mutex_t *lock = (pthread_mutex_t *)&instance->lock;
    pthread_mutex_lock(lock);
    const int64_t size = sizes[domain];
    pthread_mutex_unlock(lock);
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

static aeth_status check_size(const aeth_instance *instance, int domain, int64_t size)
{
    TRY(aeth_check_index(instance, "domain", domain, instance->module->domain_count));
    const char *name = instance->module->domains[domain];
    if (size < 0)
        return FAIL(AETH_ERROR_ARGUMENT, "'%s' cannot have %" PRId64 " samples", name, size);

    int64_t sample_bytes = 1;
    FOR_EACH (member, instance, domain) {
        const aeth_buffer_spec *spec = &instance->buffers[member]->spec;
        sample_bytes += (int64_t)aeth_scalar_size(spec->scalar) * spec->components;
    }
    /* The margin covers spare capacity and padding. */
    if (size > PTRDIFF_MAX / 4 / sample_bytes)
        return FAIL(AETH_ERROR_MEMORY, "%" PRId64 " samples of '%s' overflow the address space", size, name);
    return AETH_OK;
}

static aeth_status check_resizable(const aeth_instance *instance, int domain, const char *action)
{
    if (instance->module->has_globals && domain == instance->module->domain_count - 1)
        return FAIL(AETH_ERROR_ARGUMENT, "global members always have one sample");
    FOR_EACH (member, instance, domain) {
        const aeth_buffer *buffer = instance->buffers[member];
        TRY(aeth_check_views(instance, member, AETH_USE_WRITE, action));
        if (aeth_buffer_is_exposed(buffer) || buffer->owners > 1)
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

aeth_status aeth_reserve(aeth_instance *instance, int domain, int64_t capacity)
{
    ENTER(instance, false);
    TRY(check_size(instance, domain, capacity));
    if (capacity > instance->capacities[domain]) {
        TRY(check_resizable(instance, domain, "resize"));
        TRY(grow(instance, domain, capacity));
    }
    FOR_EACH (member, instance, domain)
        TRY(aeth_buffer_allocate(instance->buffers[member], instance->context->space));
    if (capacity > instance->capacities[domain])
        instance->capacities[domain] = capacity;
    return AETH_OK;
}

aeth_status aeth_set_count(aeth_instance *instance, int domain, int64_t count, bool keep_fields)
{
    FOR_EACH (member, instance, domain) {
        aeth_buffer *buffer = instance->buffers[member];
        const bool is_kept = keep_fields && instance->module->members[member].policy == AETH_FIELD;
        if (count > buffer->count && !is_kept)
            TRY(aeth_buffer_clear_up_to(buffer, count));
    }
    FOR_EACH (member, instance, domain)
        instance->buffers[member]->count = count;
    instance->counts[domain] = count;
    return AETH_OK;
}

aeth_status aeth_resize(aeth_instance *instance, int domain, int64_t count)
{
    ENTER(instance, false);
    TRY(check_size(instance, domain, count));
    if (count == instance->counts[domain])
        return AETH_OK;
    TRY(check_resizable(instance, domain, "resize"));
    TRY(aeth_collect_faults(instance)); /* while the counts are those that the launch saw */

    int64_t capacity = instance->capacities[domain];
    if (count > capacity)
        capacity = count > capacity + capacity / 2 ? count : capacity + capacity / 2;
    TRY(grow(instance, domain, capacity));
    instance->capacities[domain] = capacity;
    return aeth_set_count(instance, domain, count, false);
}

aeth_status aeth_prepare_spare_rows(aeth_instance *instance, int domain, const char *action)
{
    TRY(check_resizable(instance, domain, action));
    return grow(instance, domain, instance->capacities[domain]); /* an array that was shared may be smaller */
}
