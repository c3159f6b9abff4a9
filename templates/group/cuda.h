/* The groups of generated CUDA kernels, whose blocks are one-dimensional. */
#ifndef AETH_GROUP_CUDA_H
#define AETH_GROUP_CUDA_H

#include "group/group.h"

#define AETH_GROUP_ON_DEVICE [[maybe_unused]] static __device__ __forceinline__

/* A block of `block_threads` in groups of `size`, with the cheapest synchronizer. Both are constant powers of
 * two, and a block has at most 8 groups of whole warps. It waits for no one and needs no aeth_group_deinit.
 */
AETH_GROUP_ON_DEVICE aeth_group aeth_even_groups(int size, int block_threads)
{
    const int thread = (int)threadIdx.x, rank = thread & (size - 1),
              number = (int)(threadIdx.x / (unsigned)size);
    const unsigned lanes = size >= AETH_WARP_THREADS ? ~0U : aeth_lanes_below(size) << ((thread - rank) & 31);
    const aeth_sync_kind kind = size <= AETH_WARP_THREADS ? AETH_SYNC_LANES
                                : size < block_threads    ? AETH_SYNC_NAMED
                                                          : AETH_SYNC_BLOCK;
    const aeth_mapping mapping = {block_threads / size, number, size, rank, size, rank, lanes,
                                  AETH_UNIT_THREAD,     true,   true, true, true};
    const aeth_group group = {mapping, {kind, size, 1 + number, thread - rank, lanes, NULL}, false};
    return group;
}

/* The `word` of the member whose rank is `from`, which may differ between members. All members call it.
 * `scratch` is shared, with a word for each thread of the block; groups within a warp do not touch it. */
AETH_GROUP_ON_DEVICE uint64_t aeth_word_of_member(aeth_group group, int from, uint64_t word,
                                                  uint64_t scratch[], bool aligned)
{
    const int source = group.instance.leader + from;
    if (group.instance.kind == AETH_SYNC_LANES)
        return __shfl_sync(group.instance.lanes, word, source % AETH_WARP_THREADS);
    scratch[threadIdx.x] = word;
    aeth_group_wait(group, aligned);
    word = scratch[source];
    aeth_group_wait(group, aligned);
    return word;
}

#endif
