/* Runs a kernel's quick form, which takes only full vectors of samples that do not fault. The full body gets
 * the rest: the ends of a row or of the domain, and any vector in which a check fails. */
#ifndef AETH_DRIVERS_CPU_QUICK_H
#define AETH_DRIVERS_CPU_QUICK_H

#include "drivers/cpu.h"

/* The vectors that each stage takes before the next starts. CPUs with AVX-512 look far enough ahead without.
 */
#if defined(AETH_TARGET_AVX512)
#define AETH_STAGED 1
#else
#define AETH_STAGED (AETH_LANES > 16 ? 4 : 64 / AETH_LANES)
#endif

/* Returns how many vectors it has finished. It has changed nothing for the others. */
#define AETH_QUICK(kernel) \
    AETH_INLINE int kernel##quick(AETH_ARGUMENTS(kernel), AETH_UNUSED lanes block, int vectors)
#define AETH_EXPECT(holds, finished) \
    if (AETH_RARELY(!(holds))) \
    return finished

/* The quick form takes the samples from `begin` to `end`, in up to `most` vectors of `step`. If samples may
 * be run twice, a row's last vector overlaps the one before it, and so is full too. */
#define AETH_QUICKLY(kernel, begin, end, step, most, may_repeat) \
    AETH_INLINE void kernel##row(AETH_TAKER(kernel), lanes i, i64 count) \
    { \
        const i64 first = max_i64((begin) - i.first, 0), last = min_i64(count, (end) - i.first) - (step); \
        const bool overlaps = (may_repeat) && !i.streaming && last >= first && last == count - (step); \
        for (i64 done = 0; done < count; done += AETH_LANES) { \
            while (AETH_LANES > 1 && done >= first && done <= last) { \
                const int vectors = (int)min_i64((last - done) / (step) + 1, most); \
                const lanes block = lanes_further(i, done); \
                const int finished = kernel##quick(args, state, (step) > 1 ? block : at_most(1, block), \
                                                   (most) > 1 ? vectors : 1); \
                done += (i64)finished * (step); \
                if (AETH_RARELY(finished < ((most) > 1 ? vectors : 1))) \
                    break; \
                if (AETH_RARELY(done > last) && overlaps && done < count) \
                    done = last; \
            } \
            if (done < count) \
                kernel##take(args, state, window, at_most(count - done, lanes_further(i, done))); \
        } \
    }

#endif
