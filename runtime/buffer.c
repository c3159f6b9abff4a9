#include "buffer.h"

#include <stdlib.h>

#include "error.h"

enum { DEVICE_ALIGNMENT = 256 };

static aeth_space other(aeth_space space)
{
    return space == AETH_HOST ? AETH_DEVICE : AETH_HOST;
}

aeth_status aeth_buffer_create(aeth_context *context, const aeth_buffer_spec *spec, int64_t count,
                               int64_t capacity, aeth_buffer **buffer)
{
    *buffer = calloc(1, sizeof **buffer);
    if (!*buffer)
        return FAIL(AETH_ERROR_MEMORY, "out of host memory for '%s'", spec->name);
    **buffer =
        (aeth_buffer){.owners = 1, .context = context, .spec = *spec, .count = count, .capacity = capacity};
    const aeth_status status = context->gpu ? context->gpu->create_event(&(*buffer)->transferred) : AETH_OK;
    if (status != AETH_OK) {
        free(*buffer);
        *buffer = NULL;
    }
    return status;
}

void aeth_buffer_drop(aeth_buffer *buffer)
{
    if (!buffer || --buffer->owners > 0)
        return;
    aeth_context *context = buffer->context;
    const aeth_block host = buffer->copies[AETH_HOST].block, device = buffer->copies[AETH_DEVICE].block;

    /* A wait that fails leaves nothing running, since the device is lost. */
    (void)aeth_buffer_await(buffer, AETH_HOST, AETH_USE_WRITE);
    if (buffer->spec.unified && buffer->last_use)
        (void)context->gpu->await(context->device, AETH_HOST, buffer->last_use);
    aeth_pool_give(&context->pool, host);
    aeth_pool_give(&context->pool, buffer->packed.block);
    if (device.data)
        context->gpu->free(context->device, AETH_ON_DEVICE, device.data);
    if (buffer->transferred)
        context->gpu->destroy_event(buffer->transferred);
    aeth_buffer_drop(buffer->totals);
    free(buffer);
}

aeth_memory aeth_buffer_memory(const aeth_buffer *buffer, aeth_space space)
{
    const aeth_array *array = &buffer->copies[space].array;
    const size_t size = aeth_scalar_size(buffer->spec.scalar);
    return (aeth_memory){.data = array->data,
                         .space = space,
                         .scalar = buffer->spec.scalar,
                         .count = buffer->count,
                         .components = buffer->spec.components,
                         .sample_stride = size,
                         .component_stride = (size_t)array->pitch * size};
}

/* Notes that the kernels' stream has work on the buffer, for transfers to wait on. */
static aeth_status mark_use(aeth_buffer *buffer)
{
    return buffer->context->gpu->mark(buffer->context->device, &buffer->last_use);
}

static aeth_status allocate_on_device(aeth_buffer *buffer, size_t bytes)
{
    const aeth_context *context = buffer->context;
    aeth_copy *copy = &buffer->copies[AETH_DEVICE];
    void *data;
    TRY(context->gpu->allocate(context->device, AETH_ON_DEVICE, bytes, buffer->spec.name, &data));
    copy->block = (aeth_block){data, bytes};
    copy->array.data = data;
    return mark_use(buffer); /* the allocation is itself in stream order */
}

__attribute__((noinline)) static aeth_status allocate(aeth_buffer *buffer, aeth_space space)
{
    aeth_context *context = buffer->context;
    const aeth_buffer_spec *spec = &buffer->spec;

    /* An odd number of lines puts each component's sample i in another cache set. */
    const size_t size = aeth_scalar_size(spec->scalar),
                 line = context->gpu ? DEVICE_ALIGNMENT : AETH_CACHE_LINE;
    const size_t pitch = (((size_t)buffer->capacity * size + line - 1) / line | 1) * line;
    const size_t bytes = pitch * (size_t)spec->components;
    buffer->copies[space].array.pitch = (int64_t)(pitch / size);
    if (context->gpu && space == AETH_DEVICE && !spec->unified)
        return allocate_on_device(buffer, bytes);

    /* Blocks start on pages, so each member begins where the one before it would end. */
    const size_t stagger =
        context->gpu || bytes < AETH_PAGE ? 0 : pitch % AETH_PAGE * (size_t)spec->first_component % AETH_PAGE;
    aeth_copy *host = &buffer->copies[AETH_HOST];
    TRY(aeth_pool_take(&context->pool, stagger + bytes, spec->name, &host->block));
    host->array = (aeth_array){(char *)host->block.data + stagger, (int64_t)(pitch / size)};
    if (!context->gpu || !spec->unified)
        return AETH_OK;
    buffer->copies[AETH_DEVICE].array = host->array;
    return context->gpu->advise(context->device, host->block.data, bytes, !spec->kernels_write);
}

aeth_status aeth_buffer_allocate(aeth_buffer *buffer, aeth_space space)
{
    return buffer->copies[space].array.data ? AETH_OK : allocate(buffer, space);
}

int aeth_buffer_threads(const aeth_buffer *buffer, int64_t count)
{
    const int64_t own_cost = 8 * (int64_t)buffer->spec.components;
    return aeth_threads_for(buffer->context, count,
                            buffer->spec.cost > own_cost ? buffer->spec.cost : own_cost);
}

aeth_status aeth_buffer_clear_part(const aeth_buffer *buffer, aeth_memory part)
{
    if (part.count == 0)
        return AETH_OK;
    if (part.space == AETH_DEVICE)
        return buffer->context->gpu->fill(buffer->context->device, &part, buffer->spec.identity);
    aeth_host_fill(part, buffer->spec.identity, aeth_buffer_threads(buffer, part.count));
    return AETH_OK;
}

static aeth_status copy_within_space(const aeth_buffer *buffer, aeth_memory to, aeth_memory from)
{
    if (to.count == 0)
        return AETH_OK;
    if (to.space == AETH_DEVICE)
        return buffer->context->gpu->copy(buffer->context->device, &to, &from);
    aeth_host_copy(to, from, aeth_buffer_threads(buffer, to.count));
    return AETH_OK;
}

static aeth_status copy_binding(const aeth_buffer *buffer, bool outwards)
{
    const aeth_memory own = aeth_buffer_memory(buffer, buffer->binding.space);
    if (buffer->binding.count == buffer->count)
        return outwards ? copy_within_space(buffer, buffer->binding, own)
                        : copy_within_space(buffer, own, buffer->binding);
    const aeth_grid dense = aeth_dense_storage(buffer->bound_part);
    const aeth_region inside = aeth_region_in(own, &buffer->storage, buffer->bound_part);
    const aeth_region outside = aeth_region_in(buffer->binding, &dense, buffer->bound_part);
    return aeth_copy_region(buffer->context, buffer->spec.services, outwards ? outside : inside,
                            outwards ? inside : outside);
}

aeth_status aeth_buffer_await(aeth_buffer *buffer, aeth_space space, int use)
{
    /* The source of a transfer may be read meanwhile. */
    if (!buffer->copies[space].behind_transfer ||
        (buffer->transferred_to != space && !(use & AETH_USE_WRITE)))
        return AETH_OK;
    TRY(buffer->context->gpu->await(buffer->context->device, space, buffer->transferred));

    /* What the host has seen end is over for the device too. */
    buffer->copies[space].behind_transfer = buffer->copies[AETH_DEVICE].behind_transfer = false;
    return AETH_OK;
}

static aeth_status transfer(aeth_buffer *buffer, aeth_space to)
{
    const aeth_context *context = buffer->context;
    const aeth_memory target = aeth_buffer_memory(buffer, to), source = aeth_buffer_memory(buffer, other(to));
    if (aeth_buffer_is_exposed_in(buffer, AETH_DEVICE))
        TRY(mark_use(buffer));
    TRY(context->gpu->transfer(context->device, &target, &source, buffer->last_use, buffer->transferred));
    buffer->transferred_to = to;
    buffer->copies[AETH_HOST].behind_transfer = buffer->copies[AETH_DEVICE].behind_transfer = true;
    buffer->copies[to].current = true;

    /* Managed pages move rather than multiply, and the side they left must ask again, unless it is a graph's.
     */
    buffer->copies[other(to)].current = !buffer->spec.unified || aeth_buffer_is_exposed_in(buffer, other(to));
    return AETH_OK;
}

/* Gives a blank buffer its first current copy. */
static aeth_status fill(aeth_buffer *buffer, aeth_space wanted)
{
    const aeth_space space = buffer->bound ? buffer->binding.space : wanted;
    const aeth_memory memory = aeth_buffer_memory(buffer, space);
    TRY(buffer->bound ? copy_binding(buffer, false) : aeth_buffer_clear_part(buffer, memory));
    buffer->copies[space].current = true;
    return space == AETH_DEVICE && !aeth_buffer_is_exposed(buffer) ? mark_use(buffer) : AETH_OK;
}

aeth_status aeth_buffer_fetch(aeth_buffer *buffer, aeth_space space)
{
    TRY(aeth_buffer_allocate(buffer, space));
    if (aeth_buffer_is_blank(buffer))
        TRY(fill(buffer, space));
    return buffer->copies[space].current ? AETH_OK : transfer(buffer, space);
}

aeth_status aeth_buffer_make_current(aeth_buffer *buffer, aeth_space space, int use)
{
    /* Even an overwriter needs the first touch of new memory, and managed pages on its side. */
    const bool is_new = aeth_buffer_is_blank(buffer) && !buffer->bound;
    if (use & AETH_USE_READ || is_new || buffer->spec.unified)
        TRY(aeth_buffer_fetch(buffer, space));
    else
        TRY(aeth_buffer_allocate(buffer, space));
    return aeth_buffer_await(buffer, space, use);
}

aeth_status aeth_buffer_hand_back(aeth_buffer *buffer)
{
    if (!aeth_buffer_is_exposed(buffer) || buffer->has_writer)
        return AETH_OK;
    const aeth_space space = aeth_buffer_exposed_space(buffer);
    if (buffer->changed || !buffer->staged)
        TRY(aeth_buffer_fetch(buffer, space));
    TRY(aeth_buffer_await(buffer, space, AETH_USE_WRITE));
    if (buffer->changed && buffer->staged)
        TRY(copy_binding(buffer, true));
    buffer->changed = false;
    buffer->copies[space].current = !buffer->staged;
    buffer->copies[other(space)].current = false;
    return AETH_OK;
}

aeth_status aeth_buffer_record_use(aeth_buffer *buffer, aeth_space space, int use, aeth_event **mark)
{
    /* The host waits for a kernel that reads its own pages only if it has to fetch them. */
    if (use & AETH_USE_WRITE || (use && space == AETH_DEVICE && buffer->spec.unified)) {
        buffer->copies[space].current = buffer->changed = true;
        buffer->copies[other(space)].current = false;
    }
    /* Host memory under a GPU waits for a synchronisation, so that steps need no transfers. */
    if (aeth_buffer_is_exposed_in(buffer, space) || aeth_buffer_is_exposed_in(buffer, AETH_DEVICE))
        return aeth_buffer_hand_back(buffer);
    if (space == AETH_HOST || !use)
        return AETH_OK;
    if (mark && *mark) {
        buffer->last_use = *mark;
        return AETH_OK;
    }
    const aeth_status status = mark_use(buffer);
    if (mark)
        *mark = buffer->last_use;
    return status;
}

aeth_status aeth_buffer_clear(aeth_buffer *buffer, aeth_space space)
{
    TRY(aeth_buffer_acquire(buffer, space, AETH_USE_WRITE));
    TRY(aeth_buffer_clear_part(buffer, aeth_buffer_memory(buffer, space)));
    buffer->walls = 0;
    return aeth_buffer_release(buffer, space, AETH_USE_WRITE, NULL);
}

aeth_status aeth_buffer_copy(aeth_buffer *to, aeth_buffer *from)
{
    if (aeth_buffer_is_blank(from) && !from->bound)
        return AETH_OK;
    const aeth_space preferred = from->context->space;
    const aeth_space space = from->copies[preferred].current ? preferred
                             : aeth_buffer_is_blank(from)    ? from->binding.space
                                                             : other(preferred);
    TRY(aeth_buffer_allocate(to, space));
    to->walls = from->walls;
    aeth_status status = aeth_buffer_acquire(from, space, AETH_USE_READ);
    if (status == AETH_OK)
        status = copy_within_space(to, aeth_buffer_memory(to, space), aeth_buffer_memory(from, space));
    status = first_failure(status, aeth_buffer_release(from, space, AETH_USE_READ, NULL));
    return first_failure(status, aeth_buffer_release(to, space, AETH_USE_WRITE, NULL));
}

aeth_status aeth_buffer_clear_up_to(aeth_buffer *buffer, int64_t count)
{
    for (aeth_space space = AETH_HOST; space <= AETH_DEVICE; space++) {
        if (!buffer->copies[space].current)
            continue;
        TRY(aeth_buffer_await(buffer, space, AETH_USE_WRITE));
        TRY(aeth_buffer_clear_part(buffer,
                                   aeth_samples(aeth_buffer_memory(buffer, space), buffer->count, count)));
        if (space == AETH_DEVICE)
            TRY(mark_use(buffer));
    }
    return AETH_OK;
}
