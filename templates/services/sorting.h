/* The services that build an index. */
#ifndef AETH_SERVICES_SORTING_H
#define AETH_SERVICES_SORTING_H

#include "services/strips.h"

namespace aeth_services
{

enum { DIGITS = 1 << AETH_DIGIT_BITS };

AETH_INLINE u64 key_at(aeth_keyed from, i64 sample)
{
    return from.key_size == 4 ? ((const u32 *)from.keys)[sample] : ((const u64 *)from.keys)[sample];
}

AETH_SERVICE survey_strips(aeth_keyed from, strips all, aeth_key_survey *survey)
{
    const strip own = own_strip(all);
    if (own.number >= all.count)
        return;
    const u64 first = key_at(from, 0);
    unsigned long long largest = 0, varying = 0;
    for (i64 i = own.begin + own.lane; i < own.end; i += AETH_WARP) {
        const u64 key = key_at(from, i);
        largest = key > largest ? key : largest;
        varying |= key ^ first;
    }
    for (int distance = 1; distance < AETH_WARP; distance *= 2) {
        const unsigned long long other = __shfl_xor_sync(AETH_WHOLE_WARP, largest, distance);
        largest = other > largest ? other : largest;
        varying |= __shfl_xor_sync(AETH_WHOLE_WARP, varying, distance);
    }
    if (own.lane == 0) {
        atomicMax((unsigned long long *)&survey->largest, largest);
        atomicOr((unsigned long long *)&survey->varying, varying);
    }
}

static int survey_keys(void *stream, aeth_keyed from, i64 count, aeth_key_survey *survey)
{
    const strips all = cut_into_strips(count);
    return enqueue(stream, all.count * AETH_WARP, survey_strips, from, all, survey);
}

/* `table` is by digit, then strip. Without to.keys this fills it with counts; with them it holds places. */
AETH_SERVICE sort_strips(aeth_keyed to, aeth_keyed from, strips all, int shift, i64 *table)
{
    __shared__ i64 of_warps[AETH_BLOCK / AETH_WARP][DIGITS];
    i64 *next = of_warps[threadIdx.x / AETH_WARP];
    const strip own = own_strip(all);
    if (own.number >= all.count)
        return;
    for (u32 digit = own.lane; digit < DIGITS; digit += AETH_WARP)
        next[digit] = to.keys ? table[digit * all.count + own.number] : 0;
    __syncwarp();

    for (i64 first = own.begin; first < own.end; first += AETH_WARP) {
        const i64 i = first + own.lane;
        const bool is_present = i < own.end;
        const u64 key = is_present ? key_at(from, i) : 0;
        const u32 digit = (u32)(key >> shift) % DIGITS;
        const u32 peers = __match_any_sync(AETH_WHOLE_WARP, is_present ? digit : (u32)DIGITS);
        const i64 place = next[digit] + __popc(peers & ((1U << own.lane) - 1));
        __syncwarp();
        if (is_present && peers >> own.lane == 1)
            next[digit] = place + 1;
        if (is_present && to.keys) {
            ((u64 *)to.keys)[place] = key;
            to.samples[place] = from.samples ? from.samples[i] : i;
        }
        __syncwarp();
    }
    for (u32 digit = own.lane; !to.keys && digit < DIGITS; digit += AETH_WARP)
        table[digit * all.count + own.number] = next[digit];
}

static int sort_by_digit(void *stream, aeth_keyed to, aeth_keyed from, i64 count, int shift, i64 *scratch)
{
    const strips all = cut_into_strips(count);
    i64 *table = scratch + AETH_MOST_STRIPS;
    int error = enqueue(stream, all.count * AETH_WARP, sort_strips, aeth_keyed{}, from, all, shift, table);
    if (!error)
        error = running_sum(stream, sum_in_place{table}, all.count * DIGITS, scratch);
    return error ? error : enqueue(stream, all.count * AETH_WARP, sort_strips, to, from, all, shift, table);
}

/* A run's length is its end less its beginning, which takes two additions however long it is. */
AETH_SERVICE measure_runs(i64 *lengths, const u64 *sorted, i64 count)
{
    AETH_FOR_EACH_ELEMENT(i, count)
    {
        if (i + 1 < count && sorted[i + 1] == sorted[i])
            continue;
        add_to_tally((u64 *)&lengths[sorted[i]], (u64)(i + 1));
        if (i + 1 < count)
            add_to_tally((u64 *)&lengths[sorted[i + 1]], (u64)(-i - 1));
    }
}

static int find_starts(void *stream, i64 *starts, i64 groups, const u64 *sorted, i64 count, i64 *scratch)
{
    const int error = enqueue(stream, count, measure_runs, starts, sorted, count);
    return error ? error : running_sum(stream, sum_in_place{starts}, groups + 1, scratch);
}

AETH_SERVICE compare_neighbours(uint8_t *flags, const u64 *sorted, i64 count)
{
    AETH_FOR_EACH_ELEMENT(i, count)
    {
        flags[i] = i > 0 && sorted[i] == sorted[i - 1];
    }
}

static int flag_repeats(void *stream, uint8_t *flags, const u64 *sorted, i64 count)
{
    return enqueue(stream, count, compare_neighbours, flags, sorted, count);
}

} /* namespace aeth_services */

#endif
