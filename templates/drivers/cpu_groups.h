/* Groups on a CPU: one sample at a time, with the SIMD lanes as its group's. */
#ifndef AETH_DRIVERS_CPU_GROUPS_H
#define AETH_DRIVERS_CPU_GROUPS_H

#include "drivers/cpu.h"

#define AETH_GROUP_LANES(size, shares_threads) AETH_LANES

#define AETH_BY_GROUPS(kernel, size) \
    AETH_INLINE void kernel##row(AETH_TAKER(kernel), lanes i, i64 count) \
    { \
        i.group = size; \
        for (i64 done = 0; done < count; done++, ++*i.rounds) { \
            lanes own = at_most(1, lanes_further(i, done)); \
            own.number *= (size); \
            kernel##take(args, state, window, own); \
        } \
    }

AETH_INLINE void next_round(lanes *i, i64 first_lane)
{
    i->number = (i->number & -i->group) + first_lane;
    ++*i->rounds;
}

AETH_INLINE void await_group(AETH_UNUSED int threads)
{
}

AETH_INLINE bool in_any_lane_boolv(boolv a, AETH_UNUSED int threads)
{
    return any_boolv(a);
}

#define AETH_EXCHANGES(T, B) \
    AETH_INLINE T##v from_lane_##T##v(T##v a, i64v rank, AETH_UNUSED int threads) \
    { \
        T each[AETH_LANES]; \
        unpack_##T##v(each, a); \
        return element_##T##v(each, rank); \
    } \
    AETH_INLINE T from_first_##T##v(T##v a, AETH_UNUSED int threads) \
    { \
        return first_##T##v(a); \
    }
AETH_EACH_NUMBER(AETH_EXCHANGES)

#endif
