/* Members whose memory is not theirs alone: bound to the caller's, or shared. */
#include <inttypes.h>
#include <string.h>

#include "index_state.h"

/* Every bound buffer in the process, since instances of any context can race. */
static aeth_buffer *all_bound;
static pthread_mutex_t all_bound_lock = PTHREAD_MUTEX_INITIALIZER;

static size_t greatest_common_divisor(size_t a, size_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

static uintptr_t end_of(const aeth_memory *memory)
{
    return (uintptr_t)memory->data + (size_t)(memory->components - 1) * memory->component_stride +
           (size_t)(memory->count - 1) * memory->sample_stride + aeth_scalar_size(memory->scalar);
}

static bool spans_meet(const aeth_memory *a, const aeth_memory *b)
{
    return a->count > 0 && b->count > 0 && (uintptr_t)a->data < end_of(b) && (uintptr_t)b->data < end_of(a);
}

/* Exact for equal sample strides, such as two fields of one array of structures; else it errs towards true.
 */
static bool overlap(const aeth_memory *a, const aeth_memory *b)
{
    if (!spans_meet(a, b))
        return false;
    const size_t period = greatest_common_divisor(a->sample_stride, b->sample_stride);
    for (int i = 0; i < a->components; i++) {
        for (int j = 0; j < b->components; j++) {
            const aeth_memory row_a = aeth_components(*a, i, i + 1), row_b = aeth_components(*b, j, j + 1);
            const size_t gap =
                ((uintptr_t)row_b.data % period + period - (uintptr_t)row_a.data % period) % period;
            if (spans_meet(&row_a, &row_b) &&
                (gap < aeth_scalar_size(a->scalar) || period - gap < aeth_scalar_size(b->scalar)))
                return true;
        }
    }
    return false;
}

/* Needs the lock. `leaving` is a buffer that is about to be replaced. */
static aeth_status check_no_race(const aeth_buffer *buffer, bool written, const aeth_buffer *leaving)
{
    for (const aeth_buffer *other = all_bound; other; other = other->next_bound)
        if (other != buffer && other != leaving && (written || other->spec.kernels_write) &&
            overlap(&buffer->binding, &other->binding))
            return FAIL(AETH_ERROR_BUSY,
                        "the memory bound to '%s' overlaps that bound to '%s', and one of them would be "
                        "written; two instances can use aeth_share()",
                        buffer->spec.name, other->spec.name);
    return AETH_OK;
}

aeth_status aeth_check_alone(const aeth_buffer *buffer)
{
    if (!buffer->bound)
        return AETH_OK;
    pthread_mutex_lock(&all_bound_lock);
    const aeth_status status = check_no_race(buffer, true, NULL);
    pthread_mutex_unlock(&all_bound_lock);
    return status;
}

void aeth_replace_buffer(aeth_instance *instance, int member, aeth_buffer *replacement)
{
    aeth_buffer *old = instance->buffers[member];
    if (old && old->bound && old->owners == 1) {
        pthread_mutex_lock(&all_bound_lock);
        aeth_buffer **link = &all_bound;
        while (*link && *link != old)
            link = &(*link)->next_bound;
        *link = old->next_bound;
        pthread_mutex_unlock(&all_bound_lock);
    }
    for (int index = 0; index < instance->module->index_count; index++)
        if (instance->index_states[index].key == old)
            instance->index_states[index].key = NULL; /* a later buffer may get its address */
    aeth_buffer_drop(old);
    instance->buffers[member] = replacement;
}

/* Also leaves the results so far in any memory that the member is about to give up. */
static aeth_status prepare_to_replace(aeth_instance *instance, int member, const char *action)
{
    TRY(aeth_check_member(instance, member));
    TRY(aeth_check_views(instance, member, AETH_USE_WRITE, action));
    if (instance->in_graphs)
        return FAIL(AETH_ERROR_BUSY, "cannot %s: '%s' is held for graphs; call aeth_end_graphs() first",
                    action, instance->module->members[member].name);
    return aeth_buffer_hand_back(instance->buffers[member]);
}

aeth_status aeth_check_like(const aeth_instance *instance, int member, const aeth_memory *wanted,
                            const aeth_memory *given)
{
    const aeth_member_info *info = &instance->module->members[member];
    if (given->scalar != wanted->scalar || given->components != wanted->components)
        return FAIL(AETH_ERROR_ARGUMENT, "'%s' stores %d of %s per sample, but was given %d of %s",
                    info->name, wanted->components, aeth_scalar_name(wanted->scalar), given->components,
                    aeth_scalar_name(given->scalar));
    if (given->count != wanted->count)
        return FAIL(AETH_ERROR_ARGUMENT,
                    "'%s' has %" PRId64 " samples, but was given %" PRId64 ": resize '%s' first", info->name,
                    wanted->count, given->count, instance->module->domains[info->domain]);
    return AETH_OK;
}

static bool overflows(size_t count, size_t stride)
{
    return count > 0 && stride > PTRDIFF_MAX / 4 / count;
}

aeth_status aeth_normalise_strides(const char *name, const char *action, aeth_memory *memory)
{
    const size_t size = aeth_scalar_size(memory->scalar), count = (size_t)memory->count,
                 components = (size_t)memory->components;
    if (count <= 1)
        memory->sample_stride = size;
    if (components == 1 || count == 0)
        memory->component_stride = 0;
    if (count == 0)
        return AETH_OK;
    if (!memory->data)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot %s '%s': the memory is NULL", action, name);
    if (overflows(count, memory->sample_stride) || overflows(components, memory->component_stride))
        return FAIL(AETH_ERROR_ARGUMENT,
                    "cannot %s '%s': a stride is negative or overflows the address space", action, name);

    const size_t row = (count - 1) * memory->sample_stride + size,
                 structure = (components - 1) * memory->component_stride + size;
    const bool by_rows =
        memory->sample_stride >= size && (components == 1 || memory->component_stride >= row);
    const bool by_structures = memory->component_stride >= size && memory->sample_stride >= structure;
    if (by_rows || by_structures)
        return AETH_OK;
    return FAIL(AETH_ERROR_ARGUMENT,
                "cannot %s '%s': with strides of %zu bytes between samples and %zu between components, its "
                "elements overlap or interleave",
                action, name, memory->sample_stride, memory->component_stride);
}

/* Finds whether kernels, or else asynchronous transfers, can use the memory as it lies. */
static aeth_status check_placement(const aeth_context *context, const char *name, const aeth_memory *memory,
                                   bool *in_place)
{
    if (memory->space != AETH_HOST && memory->space != context->space)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot bind '%s': the context has no such memory space", name);
    const size_t size = aeth_scalar_size(memory->scalar);
    *in_place = memory->count > 0 && memory->sample_stride == size &&
                (((uintptr_t)memory->data | memory->component_stride) & (size - 1)) == 0;
    if (!context->gpu || memory->count == 0)
        return AETH_OK;

    aeth_memory_kind kind;
    TRY(context->gpu->classify(context->device, memory->data, &kind));
    const bool on_host = kind == AETH_PAGEABLE || kind == AETH_PINNED;
    if (kind == AETH_ON_OTHER_DEVICE)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot bind '%s': the memory is on another device", name);
    if (kind != AETH_MANAGED && on_host != (memory->space == AETH_HOST))
        return FAIL(AETH_ERROR_ARGUMENT, "cannot bind '%s': this is %s memory", name,
                    on_host ? "host, not device," : "device, not host,");
    *in_place = *in_place && kind != AETH_PAGEABLE;
    return AETH_OK;
}

/* A pointer kept from a view would alias a member, or dangle once that moves. */
static aeth_status check_not_ours(const aeth_instance *instance, const char *name, const aeth_memory *memory)
{
    for (int member = 0; member < instance->module->member_count; member++) {
        const aeth_block *block = &instance->buffers[member]->copies[memory->space].block;
        if ((uintptr_t)memory->data - (uintptr_t)block->data < block->bytes)
            return FAIL(AETH_ERROR_ARGUMENT, "cannot bind '%s': the memory belongs to '%s'", name,
                        instance->module->members[member].name);
    }
    return AETH_OK;
}

/* The caller's memory has no ghosts or other ranks' blocks, so it is staged amid those of `old`. */
static aeth_status surround(aeth_buffer *buffer, const aeth_memory *memory, const aeth_layout *layout,
                            aeth_buffer *old)
{
    const size_t misalignment = ((uintptr_t)memory->data | memory->sample_stride | memory->component_stride) &
                                (aeth_scalar_size(memory->scalar) - 1);
    if (memory->space == AETH_DEVICE && (misalignment || !buffer->spec.services))
        return FAIL(AETH_ERROR_ARGUMENT, "cannot bind '%s' to device memory: %s", buffer->spec.name,
                    misalignment ? "a grid's must be aligned to its elements"
                                 : "every rank stores its whole domain");
    buffer->storage = layout->storage;
    buffer->bound_part = layout->shown;
    TRY(aeth_buffer_copy(buffer, old));
    TRY(aeth_buffer_acquire(buffer, memory->space, READ_WRITE));
    buffer->copies[AETH_HOST].current = buffer->copies[AETH_DEVICE].current = buffer->changed = false;
    return AETH_OK;
}

static aeth_status attach(aeth_buffer *buffer, const aeth_memory *memory, bool in_place,
                          const aeth_buffer *replaced)
{
    buffer->binding = *memory;
    buffer->bound = true;
    buffer->staged = !in_place;
    if (in_place)
        buffer->copies[memory->space] =
            (aeth_copy){.array = {memory->data, (int64_t)(memory->component_stride / memory->sample_stride)},
                        .current = true};
    TRY(aeth_buffer_allocate(buffer, memory->space)); /* now, so that handing back cannot run out of memory */

    pthread_mutex_lock(&all_bound_lock);
    const aeth_status status =
        check_no_race(buffer, buffer->spec.kernels_write, replaced->owners == 1 ? replaced : NULL);
    if (status == AETH_OK) {
        buffer->next_bound = all_bound;
        all_bound = buffer;
    }
    pthread_mutex_unlock(&all_bound_lock);
    return status;
}

aeth_status aeth_bind(aeth_instance *instance, int member, const aeth_memory *memory)
{
    ENTER(instance, false);
    REQUIRE(memory);
    TRY(prepare_to_replace(instance, member, "bind"));
    aeth_buffer_spec spec = aeth_member_spec(instance, member);
    spec.unified = false;
    aeth_memory layout = *memory;
    bool in_place;
    const aeth_layout *cells = aeth_layout_of(instance, member);
    aeth_memory wanted = aeth_buffer_memory(instance->buffers[member], AETH_HOST);
    wanted.count = aeth_cells_in(cells->shown);
    TRY(aeth_check_like(instance, member, &wanted, &layout));
    TRY(aeth_normalise_strides(spec.name, "bind", &layout));
    TRY(check_placement(instance->context, spec.name, &layout, &in_place));
    TRY(check_not_ours(instance, spec.name, &layout));

    aeth_buffer *buffer;
    TRY(aeth_buffer_create(instance->context, &spec, cells->stored, cells->stored, &buffer));
    const bool is_part = layout.count != cells->stored;
    aeth_status status = is_part ? surround(buffer, &layout, cells, instance->buffers[member]) : AETH_OK;
    if (status == AETH_OK)
        status = attach(buffer, &layout, in_place && !is_part, instance->buffers[member]);
    if (status == AETH_OK)
        aeth_replace_buffer(instance, member, buffer);
    else
        aeth_buffer_drop(buffer);
    return status;
}

static aeth_status allow_kernel_writes(aeth_buffer *buffer)
{
    pthread_mutex_lock(&all_bound_lock);
    const aeth_status status = buffer->bound ? check_no_race(buffer, true, NULL) : AETH_OK;
    if (status == AETH_OK)
        buffer->spec.kernels_write = true;
    pthread_mutex_unlock(&all_bound_lock);
    return status;
}

static bool holds_plain_values(aeth_policy policy)
{
    return policy == AETH_FIELD || policy == AETH_SERIALIZED || policy == AETH_ATOMIC || policy == AETH_ANY;
}

/* Whether both are cleared, added to and delivered alike. */
static bool has_same_cells(const aeth_member_info *a, const aeth_member_info *b)
{
    return a->type.scalar == b->type.scalar &&
           (a->policy == b->policy || (holds_plain_values(a->policy) && holds_plain_values(b->policy)));
}

static bool is_laid_out_alike(const aeth_layout *a, const aeth_layout *b)
{
    if (!a->axes && !b->axes && a->ranks == 1)
        return true;
    return memcmp(&a->storage, &b->storage, sizeof a->storage) == 0 &&
           memcmp(&a->own, &b->own, sizeof a->own) == 0 &&
           memcmp(a->periodic, b->periodic, sizeof a->periodic) == 0 &&
           memcmp(a->halo, b->halo, sizeof a->halo) == 0 && a->is_replicated == b->is_replicated &&
           a->is_global == b->is_global;
}

static void mark_as_sharing(aeth_instance *instance)
{
    aeth_take_lock(&instance->lock);
    instance->shares = true;
    aeth_release_lock(&instance->lock);
}

aeth_status aeth_share(aeth_instance *instance, int member, aeth_instance *source, int source_member)
{
    REQUIRE(instance);
    REQUIRE(source);
    TRY(aeth_check_member(instance, member));
    TRY(aeth_check_member(source, source_member));
    const aeth_member_info *info = &instance->module->members[member],
                           *source_info = &source->module->members[source_member];
    if (instance->context != source->context)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot share '%s': the instances are in different contexts",
                    info->name);
    if (!has_same_cells(info, source_info))
        return FAIL(AETH_ERROR_ARGUMENT, "cannot share '%s' with '%s': their types or policies differ",
                    info->name, source_info->name);

    mark_as_sharing(instance);
    mark_as_sharing(source);
    ENTER(instance, false);
    aeth_buffer *buffer = source->buffers[source_member];
    if (instance->buffers[member] == buffer)
        return AETH_OK;
    for (int other = 0; other < instance->module->member_count; other++)
        if (instance->buffers[other] == buffer)
            return FAIL(AETH_ERROR_ARGUMENT,
                        "cannot share: '%s' and '%s' of one instance would be the same array", info->name,
                        instance->module->members[other].name);
    if (!is_laid_out_alike(aeth_layout_of(instance, member), aeth_layout_of(source, source_member)))
        return FAIL(AETH_ERROR_ARGUMENT,
                    "cannot share '%s' with '%s': their domains are stored differently. Both need "
                    "the same shape, halo, periodic axes and narrowest number type, and to be split or "
                    "replicated alike",
                    info->name, source_info->name);
    const aeth_memory wanted = aeth_buffer_memory(instance->buffers[member], AETH_HOST),
                      given = aeth_buffer_memory(buffer, AETH_HOST);
    TRY(aeth_check_like(instance, member, &wanted, &given));
    TRY(prepare_to_replace(instance, member, "share"));
    if (aeth_member_spec(instance, member).kernels_write)
        TRY(allow_kernel_writes(buffer));
    buffer->owners++;
    aeth_replace_buffer(instance, member, buffer);
    return AETH_OK;
}

aeth_status aeth_unbind(aeth_instance *instance, int member)
{
    ENTER(instance, false);
    TRY(prepare_to_replace(instance, member, "unbind"));
    const aeth_buffer *buffer = instance->buffers[member];
    if (!buffer->bound && buffer->owners == 1)
        return AETH_OK;
    const aeth_layout *layout = aeth_layout_of(instance, member);
    const int64_t capacity = instance->capacities[instance->module->members[member].domain];
    return aeth_move_member(instance, member, layout->axes || instance->network ? layout->stored : capacity);
}
