/* What the runtime needs of MPI. Only mpi/ sees its header, and libaether does not link it. */
#ifndef AETH_NETWORK_H
#define AETH_NETWORK_H

#include "region.h"

typedef struct aeth_network aeth_network;

typedef enum { AETH_BITWISE_OR, AETH_LARGEST } aeth_combination;

typedef struct {
    aeth_region region;
    int peer, tag;
    bool is_sent;
} aeth_message;

/* Regions may have up to INT_MAX elements along each axis. */
typedef struct {
    /* Every rank calls these. A duplicate's messages never meet the original's. */
    aeth_status (*duplicate)(const aeth_network *network, aeth_network **copy);
    void (*close)(aeth_network *network);
    aeth_status (*combine)(aeth_network *network, aeth_combination how, int64_t *values, int count);
    aeth_status (*gather)(aeth_network *network, const int64_t *own, int count, int64_t *by_rank);
    aeth_status (*broadcast)(aeth_network *network, const aeth_region *region, int root);

    /* Messages between two ranks with one tag match in order. Starting allocates nothing
     * for up to the number reserved, and finishing must follow even if it fails. */
    aeth_status (*reserve)(aeth_network *network, int count);
    aeth_status (*start)(aeth_network *network, const aeth_message *messages, int count);
    aeth_status (*finish)(aeth_network *network);
} aeth_network_ops;

struct aeth_network {
    const aeth_network_ops *ops;
    int rank, ranks;
    bool takes_device_memory;
};

/* Gives every rank the status and message of the lowest rank that failed. */
aeth_status aeth_share_failure(aeth_network *network, aeth_status status);

#endif
