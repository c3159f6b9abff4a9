/* A whole member, between the ranks' blocks and one array of the root's. */
#include <inttypes.h>

#include "instance.h"

static aeth_status check_request(const aeth_instance *instance, int member, int root, aeth_memory *memory,
                                 bool is_given)
{
    const aeth_member_info *info = &instance->module->members[member];
    const aeth_layout *layout = aeth_layout_of(instance, member);
    if (root < 0 || root >= layout->ranks)
        return FAIL(AETH_ERROR_ARGUMENT, "there is no rank %d: the context has %d", root, layout->ranks);
    if (root != layout->rank)
        return AETH_OK;
    if (!is_given || memory->space != AETH_HOST)
        return FAIL(AETH_ERROR_ARGUMENT, "the root needs host memory for '%s'", info->name);
    const aeth_memory wanted = {.scalar = aeth_shown_scalar(info->type.scalar),
                                .count = instance->counts[info->domain],
                                .components = aeth_type_width(info->type)};
    TRY(aeth_check_like(instance, member, &wanted, memory));
    return aeth_normalise_strides(info->name, "copy", memory);
}

static aeth_status prepare(aeth_instance *instance, int member, int root, aeth_memory *memory, bool is_given,
                           bool collects)
{
    ENTER(instance, false);
    aeth_status status = check_request(instance, member, root, memory, is_given);
    if (status == AETH_OK && instance->network)
        status = aeth_exchange_make_room(&instance->exchange, instance->network->ranks);
    const uint64_t subject = aeth_subject((int64_t[]){member, root, collects}, 3);
    return aeth_agree(instance, status, subject, NULL, 0);
}

static aeth_status agree(aeth_instance *instance, aeth_status status)
{
    ENTER(instance, false);
    return aeth_agree(instance, status, AETH_AGREE_ON_OUTCOME, NULL, 0);
}

static aeth_status transfer(const aeth_view *view, int root, aeth_memory memory, bool collects)
{
    aeth_instance *instance = view->loan.instance;
    ENTER(instance, false);
    const aeth_layout *layout = aeth_layout_of(instance, view->loan.member);
    const aeth_buffer *buffer = instance->buffers[view->loan.member];
    const aeth_region own =
        aeth_region_in(aeth_buffer_memory(view->loan.of_totals ? buffer->totals : buffer, AETH_HOST),
                       &layout->storage, layout->shown);
    const aeth_grid dense = aeth_dense_storage(aeth_whole(layout));
    const bool others_take_part = !(layout->is_global && collects);
    aeth_exchange_reset(&instance->exchange, false);
    if (layout->rank != root && others_take_part)
        TRY(aeth_exchange_add(&instance->exchange, (aeth_message){own, root, 0, collects}));
    for (int rank = 0; layout->rank == root && rank < layout->ranks; rank++) {
        const aeth_region part = aeth_region_in(
            memory, &dense, layout->is_global ? aeth_whole(layout) : aeth_block_of(layout, rank));
        if (rank == root)
            TRY(aeth_copy_region(instance->context, NULL, collects ? part : own, collects ? own : part));
        else if (others_take_part)
            TRY(aeth_exchange_add(&instance->exchange, (aeth_message){part, rank, 0, !collects}));
    }
    aeth_status status = aeth_exchange_run(&instance->exchange);
    if (collects || !instance->network)
        return aeth_agree(instance, status, AETH_AGREE_ON_OUTCOME, NULL, 0);

    /* If one rank would refuse its doubles, all go back to the old ones. */
    status =
        aeth_agree(instance, first_failure(status, aeth_check_totals(instance, view->loan.member, false)),
                   AETH_AGREE_ON_OUTCOME, NULL, 0);
    if (status != AETH_OK && view->loan.of_totals)
        (void)aeth_deliver_totals(instance, view->loan.member);
    return status;
}

static aeth_status copy_whole(aeth_instance *instance, int member, int root, const aeth_memory *given,
                              bool collects)
{
    TRY(aeth_check_member(instance, member));
    aeth_memory memory = given ? *given : (aeth_memory){0};
    TRY(prepare(instance, member, root, &memory, given != NULL, collects));

    /* If another rank cannot open its view, this one closes unwritten, so it needs the old contents. */
    const aeth_access access = collects            ? AETH_HOST_READ
                               : instance->network ? AETH_HOST_READ_WRITE
                                                   : AETH_HOST_OVERWRITE;
    aeth_view view = {0};
    aeth_status status = agree(instance, aeth_open(instance, member, access, &view));
    if (status == AETH_OK)
        status = transfer(&view, root, memory, collects);
    if (status != AETH_OK) {
        (void)aeth_close(&view);
        return status;
    }
    view.loan.access = collects ? AETH_HOST_READ : AETH_HOST_OVERWRITE;
    return agree(instance, aeth_close(&view));
}

aeth_status aeth_collect(aeth_instance *instance, int member, int root, const aeth_memory *memory)
{
    REQUIRE(instance);
    return copy_whole(instance, member, root, memory, true);
}

aeth_status aeth_distribute(aeth_instance *instance, int member, int root, const aeth_memory *memory)
{
    REQUIRE(instance);
    return copy_whole(instance, member, root, memory, false);
}
