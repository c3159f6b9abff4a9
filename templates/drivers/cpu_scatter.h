/* Additions at any slot, on a CPU. No atomics: each thread has a sink of its
 * own (see aeth_sink), and the runtime merges them when the launch ends. */
#ifndef AETH_DRIVERS_CPU_SCATTER_H
#define AETH_DRIVERS_CPU_SCATTER_H

#include "drivers/partials.h"

/* A thread's lanes reach the plane one by one. */
#define AETH_REDUCE_IN_BLOCK(...) (void)0

AETH_INLINE void *private_cell(plane of, void *cells, i64 slot, i64 component, size_t size)
{
    const i64 words = AETH_POLICY_WORDS(of.policy);
    return (char *)cells +
           (slot * words * AETH_PADDED_WIDTH(of.width) + component) * (i64)(words > 2 ? sizeof(u64) : size);
}

#define AETH_EACH_LANE(lane, bits) \
    for (u64 left = (bits), lane; left && ((lane) = (u64)__builtin_ctzll(left), true); left &= left - 1)

#define AETH_SCATTER_LANES(T, Stored) \
    AETH_INLINE void add_to_cells_##T(plane to, void *cells, const i64 targets[], const Stored terms[], \
                                      u64 bits) \
    { \
        AETH_EACH_LANE(lane, bits) \
        { \
            const u64 target = (u64)targets[lane], width = (u64)to.width; \
            cell_add_##T( \
                to.policy, \
                private_cell(to, cells, (i64)(target / width), (i64)(target % width), sizeof(Stored)), \
                AETH_PADDED_WIDTH(to.width), terms[lane]); \
        } \
    } \
    AETH_OUTLINE void add_to_sink_##T(plane to, aeth_sink *sink, const i64 targets[], const Stored terms[], \
                                      u64 bits) \
    { \
        if (!sink->cells && sink->capacity - sink->count < AETH_LANES) \
            sink->make_room(sink); \
        if (sink->cells) { \
            add_to_cells_##T(to, sink->cells, targets, terms, bits); \
            return; \
        } \
        aeth_addition *next = (aeth_addition *)sink->log + sink->count; \
        sink->count += __builtin_popcountll(bits); \
        AETH_EACH_LANE(lane, bits) \
        { \
            next->cell = targets[lane]; \
            memcpy(&(next++)->bits, &terms[lane], sizeof(Stored)); \
        } \
    }
AETH_SCATTER_LANES(bool, uint8_t)

/* Sets cells of an `any` plane. A cell is slot * width + component. */
AETH_INLINE void mark_cells(plane to, i64v cell, boolv mask, lanes i)
{
    if (!any_boolv(mask))
        return;
    i64 targets[AETH_LANES];
    uint8_t marks[AETH_LANES];
    unpack_i64v(targets, cell);
    memset(marks, 1, sizeof marks);
    add_to_sink_bool(to, i.sinks[to.sink], targets, marks, lane_bits(mask));
}

/* A sum of width 3 or 4 adds to a whole slot at once, and a run of equal slots stays in registers. */
#define AETH_SCATTER(T, B) \
    AETH_SCATTER_LANES(T, T) \
    AETH_INLINE void scatter_cells_##T##v(plane to, i64v cell, T##v term, boolv mask, lanes i) \
    { \
        aeth_sink *sink = i.sinks[to.sink]; \
        i64 targets[AETH_LANES]; \
        T terms[AETH_LANES]; \
        unpack_i64v(targets, cell); \
        unpack_##T##v(terms, term); \
        if (sink->cells) \
            add_to_cells_##T(to, sink->cells, targets, terms, lane_bits(mask)); \
        else if (any_boolv(mask)) \
            add_to_sink_##T(to, sink, targets, terms, lane_bits(mask)); \
    } \
    AETH_INLINE void scatter_rarely_##T##v(plane to, int component, T##v term, boolv mask, lanes i) \
    { \
        i64 targets[AETH_LANES]; \
        T terms[AETH_LANES]; \
        unpack_i64v(targets, splat_i64v(component)); \
        unpack_##T##v(terms, term); \
        add_to_sink_##T(to, i.sinks[to.sink], targets, terms, lane_bits(mask)); \
    } \
    AETH_INLINE void scatter_slots_##T##v(plane to, i64v slot, T##v x, T##v y, T##v z, T##v w, boolv mask, \
                                          lanes i) \
    { \
        aeth_sink *sink = i.sinks[to.sink]; \
        const u64 bits = lane_bits(mask); \
        i64 slots[AETH_LANES]; \
        T terms[4][AETH_LANES]; \
        unpack_i64v(slots, slot); \
        unpack_##T##v(terms[0], x); \
        unpack_##T##v(terms[1], y); \
        unpack_##T##v(terms[2], z); \
        if (to.width == 4) \
            unpack_##T##v(terms[3], w); \
        if (AETH_RARELY(!sink->cells)) { \
            for (int component = 0; bits && component < to.width; component++) { \
                i64 targets[AETH_LANES]; \
                for (int lane = 0; lane < AETH_LANES; lane++) \
                    targets[lane] = add_i64(mul_i64(slots[lane], to.width), component); \
                add_to_sink_##T(to, sink, targets, terms[component], bits); \
            } \
            return; \
        } \
        add_to_slots_##T(to, sink->cells, slots, terms, bits); \
    }

#define AETH_SLOT_SUMS(T, B) \
    typedef T T##_slot __attribute__((vector_size(4 * sizeof(T)), may_alias)); \
    AETH_INLINE void add_to_slots_##T(plane to, void *cells, const i64 slots[], T terms[][AETH_LANES], \
                                      u64 bits) \
    { \
        AETH_EACH_LANE(lane, bits) \
        { \
            const T##_slot term = {terms[0][lane], terms[1][lane], terms[2][lane], \
                                   to.width == 4 ? terms[3][lane] : 0}; \
            T##_slot *words = (T##_slot *)private_cell(to, cells, slots[lane], 0, sizeof(T)); \
            const T##_slot old = words[0], sum = old + term, term_part = sum - old; \
            words[0] = sum; \
            if (to.policy == AETH_COMPENSATED) \
                words[1] += (old - (sum - term_part)) + (term - term_part); \
        } \
    } \
    AETH_SCATTER(T, B)
AETH_EACH_FLOAT(AETH_SLOT_SUMS)
AETH_EACH_INTEGER(AETH_SLOT_SUMS)

#endif
