/* One text for OpenMP and CUDA: each case forms groups, and their members pass values round a ring. */
#ifndef GROUPS_CASES_H
#define GROUPS_CASES_H

#include <aether_groups.h>

#include "report.h"

typedef struct {
    aeth_barrier barriers[SLOTS];
    int mail[MOST_GROUPS][MOST_THREADS];
} commons;

/* Each round, a member takes the value of the next rank and adds the round's number. */
AETH_GROUP_ENTRY int pass_round(aeth_group group, int mail[], omission omitted)
{
    const int rank = group.mapping.thread_rank;
    int value = 1000 * aeth_thread_in_block();
    for (int round = 0; round < ROUNDS; round++) {
        aeth_group view = aeth_group_view(group);
        if (rank % 2) { /* two call sites */
            mail[rank] = value + round;
            if (omitted != OMIT_BEFORE_READING)
                aeth_group_sync(group);
        } else {
            mail[rank] = round + value;
            if (omitted != OMIT_BEFORE_READING)
                aeth_group_sync(view);
        }
        aeth_group_deinit(&view);
        value = mail[(rank + 1) % group.mapping.thread_count];
        if (omitted != OMIT_BEFORE_WRITING)
            aeth_group_sync_aligned(group);
    }
    return value;
}

AETH_GROUP_ENTRY void use(aeth_group group, int mail[], omission omitted, report *own)
{
    const aeth_mapping m = group.mapping;
    const int value = aeth_is_part_of(group) ? pass_round(group, mail, omitted) : -1;
    const report seen = {m.group_count, m.group_rank, m.unit_count, m.unit_rank, m.thread_count,
                         m.thread_rank, m.lanes,      m.exhaustive, value};
    *own = seen;
    aeth_group_deinit(&group);
}

AETH_GROUP_ENTRY aeth_group form(layout which, aeth_barrier barriers[])
{
    const int uneven[] = {5, 40, 1, 50}, in_warps[] = {2, 1};
    const aeth_group block = aeth_this_block();
    const aeth_mapping threads = aeth_units_of(block, AETH_UNIT_THREAD),
                       warps = aeth_units_of(block, AETH_UNIT_WARP);
    aeth_mapping mapping = threads;
    aeth_sync_kind kind = AETH_SYNC_BARRIER;
    switch (which) {
    case WHOLE_BLOCK: kind = AETH_SYNC_BLOCK; break;
    case LANES_BY_8: mapping = aeth_group_by(threads, 8), kind = AETH_SYNC_LANES; break;
    case LANES_BY_WARP: mapping = aeth_group_by(warps, 1), kind = AETH_SYNC_LANES; break;
    case LANES_BY_5_OF_32:
        mapping = aeth_group_by_non_exhaustive(aeth_group_by(threads, 32), 5), kind = AETH_SYNC_LANES;
        break;
    case NAMED_BY_2: mapping = aeth_group_by_non_exhaustive(warps, 2), kind = AETH_SYNC_NAMED; break;
    case NAMED_AS_LISTED: mapping = aeth_group_as(warps, in_warps, 2), kind = AETH_SYNC_NAMED; break;
    case BARRIER_BY_7: mapping = aeth_group_by_non_exhaustive(threads, 7); break;
    case BARRIER_AS_LISTED: mapping = aeth_group_as_non_exhaustive(threads, uneven, 4); break;
    case BARRIER_TAKING_37: mapping = aeth_take(aeth_group_by(threads, 48), 37); break;
    default: mapping = aeth_group_by(threads, 12), kind = AETH_SYNC_PARENT; break;
    }
    return aeth_group_init(block, mapping, aeth_synchronizer_of(kind, barriers, 1, SLOTS));
}

/* Each warp is the parent of those of its lanes that vote alike, up to the ninth. */
AETH_GROUP_ENTRY void use_partition(commons *shared, omission omitted, report *own)
{
    aeth_group warp = form(LANES_BY_WARP, shared->barriers);
    const int first = 2 * warp.mapping.group_rank;
    const aeth_mapping sides =
        aeth_binary_partition(warp, aeth_units_of(warp, AETH_UNIT_THREAD), aeth_thread_in_block() % 3 == 0);
    const aeth_group side = aeth_group_init(
        warp, aeth_take(sides, 9), aeth_synchronizer_of(AETH_SYNC_LANES, shared->barriers, 8 + first, SLOTS));
    use(side, shared->mail[first + sides.group_rank], omitted, own);
    aeth_group_deinit(&warp);
}

/* Other groups have the slots first, so that reusing them is tested too. */
AETH_GROUP_ENTRY void run_layout(layout which, omission omitted, commons *shared, report *own)
{
    aeth_group earlier = form(BARRIER_BY_7, shared->barriers);
    if (aeth_is_part_of(earlier))
        aeth_group_sync(earlier);
    aeth_group_deinit(&earlier);
    if (which == PARTITION) {
        use_partition(shared, omitted, own);
        return;
    }
    const aeth_group group = form(which, shared->barriers);
    use(group, shared->mail[aeth_is_part_of(group) ? group.mapping.group_rank : 0], omitted, own);
}

AETH_GROUP_ENTRY void commit(mistake which, aeth_barrier barriers[])
{
    const aeth_group block = aeth_this_block();
    const aeth_mapping threads = aeth_units_of(block, AETH_UNIT_THREAD), halves = aeth_group_by(threads, 48);
    const int sizes[] = {48, 47};
    aeth_synchronizer with = aeth_synchronizer_of(AETH_SYNC_BARRIER, barriers, 0, SLOTS);
    aeth_mapping mapping = halves;
    switch (which) {
    case NON_MEMBER_OF_LANES: mapping = aeth_take(threads, 8), with.kind = AETH_SYNC_LANES; break;
    case NON_MEMBER_OF_NAMED:
        mapping = aeth_take(threads, 64), with.kind = AETH_SYNC_NAMED, with.first = 1;
        break;
    case NON_MEMBER_OF_BARRIER: mapping = aeth_take(threads, 95); break;
    case SIZE_DOES_NOT_DIVIDE: mapping = aeth_group_by(threads, 7); break;
    case SIZES_FALL_SHORT: mapping = aeth_group_as(threads, sizes, 2); break;
    case TAKES_TOO_MANY: mapping = aeth_take(halves, 49); break;
    case LANES_ACROSS_WARPS: with.kind = AETH_SYNC_LANES; break;
    case BLOCK_FOR_A_PART: with.kind = AETH_SYNC_BLOCK; break;
    case NAMED_FOR_PART_OF_A_WARP: with.kind = AETH_SYNC_NAMED; break;
    case NAMED_BARRIER_0: mapping = threads, with.kind = AETH_SYNC_NAMED; break;
    case TOO_FEW_BARRIERS: with.end = 1; break;
    default: break;
    }
    aeth_group group = aeth_group_init(block, mapping, with);
    if (which == SLOT_IN_USE)
        aeth_group_init(block, threads, aeth_synchronizer_of(AETH_SYNC_BARRIER, barriers, 1, SLOTS));
    if (which == AFTER_DEINIT)
        aeth_group_deinit(&group);
    aeth_group_sync(group);
}

AETH_GROUP_ENTRY void run_job(job work, commons *shared, report *own)
{
    if (work.wrong != NO_MISTAKE)
        commit(work.wrong, shared->barriers);
    else
        run_layout(work.which, work.omitted, shared, own);
}

#endif
