/* binned_add for cells whose words are adjacent, as in a CPU thread's private copy.
 * In SIMD registers every word works out its own slice of the term, with no branch. */
#ifndef AETH_CELLS_BINNED_QUADS_H
#define AETH_CELLS_BINNED_QUADS_H

#include "cells/binned.h"

#if defined(AETH_TARGET_X86)

typedef u64 u64_quad __attribute__((vector_size(32), aligned(8), may_alias));
typedef u64 u64_run __attribute__((vector_size(AETH_REGISTER_BYTES), aligned(8), may_alias));

#if AETH_REGISTER_BYTES == 64
#define AETH_REPEAT_QUAD(quad) (u64r) _mm512_broadcast_i64x4((__m256i)(quad))
#define AETH_FIRST_QUAD(words) (u64_quad) _mm512_castsi512_si256((__m512i)(words))
#define AETH_QUAD_NUMBERS ((u64r){0, 0, 0, 0, 1, 1, 1, 1})
#else
#define AETH_REPEAT_QUAD(quad) (u64r)(quad)
#define AETH_FIRST_QUAD(words) (u64_quad)(words)
#define AETH_QUAD_NUMBERS ((u64r){0})
#endif

/* merge_tagged, with one side's sums and tags apart. */
AETH_INLINE u64r offer_sums(u64r old, u64r sum, u64r tag)
{
    const i64r old_tag = (i64r)(old & AETH_TAG_MASK);
    return select_u64r(lt_i64r((i64r)tag, old_tag), old,
                       select_u64r(lt_i64r(old_tag, (i64r)tag), tag, old) + sum);
}

/* Each lane holds a word, its number within its cell, and the bits of a finite term. */
AETH_INLINE u64r offer_terms(u64r old, u64r word, u64r bits)
{
    const u64r zero = {0}, field = bits << 1 >> 53;
    const u64r position = select_u64r(eq_u64r(field, zero), zero, field - 1);
    const u64r significand = ((bits << 1 >> 1) - (position << 52)) << 5;

    /* The word's first bin that ends above the term's lowest bit has the tag place / 128. */
    const u64r place = position + (224 - 32 * word), phase = place % 128;
    const u64r size =
        (shr_u64r(significand, 96 - phase) | shl_u64r(significand, phase - 96)) & (u64)UINT32_MAX << 5;
    const u64r slice = select_u64r(lt_i64r((i64r)bits, (i64r)zero), -size, size);
    return offer_sums(old, slice, select_u64r(eq_u64r(size, zero), zero, place / 128));
}

/* A cell of stride 1. */
AETH_INLINE void binned_add_adjacent(u64 *cell, f64 term)
{
    if (AETH_RARELY(is_special_term(term))) {
        cell[special_kind(term)] = AETH_TAG_SPECIAL;
    } else {
        const u64r bits = (u64r){0} + bits_f64(term), words = {0, 1, 2, 3};
        *(u64_quad *)cell = AETH_FIRST_QUAD(offer_terms(AETH_REPEAT_QUAD(*(u64_quad *)cell), words, bits));
        cell[AETH_BINNED_COUNT] += bits_f64(term) << 1 != 0;
    }
}

AETH_OUTLINE void binned_add_rarely(u64 *cell, u64 bits)
{
    binned_add(cell, 4, from_bits_f64(bits));
}

/* Four adjacent cells of stride 4. */
AETH_INLINE void binned_add_four(u64 *cells, f64 x, f64 y, f64 z, f64 w)
{
    const u64_quad terms = {bits_f64(x), bits_f64(y), bits_f64(z), bits_f64(w)};
    const u64r bits = AETH_REPEAT_QUAD(terms), zero = {0};
    if (AETH_RARELY(any_mask64r(eq_u64r(bits & AETH_INFINITY_BITS, zero + AETH_INFINITY_BITS)))) {
        for (int cell = 0; cell < 4; cell++)
            binned_add_rarely(cells + cell, terms[cell]);
        return;
    }
#pragma GCC unroll 4
    for (u64 word = 0; word < 4; word += sizeof(u64r) / sizeof terms) {
        u64_run *words = (u64_run *)(cells + 4 * word);
        *words = offer_terms(*words, AETH_QUAD_NUMBERS + word, bits);
    }
    ((u64_quad *)cells)[AETH_BINNED_COUNT] -= (u64_quad)(terms << 1 != 0);
}

#else

AETH_INLINE void binned_add_adjacent(u64 *cell, f64 term)
{
    binned_add(cell, 1, term);
}

AETH_INLINE void binned_add_four(u64 *cells, f64 x, f64 y, f64 z, f64 w)
{
    const f64 terms[] = {x, y, z, w};
    for (int cell = 0; cell < 4; cell++)
        if (bits_f64(terms[cell]))
            binned_add(cells + cell, 4, terms[cell]);
}

#endif
#endif
