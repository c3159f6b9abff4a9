/* A coordinate on a periodic axis. Nearly all are within one period of it, so the division is rare. */
#ifndef AETH_DRIVERS_WRAP_H
#define AETH_DRIVERS_WRAP_H

#include "drivers/samples.h"

#define AETH_WRAP(V, zero, is_anywhere_false) \
    AETH_INLINE V wrap_##V(V x, V period) \
    { \
        const V lowered = select_##V(lt_##V(x, period), x, sub_##V(x, period)); \
        const V near = select_##V(lt_##V(x, zero), add_##V(x, period), lowered); \
        return AETH_RARELY(is_anywhere_false(in_range_##V(near, period))) ? mod_##V(x, period) : near; \
    }
AETH_WRAP(i64, 0, not_bool)
AETH_WRAP(i64v, splat_i64v(0), lacks_any)

#endif
