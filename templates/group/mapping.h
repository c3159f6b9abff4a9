/* Mappings: which group each thread of a parent belongs to. They are plain values and wait for no one.
 * Each step splits or trims every group of the step before, so they chain. */
#ifndef AETH_GROUP_MAPPING_H
#define AETH_GROUP_MAPPING_H

#include "group/threads.h"

/* The value is the number of threads in one. */
typedef enum { AETH_UNIT_THREAD = 1, AETH_UNIT_WARP = AETH_WARP_THREADS } aeth_unit;

/* The result for the calling thread. For one that was left out, the ranks are -1. */
typedef struct {
    int group_count, group_rank;
    int unit_count, unit_rank;     /* within its group */
    int thread_count, thread_rank; /* likewise */
    unsigned lanes;                /* the members in its own warp */
    aeth_unit unit;
    bool valid;      /* it is in a group */
    bool exhaustive; /* no step can have left anyone out */
    bool contiguous; /* each group's threads are consecutive */
    bool uniform;    /* all groups have the same number of units */
} aeth_mapping;

AETH_GROUP_ENTRY int aeth_own_lane(void)
{
    return aeth_thread_in_block() % AETH_WARP_THREADS;
}

AETH_GROUP_ENTRY unsigned aeth_lanes_below(int lane)
{
    return lane <= 0 ? 0 : lane >= AETH_WARP_THREADS ? ~0U : (1U << lane) - 1;
}

/* The lanes of the caller's warp whose thread ranks are from `first` up to `end`. */
AETH_GROUP_ENTRY unsigned aeth_lanes_ranked(aeth_mapping mapping, int first, int end)
{
    if (mapping.contiguous) {
        const int lane_of_rank_0 = aeth_own_lane() - mapping.thread_rank;
        return aeth_lanes_below(lane_of_rank_0 + end) & ~aeth_lanes_below(lane_of_rank_0 + first);
    }
    unsigned lanes = 0, rest = mapping.lanes;
    for (int rank = 0; rank < end; rank++, rest &= rest - 1)
        lanes |= rank >= first ? rest & (0 - rest) : 0;
    return lanes;
}

AETH_GROUP_ENTRY bool aeth_starts_at_a_warp(aeth_mapping mapping)
{
    return mapping.contiguous && mapping.thread_rank % AETH_WARP_THREADS == aeth_own_lane();
}

/* Splits each group in `parts`. The caller's is number `part`, and holds `units` from rank `first`;
 * with a part out of range, the caller is left out. */
AETH_GROUP_ENTRY aeth_mapping aeth_split(aeth_mapping from, int parts, int part, int first, int units)
{
    aeth_mapping to = from;
    to.group_count = from.group_count * parts;
    to.unit_count = units;
    to.valid = from.valid && part < parts;
    if (!to.valid) {
        to.group_rank = to.unit_rank = to.thread_rank = -1;
        to.thread_count = 0;
        to.lanes = 0;
        return to;
    }
    const int first_thread = first * (int)from.unit, threads = units * (int)from.unit;
    const int threads_left = from.thread_count - first_thread; /* a block's last warp can be short */
    to.group_rank = from.group_rank * parts + part;
    to.unit_rank = from.unit_rank - first;
    to.thread_count = threads < threads_left ? threads : threads_left;
    to.thread_rank = from.thread_rank - first_thread;
    to.lanes = aeth_lanes_ranked(from, first_thread, first_thread + to.thread_count);
    return to;
}

/* Groups of `units`. Those that remain are left out. */
AETH_GROUP_ENTRY aeth_mapping aeth_group_by_non_exhaustive(aeth_mapping from, int units)
{
    AETH_GROUP_REQUIRE(units > 0, "aeth_group_by needs a positive size");
    AETH_GROUP_REQUIRE(from.uniform, "aeth_group_by cannot number the parts of groups that differ in size");
    const int part = from.unit_rank / units;
    from.exhaustive = false;
    return aeth_split(from, from.unit_count / units, part, part * units, units);
}

AETH_GROUP_ENTRY aeth_mapping aeth_group_by(aeth_mapping from, int units)
{
    aeth_mapping to = aeth_group_by_non_exhaustive(from, units);
    AETH_GROUP_REQUIRE(from.unit_count % units == 0, "the size in aeth_group_by must divide the unit count");
    to.exhaustive = from.exhaustive;
    return to;
}

AETH_GROUP_ENTRY aeth_mapping aeth_split_as(aeth_mapping from, const int sizes[], int count, bool exhaustive)
{
    int part = count, first = 0, units = 0, total = 0;
    for (int k = 0; k < count; total += sizes[k++]) {
        AETH_GROUP_REQUIRE(sizes[k] > 0, "a group needs a positive size");
        if (from.unit_rank >= total && from.unit_rank - total < sizes[k]) {
            part = k;
            first = total;
            units = sizes[k];
        }
    }
    AETH_GROUP_REQUIRE(!from.valid || total <= from.unit_count, "the sizes exceed the unit count");
    AETH_GROUP_REQUIRE(!from.valid || !exhaustive || total == from.unit_count,
                       "the sizes in aeth_group_as must add up to the unit count");
    from.exhaustive = from.exhaustive && exhaustive;
    from.uniform = count == 1;
    return aeth_split(from, count, part, first, count == 1 ? total : units);
}

/* `count` groups of the listed sizes. */
AETH_GROUP_ENTRY aeth_mapping aeth_group_as(aeth_mapping from, const int sizes[], int count)
{
    return aeth_split_as(from, sizes, count, true);
}

AETH_GROUP_ENTRY aeth_mapping aeth_group_as_non_exhaustive(aeth_mapping from, const int sizes[], int count)
{
    return aeth_split_as(from, sizes, count, false);
}

/* Keeps the first `units` of each group. */
AETH_GROUP_ENTRY aeth_mapping aeth_take(aeth_mapping from, int units)
{
    return aeth_split_as(from, &units, 1, false);
}

#endif
