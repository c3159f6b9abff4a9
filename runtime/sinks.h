/* Where a CPU launch's threads put their additions and rows; see aeth_sink.
 *
 * Each of a kernel's sinks has one drain, and an outlet for each thread. Opening
 * allocates all that is sure to be needed, so that a failure changes nothing. If
 * a log then cannot grow, it is overwritten, and the launch's output discarded.
 */
#ifndef AETH_SINKS_H
#define AETH_SINKS_H

#include "instance.h"

/* Has its cache line to itself. */
typedef struct {
    _Alignas(AETH_CACHE_LINE) _Atomic int64_t value;
} aeth_lone_counter;

typedef struct {
    char *data; /* the first spare row */
    size_t size;
} aeth_column;

typedef struct {
    aeth_lone_counter claimed; /* rows */
    aeth_context *context;
    aeth_sink_kind kind;
    const char *name;
    struct aeth_outlet *outlets;
    int outlet_count;
    atomic_bool out_of_memory;

    const aeth_buffer *plane;
    size_t dense_bytes; /* of a private copy */

    aeth_block columns; /* of aeth_column */
    int column_count;
    int64_t spare;
} aeth_drain;

enum { AETH_MOST_LOGS = 40 }; /* each is twice the one before */

typedef struct aeth_outlet {
    _Alignas(AETH_CACHE_LINE) aeth_sink sink; /* first, so that make_room can find the rest */
    aeth_drain *drain;
    aeth_block block; /* the private copy, or the log of rows */
    int64_t dropped;  /* rows that were only counted, since they could not fit */
    int64_t offset;   /* of the logged rows, among the spare ones */
    int log_count;
    struct {
        aeth_block block;
        int64_t count;
    } logs[AETH_MOST_LOGS]; /* of additions */
} aeth_outlet;

static inline bool aeth_takes_ordered_rows(aeth_sink_kind kind)
{
    return kind == AETH_SINK_ROWS || kind == AETH_SINK_TAGGED_ROWS;
}

static inline bool aeth_takes_rows(aeth_sink_kind kind)
{
    return aeth_takes_ordered_rows(kind) || kind == AETH_SINK_UNORDERED_ROWS;
}

/* In the layout of a thread's private copy, which aeth_cells_merge() takes. */
static inline size_t aeth_slot_bytes(const aeth_buffer *plane)
{
    const int words = AETH_POLICY_WORDS(plane->spec.policy), components = plane->spec.components;
    return (size_t)(components == 3 * words ? words * AETH_PADDED_WIDTH(3) : components) *
           aeth_scalar_size(plane->spec.scalar);
}

/* Runs the launch in the kernel's state on the CPU through next_work, with its members acquired, and merges
 * its additions. Leaves in `produced`, for each sink, the rows claimed or whether a request was made. Only
 * AETH_ERROR_HEADROOM leaves that output valid. */
aeth_status aeth_dispatch(aeth_instance *instance, int kernel, int64_t *produced, bool *ran);

/* scatter.c. `samples` is how many each outlet serves. */
aeth_status aeth_open_plane_drain(aeth_drain *drain, const aeth_buffer *plane, int64_t samples,
                                  aeth_block *local);
bool aeth_logs_even_alone(const aeth_buffer *plane, int64_t samples);
aeth_status aeth_merge_plane_drain(aeth_drain *drain);

/* rows.c. `samples` is the most in one piece of work. */
aeth_status aeth_open_row_drain(aeth_drain *drain, const aeth_instance *instance, int domain,
                                int64_t samples);
void aeth_claim_rows(aeth_outlet *outlet);
void aeth_copy_rows(aeth_outlet *outlet); /* once claimed; empties the log */

#endif
