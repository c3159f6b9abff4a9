#include "terms.h"

#include <math.h>
#include <string.h>

uint64_t random_below(uint64_t limit)
{
    static uint64_t state = 1;
    uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return (mixed ^ mixed >> 31) % limit;
}

static int random_within(int low, int high)
{
    return low + (int)random_below((uint64_t)high - (uint64_t)low + 1);
}

static double random_term(int digits, int low, int high)
{
    const double significand = 1 + ldexp((double)random_below((uint64_t)1 << (digits - 1)), 1 - digits);
    return ldexp(random_below(2) ? significand : -significand, random_within(low, high));
}

void make_terms(family kind, aeth_scalar scalar, double *terms, int count)
{
    const bool narrow = scalar == AETH_F32;
    const int digits = narrow ? 24 : 53, lowest = narrow ? -149 : -1074, highest = narrow ? 127 : 1023;
    const int size = random_within(lowest + 110, highest - 80);
    for (int k = 0; k < count; k++) {
        double term = random_term(digits, size - 3, size);
        if (kind == WIDE)
            term = random_term(digits, size - 60, size + 60);
        else if (kind == CANCELLING && k % 8 > 1)
            term = k % 2 ? -terms[k - 1] : random_term(digits, size, size + 60);
        else if (kind == TIES)
            term = random_term(1, size - k % 3 * digits - 1, size - k % 3 * digits);
        else if (kind == TINY)
            term = random_term(digits, lowest, lowest + digits + 1);
        else if (kind == WITH_SPECIALS && random_below((uint64_t)count) == 0)
            term *= random_below(4) ? INFINITY : NAN;
        else if (kind >= ANY_FINITE)
            term = random_term(digits, size % 4 ? lowest : highest - 2, highest);
        terms[k] = narrow ? (float)term : term;
    }
}

void shuffle(void *items, size_t size, int count)
{
    char held[size];
    for (int k = count - 1; k > 0; k--) {
        char *last = (char *)items + k * size, *other = (char *)items + random_below((uint64_t)k + 1) * size;
        memcpy(held, last, size);
        memmove(last, other, size);
        memcpy(other, held, size);
    }
}

void nearly_fill_bins(uint64_t *cell, int64_t stride)
{
    for (int bin = 0; bin < 66; bin++) {
        const uint64_t carry = (uint64_t)(bin % 2 ? 1 : -1) * ((1 << 30) - 1);
        cell[bin * stride] += carry << 32;
        cell[(bin + 1) * stride] -= carry;
    }
}
