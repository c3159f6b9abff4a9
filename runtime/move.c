#include "move.h"

static bool has_contents(const aeth_instance *instance, int member, bool renumbers)
{
    const int domain = instance->module->members[member].domain;
    return instance->network ? instance->counts[domain] > 0 || renumbers
                             : !aeth_buffer_is_blank(instance->buffers[member]);
}

static aeth_status allocate(aeth_instance *instance, int domain, int64_t stored, bool renumbers)
{
    FOR_EACH (member, instance, domain) {
        const aeth_buffer_spec spec = aeth_member_spec(instance, member);
        TRY(aeth_buffer_create(instance->context, &spec, 0, stored, &instance->incoming[member]));
        if (!has_contents(instance, member, renumbers))
            continue;
        TRY(aeth_buffer_allocate(instance->buffers[member], AETH_HOST));
        TRY(aeth_buffer_allocate(instance->incoming[member], AETH_HOST));
    }
    return instance->network
               ? aeth_exchange_make_room(&instance->exchange, 4 * (int64_t)instance->network->ranks)
               : AETH_OK;
}

aeth_status aeth_prepare_move(aeth_instance *instance, int domain, int64_t stored, bool renumbers,
                              aeth_status status)
{
    if (status == AETH_OK)
        status = allocate(instance, domain, stored, renumbers);
    status = aeth_agree(instance, status, AETH_AGREE_ON_OUTCOME, NULL, 0);
    if (status == AETH_OK)
        return AETH_OK;
    FOR_EACH (member, instance, domain) {
        aeth_buffer_drop(instance->incoming[member]);
        instance->incoming[member] = NULL;
    }
    return status;
}

/* Rank `holder` has `piece` of the new layout. If that is this rank, `storage` says where. */
static aeth_status deal_out(aeth_instance *instance, int member, const aeth_layout *next, aeth_box piece,
                            int holder, const aeth_grid *storage)
{
    const aeth_memory old = aeth_buffer_memory(instance->buffers[member], AETH_HOST);
    const aeth_box mine = aeth_intersection(piece, next->own);
    const aeth_region target =
        aeth_region_in(aeth_buffer_memory(instance->incoming[member], AETH_HOST), &next->storage, mine);
    if (holder != next->rank)
        return aeth_exchange_add(&instance->exchange, (aeth_message){target, holder, 0, false});
    for (int rank = 0; rank < next->ranks; rank++) {
        const aeth_region source =
            aeth_region_in(old, storage, aeth_intersection(piece, aeth_block_of(next, rank)));
        TRY(rank == holder ? aeth_copy_region(instance->context, NULL, target, source)
                           : aeth_exchange_add(&instance->exchange, (aeth_message){source, rank, 0, true}));
    }
    return AETH_OK;
}

static aeth_status move_contents(aeth_instance *instance, int member, const aeth_layout *next,
                                 const int64_t *starts)
{
    const aeth_layout *old = aeth_layout_of(instance, member);
    aeth_status status = aeth_buffer_acquire(instance->buffers[member], AETH_HOST, AETH_USE_READ);
    status =
        first_failure(status, aeth_buffer_acquire(instance->incoming[member], AETH_HOST, AETH_USE_WRITE));
    aeth_exchange_reset(&instance->exchange, false);
    for (int64_t run = 0, first = 0; run < (starts ? 2 : 1); run++) {
        for (int rank = 0; rank < old->ranks; rank++) {
            const aeth_box piece = starts ? (aeth_box){{first}, {instance->row_counts[rank][run], 1, 1}}
                                          : aeth_block_of(old, rank);
            const aeth_grid storage = starts ? (aeth_grid){.zero = starts[run] - first} : old->storage;
            status = first_failure(status, deal_out(instance, member, next, piece, rank, &storage));
            first += piece.extent[0];
        }
    }
    status = first_failure(status, aeth_exchange_run(&instance->exchange));
    return first_failure(status,
                         aeth_buffer_release(instance->incoming[member], AETH_HOST, AETH_USE_WRITE, NULL));
}

aeth_status aeth_move(aeth_instance *instance, int domain, const aeth_layout *next, const int64_t *starts,
                      aeth_status status)
{
    FOR_EACH (member, instance, domain) {
        instance->incoming[member]->count = next->stored;
        if (has_contents(instance, member, starts != NULL))
            status = first_failure(status, move_contents(instance, member, next, starts));
        aeth_replace_buffer(instance, member, instance->incoming[member]);
        instance->incoming[member] = NULL;
    }
    aeth_set_layout(instance, domain, next);
    return aeth_agree(instance, status, AETH_AGREE_ON_OUTCOME, NULL, 0);
}
