/* Lane refill on a CPU.
 *
 * Each vector of samples first runs its loop where it is. If that leaves stragglers, the vector waits
 * in a window. When the window is full, its stragglers share one vector, each lane taking the next as
 * it finishes. Then the vectors run their last phase in order, so stores and rows are as ever.
 */
#ifndef AETH_DRIVERS_CPU_REFILL_H
#define AETH_DRIVERS_CPU_REFILL_H

#include "drivers/cpu.h"

#define AETH_PHASE AETH_OUTLINE
#define AETH_SIDE_BY_SIDE AETH_LANES
AETH_DEFINE_1(int, count_going, boolv, __builtin_popcountll(lane_bits(a)))

#include "drivers/refill.h"

#define AETH_WINDOW_BYTES (256 << 10) /* well within a core's own cache, and its stack */
#define AETH_WINDOW(kernel) \
    (AETH_LANES == 1 ? 1 : 2 + (int)(AETH_WINDOW_BYTES / (sizeof(kernel##parked) + sizeof(lanes))))

AETH_DEFINE_1(u64, still_going, i32v, lane_bits(lt_i32v(splat_i32v(0), a)))

/* A parked struct is columns of 8-byte lanes, and from byte `narrow` on, of 4-byte ones. */
AETH_INLINE void move_lane(void *to, int to_lane, const void *from, int from_lane, size_t narrow, size_t size)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < narrow; at += sizeof(i64v))
        memcpy((char *)to + at + (size_t)to_lane * 8, (const char *)from + at + (size_t)from_lane * 8, 8);
#pragma GCC unroll 16
    for (size_t at = narrow; at < size; at += sizeof(i32v))
        memcpy((char *)to + at + (size_t)to_lane * 4, (const char *)from + at + (size_t)from_lane * 4, 4);
}

#define AETH_MOVE_LANE(kernel, ...) \
    move_lane(__VA_ARGS__, offsetof(kernel##parked, going), sizeof(kernel##parked))

#define AETH_REFILLED(kernel) \
    typedef struct { \
        int count; \
        lanes places[AETH_WINDOW(kernel)]; \
        kernel##parked vectors[AETH_WINDOW(kernel)]; \
    } kernel##window; \
    AETH_INLINE void kernel##finish_stragglers(AETH_TAKER(kernel)) \
    { \
        kernel##parked running; \
        memset(&running, 0, sizeof running); /* no lane goes */ \
        lanes i = window->places[0]; \
        i.numbers = &running.number; \
        int homes[AETH_LANES] = {0}, vector = -1; \
        u64 busy = 0, waiting = 0; \
        do { \
            for (u64 idle = ~busy & UINT64_MAX >> (64 - AETH_LANES); idle; idle &= idle - 1) { \
                while (!waiting && vector + 1 < window->count) \
                    waiting = still_going(window->vectors[++vector].going); \
                if (!waiting) \
                    break; \
                const int lane = __builtin_ctzll(idle), home = __builtin_ctzll(waiting); \
                AETH_MOVE_LANE(kernel, &running, lane, &window->vectors[vector], home); \
                homes[lane] = vector * AETH_LANES + home; \
                busy |= (u64)1 << lane; \
                waiting &= waiting - 1; \
            } \
            i.refills = waiting || vector + 1 < window->count; \
            kernel##loop(args, state, &running, i); \
            const u64 going = still_going(running.going); \
            for (u64 done = busy & ~going; done; done &= done - 1) { \
                const int lane = __builtin_ctzll(done); \
                AETH_MOVE_LANE(kernel, &window->vectors[homes[lane] / AETH_LANES], homes[lane] % AETH_LANES, \
                               &running, lane); \
            } \
            busy = going; \
        } while (i.refills); \
    } \
    AETH_OUTLINE void kernel##drain(AETH_TAKER(kernel)) \
    { \
        if (window->count > 0) \
            kernel##finish_stragglers(args, state, window); \
        for (int k = 0; k < window->count; k++) \
            kernel##tail(args, state, &window->vectors[k], window->places[k]); \
        window->count = 0; \
    } \
    AETH_INLINE void kernel##take(AETH_TAKER(kernel), lanes i) \
    { \
        kernel##parked *parked = &window->vectors[window->count]; \
        parked->number = counting_from(i.number); \
        i.refills = AETH_LANES > 1; \
        kernel##head(args, state, parked, i); \
        kernel##loop(args, state, parked, i); \
        if (window->count == 0 && !still_going(parked->going)) { \
            kernel##tail(args, state, parked, i); \
            return; \
        } \
        window->places[window->count++] = i; \
        if (window->count == AETH_WINDOW(kernel)) \
            kernel##drain(args, state, window); \
    }

#endif
