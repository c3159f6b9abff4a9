/* swap(a, b): the two fields trade arrays, or contents where an array must stay in place. */
#include "launch.h"

static aeth_status copy_walls(aeth_instance *instance, int to, int from)
{
    const aeth_layout *layout = aeth_layout_of(instance, to);
    const aeth_space space = instance->context->space;
    aeth_box walls[6];
    for (int k = 0, count = aeth_peel(aeth_with_walls(layout, layout->own), layout->own, walls); k < count;
         k++)
        TRY(aeth_copy_region(instance->context, instance->module->cuda_services,
                             aeth_member_region(instance, to, space, walls[k]),
                             aeth_member_region(instance, from, space, walls[k])));
    instance->buffers[to]->walls = instance->buffers[from]->walls;
    return AETH_OK;
}

static aeth_status swap_contents(aeth_instance *instance, int a, int b)
{
    const aeth_layout *layout = aeth_layout_of(instance, a);
    const aeth_space space = instance->context->space;
    const aeth_box box = layout->shown_with_walls;
    aeth_note_new_walls(instance->buffers[a]);
    aeth_note_new_walls(instance->buffers[b]);
    return aeth_swap_regions(instance->context, instance->module->cuda_services,
                             aeth_member_region(instance, a, space, box),
                             aeth_member_region(instance, b, space, box));
}

static aeth_status with_both(aeth_status (*action)(aeth_instance *, int, int), aeth_instance *instance,
                             int written, int other, int other_use)
{
    const aeth_space space = instance->context->space;
    aeth_status status = aeth_buffer_acquire(instance->buffers[written], space, READ_WRITE);
    if (status == AETH_OK)
        status = aeth_buffer_acquire(instance->buffers[other], space, other_use);
    const bool acts = status == AETH_OK;
    if (acts)
        status = action(instance, written, other);
    status = first_failure(
        status, aeth_buffer_release(instance->buffers[written], space, acts ? READ_WRITE : 0, NULL));
    return first_failure(status,
                         aeth_buffer_release(instance->buffers[other], space, acts ? other_use : 0, NULL));
}

/* How plainly the module's kernels show that a field has walls, least first. */
enum { WALLS_UNUSED, WALLS_WITHIN_REACH, WALLS_READ, WALLS_SET };

static int claim_in(const aeth_kernel_info *kernel, const aeth_use *use)
{
    if (kernel->on_ghosts)
        return use->flags & AETH_USE_WRITE ? WALLS_SET : WALLS_READ;
    if (use->neighbours)
        return WALLS_READ;
    return use->flags & AETH_USE_GATHER ? WALLS_WITHIN_REACH : WALLS_UNUSED;
}

static int64_t claim_to_walls(const aeth_module *module, int member)
{
    int64_t claim = WALLS_UNUSED;
    for (EACH_OF(kernel, module->kernels, module->kernel_count))
        for (EACH_OF(use, kernel->uses, kernel->use_count))
            if (use->member == member)
                claim = aeth_max(claim, claim_in(kernel, use));
    return claim;
}

/* The walls of the field with the better claim must survive the swap, so the other array gets them too. */
static aeth_status keep_walls(aeth_instance *instance, int a, int b)
{
    const aeth_buffer *first = instance->buffers[a], *second = instance->buffers[b];
    if (first->walls == second->walls && !aeth_buffer_must_stay(first) && !aeth_buffer_must_stay(second))
        return AETH_OK;
    const int64_t lead = claim_to_walls(instance->module, a) - claim_to_walls(instance->module, b);
    return lead ? with_both(copy_walls, instance, lead > 0 ? b : a, lead > 0 ? a : b, AETH_USE_READ)
                : AETH_OK;
}

aeth_status aeth_swap(aeth_instance *instance, int a, int b)
{
    aeth_buffer *first = instance->buffers[a], *second = instance->buffers[b];
    if (a == b)
        return AETH_OK;
    if (aeth_layout_of(instance, a)->has_walls)
        TRY(keep_walls(instance, a, b));
    if (aeth_buffer_must_stay(first) || aeth_buffer_must_stay(second))
        return with_both(swap_contents, instance, a, b, READ_WRITE);
    instance->buffers[a] = second;
    instance->buffers[b] = first;
    first->spec.name = instance->module->members[b].name;
    second->spec.name = instance->module->members[a].name;
    return AETH_OK;
}
