/* Messages that travel together. Once they are listed and reserved for, nothing more is
 * allocated, so that no rank can drop out while others wait for it.
 *
 * Regions on a GPU, and those with very short rows, pass through a packed copy.
 * Any other goes straight from and to the member's array.
 */
#ifndef AETH_EXCHANGE_H
#define AETH_EXCHANGE_H

#include "network.h"

typedef struct {
    aeth_context *context;
    aeth_network *network;
    const aeth_cuda_services *services;
    aeth_message *messages; /* `room` as listed, then as many as they travel */
    int count, room;
    bool may_pack;
    size_t packed_bytes[2]; /* by is_sent */
    aeth_block staging[2];  /* by space: what is received, then what is sent */
} aeth_exchange;

/* Only an exchange that `may_pack` needs reserving for; the others need just room. */
void aeth_exchange_reset(aeth_exchange *exchange, bool may_pack);
aeth_status aeth_exchange_make_room(aeth_exchange *exchange, int64_t messages);

/* Ignores an empty region. */
aeth_status aeth_exchange_add(aeth_exchange *exchange, aeth_message message);
aeth_status aeth_exchange_reserve(aeth_exchange *exchange);

/* Finishing must follow starting, whatever that returned. Both go on past a failure. */
aeth_status aeth_exchange_start(aeth_exchange *exchange);
aeth_status aeth_exchange_finish(aeth_exchange *exchange);
aeth_status aeth_exchange_run(aeth_exchange *exchange); /* both */

void aeth_exchange_free(aeth_exchange *exchange);

#endif
