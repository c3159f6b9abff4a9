/* Sums of width 3 or 4 on a CPU. In a thread's private copy each word of a slot
 * is one short vector, so a sample's whole contribution is one addition.
 *
 * The loops take every lane, masked ones with zeros: a trip count that varies
 * costs a mispredicted branch, which is more than those lanes do. So if any
 * lane is set, all must hold a slot that exists.
 */
#ifndef AETH_DRIVERS_CPU_SLOTS_H
#define AETH_DRIVERS_CPU_SLOTS_H

#include "drivers/cpu_scatter.h"
#include "cells/binned_rows.h"

#define AETH_QUAD(T, B) typedef T T##_quad __attribute__((vector_size(4 * sizeof(T)), may_alias));
AETH_EACH_FLOAT(AETH_QUAD)

AETH_INLINE void interleave_f64v(f64_quad to[], f64v x, f64v y, f64v z, f64v w)
{
    interleave_u64v((u64 *)to, bits_f64v(x), bits_f64v(y), bits_f64v(z), bits_f64v(w));
    __asm__("" : "+m"(*(f64_quad(*)[AETH_LANES])to) : : "memory");
}

AETH_INLINE void interleave_f32v(f32_quad to[], f32v x, f32v y, f32v z, f32v w)
{
    f32 parts[4][AETH_LANES];
    unpack_f32v(parts[0], x);
    unpack_f32v(parts[1], y);
    unpack_f32v(parts[2], z);
    unpack_f32v(parts[3], w);
    for (int lane = 0; lane < AETH_LANES; lane++)
        to[lane] = (f32_quad){parts[0][lane], parts[1][lane], parts[2][lane], parts[3][lane]};
}

#define AETH_WIDEN_f64(a) (a)
#define AETH_WIDEN_f32(a) f64v_from_f32v(a)

#define AETH_SLOT_SUMS(T, B) \
    AETH_INLINE void add_quad_##T(aeth_policy policy, T##_quad words[], const T##_quad *term) \
    { \
        const T##_quad old = words[0], sum = old + *term; \
        words[0] = sum; \
        if (policy == AETH_COMPENSATED) \
            words[1] += AETH_SHORT_SUM_ERROR(old, *term, sum); \
    } \
    /* In a sorted list a run of lanes has one slot, which then stays in registers. */ \
    AETH_INLINE void add_quads_##T(aeth_policy policy, T##_quad cells[], const i64 slots[], \
                                   const T##_quad terms[]) \
    { \
        const int words = AETH_POLICY_WORDS(policy); \
        if (AETH_LANES < 8 || \
            (slots[0] != slots[AETH_LANES / 4] && slots[AETH_LANES - 1] != slots[AETH_LANES * 3 / 4])) { \
            _Pragma("GCC unroll 4") for (int lane = 0; lane < AETH_LANES; lane++) \
                add_quad_##T(policy, &cells[slots[lane] * words], &terms[lane]); \
            return; \
        } \
        T##_quad *cell = &cells[slots[0] * words], run[2] = {cell[0], cell[words - 1]}; \
        _Pragma("GCC unroll 4") for (int lane = 0; lane < AETH_LANES; lane++) \
        { \
            if (AETH_RARELY(&cells[slots[lane] * words] != cell)) { \
                cell[words - 1] = run[1]; \
                cell[0] = run[0]; \
                cell = &cells[slots[lane] * words]; \
                run[0] = cell[0]; \
                run[1] = cell[words - 1]; \
            } \
            add_quad_##T(policy, run, &terms[lane]); \
        } \
        cell[words - 1] = run[1]; \
        cell[0] = run[0]; \
    } \
    AETH_INLINE void scatter_slots_##T##v(plane to, i64v slot, T##v x, T##v y, T##v z, T##v w, boolv mask, \
                                          lanes i) \
    { \
        if (!any_boolv(mask)) \
            return; \
        void *cells = cells_or_room(i.sinks[to.sink]); \
        const T##v zero = splat_##T##v(0); \
        x = select_##T##v(mask, x, zero); \
        y = select_##T##v(mask, y, zero); \
        z = select_##T##v(mask, z, zero); \
        w = to.width == 4 ? select_##T##v(mask, w, zero) : zero; \
        if (AETH_RARELY(!cells)) { \
            scatter_slowly_##T##v(to, cell_of(slot, to.width, 0), x, mask, i); \
            scatter_slowly_##T##v(to, cell_of(slot, to.width, 1), y, mask, i); \
            scatter_slowly_##T##v(to, cell_of(slot, to.width, 2), z, mask, i); \
            if (to.width == 4) \
                scatter_slowly_##T##v(to, cell_of(slot, to.width, 3), w, mask, i); \
            return; \
        } \
        AETH_ALIGNED i64 slots[AETH_LANES]; \
        unpack_i64v(slots, slot); \
        if (to.policy == AETH_BINNED) { \
            binned_add_slots((u64 *)cells, slots, lane_bits(mask), AETH_WIDEN_##T(x), AETH_WIDEN_##T(y), \
                             AETH_WIDEN_##T(z), AETH_WIDEN_##T(w)); \
            return; \
        } \
        T##_quad terms[AETH_LANES] __attribute__((aligned(64))); \
        interleave_##T##v(terms, x, y, z, w); \
        add_quads_##T(to.policy, (T##_quad *)cells, slots, terms); \
    }
AETH_EACH_FLOAT(AETH_SLOT_SUMS)

#endif
