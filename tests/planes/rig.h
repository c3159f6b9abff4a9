/* A board on some target, and the ways to write to it. */
#ifndef PLANES_RIG_H
#define PLANES_RIG_H

#include "by_hand.h"

#include "board.h"
#include "check.h"

#define GIVES(call, status, words) \
    EXPECT((call) == (status) && strstr(aeth_last_error(), words), "%s", aeth_last_error())
#define OK(call) EXPECT((call) == AETH_OK, "%s", aeth_last_error())

enum { TERMS = 4000, SLOTS = 40, ON_GPU = 0, MOST_THREADS = 16 };

typedef struct {
    int64_t slot; /* below SLOTS */
    double value[3];
    float narrow;
    int32_t whole;
} term;

typedef struct {
    int threads; /* or ON_GPU */
    int spread;  /* the terms hit every spread-th slot */
    aeth_context *context;
    aeth_instance *board;
} rig;

rig open_rig(int threads, int spread);
void close_rig(rig r);

/* Sizes and fills an instance's terms. */
void load_terms(const rig *r, aeth_instance *board, const term *terms);

/* Any task but CLAIM, on every member that it needs. */
void run_by_hand(const rig *r, task kind);
void launch_job(const rig *r, const job *work);

/* Copies `count` samples, `spread` apart, with each one's components adjacent. */
void read_member(const rig *r, int member, int count, int spread, double *values);

/* The cases. Each runs on the numbers of threads from `first` to `last`. */
void scatter_cases(int first, int last);
void append_cases(int first, int last);

#endif
