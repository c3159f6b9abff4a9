/* Uses the kernels' own arithmetic, and their defences against compiler flags
 * and the caller's rounding mode. */
#define AETH_PORTABLE
#include "band/plain.h"

#include "binned_totals.h"
#include "float_sums.h"
#include "fp_environment.h"

typedef enum { DELIVER, SEED, MERGE, REPLAY } action;

typedef struct {
    action action;
    const aeth_plane *plane;
    aeth_array totals;
    const void *source; /* private cells, or additions that all lie in range */
    int64_t begin, end; /* slots; for REPLAY, additions */
} job;

AETH_INLINE int64_t lower_if_full(int64_t lowest, aeth_policy policy, const void *cell, i64 stride, i64 slot)
{
    return policy == AETH_BINNED && !binned_has_headroom(cell, stride) && slot < lowest ? slot : lowest;
}

/* A division would delay each cache miss. */
AETH_INLINE i64 slot_of(i64 cell, i64 width)
{
    return width == 1 ? cell : width == 3 ? cell / 3 : cell / width;
}

#define WITH_POLICY(T, policy) \
    case policy: return loop_##T(policy, *work);

#define WHOLE_POLICIES(T) WITH_POLICY(T, AETH_MIN) WITH_POLICY(T, AETH_MAX) WITH_POLICY(T, AETH_MIN_ABS)
#define FLOAT_POLICIES(T) \
    WHOLE_POLICIES(T) WITH_POLICY(T, AETH_COMPENSATED) WITH_POLICY(T, AETH_BINNED) WITH_POLICY(T, AETH_EXACT)
#define NO_POLICIES(T)

/* Each run_T is out of line, so that its arithmetic stays inside the floating-point environment. */
#define CELL_LOOPS(T, POLICIES) \
    AETH_INLINE int64_t loop_##T(aeth_policy policy, job work) \
    { \
        const i64 size = word_bytes(policy, sizeof(T)), width = work.plane->width; \
        const i64 pitch = work.plane->words.pitch, stride = width * pitch, \
                  padded = AETH_PADDED_WIDTH(width); \
        char *const words = work.plane->words.data; \
        int64_t lowest = AETH_NO_SLOT; \
        for (i64 k = work.begin; work.action == REPLAY && k < work.end; k++) { \
            const aeth_addition *addition = (const aeth_addition *)work.source + k; \
            const i64 slot = slot_of(addition->cell, width); \
            void *cell = words + ((addition->cell - slot * width) * pitch + slot) * size; \
            T value; \
            memcpy(&value, &addition->bits, sizeof value); \
            cell_add_##T(policy, cell, stride, value); \
            lowest = lower_if_full(lowest, policy, cell, stride, slot); \
        } \
        for (i64 slot = work.begin; work.action == MERGE && slot < work.end; slot++) { \
            const char *from = (const char *)work.source + slot * AETH_POLICY_WORDS(policy) * padded * size; \
            for (i64 c = 0; c < width; c++) { \
                void *cell = words + (c * pitch + slot) * size; \
                cell_merge_##T(policy, cell, stride, from + c * size, padded); \
                lowest = lower_if_full(lowest, policy, cell, stride, slot); \
            } \
        } \
        for (i64 c = 0; AETH_POLICY_WORDS(policy) > 1 && work.action <= SEED && c < width; c++) { \
            for (i64 slot = work.begin; slot < work.end; slot++) { \
                void *cell = words + (c * pitch + slot) * size; \
                void *total = (T *)work.totals.data + c * work.totals.pitch + slot; \
                if (work.action == DELIVER) { \
                    (void)cell_deliver_##T(policy, cell, stride, total); \
                    lowest = lower_if_full(lowest, policy, cell, stride, slot); \
                    continue; \
                } \
                cell_clear_##T(policy, cell, stride); \
                if (has_bins(policy)) \
                    cell_add_##T(policy, cell, stride, *(T *)total); \
                else \
                    memcpy(cell, total, sizeof(T)); /* adding would lose the sign of a zero */ \
            } \
        } \
        return lowest; \
    } \
    AETH_OUTLINE int64_t run_##T(const job *work) \
    { \
        switch (work->plane->policy) { \
            POLICIES(T) \
        default: return loop_##T(AETH_ATOMIC, *work); \
        } \
    } \
    static uint64_t blank_##T(aeth_policy policy, bool is_neutral) \
    { \
        const T word = is_neutral ? cell_neutral_##T(policy) : cell_identity_##T(policy); \
        uint64_t bits = 0; \
        memcpy(&bits, &word, sizeof word); \
        return bits; \
    }
CELL_LOOPS(f32, FLOAT_POLICIES)
CELL_LOOPS(f64, FLOAT_POLICIES)
CELL_LOOPS(band8, FLOAT_POLICIES)
CELL_LOOPS(i32, WHOLE_POLICIES)
CELL_LOOPS(i64, WHOLE_POLICIES)
CELL_LOOPS(u32, WHOLE_POLICIES)
CELL_LOOPS(u64, WHOLE_POLICIES)
CELL_LOOPS(bool, NO_POLICIES)

static const struct {
    int64_t (*run)(const job *work);
    uint64_t (*blank)(aeth_policy policy, bool is_neutral);
} by_scalar[] = {
    [AETH_BOOL] = {run_bool, blank_bool}, [AETH_I32] = {run_i32, blank_i32},
    [AETH_I64] = {run_i64, blank_i64},    [AETH_U32] = {run_u32, blank_u32},
    [AETH_U64] = {run_u64, blank_u64},    [AETH_F32] = {run_f32, blank_f32},
    [AETH_F64] = {run_f64, blank_f64},    [AETH_BAND] = {run_band8, blank_band8},
};

static int64_t run(const job *work)
{
    const aeth_fp_environment saved = aeth_fp_enter();
    int64_t lowest = AETH_NO_SLOT;
    if (work->action == DELIVER && aeth_is_float_sum(work->plane))
        aeth_deliver_float_sums(work->plane, work->totals, work->begin, work->end);
    else if (work->action == MERGE && aeth_is_float_sum(work->plane))
        aeth_merge_float_sums(work->plane, work->source, work->begin, work->end);
    else
        lowest = by_scalar[work->plane->scalar].run(work);
    aeth_fp_leave(saved);
    return lowest;
}

uint64_t aeth_cell_identity(aeth_policy policy, aeth_scalar scalar)
{
    return by_scalar[scalar].blank(policy, false);
}

uint64_t aeth_cell_neutral(aeth_policy policy, aeth_scalar scalar)
{
    return by_scalar[scalar].blank(policy, true);
}

int64_t aeth_cells_deliver(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end)
{
    if (plane->policy != AETH_BINNED || plane->scalar == AETH_BAND)
        return run(&(job){DELIVER, plane, totals, NULL, begin, end});
    int64_t lowest = AETH_NO_SLOT;
    const aeth_fp_environment saved = aeth_fp_enter();
    while ((begin = aeth_deliver_binned(plane, totals, begin, end)) < end) {
        const int64_t stop = aeth_min(begin + AETH_BINNED_BATCH, end);
        lowest = aeth_min(lowest, run(&(job){DELIVER, plane, totals, NULL, begin, stop}));
        begin = stop;
    }
    aeth_fp_leave(saved);
    return lowest;
}

int64_t aeth_cells_seed(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end)
{
    return run(&(job){SEED, plane, totals, NULL, begin, end});
}

int64_t aeth_cells_merge(const aeth_plane *plane, const void *cells, int64_t begin, int64_t end)
{
    return run(&(job){MERGE, plane, {0}, cells, begin, end});
}

/* Picks a batch of the range's additions without branching, so that their cache misses then overlap. */
int64_t aeth_cells_replay(const aeth_plane *plane, const aeth_addition *log, int64_t count, int64_t begin,
                          int64_t end)
{
    enum { BATCH = 512 };
    aeth_addition batch[BATCH];
    const uint64_t first = (uint64_t)(begin * plane->width), cells = (uint64_t)((end - begin) * plane->width);
    int64_t lowest = AETH_NO_SLOT;
    for (int64_t next = 0; next < count;) {
        int64_t picked = 0;
        for (; next < count && picked < BATCH; next++) {
            batch[picked] = log[next];
            picked += (uint64_t)log[next].cell - first < cells;
        }
        lowest = aeth_min(lowest, run(&(job){REPLAY, plane, {0}, batch, 0, picked}));
    }
    return lowest;
}
