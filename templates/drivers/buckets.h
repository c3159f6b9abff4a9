/* Looking up an index: see aeth_index. A key that no sample has gives an empty bucket. */
#ifndef AETH_DRIVERS_BUCKETS_H
#define AETH_DRIVERS_BUCKETS_H

#include "drivers/samples.h"

/* The key's place among sparse ones, or -1. */
AETH_OUTLINE i64 search_keys(aeth_index index, i64 key)
{
    i64 low = 0;
    for (i64 high = index.groups; low < high;) {
        const i64 middle = low + (high - low) / 2;
        if ((u64)index.keys[middle] < (u64)key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < index.groups && index.keys[low] == key ? low : -1;
}

AETH_INLINE i64 bucket_start_i64(aeth_index index, i64 key, int after)
{
    const i64 bucket = AETH_RARELY(index.keys != NULL) ? search_keys(index, key) : key;
    return in_range_i64(bucket, index.groups) ? index.starts[bucket + after] : 0;
}

AETH_INLINE i64v bucket_start_i64v(aeth_index index, i64v key, int after)
{
    if (AETH_RARELY(index.keys != NULL)) {
        AETH_ALIGNED i64 keys[AETH_LANES];
        unpack_i64v(keys, key);
        for (int lane = 0; lane < AETH_LANES; lane++)
            keys[lane] = search_keys(index, keys[lane]);
        key = read_i64v(keys, splat_boolv(true), true);
    }
    const boolv exists = in_range_i64v(key, splat_i64v(index.groups));
    return select_i64v(exists, read_indexed_i64v(index.starts, add_i64v(key, splat_i64v(after)), exists),
                       splat_i64v(0));
}

AETH_INLINE i64 bucket_entry_i64(aeth_index index, i64 position, bool in_range)
{
    return in_range ? index.order[position] : 0;
}

AETH_INLINE i64v bucket_entry_i64v(aeth_index index, i64v position, boolv in_range)
{
    return read_indexed_i64v(index.order, position, in_range);
}

/* Whether the keys come in so few runs that a pass for each, with one load for all lanes, beats gathering. */
AETH_INLINE bool are_coherent(AETH_UNUSED i64v key, AETH_UNUSED boolv mask)
{
#if AETH_LANES == 1
    return false;
#else
    i64 keys[AETH_LANES + 1] = {0};
    unpack_i64v(keys + 1, key);
    const boolv changes = and_boolv(mask, not_boolv(eq_i64v(key, read_i64v(keys, splat_boolv(true), true))));
    return 8 * __builtin_popcountll(lane_bits(changes) | 1) <= 3 * AETH_LANES;
#endif
}

AETH_INLINE i64 in_first_of(i64v a, AETH_UNUSED boolv mask)
{
#if AETH_LANES == 1
    return a;
#else
    AETH_ALIGNED i64 each[AETH_LANES];
    unpack_i64v(each, a);
    return any_boolv(mask) ? each[__builtin_ctzll(lane_bits(mask))] : 0;
#endif
}

#endif
