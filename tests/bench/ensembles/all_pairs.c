/* Softened all-pairs gravity in plain C, vectorised either way round. Arrays are component-major. */
#include <math.h>
#include <stdint.h>

enum { TILE = 32 }; /* divides the count */

void across_sources(int64_t runs, int64_t n, const double *restrict pos, const double *restrict mass,
                    double softening2, double *restrict acc)
{
    while (runs-- > 0) {
#pragma omp parallel for schedule(static)
        for (int64_t i = 0; i < n; i++) {
            double ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
            for (int64_t j = 0; j < n; j++) {
                const double x = pos[j] - pos[i], y = pos[n + j] - pos[n + i],
                             z = pos[2 * n + j] - pos[2 * n + i];
                const double r2 = softening2 + x * x + y * y + z * z, pull = mass[j] / (r2 * sqrt(r2));
                ax += pull * x;
                ay += pull * y;
                az += pull * z;
            }
            acc[i] = ax;
            acc[n + i] = ay;
            acc[2 * n + i] = az;
        }
    }
}

void across_targets(int64_t runs, int64_t n, const double *restrict pos, const double *restrict mass,
                    double softening2, double *restrict acc)
{
    while (runs-- > 0) {
#pragma omp parallel for schedule(static)
        for (int64_t first = 0; first < n; first += TILE) {
            double sums[3][TILE] = {{}};
            for (int64_t j = 0; j < n; j++) {
#pragma omp simd
                for (int64_t k = 0; k < TILE; k++) {
                    const int64_t i = first + k;
                    const double x = pos[j] - pos[i], y = pos[n + j] - pos[n + i],
                                 z = pos[2 * n + j] - pos[2 * n + i];
                    const double r2 = softening2 + x * x + y * y + z * z, pull = mass[j] / (r2 * sqrt(r2));
                    sums[0][k] += pull * x;
                    sums[1][k] += pull * y;
                    sums[2][k] += pull * z;
                }
            }
            for (int k = 0; k < 3 * TILE; k++)
                acc[k / TILE * n + first + k % TILE] = sums[k / TILE][k % TILE];
        }
    }
}
