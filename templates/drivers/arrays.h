/* How a kernel's body reaches members, tables and its local arrays. */
#ifndef AETH_DRIVERS_ARRAYS_H
#define AETH_DRIVERS_ARRAYS_H

#include "drivers/samples.h"

/* Bools are bytes in memory. Whole vectors are written eight to a little-endian word; the rest lane by lane.
 */
#define AETH_BOOLS_AT_ONCE (AETH_LANES < 8 ? AETH_LANES : 8)
#define AETH_LOW_SEVENS 0x7f7f7f7f7f7f7f7fU

AETH_INLINE boolv pack_mask(const i32 flags[AETH_LANES])
{
    return lt_i32v(splat_i32v(0), read_i32v(flags, splat_boolv(true), true));
}

AETH_INLINE boolv pick_boolv(const uint8_t *base, const i64 at[], bool exist)
{
    i32 flags[AETH_LANES];
    for (int lane = 0; lane < AETH_LANES; lane++)
        flags[lane] = exist ? base[at[lane]] : 0;
    return pack_mask(flags);
}
AETH_READ_INDEXED(bool, uint8_t)

AETH_INLINE boolv read_boolv(const uint8_t *from, boolv mask, bool full)
{
    if (AETH_RARELY(!full)) {
        i32 flags[AETH_LANES];
        unpack_mask(flags, mask);
        for (int lane = 0; lane < AETH_LANES; lane++)
            flags[lane] = flags[lane] ? from[lane] : 0;
        return pack_mask(flags);
    }
#if AETH_LANES == 1
    return *from;
#else
    return nonzero_bytes(from);
#endif
}

#define AETH_WRITE_INDEXED(T, Stored, Unpacked, unpack) \
    AETH_INLINE void write_indexed_##T##v(void *base, i64v index, T##v value, boolv mask) \
    { \
        AETH_ALIGNED i32 flags[AETH_LANES]; \
        AETH_ALIGNED i64 indices[AETH_LANES]; \
        AETH_ALIGNED Unpacked values[AETH_LANES]; \
        unpack_mask(flags, mask); \
        write_i64v(indices, index, splat_boolv(true), true); \
        unpack; \
        for (int lane = 0; lane < AETH_LANES; lane++) \
            if (flags[lane]) \
                ((Stored *)base)[indices[lane]] = (Stored)values[lane]; \
    }
AETH_WRITE_INDEXED(bool, uint8_t, i32, unpack_mask(values, value))

AETH_INLINE void write_boolv(uint8_t *to, boolv value, boolv mask, bool full)
{
    if (AETH_RARELY(!full)) {
        write_indexed_boolv(to, lane_numbers(), value, mask);
        return;
    }
#if AETH_LANES == 1
    *to = value;
#else
    const u64 bits = lane_bits(value);
    for (int lane = 0; lane < AETH_LANES; lane += 8) {
        const u64 own_bits = (bits >> lane & 0xff) * 0x0101010101010101U & 0x8040201008040201U;
        const u64 eight = ((own_bits + AETH_LOW_SEVENS) & ~AETH_LOW_SEVENS) >> 7;
        memcpy(to + lane, &eight, AETH_BOOLS_AT_ONCE);
    }
#endif
}

AETH_INLINE void write_around_boolv(uint8_t *to, boolv value)
{
    write_boolv(to, value, splat_boolv(true), true);
}

/* As an integer sum, since masked lanes may point outside the array. */
AETH_INLINE void *address_of(aeth_array array, i64 component, i64 sample, size_t size)
{
    const uintptr_t start = (uintptr_t)array.data + (uintptr_t)(component * array.pitch) * size;
    return (void *)(start + (uintptr_t)sample * size); /* NOLINT(performance-no-int-to-ptr) */
}

AETH_INLINE i64v offsets_of(aeth_array array, i64v component, i64v sample)
{
    return add_i64v(mul_i64v(component, splat_i64v(array.pitch)), sample);
}

/* Asks for the lines that a later call of the body, or a later trip of a loop, will load. */
AETH_INLINE void prefetch(AETH_UNUSED aeth_array array, AETH_UNUSED i64 component, AETH_UNUSED int size,
                          AETH_UNUSED i64 first, AETH_UNUSED int ahead)
{
#if AETH_LANES > 1
    enum { LINE = 64 };
    const uintptr_t own = (uintptr_t)address_of(array, component, first, (size_t)size);
#pragma GCC unroll 8
    for (int byte = 0; byte < AETH_LANES * size; byte += LINE)
        __builtin_prefetch(
            (const void *)(own + (uintptr_t)(ahead + byte))); /* NOLINT(performance-no-int-to-ptr) */
#endif
}

/* load and store reach the lanes' own samples, and gather any. The _part forms
 * take a component for each lane. overwrite is for members that are not read. */
#define AETH_FROM(Stored, first) ((Stored *)address_of(array, component, first, sizeof(Stored)))
#define AETH_ACCESS(T, Stored) \
    AETH_INLINE T element_##T(const void *base, i64 position) \
    { \
        return ((const Stored *)base)[position]; \
    } \
    AETH_INLINE T##v element_##T##v(const void *base, i64v position) \
    { \
        return read_indexed_##T##v((const Stored *)base, position, splat_boolv(true)); \
    } \
    AETH_INLINE T##v load_##T##v(aeth_array array, i64 component, lanes i) \
    { \
        return read_##T##v(AETH_FROM(Stored, i.first), i.active, i.full); \
    } \
    AETH_INLINE T##v load_beside_##T##v(aeth_array array, i64 component, i64 first, lanes i) \
    { \
        return read_##T##v(AETH_FROM(Stored, first), i.active, i.full); \
    } \
    AETH_INLINE T##v load_run_##T##v(aeth_array array, i64 component, i64 first, boolv in_range) \
    { \
        return read_##T##v(AETH_FROM(Stored, first), in_range, !lacks_any(in_range)); \
    } \
    AETH_INLINE T gather_##T(aeth_array array, i64 component, i64 sample, bool in_range) \
    { \
        return in_range ? element_##T(array.data, component * array.pitch + sample) : 0; \
    } \
    AETH_INLINE void put_##T(aeth_array array, i64 component, T value, bool mask, lanes i) \
    { \
        if (mask) \
            *AETH_FROM(Stored, i.first) = value; \
    } \
    AETH_INLINE T##v gather_##T##v(aeth_array array, i64 component, const places *samples) \
    { \
        return pick_##T##v(AETH_FROM(const Stored, 0), samples->at, samples->exist); \
    } \
    AETH_INLINE T##v gather_part_##T##v(aeth_array array, i64v component, i64v sample, boolv in_range) \
    { \
        return read_indexed_##T##v((const Stored *)array.data, offsets_of(array, component, sample), \
                                   in_range); \
    } \
    AETH_INLINE T##v load_part_##T##v(aeth_array array, i64v component, lanes i) \
    { \
        /* Idle lanes read the first lane's sample, since a rank may not have sample 0. */ \
        array.data = address_of(array, 0, i.first, sizeof(Stored)); \
        return gather_part_##T##v(array, component, sub_i64v(sample_numbers(i), splat_i64v(i.first)), \
                                  or_boolv(i.active, splat_boolv(i.group))); \
    } \
    AETH_INLINE void store_##T##v(aeth_array array, i64 component, T##v value, lanes i) \
    { \
        if (!i.counting) \
            write_##T##v(AETH_FROM(Stored, i.first), value, i.active, i.full); \
    } \
    AETH_INLINE void overwrite_##T##v(aeth_array array, i64 component, T##v value, lanes i) \
    { \
        if (i.streaming) \
            write_around_##T##v(AETH_FROM(Stored, i.first), value); \
        else \
            store_##T##v(array, component, value, i); \
    } \
    AETH_INLINE void store_where_##T##v(aeth_array array, i64 component, T##v value, boolv mask, lanes i) \
    { \
        if (!i.counting) \
            write_##T##v(AETH_FROM(Stored, i.first), value, mask, !lacks_any(mask)); \
    } \
    AETH_INLINE void store_part_##T##v(aeth_array array, i64v component, T##v value, boolv mask, lanes i) \
    { \
        if (!i.counting) \
            write_indexed_##T##v(array.data, offsets_of(array, component, sample_numbers(i)), value, mask); \
    }
AETH_ACCESS(bool, uint8_t)

#define AETH_LOCAL_OFFSETS(T) \
    add_i64v(mul_i64v(position, splat_i64v(sizeof(T##v) / sizeof(T))), lane_numbers())

#define AETH_NUMBER_ACCESS(T, B) \
    AETH_WRITE_INDEXED(T, T, T, write_##T##v(values, value, splat_boolv(true), true)) \
    AETH_ACCESS(T, T) \
    AETH_INLINE T##v load_local_##T##v(const T##v array[], i64v position) \
    { \
        return element_##T##v(array, AETH_LOCAL_OFFSETS(T)); \
    } \
    AETH_INLINE void store_local_##T##v(T##v array[], i64v position, T##v value, boolv mask) \
    { \
        write_indexed_##T##v(array, AETH_LOCAL_OFFSETS(T), value, mask); \
        __asm__ volatile("" \
                         : \
                         : \
                         : "memory"); /* elements were written as scalars, and will be read as lanes */ \
    }
AETH_EACH_NUMBER(AETH_NUMBER_ACCESS)

#endif
