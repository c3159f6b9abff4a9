#ifndef AETH_INDEX_STATE_H
#define AETH_INDEX_STATE_H

#include "index.h"

/* An index holds while its key is still this buffer, at this version. */
typedef struct aeth_index_state {
    aeth_index_store store;
    const aeth_buffer *key;
    uint64_t version;
} aeth_index_state;

#endif
