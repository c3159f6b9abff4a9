/* Appending on a GPU.
 *
 * Unordered rows take their places from a counter. For ordered rows, a block
 * runs its samples twice: first without effects, only counting rows, and then,
 * once it knows how many rows all earlier samples have, for real.
 */
#ifndef AETH_DRIVERS_CUDA_ROWS_H
#define AETH_DRIVERS_CUDA_ROWS_H

#include "drivers/cuda.h"

#define AETH_ROWS_ARE_COUNTED(i) \
    if ((i).counting) \
    return

/* If the counting run reads back what it stores in a member, it makes those stores
 * and undoes them. No other thread can see the sample meanwhile. */
#define AETH_SAVE_IF_COUNTING(saved, array, Word, words, i) \
    Word saved[words]; \
    for (int word = 0; (i).counting && (i).active && word < (words); word++) \
    (saved)[word] = *(Word *)address_of(array, word, (i).first, sizeof(Word))
#define AETH_RESTORE_IF_COUNTING(saved, array, Word, words, i) \
    for (int word = 0; (i).counting && (i).active && word < (words); word++) \
    *(Word *)address_of(array, word, (i).first, sizeof(Word)) = (saved)[word]

AETH_INLINE lanes even_if_counting(lanes i)
{
    i.counting = false;
    return i;
}

typedef struct {
    i64 row;
    bool is_kept;
} rows;

/* Threads that arrive together may still be bound for different domains. */
AETH_INLINE u64 claim_any_row(u64 *tallies, int sink)
{
    const u32 present = __match_any_sync(__activemask(), (unsigned)sink), lane = threadIdx.x % AETH_WARP;
    const int leader = __ffs((int)present) - 1;
    const u64 first = (int)lane == leader ? add_to_tally(&tallies[sink], (u64)__popc(present)) : 0;
    return __shfl_sync(present, first, leader) + (u64)__popc(present & ((1U << lane) - 1));
}

AETH_INLINE rows claim_rows(int sink, aeth_sink_kind kind, AETH_UNUSED int columns, i64 count, i64 capacity,
                            bool mask, lanes i)
{
    rows claimed = {0, false};
    if (!mask || (i.counting && kind == AETH_SINK_UNORDERED_ROWS))
        return claimed;
    claimed.row =
        count + (i64)(kind == AETH_SINK_UNORDERED_ROWS ? claim_any_row(i.tallies, sink) : i.cursors[sink]++);
    claimed.is_kept = !i.counting && claimed.row < capacity;
    return claimed;
}

#define AETH_FILL_ROWS_AS(T, Stored) \
    AETH_INLINE void fill_##T##v(rows to, AETH_UNUSED int column, aeth_array field, int component, T value) \
    { \
        if (to.is_kept) \
            *(Stored *)address_of(field, component, to.row, sizeof(Stored)) = value; \
    }
#define AETH_FILL_ROWS(T, B) AETH_FILL_ROWS_AS(T, T)
AETH_EACH_NUMBER(AETH_FILL_ROWS)
AETH_FILL_ROWS_AS(bool, uint8_t)

/* The sum over this thread and those before it in the warp. */
AETH_INLINE u64 running_sum_in_warp(u64 own)
{
    for (u32 distance = 1; distance < AETH_WARP; distance *= 2) {
        const u64 earlier = __shfl_up_sync(AETH_WHOLE_WARP, own, distance);
        own += threadIdx.x % AETH_WARP >= distance ? earlier : 0;
    }
    return own;
}

/* A tile's word holds its own rows at first, and later those of all tiles up to it. */
#define AETH_OWN_ROWS (1ULL << 62)
#define AETH_ALL_ROWS (1ULL << 63)

/* For the block's first warp: looks back over 32 tiles at a time. Earlier tiles
 * were taken by blocks that are running, so the wait ends. */
AETH_INLINE u64 rows_before_tile(u64 *words, i64 tile, u64 own)
{
    const u32 lane = threadIdx.x;
    if (lane == 0)
        set_tally(&words[tile], AETH_OWN_ROWS | own);
    u64 before = 0;
    u32 complete = 0;
    for (i64 at = tile - 1 - lane; !complete; at -= AETH_WARP) {
        u64 word = AETH_ALL_ROWS;
        while (at >= 0 && !(word = *(volatile u64 *)&words[at]))
            __nanosleep(20);
        complete = __ballot_sync(AETH_WHOLE_WARP, word >= AETH_ALL_ROWS);
        const bool is_needed = !(complete & ((1U << lane) - 1));
        before += __shfl_sync(AETH_WHOLE_WARP, running_sum_in_warp(is_needed ? word % AETH_OWN_ROWS : 0),
                              AETH_WARP - 1);
    }
    if (lane == 0)
        set_tally(&words[tile], AETH_ALL_ROWS | (before + own));
    return before;
}

/* Every thread of the block comes here with its number of rows, and leaves with the place of its first. */
AETH_INLINE u64 place_rows(const device_launch *launch, int sink, int sinks, i64 tile, u64 own)
{
    enum { WARPS = AETH_BLOCK / AETH_WARP };
    __shared__ u64 of_warp[WARPS];
    const u64 running = running_sum_in_warp(own);
    if (threadIdx.x % AETH_WARP == AETH_WARP - 1)
        of_warp[threadIdx.x / AETH_WARP] = running;
    __syncthreads();
    if (threadIdx.x < AETH_WARP) {
        const i64 tiles = tile_count(launch->count);
        const u64 in_warp = threadIdx.x < WARPS ? of_warp[threadIdx.x] : 0,
                  up_to_warp = running_sum_in_warp(in_warp);
        const u64 in_tile = __shfl_sync(AETH_WHOLE_WARP, up_to_warp, WARPS - 1);
        const u64 before = rows_before_tile(launch->tallies + sinks + 1 + sink * tiles, tile, in_tile);
        if (threadIdx.x < WARPS)
            of_warp[threadIdx.x] = before + up_to_warp - in_warp;
        if (threadIdx.x == 0 && tile == tiles - 1)
            launch->tallies[sink] = before + in_tile;
    }
    __syncthreads();
    const u64 first = of_warp[threadIdx.x / AETH_WARP] + running - own;
    __syncthreads();
    return first;
}

/* Blocks start in no known order, so tiles are handed out as they ask. */
AETH_INLINE i64 take_tile(u64 *ticket)
{
    __shared__ u64 taken;
    if (threadIdx.x == 0)
        taken = add_to_tally(ticket, 1);
    __syncthreads();
    const u64 tile = taken;
    __syncthreads();
    return (i64)tile;
}

/* The first `ordered` of the kernel's `sinks` are ordered rows. */
#define AETH_ORDERED_KERNEL(kernel, number, sinks, ordered) \
    AETH_INLINE void kernel##tiles(AETH_ARGUMENTS(kernel), const device_launch *launch, lanes i) \
    { \
        for (i64 tile; (tile = take_tile(launch->tallies + (sinks))) < tile_count(launch->count);) { \
            u64 cursors[ordered] = {0}; \
            i.cursors = cursors; \
            i.counting = true; \
            AETH_RUN_TILE(kernel, tile); \
            for (int sink = 0; sink < (ordered); sink++) \
                cursors[sink] = place_rows(launch, sink, sinks, tile, cursors[sink]); \
            i.counting = false; \
            AETH_RUN_TILE(kernel, tile); \
        } \
    } \
    AETH_LAUNCHER(kernel, number, AETH_RESIDENT_BLOCKS)

#endif
