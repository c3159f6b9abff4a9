/* Groups on a GPU: up to a block of threads for each sample.
 *
 * Outside a group's loop its threads compute the same values, and so take the same branches.
 * Exchanges stand only there, which is why they may use the aligned synchronization.
 */
#ifndef AETH_DRIVERS_CUDA_GROUPS_H
#define AETH_DRIVERS_CUDA_GROUPS_H

#include "drivers/cuda.h"
#include "group/cuda.h"

#define AETH_GROUP_LANES(size, shares_threads) \
    (!(shares_threads) ? 1 : (size) < AETH_BLOCK ? (size) : AETH_BLOCK)

#define AETH_BY_GROUPS(kernel, size) \
    enum { kernel##threads = kernel##lanes }; \
    AETH_INLINE void kernel##thread(AETH_ARGUMENTS(kernel), const device_launch *launch, i64 thread, \
                                    lanes i) \
    { \
        if (thread >= launch->count) \
            return; \
        kernel##locate(&i, launch, (i64)((u64)thread / kernel##lanes)); \
        i.group = size; \
        i.rank = (i64)((u64)thread % kernel##lanes); \
        i.number = i.number * (size) + i.rank; \
        i.active = i.full = i.rank == 0; \
        kernel##body(args, state, i); \
    }

AETH_INLINE void next_round(lanes *i, i64 first_lane)
{
    i->number = (i->number & -i->group) + first_lane + i->rank;
}

AETH_INLINE void await_group(int threads)
{
    if (threads > 1)
        aeth_group_sync_aligned(aeth_even_groups(threads, AETH_BLOCK));
}

AETH_INLINE u64 word_from_lane(u64 word, i64 rank, int threads)
{
    __shared__ u64 words[AETH_BLOCK];
    return threads > 1
               ? aeth_word_of_member(aeth_even_groups(threads, AETH_BLOCK), (int)rank, word, words, true)
               : word;
}

AETH_INLINE bool in_any_lane_boolv(bool a, int threads)
{
    for (int distance = threads / 2; distance > 0; distance /= 2)
        a = word_from_lane(a, (threadIdx.x ^ (u32)distance) % (u32)threads, threads) || a;
    return a;
}

#define AETH_EXCHANGES(T, B) \
    AETH_INLINE T from_lane_##T##v(T a, i64 rank, int threads) \
    { \
        u64 word = 0; \
        memcpy(&word, &a, sizeof a); \
        word = word_from_lane(word, rank, threads); \
        memcpy(&a, &word, sizeof a); \
        return a; \
    } \
    AETH_INLINE T from_first_##T##v(T a, int threads) \
    { \
        return from_lane_##T##v(a, 0, threads); \
    }
AETH_EACH_NUMBER(AETH_EXCHANGES)

#endif
