/* The five models by hand. Arrays are component-major, and each function repeats its step `runs` times. */
#include "repeat.h"

#include <math.h>
#include <stdint.h>

static int clamped(int value, int high)
{
    return value < 0 ? 0 : value > high ? high : value;
}

/* The particles are sorted by cell, so three cells in a row are one run of them. */
static void sph_part(int64_t begin, int64_t end, int64_t n, int64_t side, const int32_t *starts,
                     const double *pos, const double *mass, double *restrict density)
{
    const double *x = pos, *y = pos + n, *z = pos + 2 * n;
    const int last = (int)side - 1;
    for (int64_t i = begin; i < end; i++) {
        double total = 0;
        for (int cz = clamped((int)z[i] - 1, last); cz <= clamped((int)z[i] + 1, last); cz++) {
            for (int cy = clamped((int)y[i] - 1, last); cy <= clamped((int)y[i] + 1, last); cy++) {
                const int32_t *row = starts + side * (cy + side * cz);
                const int first = row[clamped((int)x[i] - 1, last)],
                          past = row[clamped((int)x[i] + 1, last) + 1];
                for (int j = first; j < past; j++) {
                    const double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
                    const double q = sqrt(dx * dx + dy * dy + dz * dz), gap = fmax(1 - q, 0);
                    total += mass[j] * gap * gap * gap * gap * (1 + 4 * q);
                }
            }
        }
        density[i] = 21 / (2 * 3.141592653589793) * total;
    }
}

void sph(int64_t runs, int64_t n, int64_t side, const int32_t *starts, const double *pos, const double *mass,
         double *density)
{
    REPEAT(runs, n, 100, sph_part, n, side, starts, pos, mass, density)
}

static void springs_part(int64_t begin, int64_t end, int64_t n, const double *pos, const double *vel,
                         const int32_t *neighbour, const double *rest, double *restrict force)
{
#pragma omp simd
    for (int64_t i = begin; i < end; i++) {
        double fx = 0, fy = 0, fz = 0;
#pragma GCC unroll 6
        for (int k = 0; k < 6; k++) {
            const int32_t j = neighbour[k * n + i];
            const double dx = pos[j] - pos[i], dy = pos[n + j] - pos[n + i],
                         dz = pos[2 * n + j] - pos[2 * n + i];
            const double length = sqrt(dx * dx + dy * dy + dz * dz), inverse = 1 / length;
            const double closing = (vel[j] - vel[i]) * dx + (vel[n + j] - vel[n + i]) * dy +
                                   (vel[2 * n + j] - vel[2 * n + i]) * dz;
            const double pull = (50 * (length - rest[k * n + i]) + 0.3 * closing * inverse) * inverse;
            fx += pull * dx;
            fy += pull * dy;
            fz += pull * dz;
        }
        force[i] = fx;
        force[n + i] = fy;
        force[2 * n + i] = fz;
    }
}

void springs(int64_t runs, int64_t n, const double *pos, const double *vel, const int32_t *neighbour,
             const double *rest, double *force)
{
    REPEAT(runs, n, 500, springs_part, n, pos, vel, neighbour, rest, force)
}

static void boris_part(int64_t begin, int64_t end, int64_t n, float *restrict pos, float *restrict momentum,
                       const float *e, const float *b)
{
    const float half = 0.005F;
#pragma omp simd
    for (int64_t i = begin; i < end; i++) {
        float ux = momentum[i] + half * e[i], uy = momentum[n + i] + half * e[n + i],
              uz = momentum[2 * n + i] + half * e[2 * n + i];
        const float scale = half / sqrtf(1 + ux * ux + uy * uy + uz * uz);
        const float tx = scale * b[i], ty = scale * b[n + i], tz = scale * b[2 * n + i];
        const float s = 2 / (1 + tx * tx + ty * ty + tz * tz);
        const float vx = ux + uy * tz - uz * ty, vy = uy + uz * tx - ux * tz, vz = uz + ux * ty - uy * tx;
        ux += s * (vy * tz - vz * ty) + half * e[i];
        uy += s * (vz * tx - vx * tz) + half * e[n + i];
        uz += s * (vx * ty - vy * tx) + half * e[2 * n + i];
        const float drift = 2 * half / sqrtf(1 + ux * ux + uy * uy + uz * uz);
        momentum[i] = ux;
        momentum[n + i] = uy;
        momentum[2 * n + i] = uz;
        pos[i] += drift * ux;
        pos[n + i] += drift * uy;
        pos[2 * n + i] += drift * uz;
    }
}

void boris(int64_t runs, int64_t n, float *pos, float *momentum, const float *e, const float *b)
{
    REPEAT(runs, n, 5000, boris_part, n, pos, momentum, e, b)
}

/* Each component is a square with one layer of ghosts, which are current. */
static void boltzmann_part(int64_t begin, int64_t end, int64_t side, const double *f, double *restrict next)
{
    static const int ex[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, ey[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    static const double parts[9] = {16, 4, 4, 4, 4, 1, 1, 1, 1};
    const int64_t row = side + 2, plane = row * row;
    for (int64_t y = begin + 1; y <= end; y++) {
#pragma GCC ivdep
        for (int64_t at = y * row + 1; at <= y * row + side; at++) {
            double g[9], density = 0, ux = 0, uy = 0;
#pragma GCC unroll 9
            for (int q = 0; q < 9; q++) {
                g[q] = f[q * plane + at - ex[q] - ey[q] * row];
                density += g[q];
                ux += ex[q] * g[q];
                uy += ey[q] * g[q];
            }
            ux /= density;
            uy /= density;
#pragma GCC unroll 9
            for (int q = 0; q < 9; q++) {
                const double along = 3 * (ex[q] * ux + ey[q] * uy);
                const double balanced =
                    parts[q] / 36 * density * (1 + along + along * along / 2 - 1.5 * (ux * ux + uy * uy));
                next[q * plane + at] = g[q] + 1.7 * (balanced - g[q]);
            }
        }
    }
}

void boltzmann(int64_t runs, int64_t side, const double *f, double *next)
{
    REPEAT(runs, side, 50, boltzmann_part, side, f, next)
}

static void table_part(int64_t begin, int64_t end, int64_t knots, const double *log_value,
                       const double *energy, double *restrict value)
{
#pragma omp simd
    for (int64_t i = begin; i < end; i++) {
        const double place = fmin(fmax(log10(energy[i]) * 400, 0), (double)knots - 1.001);
        const int k = (int)place;
        value[i] = exp(log_value[k] + (place - k) * (log_value[k + 1] - log_value[k]));
    }
}

void table(int64_t runs, int64_t n, int64_t knots, const double *log_value, const double *energy,
           double *value)
{
    REPEAT(runs, n, 2000, table_part, knots, log_value, energy, value)
}
