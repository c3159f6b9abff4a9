/* What a kernel's body sees of its driver: the samples in its lanes, and a way to report a fault. */
#ifndef AETH_DRIVERS_SAMPLES_H
#define AETH_DRIVERS_SAMPLES_H

#include "lanes.h"

#include <aether/module.h>

/* The version that these templates were written for, whichever header they meet. */
#define AETH_GENERATED_ABI 1
static_assert(AETH_ABI_VERSION == AETH_GENERATED_ABI,
              "regenerate this file with the aethc that matches the runtime");

/* Samples first, first + 1, ... */
typedef struct {
    boolv active;
    bool full;      /* every lane is active */
    bool streaming; /* only if full */
    bool counting;  /* GPU: a trial run that only counts rows, and changes nothing */
    bool refills;   /* more samples are waiting for lanes */
    i64 first;
    i64 number;          /* what a fault calls the first lane */
    const i64v *numbers; /* or each lane, once they have been moved */
    i64 cell[3];         /* on a grid, the first lane's */
    int group;           /* if nonzero, every lane holds sample `first` */
    i64 rank, *rounds; /* in a group: the GPU thread's place, and the rounds that the CPU thread has begun */
    aeth_fault *fault; /* this thread's own; a nonzero ticket marks it as set */
    aeth_sink *const *sinks; /* CPU */
    u64 *tallies, *cursors;  /* GPU: the launch's tallies, and this thread's next row for each sink */
} lanes;

/* Macros take a kernel's or module's name with "_" appended, which no macro is called. */
#define AETH_ARGUMENTS(kernel) \
    AETH_UNUSED const kernel##args *__restrict args, AETH_UNUSED kernel##state *state
#define AETH_LANES_ARGUMENT AETH_UNUSED lanes i
#define AETH_LOCALS(kernel) AETH_UNUSED kernel##locals local[1]

/* A thread's state lasts from <kernel>_begin, over many calls of the body, to <kernel>_end. */
#define AETH_STATELESS(kernel) \
    typedef char kernel##state; \
    AETH_INLINE void kernel##begin(AETH_ARGUMENTS(kernel), AETH_LANES_ARGUMENT) \
    { \
    } \
    AETH_INLINE void kernel##end(AETH_ARGUMENTS(kernel), AETH_LANES_ARGUMENT) \
    { \
    }

AETH_DEFINE_1(i64v, counting_from, i64, add_i64v(splat_i64v(a), lane_numbers()))
AETH_DEFINE_1(i64v, sample_numbers, lanes, a.group ? splat_i64v(a.first) : counting_from(a.first))

AETH_INLINE lanes only_where(boolv mask, lanes i)
{
    if (AETH_RARELY(lacks_any(mask))) {
        i.active = mask;
        i.full = i.streaming = false;
    }
    return i;
}

/* A kernel runs this many lanes of a group at once. */
#define AETH_STEP_OF(kernel, size) ((size) < kernel##lanes ? (size) : kernel##lanes)

AETH_DEFINE_2(bool, in_range_i64, i64, (u64)a < (u64)b)
AETH_DEFINE_2(boolv, in_range_i64v, i64v, lt_u64v(u64v_from_i64v(a), u64v_from_i64v(b)))

/* A mask as one integer for each lane. */
AETH_INLINE void unpack_mask(i32 flags[AETH_LANES], boolv mask)
{
    write_i32v(flags, select_i32v(mask, splat_i32v(1), splat_i32v(0)), splat_boolv(true), true);
}

AETH_INLINE void keep_lowest_fault(aeth_fault *fault, i64 sample, int site, i64 offender)
{
    if (!fault->ticket || sample < fault->sample) {
        fault->ticket = 1;
        fault->sample = sample;
        fault->value = offender;
        fault->site = site;
    }
}

#if AETH_LANES == 1
AETH_INLINE
#else
AETH_OUTLINE __attribute__((cold))
#endif
void note_faults(aeth_fault *fault, int site, const i32 stopped[], const i64 numbers[], const i64 offenders[])
{
    for (int lane = 0; lane < AETH_LANES; lane++)
        if (stopped[lane])
            keep_lowest_fault(fault, numbers[lane], site, offenders[lane]);
}

AETH_INLINE void fault_where(boolv stopping, int site, i64v offender, lanes i)
{
    if (AETH_RARELY(any_boolv(stopping)) && !i.counting) {
        i32 stopped[AETH_LANES];
        i64 numbers[AETH_LANES], offenders[AETH_LANES];
        unpack_mask(stopped, stopping);
        write_i64v(offenders, offender, splat_boolv(true), true);
        write_i64v(numbers, i.numbers ? *i.numbers : counting_from(i.number), splat_boolv(true), true);
        note_faults(i.fault, site, stopped, numbers, offenders);
    }
}

#endif
