/* Appending on a CPU. Rows are packed into the thread's sink (see aeth_sink),
 * and the runtime puts them in their place when the thread's work is done. */
#ifndef AETH_DRIVERS_CPU_ROWS_H
#define AETH_DRIVERS_CPU_ROWS_H

#include "drivers/arrays.h"

/* Only a GPU counts rows ahead. */
#define AETH_ROWS_ARE_COUNTED(i) (void)0
#define AETH_SAVE_IF_COUNTING(...) (void)0
#define AETH_RESTORE_IF_COUNTING(...) (void)0
AETH_DEFINE_1(lanes, even_if_counting, lanes, a)

/* One new row for each lane of the mask. */
typedef struct {
    char *log;
    i64 first, column_bytes;
    boolv mask;
} rows;

/* `columns` counts the components of the domain's fields; the GPU alone needs the rest. */
AETH_INLINE rows claim_rows(int sink_number, aeth_sink_kind kind, int columns, AETH_UNUSED i64 count,
                            AETH_UNUSED i64 capacity, boolv mask, lanes i)
{
    aeth_sink *sink = i.sinks[sink_number];
    if (AETH_RARELY(sink->capacity - sink->count < AETH_SINK_ROOM))
        sink->make_room(sink);
    const rows claimed = {(char *)sink->log, sink->count, 8 * sink->capacity, mask};
    sink->count += __builtin_popcountll(lane_bits(mask));
    if (kind == AETH_SINK_TAGGED_ROWS)
        write_packed_i64v((i64 *)(claimed.log + columns * claimed.column_bytes) + claimed.first,
                          counting_from(shl_i64(i.group ? *i.rounds : i.number, 6)), mask);
    return claimed;
}

#define AETH_FILL_ROWS(T, B) \
    AETH_INLINE void fill_##T##v(rows to, int column, AETH_UNUSED aeth_array field, \
                                 AETH_UNUSED int component, T##v value) \
    { \
        write_packed_##T##v((T *)(to.log + column * to.column_bytes) + to.first, value, to.mask); \
    }
AETH_EACH_NUMBER(AETH_FILL_ROWS)

AETH_INLINE void fill_boolv(rows to, int column, AETH_UNUSED aeth_array field, AETH_UNUSED int component,
                            boolv value)
{
    char *next = to.log + column * to.column_bytes + to.first;
    const u64 values = lane_bits(value);
    for (u64 left = lane_bits(to.mask); left; left &= left - 1)
        *next++ = (char)(values >> __builtin_ctzll(left) & 1);
}

#endif
