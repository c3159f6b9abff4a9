/* A group: a mapping of a parent's threads, and an instance of a synchronizer for each of its groups. */
#ifndef AETH_GROUP_GROUP_H
#define AETH_GROUP_GROUP_H

#include "group/mapping.h"

typedef enum {
    AETH_SYNC_LANES,   /* groups within one warp */
    AETH_SYNC_BLOCK,   /* the whole block or team */
    AETH_SYNC_NAMED,   /* groups of whole warps */
    AETH_SYNC_BARRIER, /* any groups */
    AETH_SYNC_PARENT   /* the parent's instance, so all its members must take part in each sync */
} aeth_sync_kind;

/* Group k takes slot first + k, which must be below `end`: that element of `barriers`, and the named
 * barrier with that number. Groups that are alive together need different slots. */
typedef struct {
    aeth_sync_kind kind;
    aeth_barrier *barriers;
    int first, end;
} aeth_synchronizer;

typedef struct {
    aeth_sync_kind kind;
    int threads, name, leader;
    unsigned lanes;
    aeth_barrier *barrier;
} aeth_sync_instance;

typedef struct {
    aeth_mapping mapping;
    aeth_sync_instance instance;
    bool owns_barrier;
} aeth_group;

AETH_GROUP_ENTRY aeth_synchronizer aeth_synchronizer_of(aeth_sync_kind kind, aeth_barrier barriers[],
                                                        int first, int end)
{
    const aeth_synchronizer synchronizer = {kind, barriers, first, end};
    return synchronizer;
}

/* `threads` consecutive threads, the caller being number `rank`, as one group. */
AETH_GROUP_ENTRY aeth_mapping aeth_run_of_threads(int threads, int rank)
{
    aeth_mapping all = {1, 0, threads, rank, threads, rank, 0, AETH_UNIT_THREAD, true, true, true, true};
    all.lanes = aeth_lanes_ranked(all, 0, threads);
    return all;
}

/* The first parent: the CUDA block, or the innermost OpenMP team. It needs no aeth_group_deinit. */
AETH_GROUP_ENTRY aeth_group aeth_this_block(void)
{
    const aeth_mapping all = aeth_run_of_threads(aeth_threads_in_block(), aeth_thread_in_block());
    const aeth_group block = {all, {AETH_SYNC_BLOCK, all.thread_count, 0, 0, all.lanes, NULL}, false};
    return block;
}

AETH_GROUP_ENTRY bool aeth_is_part_of(aeth_group group)
{
    return group.mapping.valid;
}

/* The mapping that all others start from: one group of all the parent's units. */
AETH_GROUP_ENTRY aeth_mapping aeth_units_of(aeth_group parent, aeth_unit unit)
{
    aeth_mapping all = parent.mapping;
    AETH_GROUP_REQUIRE(all.valid, "only members of a parent can divide it");
    AETH_GROUP_REQUIRE(unit == AETH_UNIT_THREAD || aeth_starts_at_a_warp(all),
                       "a parent of warps must start at a warp's first lane");
    all.group_count = 1;
    all.group_rank = 0;
    all.unit = unit;
    all.unit_count = (all.thread_count - 1) / (int)unit + 1;
    all.unit_rank = all.thread_rank / (int)unit;
    all.exhaustive = all.uniform = true;
    return all;
}

AETH_GROUP_ENTRY void aeth_group_wait(aeth_group group, bool aligned)
{
    const aeth_sync_instance own = group.instance;
    AETH_GROUP_ASSERT(aeth_is_part_of(group), "a thread synchronizes a group that it is not part of");
    AETH_GROUP_ASSERT(!own.barrier || own.barrier->leader == own.leader, "two live groups share a slot");
    if (own.kind == AETH_SYNC_LANES)
        aeth_wait_for_lanes(own.barrier, own.lanes);
    else if (own.kind == AETH_SYNC_BLOCK)
        aeth_wait_for_block(aligned);
    else if (own.kind == AETH_SYNC_NAMED)
        aeth_wait_for_warps(own.barrier, own.name, own.threads);
    else
        aeth_wait_at_barrier(own.barrier, own.threads);
}

/* Waits for all members, wherever they call it. Afterwards each sees what the others wrote before. */
AETH_GROUP_ENTRY void aeth_group_sync(aeth_group group)
{
    aeth_group_wait(group, false);
}

/* Likewise, but the caller promises that all members are at this same call. */
AETH_GROUP_ENTRY void aeth_group_sync_aligned(aeth_group group)
{
    aeth_group_wait(group, true);
}

/* Splits each group of `from` in two: the threads that say false, then those that say true.
 * All members of the parent call it. */
AETH_GROUP_ENTRY aeth_mapping aeth_binary_partition(aeth_group parent, aeth_mapping from, bool predicate)
{
    AETH_GROUP_REQUIRE(aeth_is_part_of(parent) && parent.instance.kind == AETH_SYNC_LANES &&
                           from.unit == AETH_UNIT_THREAD,
                       "aeth_binary_partition divides the threads of a parent with AETH_SYNC_LANES");
    const unsigned votes = aeth_vote(parent.instance.barrier, parent.instance.lanes, predicate);
    aeth_mapping to = from;
    to.group_count = 2 * from.group_count;
    to.contiguous = to.uniform = false;
    if (from.valid) {
        to.group_rank = 2 * from.group_rank + predicate;
        to.lanes = from.lanes & (predicate ? votes : ~votes);
        to.unit_count = to.thread_count = aeth_count_lanes(to.lanes);
        to.unit_rank = to.thread_rank = aeth_count_lanes(to.lanes & aeth_lanes_below(aeth_own_lane()));
    }
    return to;
}

AETH_GROUP_ENTRY bool aeth_needs_barrier(aeth_sync_kind kind)
{
    return kind == AETH_SYNC_BARRIER || (!AETH_GROUPS_ON_DEVICE && kind != AETH_SYNC_BLOCK);
}

/* The same rules hold on the host, so that what runs there is also right for a GPU. */
AETH_GROUP_ENTRY aeth_sync_instance aeth_instance_for(aeth_mapping mapping, aeth_synchronizer with)
{
    const int threads = mapping.thread_count, slot = with.first + mapping.group_rank;
    AETH_GROUP_REQUIRE(with.kind != AETH_SYNC_LANES || aeth_count_lanes(mapping.lanes) == threads,
                       "AETH_SYNC_LANES needs each group to lie within one warp");
    AETH_GROUP_REQUIRE(with.kind != AETH_SYNC_BLOCK || threads == aeth_threads_in_block(),
                       "AETH_SYNC_BLOCK needs one group of the whole block");
    AETH_GROUP_REQUIRE(with.kind != AETH_SYNC_NAMED ||
                           (aeth_starts_at_a_warp(mapping) && threads % AETH_WARP_THREADS == 0),
                       "AETH_SYNC_NAMED needs groups of whole warps");
    AETH_GROUP_REQUIRE(with.kind != AETH_SYNC_NAMED ||
                           (slot > 0 && slot < AETH_NAMED_BARRIERS && slot < with.end),
                       "AETH_SYNC_NAMED needs a slot from 1 to 15 for each group");
    AETH_GROUP_REQUIRE(!aeth_needs_barrier(with.kind) ||
                           (with.barriers && with.first >= 0 && slot < with.end),
                       "the synchronizer needs an aeth_barrier for each group");
    const int rank_0 = mapping.contiguous ? aeth_own_lane() - mapping.thread_rank
                                          : aeth_count_lanes(~mapping.lanes & (mapping.lanes - 1));
    const int leader = aeth_thread_in_block() - aeth_own_lane() + rank_0;
    aeth_barrier *barrier = aeth_needs_barrier(with.kind) ? &with.barriers[slot] : NULL;
    const aeth_sync_instance instance = {with.kind, threads, slot, leader, mapping.lanes, barrier};
    return instance;
}

/* All members of the parent call it, those that the mapping leaves out too. */
AETH_GROUP_ENTRY aeth_group aeth_group_init(aeth_group parent, aeth_mapping mapping, aeth_synchronizer with)
{
    aeth_group group = {mapping, parent.instance, false};
    if (with.kind == AETH_SYNC_PARENT) {
        AETH_GROUP_REQUIRE(mapping.exhaustive, "AETH_SYNC_PARENT needs an exhaustive mapping");
        return group;
    }
    if (mapping.valid)
        group.instance = aeth_instance_for(mapping, with);
    if (aeth_needs_barrier(with.kind) || with.kind == AETH_SYNC_NAMED)
        aeth_group_sync(parent); /* until the slots' last users have left */
    if (!aeth_needs_barrier(with.kind))
        return group;
    group.owns_barrier = mapping.valid;
    if (mapping.thread_rank == 0 && group.instance.barrier) {
        aeth_open_barrier(group.instance.barrier, mapping.thread_count);
        group.instance.barrier->leader = group.instance.leader;
    }
    aeth_group_sync(parent);
    return group;
}

/* The same group, for as long as its owner lives. Its aeth_group_deinit ends only the view. */
AETH_GROUP_ENTRY aeth_group aeth_group_view(aeth_group group)
{
    group.owns_barrier = false;
    return group;
}

/* Each member calls it when it has finished with the group; others may. It waits for no one. */
AETH_GROUP_ENTRY void aeth_group_deinit(aeth_group *group)
{
    if (group->owns_barrier)
        aeth_leave_barrier(group->instance.barrier);
    group->owns_barrier = group->mapping.valid = false;
}

#endif
