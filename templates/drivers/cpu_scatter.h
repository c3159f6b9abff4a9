/* Additions at any slot, on a CPU. No atomics: each thread has a sink of its
 * own (see aeth_sink), and the runtime merges them when the launch ends. */
#ifndef AETH_DRIVERS_CPU_SCATTER_H
#define AETH_DRIVERS_CPU_SCATTER_H

#include "drivers/partials.h"
#include "cells/binned_quads.h"

AETH_INLINE void *private_cell(plane of, void *cells, i64 slot, i64 component, size_t size)
{
    return (char *)cells + (slot * AETH_POLICY_WORDS(of.policy) * AETH_PADDED_WIDTH(of.width) + component) *
                               word_bytes(of.policy, size);
}

/* The thread's private copy; or else NULL, and its log has room for a vector of additions. */
AETH_INLINE void *cells_or_room(aeth_sink *sink)
{
    if (AETH_RARELY(!sink->cells) && sink->capacity - sink->count < AETH_SINK_ROOM)
        sink->make_room(sink);
    return sink->cells;
}

#define AETH_EACH_LANE(lane, bits) \
    for (u64 left = (bits), lane; left && ((lane) = (u64)__builtin_ctzll(left), true); left &= left - 1)

/* Macros, since a function cannot take a short vector by value on every target. */
#define AETH_PLUS(a, b) ((a) + (b))
#define AETH_MINUS(a, b) ((a) - (b))
#define AETH_SHORT_SUM_ERROR(a, b, sum) AETH_SUM_ERROR(AETH_PLUS, AETH_MINUS, AETH_MINUS, a, b, sum)

typedef f64 f64_pair __attribute__((vector_size(2 * sizeof(f64)), aligned(sizeof(f64)), may_alias));

/* A compensated cell is a value and its residual. Two cells that differ share each instruction. */
AETH_INLINE void add_in_pairs(f64_pair cells[], const i64 targets[], const f64_pair terms[])
{
    _Pragma("GCC unroll 4") for (int pair = 0; pair < AETH_LANES / 2; pair++, targets += 2)
    {
        f64_pair *first = &cells[targets[0]], *second = &cells[targets[1]];
        const f64_pair term = terms[pair], a = *first, b = *second;
        const f64_pair old = {a[0], b[0]}, residual = {a[1], b[1]};
        if (AETH_RARELY(first == second)) {
            const f64_pair before = {a[0], a[0] + term[0]}, sum = before + term;
            const f64_pair lost = AETH_SHORT_SUM_ERROR(before, term, sum);
            *first = (f64_pair){sum[1], a[1] + lost[0] + lost[1]};
            continue;
        }
        const f64_pair sum = old + term, rest = residual + AETH_SHORT_SUM_ERROR(old, term, sum);
        *first = (f64_pair){sum[0], rest[0]};
        *second = (f64_pair){sum[1], rest[1]};
    }
}

#define AETH_SCATTER_LANES(T, Stored) \
    AETH_INLINE void add_to_cell_##T(plane to, void *cells, u64 target, Stored term) \
    { \
        const bool is_flat = AETH_POLICY_WORDS(to.policy) == 1 && AETH_PADDED_WIDTH(to.width) == to.width; \
        const u64 slot = is_flat ? 0 : target / (u64)to.width; \
        void *cell = \
            private_cell(to, cells, (i64)slot, (i64)(target - slot * (u64)to.width), sizeof(Stored)); \
        if (to.policy == AETH_BINNED && to.width == 1) \
            binned_add_adjacent((u64 *)cell, f64_from_##T(term)); \
        else \
            cell_add_##T(to.policy, cell, AETH_PADDED_WIDTH(to.width), term); \
    } \
    AETH_INLINE void add_to_cells_##T(plane to, void *cells, const i64 targets[], const Stored terms[], \
                                      u64 bits) \
    { \
        if (__builtin_constant_p(to.policy) && !has_bins(to.policy) && bits == AETH_ALL_LANES) { \
            if (AETH_LANES > 1 && to.policy == AETH_COMPENSATED && to.width == 1 && \
                __builtin_types_compatible_p(T, f64)) { \
                add_in_pairs((f64_pair *)cells, targets, (const f64_pair *)terms); \
                return; \
            } \
            _Pragma("GCC unroll 8") for (int lane = 0; lane < AETH_LANES; lane++) \
                add_to_cell_##T(to, cells, (u64)targets[lane], terms[lane]); \
            return; \
        } \
        AETH_EACH_LANE (lane, bits) \
            add_to_cell_##T(to, cells, (u64)targets[lane], terms[lane]); \
    } \
    AETH_OUTLINE void add_to_sink_##T(plane to, aeth_sink *sink, const i64 targets[], const Stored terms[], \
                                      u64 bits) \
    { \
        if (cells_or_room(sink)) { \
            add_to_cells_##T(to, sink->cells, targets, terms, bits); \
            return; \
        } \
        aeth_addition *next = (aeth_addition *)sink->log + sink->count; \
        sink->count += __builtin_popcountll(bits); \
        AETH_EACH_LANE (lane, bits) { \
            next->cell = targets[lane]; \
            memcpy(&(next++)->bits, &terms[lane], sizeof(Stored)); \
        } \
    }
AETH_DEFINE_1(f64, f64_from_bool, bool, a)
AETH_SCATTER_LANES(bool, uint8_t)

/* Sets cells of an `any` plane. A cell is slot * width + component. */
AETH_INLINE void mark_cells(plane to, i64v cell, boolv mask, lanes i)
{
    if (!any_boolv(mask))
        return;
    AETH_ALIGNED i64 targets[AETH_LANES];
    uint8_t marks[AETH_LANES];
    unpack_i64v(targets, cell);
    memset(marks, 1, sizeof marks);
    add_to_sink_bool(to, i.sinks[to.sink], targets, marks, lane_bits(mask));
}

#define AETH_SCATTER(T, B) \
    AETH_SCATTER_LANES(T, T) \
    AETH_INLINE void scatter_cells_##T##v(plane to, i64v cell, T##v term, boolv mask, lanes i) \
    { \
        aeth_sink *sink = i.sinks[to.sink]; \
        AETH_ALIGNED i64 targets[AETH_LANES]; \
        AETH_ALIGNED T terms[AETH_LANES]; \
        unpack_i64v(targets, cell); \
        unpack_##T##v(terms, term); \
        if (sink->cells) \
            add_to_cells_##T(to, sink->cells, targets, terms, lane_bits(mask)); \
        else if (any_boolv(mask)) \
            add_to_sink_##T(to, sink, targets, terms, lane_bits(mask)); \
    } \
    AETH_INLINE void scatter_slowly_##T##v(plane to, i64v cell, T##v term, boolv mask, lanes i) \
    { \
        AETH_ALIGNED i64 targets[AETH_LANES]; \
        AETH_ALIGNED T terms[AETH_LANES]; \
        unpack_i64v(targets, cell); \
        unpack_##T##v(terms, term); \
        add_to_sink_##T(to, i.sinks[to.sink], targets, terms, lane_bits(mask)); \
    }
AETH_EACH_NUMBER(AETH_SCATTER)

#if AETH_LANES > 1
#define AETH_REGISTER_LANES(T) (AETH_WAYS == 1 ? AETH_LANES : AETH_REGISTER_BYTES / (int)sizeof(T))
#define AETH_MERGE_REGISTERS(T, to, component, total, i) \
    _Pragma("GCC unroll 4") for (int half = AETH_LANES / AETH_REGISTER_LANES(T) / 2; half > 0; half /= 2) \
    { \
        partial_##T##v upper = total; \
        _Pragma("GCC unroll 4") for (int w = 0; w < half; w++) \
        { \
            upper.value.r[w] = (total).value.r[half + w]; \
            upper.residual.r[w] = (total).residual.r[half + w]; \
        } \
        const boolv is_lower = lt_i64v(lane_numbers(), splat_i64v((i64)half * AETH_REGISTER_LANES(T))); \
        merge_totals_##T##v(to, component, &(total), upper, is_lower, i); \
    }
#else
#define AETH_REGISTER_LANES(T) 1
#define AETH_MERGE_REGISTERS(T, to, component, total, i) (void)(i)
#endif

/* A total's registers are merged into one, whose lanes then reach the cell one by one. */
#define AETH_FINISH_TOTAL(T) \
    AETH_OUTLINE void hand_in_total_##T##v(plane to, int component, partial_##T##v total, \
                                           aeth_sink *const *sinks) \
    { \
        const lanes i = {.sinks = sinks}; \
        AETH_MERGE_REGISTERS(T, to, component, total, i); \
        T values[AETH_LANES], residuals[AETH_LANES]; \
        unpack_##T##v(values, total.value); \
        unpack_##T##v(residuals, total.residual); \
        const u64 has_residual = lane_bits(is_worth_adding_##T##v(total.residual)); \
\
        aeth_sink *sink = sinks[to.sink]; \
        const i64 pitch = sink->is_alone ? to.array.pitch : 1; \
        const i64 stride = sink->is_alone ? to.width * pitch : AETH_PADDED_WIDTH(to.width); \
        char *cell = (char *)(sink->is_alone ? to.array.data : cells_or_room(sink)) + \
                     component * pitch * word_bytes(to.policy, sizeof(T)); \
        for (int lane = 0; lane < AETH_REGISTER_LANES(T); lane++) { \
            cell_add_##T(to.policy, cell, stride, values[lane]); \
            if (has_residual >> lane & 1) \
                cell_add_##T(to.policy, cell, stride, residuals[lane]); \
        } \
    } \
    AETH_INLINE void finish_total_##T##v(plane to, int component, partial_##T##v total, lanes i) \
    { \
        hand_in_total_##T##v(to, component, total, i.sinks); \
    }

#endif
