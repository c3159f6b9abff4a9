/* What test_groups.c asks of a target, and what each thread tells it. */
#ifndef GROUPS_REPORT_H
#define GROUPS_REPORT_H

#include <stdbool.h>

enum { SLOTS = 20, MOST_GROUPS = 18, MOST_THREADS = 100, ROUNDS = 5 };

typedef enum {
    WHOLE_BLOCK,
    LANES_BY_8,
    LANES_BY_WARP,
    LANES_BY_5_OF_32,
    NAMED_BY_2,
    NAMED_AS_LISTED,
    BARRIER_BY_7,
    BARRIER_AS_LISTED,
    BARRIER_TAKING_37,
    PARENT_BY_12,
    PARTITION,
    LAYOUT_COUNT
} layout;

typedef enum { OMIT_NOTHING, OMIT_BEFORE_READING, OMIT_BEFORE_WRITING } omission;

typedef enum {
    NO_MISTAKE,
    NON_MEMBER_OF_LANES,
    NON_MEMBER_OF_NAMED,
    NON_MEMBER_OF_BARRIER,
    AFTER_DEINIT,
    SLOT_IN_USE,
    SIZE_DOES_NOT_DIVIDE,
    SIZES_FALL_SHORT,
    TAKES_TOO_MANY,
    LANES_ACROSS_WARPS,
    BLOCK_FOR_A_PART,
    NAMED_FOR_PART_OF_A_WARP,
    NAMED_BARRIER_0,
    TOO_FEW_BARRIERS,
    MISTAKE_COUNT
} mistake;

typedef struct {
    layout which;
    omission omitted;
    mistake wrong;
    int threads;
} job;

typedef struct {
    int group_count, group_rank, unit_count, unit_rank, thread_count, thread_rank;
    unsigned lanes;
    bool exhaustive;
    int value;
} report;

#ifdef __cplusplus
extern "C" {
#endif

/* Each fills in a report for every thread of every block, in the target's own memory. */
int launch_job(job work, int blocks, report reports[], void *stream);

/* Generated kernels' groups of `size`: only group_rank, thread_rank and value are reported. */
int launch_even_groups(int size, int blocks, report reports[], void *stream);

#ifdef __cplusplus
}
#endif

#endif
