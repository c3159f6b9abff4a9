/* Hand-written kernels for board.aeth: one text for OpenMP and CUDA. */
#ifndef PLANES_BY_HAND_H
#define PLANES_BY_HAND_H

#include <aether_planes.h>

typedef enum {
    SCATTER,      /* like the term of that name */
    HELPERS,      /* the same, but partly on raw lanes, noting what each slot held before */
    SHOW_BINNED,  /* by slot */
    SHOW_CAREFUL, /* by slot, then adding 1 to `own` and `hits`, and clearing `careful` and `least` */
    CLAIM,
    RACE, /* for the race detector to find */
} task;

typedef struct {
    task kind;
    int64_t count;
    aeth_view slot, value, narrow, whole, previous, shown, holder;
    aeth_plane_f64 total, binned, single, least, nearest, careful, plain, own;
    aeth_plane_f32 narrow_total, narrow_binned, tiny;
    aeth_plane_i32 greatest;
    aeth_plane_i64 hits;
    aeth_plane_bool negative;
    aeth_counter tickets;
} job;

#define ITEM(T, view, i, component) ((T *)(view).data)[(component) * (view).component_stride + (i)]

AETH_ENTRY void scatter_term(const job *j, int64_t t)
{
    const int64_t s = ITEM(int64_t, j->slot, t, 0);
    const double x = ITEM(double, j->value, t, 0);
    const float narrow = ITEM(float, j->narrow, t, 0);
    const int32_t whole = ITEM(int32_t, j->whole, t, 0);
    for (int c = 0; c < 3; c++) {
        aeth_accumulate_f64(j->binned, s, c, ITEM(double, j->value, t, c));
        aeth_accumulate_f64(j->plain, s, c, ITEM(double, j->value, t, c));
    }
    aeth_accumulate_f64(j->total, 0, 0, x);
    aeth_accumulate_f32(j->narrow_total, 0, 0, narrow);
    aeth_accumulate_f64(j->single, s, 0, x);
    aeth_accumulate_f32(j->narrow_binned, s, 0, narrow);
    aeth_accumulate_f64(j->least, s, 0, x);
    aeth_accumulate_i64(j->hits, s, 0, 1);
    aeth_accumulate_f32(j->tiny, s, 0, 0x1p-149F);

    if (j->kind == SCATTER) {
        for (int c = 0; c < 3; c++)
            aeth_accumulate_f64(j->careful, s, c, ITEM(double, j->value, t, c));
        aeth_accumulate_f64(j->nearest, s, 0, x);
        aeth_accumulate_i32(j->greatest, s, 0, whole);
        aeth_accumulate_bool(j->negative, s, 0, whole < -990);
        return;
    }
    for (int c = 0; c < 3; c++)
        aeth_compensated_sum_f64(&aeth_value_lane_f64(j->careful, c)[s],
                                 &aeth_companion_lane_f64(j->careful, c)[s], ITEM(double, j->value, t, c));
    ITEM(double, j->previous, t, 0) = aeth_min_abs_f64(&aeth_value_lane_f64(j->nearest, 0)[s], x);
    ITEM(double, j->previous, t, 1) = aeth_max_int_i32(&aeth_value_lane_i32(j->greatest, 0)[s], whole);
    aeth_or_bool(&aeth_value_lane_bool(j->negative, 0)[s], whole < -990);
}

/* All three components, then the second again. */
AETH_ENTRY void show_slot(const job *j, aeth_plane_f64 plane, int64_t s)
{
    const bool fits = aeth_deliver_f64(plane, s, &ITEM(double, j->shown, s, 0), j->shown.component_stride);
    ITEM(double, j->shown, s, 3) = fits ? aeth_delivered_f64(plane, s, 1) : -1;
}

AETH_ENTRY void do_item(const job *j, int64_t i)
{
    if (j->kind == SCATTER || j->kind == HELPERS) {
        scatter_term(j, i);
    } else if (j->kind == CLAIM) {
        const int64_t row = aeth_try_append(j->tickets);
        if (row != AETH_NPOS)
            ITEM(int64_t, j->holder, row, 0) = i;
    } else if (j->kind == RACE) {
        aeth_accumulate_f64(j->own, 0, 0, 1);
    } else {
        show_slot(j, j->kind == SHOW_BINNED ? j->binned : j->careful, i);
    }
    if (j->kind == SHOW_CAREFUL) {
        aeth_accumulate_f64(j->own, i, 0, 1);
        aeth_accumulate_alone_i64(j->hits, i, 0, 1);
        aeth_clear_sample_f64(j->careful, i);
        aeth_clear_sample_f64(j->least, i);
    }
}

#ifdef __cplusplus
extern "C" int launch_on_device(const job *work, void *stream);
#else
int launch_on_device(const job *work, void *stream);
#endif

#endif
