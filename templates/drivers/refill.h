/* When a loop whose lanes are refilled gives way to its driver. The target defines AETH_SIDE_BY_SIDE
 * and count_going. */
#ifndef AETH_DRIVERS_REFILL_H
#define AETH_DRIVERS_REFILL_H

#include "drivers/samples.h"

/* Stops once idle lanes have wasted as much as a refill costs, but never before the first trip.
 * `patience` is that cost, in sixteenths of a trip. */
AETH_INLINE bool stops_to_refill(boolv going, int *idle, int patience, i32v *parked, lanes i)
{
    bool stops = !any_boolv(going);
    if (i.refills) {
        const int busy = count_going(going);
        stops = !busy || *idle * 16 >= patience * AETH_SIDE_BY_SIDE;
        *idle += AETH_SIDE_BY_SIDE - busy;
    }
    if (AETH_RARELY(stops))
        *parked = select_i32v(going, splat_i32v(1), splat_i32v(0));
    return stops;
}

#endif
