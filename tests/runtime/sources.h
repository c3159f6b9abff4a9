/* Inputs for crowd.aeth. */
#ifndef SOURCES_H
#define SOURCES_H

#include "crowd.h"
#include "harness.h"

typedef struct {
    int64_t count, slots;
    int32_t most_copies;
    double step; /* between amounts */
} sources;

static inline int32_t slot_of(sources s, int64_t i)
{
    return (int32_t)(i * 7919 % 1009 * 31 % s.slots);
}

static inline double amount_of(sources s, int64_t i)
{
    return (double)(i * 37 % 101 - 50) * s.step;
}

static inline int32_t copies_of(sources s, int64_t i)
{
    return (int32_t)(i * i % 13 * 5 % (s.most_copies + 1));
}

static inline crowd_model *new_crowd(const fixture *f, sources s)
{
    crowd_model *crowd;
    OK(crowd_create(f->context, &crowd));
    OK(crowd_resize_sources(crowd, s.count));
    OK(crowd_resize_slots(crowd, s.slots));
    AETH_SCOPED_VIEW(slot);
    AETH_SCOPED_VIEW(amount);
    AETH_SCOPED_VIEW(copies);
    OK(crowd_open_slot(crowd, AETH_HOST_OVERWRITE, &slot));
    OK(crowd_open_amount(crowd, AETH_HOST_OVERWRITE, &amount));
    OK(crowd_open_copies(crowd, AETH_HOST_OVERWRITE, &copies));
    for (int64_t i = 0; i < s.count; i++) {
        AETH_AT(int32_t, slot, i, 0) = slot_of(s, i);
        AETH_AT(double, amount, i, 0) = amount_of(s, i);
        AETH_AT(int32_t, copies, i, 0) = copies_of(s, i);
    }
    return crowd;
}

/* One element, of any type. */
static inline double peek(crowd_model *crowd, int member, int64_t sample)
{
    AETH_SCOPED_VIEW(view);
    OK(aeth_open(crowd_instance(crowd), member, AETH_HOST_READ, &view));
    return element_of(&view, sample, 0);
}

/* Launches `spread` twice, and checks every slot. */
void check_scatter(const fixture *f, sources s, int repeats);

/* Appends from `s` by `kernel` into room for `capacity`, twice, and checks every row. */
void check_rows(const fixture *f, sources s, int kernel, int64_t capacity);

#endif
