/* The eight models by hand. Arrays are component-major, and each function repeats its step `runs` times. */
#include "../models/repeat.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static double square(double x)
{
    return x * x;
}

/* The weights are over a common denominator, which leaves one division. */
static inline double weno_slope(double a, double b, double c, double d, double e)
{
    const double left = square(13. / 12 * square(a - 2 * b + c) + square(a - 4 * b + 3 * c) / 4 + 1e-6),
                 middle = square(13. / 12 * square(b - 2 * c + d) + square(b - d) / 4 + 1e-6),
                 right = square(13. / 12 * square(c - 2 * d + e) + square(3 * c - 4 * d + e) / 4 + 1e-6);
    const double w0 = 0.1 * middle * right, w1 = 0.6 * left * right, w2 = 0.3 * left * middle;
    return (w0 * (2 * a - 7 * b + 11 * c) + w1 * (-b + 5 * c + 2 * d) + w2 * (2 * c + 5 * d - e)) /
           (6 * (w0 + w1 + w2));
}

static void weno_part(int64_t begin, int64_t end, const double *phi, const double *speed,
                      double *restrict next)
{
#pragma omp simd
    for (int64_t i = begin + 3; i < end + 3; i++) {
        const double a = phi[i - 2] - phi[i - 3], b = phi[i - 1] - phi[i - 2], c = phi[i] - phi[i - 1],
                     d = phi[i + 1] - phi[i], e = phi[i + 2] - phi[i + 1], f = phi[i + 3] - phi[i + 2];
        const int ahead = speed[i] > 0;
        const double slope =
            weno_slope(ahead ? a : f, ahead ? b : e, ahead ? c : d, ahead ? d : c, ahead ? e : b);
        next[i] = phi[i] - 0.4 * speed[i] * slope;
    }
}

void weno(int64_t runs, int64_t n, const double *phi, const double *speed, double *next)
{
    for (int k = 0; k < 3; k++) {
        next[k] = phi[k];
        next[n - 1 - k] = phi[n - 1 - k];
    }
    REPEAT(runs, n - 6, 1500, weno_part, phi, speed, next)
}

/* The first thread adds to `density`, and each other to its own square of `spare`. */
static void deposit_part(int64_t begin, int64_t end, int64_t n, int64_t side, const double *pos,
                         const double *charge, double *density, double *spare)
{
    const int64_t cells = side * side, thread = omp_get_thread_num(), threads = omp_get_num_threads();
    double *own = thread ? spare + (thread - 1) * cells : density;
    memset(own, 0, (size_t)cells * sizeof *own);
    for (int64_t i = begin; i < end; i++) {
        const int64_t x = (int64_t)pos[i], y = (int64_t)pos[n + i];
        const int64_t right = x + 1 == side ? 0 : x + 1, up = y + 1 == side ? 0 : y + 1;
        const double fx = pos[i] - (double)x, above = charge[i] * (pos[n + i] - (double)y),
                     below = charge[i] - above;
        own[y * side + x] += below * (1 - fx);
        own[y * side + right] += below * fx;
        own[up * side + x] += above * (1 - fx);
        own[up * side + right] += above * fx;
    }
    if (threads == 1)
        return;
#pragma omp barrier
    for (int64_t other = 0; other < threads - 1; other++)
        for (int64_t at = cells * thread / threads; at < cells * (thread + 1) / threads; at++)
            density[at] += spare[other * cells + at];
}

void deposit(int64_t runs, int64_t n, int64_t side, const double *pos, const double *charge, double *density)
{
    double *spare = malloc((size_t)(omp_get_max_threads() * side * side) * sizeof *spare);
    if (!spare)
        abort();
    REPEAT(runs, n, 1000, deposit_part, n, side, pos, charge, density, spare)
    free(spare);
}

static double between(double low, double high, double fraction)
{
    return low + fraction * (high - low);
}

/* Each node holds its three components and a spare, and each axis ends with a copy of its first layer. */
static void trilinear_part(int64_t begin, int64_t end, int64_t n, int64_t side, const double *flow,
                           const double *pos, double *restrict vel)
{
    const int64_t row = 4 * (side + 1), layer = row * (side + 1);
    for (int64_t i = begin; i < end; i++) {
        const int64_t x = (int64_t)pos[i], y = (int64_t)pos[n + i], z = (int64_t)pos[2 * n + i];
        const double fx = pos[i] - (double)x, fy = pos[n + i] - (double)y, fz = pos[2 * n + i] - (double)z;
        const double *low = flow + 4 * x + row * y + layer * z, *high = low + layer;
        double found[4];
#pragma omp simd
        for (int k = 0; k < 4; k++)
            found[k] = between(
                between(between(low[k], low[k + 4], fx), between(low[row + k], low[row + k + 4], fx), fy),
                between(between(high[k], high[k + 4], fx), between(high[row + k], high[row + k + 4], fx), fy),
                fz);
        for (int k = 0; k < 3; k++)
            vel[k * n + i] = found[k];
    }
}

void trilinear(int64_t runs, int64_t n, int64_t side, const double *flow, const double *pos, double *vel)
{
    REPEAT(runs, n, 500, trilinear_part, n, side, flow, pos, vel)
}

static void sparse_part(int64_t begin, int64_t end, const int32_t *starts, const int32_t *column,
                        const double *value, const double *x, double *restrict y)
{
    for (int64_t i = begin; i < end; i++) {
        double total = 0;
        /* Rows this short are faster without SIMD. */
#pragma omp simd simdlen(1) reduction(+ : total)
        for (int k = starts[i]; k < starts[i + 1]; k++)
            total += value[k] * x[column[k]];
        y[i] = total;
    }
}

void sparse(int64_t runs, int64_t n, const int32_t *starts, const int32_t *column, const double *value,
            const double *x, double *y)
{
    REPEAT(runs, n, 500, sparse_part, starts, column, value, x, y)
}

/* gcc would join the sine and cosine of one angle into a call that it cannot vectorise. */
static double cosine(double angle)
{
    return sin(angle + 1.5707963267948966);
}

/* A block of bodies iterates together, until the last has converged. */
static void anomaly_part(int64_t begin, int64_t end, int64_t n, const double *axis,
                         const double *eccentricity, const double *mean, double *restrict pos)
{
    enum { BLOCK = 64 };
    for (int64_t first = begin; first < end; first += BLOCK) {
        const int64_t size = end - first < BLOCK ? end - first : BLOCK;
        const double *e = eccentricity + first, *m = mean + first;
        double angle[BLOCK], largest = 1;
#pragma omp simd simdlen(8)
        for (int64_t k = 0; k < size; k++)
            angle[k] = m[k] + e[k] * sin(m[k]);
        for (int tries = 0; largest > 1e-10 && tries < 30; tries++) {
            largest = 0;
#pragma omp simd simdlen(8) reduction(max : largest)
            for (int64_t k = 0; k < size; k++) {
                const double change =
                    (angle[k] - e[k] * sin(angle[k]) - m[k]) / (1 - e[k] * cosine(angle[k]));
                angle[k] -= change;
                largest = fmax(largest, fabs(change));
            }
        }
#pragma omp simd simdlen(8)
        for (int64_t k = 0; k < size; k++) {
            pos[first + k] = axis[first + k] * (cosine(angle[k]) - e[k]);
            pos[n + first + k] = axis[first + k] * sqrt(1 - e[k] * e[k]) * sin(angle[k]);
        }
    }
}

void anomaly(int64_t runs, int64_t n, const double *axis, const double *eccentricity, const double *mean,
             double *pos)
{
    REPEAT(runs, n, 300, anomaly_part, n, axis, eccentricity, mean, pos)
}

static void survey_part(int64_t begin, int64_t end, int64_t n, const double *mass, const double *vel,
                        double *energy, double *fastest)
{
    double twice = 0, highest = 0;
    for (int64_t i = begin; i < end; i++) {
        const double speed2 = square(vel[i]) + square(vel[n + i]) + square(vel[2 * n + i]);
        twice += mass[i] * speed2;
        highest = fmax(highest, speed2);
    }
    if (end - begin == n) {
        *energy = twice / 2;
        *fastest = sqrt(highest);
        return;
    }
#pragma omp critical
    {
        *energy += twice / 2;
        *fastest = fmax(*fastest, sqrt(highest));
    }
}

void survey(int64_t runs, int64_t n, const double *mass, const double *vel, double *energy, double *fastest)
{
    while (runs-- > 0) {
        *energy = *fastest = 0;
        REPEAT(1, n, 10000, survey_part, n, mass, vel, energy, fastest)
    }
}

/* Each array is a square with one layer of ghosts, which are current. */
static void reaction_part(int64_t begin, int64_t end, int64_t side, const float *u, const float *v,
                          float *restrict next_u, float *restrict next_v)
{
    const int64_t row = side + 2;
    for (int64_t y = begin + 1; y <= end; y++) {
#pragma omp simd
        for (int64_t at = y * row + 1; at <= y * row + side; at++) {
            const float spread_u = u[at + 1] + u[at - 1] + u[at + row] + u[at - row] - 4 * u[at];
            const float spread_v = v[at + 1] + v[at - 1] + v[at + row] + v[at - row] - 4 * v[at];
            const float rate = u[at] * v[at] * v[at];
            next_u[at] = u[at] + 0.2F * spread_u - rate + 0.037F * (1 - u[at]);
            next_v[at] = v[at] + 0.1F * spread_v + rate - 0.097F * v[at];
        }
    }
}

void reaction(int64_t runs, int64_t side, const float *u, const float *v, float *next_u, float *next_v)
{
    REPEAT(runs, side, 80, reaction_part, side, u, v, next_u, next_v)
}

/* Each atom's 32 neighbours are adjacent, with its own number in place of those that it lacks. */
static void argon_part(int64_t begin, int64_t end, int64_t n, double box, const double *pos,
                       const int32_t *neighbour, double *restrict force)
{
    const double *x = pos, *y = pos + n, *z = pos + 2 * n;
    for (int64_t i = begin; i < end; i++) {
        double near[3][32], fx = 0, fy = 0, fz = 0;
        /* Fetching in a narrow loop of its own is faster than the gather instruction. */
#pragma omp simd simdlen(8)
        for (int k = 0; k < 32; k++) {
            const int32_t j = neighbour[32 * i + k];
            near[0][k] = x[j];
            near[1][k] = y[j];
            near[2][k] = z[j];
        }
        for (int k = 0; k < 32; k++) {
            double dx = x[i] - near[0][k], dy = y[i] - near[1][k], dz = z[i] - near[2][k];
            dx -= box * rint(dx / box);
            dy -= box * rint(dy / box);
            dz -= box * rint(dz / box);
            const double r2 = dx * dx + dy * dy + dz * dz;
            const double inverse2 = 1 / fmax(r2, 1e-6), inverse6 = inverse2 * inverse2 * inverse2;
            const double push = r2 < 2.1 * 2.1 ? 24 * inverse2 * inverse6 * (2 * inverse6 - 1) : 0;
            fx += push * dx;
            fy += push * dy;
            fz += push * dz;
        }
        force[i] = fx;
        force[n + i] = fy;
        force[2 * n + i] = fz;
    }
}

void argon(int64_t runs, int64_t n, double box, const double *pos, const int32_t *neighbour, double *force)
{
    REPEAT(runs, n, 100, argon_part, n, box, pos, neighbour, force)
}
