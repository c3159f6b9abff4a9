/* Marks rows for the runtime to drop. Follows a target's driver. */
#ifndef AETH_DRIVERS_REMOVAL_H
#define AETH_DRIVERS_REMOVAL_H

#include "drivers/arrays.h"

AETH_INLINE void remove_rows(int sink, uint8_t *removed, boolv mask, lanes i)
{
    if (!any_boolv(mask) || i.counting)
        return;
    uint8_t *flags = removed + i.first; /* whole vectors are much quicker to write than some lanes */
    write_boolv(flags, or_boolv(mask, read_boolv(flags, i.active, i.full)), i.active, i.full);
    make_request(sink, mask, i);
}

#endif
