#include "exchange.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "host_memory.h"

/* MPI's datatypes are slow at rows of a few bytes. A single row is never packed on the host. */
static size_t packed_bytes(const aeth_exchange *exchange, const aeth_region *region)
{
    const bool is_packed =
        region->space == AETH_DEVICE ||
        ((size_t)region->extent[0] * region->size < AETH_CACHE_LINE && region->extent[1] > 1);
    const size_t bytes =
        exchange->may_pack && is_packed ? (size_t)aeth_elements_in(region) * region->size : 0;
    return (bytes + AETH_CACHE_LINE - 1) / AETH_CACHE_LINE * AETH_CACHE_LINE;
}

void aeth_exchange_reset(aeth_exchange *exchange, bool may_pack)
{
    exchange->may_pack = may_pack;
    exchange->count = 0;
    exchange->packed_bytes[false] = exchange->packed_bytes[true] = 0;
}

aeth_status aeth_exchange_make_room(aeth_exchange *exchange, int64_t messages)
{
    if (messages <= exchange->room)
        return AETH_OK;
    aeth_message *grown = messages < INT_MAX / 2 ? calloc(2 * (size_t)messages, sizeof *grown) : NULL;
    if (!grown)
        return FAIL(AETH_ERROR_MEMORY, "out of host memory for a list of messages");
    if (exchange->count > 0)
        memcpy(grown, exchange->messages, (size_t)exchange->count * sizeof *grown);
    free(exchange->messages);
    exchange->messages = grown;
    TRY(exchange->network->ops->reserve(exchange->network, (int)messages));
    exchange->room = (int)messages;
    return AETH_OK;
}

aeth_status aeth_exchange_add(aeth_exchange *exchange, aeth_message message)
{
    if (aeth_elements_in(&message.region) == 0)
        return AETH_OK;
    if (exchange->count == exchange->room)
        TRY(aeth_exchange_make_room(exchange, 2 * (int64_t)exchange->room + 16));
    exchange->messages[exchange->count++] = message;
    exchange->packed_bytes[message.is_sent] += packed_bytes(exchange, &message.region);
    return AETH_OK;
}

static void free_staging(aeth_exchange *exchange)
{
    aeth_context *context = exchange->context;
    if (exchange->staging[AETH_DEVICE].data) {
        (void)context->gpu->synchronize(context->device); /* an upload may still be reading the host's */
        context->gpu->free(context->device, AETH_ON_DEVICE, exchange->staging[AETH_DEVICE].data);
    }
    aeth_pool_give(&context->pool, exchange->staging[AETH_HOST]);
    exchange->staging[AETH_HOST] = exchange->staging[AETH_DEVICE] = (aeth_block){0};
}

aeth_status aeth_exchange_reserve(aeth_exchange *exchange)
{
    aeth_context *context = exchange->context;
    const size_t bytes = exchange->packed_bytes[false] + exchange->packed_bytes[true];
    if (bytes <= exchange->staging[context->space].bytes)
        return AETH_OK;
    free_staging(exchange);
    TRY(aeth_pool_take(&context->pool, bytes, "messages", &exchange->staging[AETH_HOST]));
    if (!context->gpu)
        return AETH_OK;
    void *data;
    TRY(context->gpu->allocate(context->device, AETH_ON_DEVICE, bytes, "messages", &data));
    exchange->staging[AETH_DEVICE] = (aeth_block){data, bytes};
    return AETH_OK;
}

static char *staged(const aeth_exchange *exchange, aeth_space space, bool is_sent)
{
    return (char *)exchange->staging[space].data + (is_sent ? exchange->packed_bytes[false] : 0);
}

/* All of an exchange's regions are in one space. */
static bool bounces_off_host(const aeth_exchange *exchange)
{
    return exchange->messages[0].region.space == AETH_DEVICE && !exchange->network->takes_device_memory;
}

/* Packs what is sent, or unpacks what was received. */
static aeth_status repack(aeth_exchange *exchange, bool is_sent)
{
    size_t offset = 0;
    for (EACH_OF(message, exchange->messages, exchange->count)) {
        const aeth_region *cells = &message->region;
        if (message->is_sent != is_sent || !packed_bytes(exchange, cells))
            continue;
        const aeth_region packed =
            aeth_packed_like(cells, staged(exchange, cells->space, is_sent) + offset, cells->space);
        TRY(aeth_copy_region(exchange->context, exchange->services, is_sent ? packed : *cells,
                             is_sent ? *cells : packed));
        offset += packed_bytes(exchange, cells);
    }
    return AETH_OK;
}

/* Downloads what is sent, or uploads what was received. */
static aeth_status bounce(const aeth_exchange *exchange, bool is_sent)
{
    if (!bounces_off_host(exchange) || exchange->packed_bytes[is_sent] == 0)
        return AETH_OK;
    aeth_memory sides[2];
    for (aeth_space space = AETH_HOST; space <= AETH_DEVICE; space++)
        sides[space] =
            aeth_as_bytes(staged(exchange, space, is_sent), space, (int64_t)exchange->packed_bytes[is_sent]);
    return exchange->context->gpu->copy(exchange->context->device, &sides[is_sent ? AETH_HOST : AETH_DEVICE],
                                        &sides[is_sent ? AETH_DEVICE : AETH_HOST]);
}

static aeth_status prepare_to_send(aeth_exchange *exchange)
{
    const aeth_context *context = exchange->context;
    TRY(repack(exchange, true));
    TRY(bounce(exchange, true));

    /* This also ends the previous exchange's use of the staging. */
    return context->gpu ? context->gpu->synchronize(context->device) : AETH_OK;
}

aeth_status aeth_exchange_start(aeth_exchange *exchange)
{
    if (exchange->count == 0)
        return AETH_OK;
    const aeth_status status = exchange->may_pack ? prepare_to_send(exchange) : AETH_OK;

    aeth_message *travelling = exchange->messages + exchange->room;
    size_t offsets[2] = {0};
    for (int m = 0; m < exchange->count; m++) {
        aeth_message message = exchange->messages[m];
        const size_t bytes = packed_bytes(exchange, &message.region);
        const aeth_space space = bounces_off_host(exchange) ? AETH_HOST : message.region.space;
        if (bytes)
            message.region = aeth_packed_like(
                &message.region, staged(exchange, space, message.is_sent) + offsets[message.is_sent], space);
        offsets[message.is_sent] += bytes;
        travelling[m] = message;
    }
    return first_failure(status,
                         exchange->network->ops->start(exchange->network, travelling, exchange->count));
}

aeth_status aeth_exchange_finish(aeth_exchange *exchange)
{
    if (exchange->count == 0)
        return AETH_OK;
    aeth_status status = exchange->network->ops->finish(exchange->network);
    if (status == AETH_OK)
        status = bounce(exchange, false);
    if (status == AETH_OK)
        status = repack(exchange, false);
    aeth_exchange_reset(exchange, false);
    return status;
}

aeth_status aeth_exchange_run(aeth_exchange *exchange)
{
    const aeth_status status = aeth_exchange_start(exchange);
    return first_failure(status, aeth_exchange_finish(exchange));
}

void aeth_exchange_free(aeth_exchange *exchange)
{
    free_staging(exchange);
    free(exchange->messages);
}
