/* pairs.aeth by hand. Arrays are component-major. Each exported function clears `force`, sums into
 * it, and repeats that `runs` times. `scratch` has 4 * atoms doubles for each thread, and as many more. */
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define CUTOFF 2.5

typedef struct {
    int64_t pairs, atoms;
    double box;
    const double *pos;
    const int32_t *first, *second;
    double *force, *scratch;
} problem;

INLINE double nearest_image(double d, double box)
{
    return d - box * rint(d * (1 / box));
}

INLINE double force_over_distance(double r2)
{
    const double s2 = 1 / r2, s6 = s2 * s2 * s2;
    return (48 * s6 - 24) * s6 * s2;
}

/* Returns the squared distance. */
INLINE double separation(problem p, int64_t i, int64_t j, double d[3])
{
    for (int c = 0; c < 3; c++)
        d[c] = nearest_image(p.pos[c * p.atoms + i] - p.pos[c * p.atoms + j], p.box);
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}

INLINE void add_atomically(problem p, bool compensates, int64_t cell, double term)
{
    double old;
#pragma omp atomic capture
    {
        old = p.force[cell];
        p.force[cell] += term;
    }
    if (compensates) {
        const double sum = old + term, part = sum - old;
#pragma omp atomic
        p.scratch[cell] += (old - (sum - part)) + (term - part);
    }
}

INLINE void sum_atomically(problem p, bool compensates)
{
#pragma omp for schedule(static)
    for (int64_t cell = 0; cell < 3 * p.atoms; cell++)
        p.force[cell] = p.scratch[cell] = 0;
#pragma omp for schedule(static)
    for (int64_t k = 0; k < p.pairs; k++) {
        const int64_t i = p.first[k], j = p.second[k];
        double d[3];
        const double r2 = separation(p, i, j, d);
        if (r2 >= CUTOFF * CUTOFF)
            continue;
        const double scale = force_over_distance(r2);
        for (int c = 0; c < 3; c++) {
            add_atomically(p, compensates, c * p.atoms + i, scale * d[c]);
            add_atomically(p, compensates, c * p.atoms + j, -scale * d[c]);
        }
    }
    if (compensates) {
#pragma omp for schedule(static) nowait
        for (int64_t cell = 0; cell < 3 * p.atoms; cell++)
            p.force[cell] += p.scratch[cell];
    }
}

INLINE double *private_copy(problem p, int thread)
{
    return p.scratch + 4 * p.atoms * thread;
}

INLINE double *cleared_copy(problem p, int width)
{
    return memset(private_copy(p, omp_get_thread_num()), 0, (size_t)(width * p.atoms) * sizeof(double));
}

INLINE void merge_copies(problem p, int64_t atom_stride, int64_t component_stride)
{
    for (int thread = 0; thread < omp_get_num_threads(); thread++) {
        const double *copy = private_copy(p, thread);
        /* A static schedule gives each thread the same atoms every time. */
#pragma omp for simd schedule(static) nowait
        for (int64_t i = 0; i < p.atoms; i++)
            for (int c = 0; c < 3; c++)
                p.force[c * p.atoms + i] =
                    (thread ? p.force[c * p.atoms + i] : 0) + copy[i * atom_stride + c * component_stride];
    }
}

INLINE void sum_privately(problem p)
{
    double *own = cleared_copy(p, 3);
#pragma omp for schedule(static)
    for (int64_t k = 0; k < p.pairs; k++) {
        const int64_t i = p.first[k], j = p.second[k];
        double d[3];
        const double r2 = separation(p, i, j, d);
        if (r2 >= CUTOFF * CUTOFF)
            continue;
        const double scale = force_over_distance(r2);
        for (int c = 0; c < 3; c++) {
            own[c * p.atoms + i] += scale * d[c];
            own[c * p.atoms + j] -= scale * d[c];
        }
    }
    merge_copies(p, 1, p.atoms);
}

/* Atoms are repacked as (x, y, z, 0), so that one vector moves each, and a block of pairs goes
 * through separate gather, arithmetic and scatter loops. */
INLINE void sum_packed(problem p)
{
    enum { BLOCK = 64 };
    typedef double padded __attribute__((vector_size(32), may_alias));
    padded *own = (padded *)cleared_copy(p, 4), *pos = (padded *)private_copy(p, omp_get_num_threads());
#pragma omp for schedule(static)
    for (int64_t i = 0; i < p.atoms; i++)
        pos[i] = (padded){p.pos[i], p.pos[p.atoms + i], p.pos[2 * p.atoms + i], 0};
#pragma omp for schedule(static)
    for (int64_t start = 0; start < p.pairs; start += BLOCK) {
        const int32_t *first = p.first + start, *second = p.second + start;
        const int64_t length = p.pairs - start < BLOCK ? p.pairs - start : BLOCK;
        alignas(64) double d[4 * BLOCK], scale[BLOCK];
        for (int64_t k = 0; k < length; k++)
            ((padded *)d)[k] = pos[first[k]] - pos[second[k]];
#pragma omp simd
        for (int64_t k = 0; k < 4 * length; k++)
            d[k] = nearest_image(d[k], p.box);
#pragma omp simd
        for (int64_t k = 0; k < length; k++) {
            double r2 = 0;
            for (int c = 0; c < 4; c++)
                r2 += d[4 * k + c] * d[4 * k + c];
            scale[k] = r2 < CUTOFF * CUTOFF ? force_over_distance(r2) : 0;
        }
        for (int64_t k = 0; k < length; k++) {
            const padded force = scale[k] * ((padded *)d)[k];
            own[first[k]] += force;
            own[second[k]] -= force;
        }
    }
    merge_copies(p, 4, 1);
}

#define PEER(name, work) \
    void name(int64_t runs, int64_t pairs, int64_t atoms, double box, const double *pos, \
              const int32_t *first, const int32_t *second, double *force, double *scratch) \
    { \
        const problem p = {pairs, atoms, box, pos, first, second, force, scratch}; \
        while (runs--) { \
            _Pragma("omp parallel")(work); \
        } \
    }

PEER(plain_atomics, sum_atomically(p, false))
PEER(private_copies, sum_privately(p))
PEER(packed_copies, sum_packed(p))
#ifndef __FAST_MATH__ /* which would erase the two-sum */
PEER(compensated_atomics, sum_atomically(p, true))
#endif
