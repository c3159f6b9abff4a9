/* Marks rows for the runtime to drop. Follows a target's driver. */
#ifndef AETH_DRIVERS_REMOVAL_H
#define AETH_DRIVERS_REMOVAL_H

#include "drivers/arrays.h"

AETH_INLINE void remove_rows(int sink, uint8_t *removed, boolv mask, lanes i)
{
    if (!any_boolv(mask) || i.counting)
        return;
    write_boolv(removed + i.first, splat_boolv(true), mask, false);
    make_request(sink, mask, i);
}

#endif
