/* The orbit model as a careful C programmer writes it: fused by hand, subexpressions shared,
 * and shaped so that gcc vectorises it and calls libmvec's exp. */
#include "peer.h"

#include <omp.h>
#include <string.h>

enum { STEPS = 100, TILE = 80 };
static const double dt = 10;

INLINE void accelerate(double x, double y, double z, double vx, double vy, double vz, double bc, double cr,
                       const sky *s, double *ax, double *ay, double *az)
{
    const double r2 = x * x + y * y + z * z, inverse_r = 1 / sqrt(r2), inverse_r2 = inverse_r * inverse_r;
    const double density = exp((RE + H0 - r2 * inverse_r) * (1 / SCALE_HEIGHT));
    const double central = -MU * inverse_r * inverse_r2, zonal = (1.5 * J2 * RE * RE) * central * inverse_r2;
    const double gravity = central + zonal * (1 - 5 * z * z * inverse_r2);
    const double wx = vx + OMEGA * y, wy = vy - OMEGA * x;
    const double drag = (-0.5 * RHO0) * bc * sqrt(wx * wx + wy * wy + vz * vz) * density;
    const double sx = s->sun.x - x, sy = s->sun.y - y, sz = s->sun.z - z;
    const double mx = s->moon.x - x, my = s->moon.y - y, mz = s->moon.z - z;
    const double si = 1 / sqrt(sx * sx + sy * sy + sz * sz), mi = 1 / sqrt(mx * mx + my * my + mz * mz);
    const double along = x * s->towards_sun.x + y * s->towards_sun.y + z * s->towards_sun.z;
    const double full_light = (PRESSURE * AU * AU) * cr;
    const double light = ((along < 0) & (r2 - along * along < RE * RE)) ? 0 : full_light;
    const double sun = (MU_SUN - light) * (si * si * si), moon = MU_MOON * (mi * mi * mi);
    *ax = sun * sx - s->pull_on_earth.x + moon * mx + gravity * x + drag * wx;
    *ay = sun * sy - s->pull_on_earth.y + moon * my + gravity * y + drag * wy;
    *az = sun * sz - s->pull_on_earth.z + moon * mz + (gravity + 2 * zonal) * z + drag * vz;
}

static void evaluate_range(int64_t n, int64_t begin, int64_t end, const double *restrict state,
                           const sky *restrict s, double *restrict out)
{
#pragma omp simd
    for (int64_t i = begin; i < end; i++) {
        double ax, ay, az;
        accelerate(state[i], state[n + i], state[2 * n + i], state[3 * n + i], state[4 * n + i],
                   state[5 * n + i], state[6 * n + i], state[7 * n + i], s, &ax, &ay, &az);
        out[i] = ax, out[n + i] = ay, out[2 * n + i] = az;
    }
}

void evaluate(int64_t runs, int64_t n, const double *state, const sky *s, double *out)
{
    while (runs--) {
#pragma omp parallel
        {
            const int64_t threads = omp_get_num_threads(), share = ((n + threads - 1) / threads + 15) & ~15L;
            const int64_t begin = share * omp_get_thread_num();
            evaluate_range(n, begin, begin + share < n ? begin + share : n, state, s, out);
        }
    }
}

/* A tile stays in the first-level cache for all steps, and the sample loop is innermost. */
INLINE void propagate_tile(int64_t n, double *state, const sky s)
{
    alignas(64) double start[8][TILE], stage[6][TILE], sum[6][TILE];
    for (int c = 0; c < 8; c++)
        memcpy(start[c], state + c * n, sizeof start[c]);
    memcpy(stage, start, sizeof stage);
    memcpy(sum, start, sizeof sum);
    for (int step = 0; step < STEPS; step++) {
        for (int k = 0; k < 4; k++) {
            const double weight = k % 3 ? dt / 3 : dt / 6, reach = k < 2 ? dt / 2 : dt;
#pragma omp simd
            for (int i = 0; i < TILE; i++) {
                const double vx = stage[3][i], vy = stage[4][i], vz = stage[5][i];
                double ax, ay, az;
                accelerate(stage[0][i], stage[1][i], stage[2][i], vx, vy, vz, start[6][i], start[7][i], &s,
                           &ax, &ay, &az);
#define ADVANCE(c, slope) sum[c][i] += weight * (slope), stage[c][i] = start[c][i] + reach * (slope)
                ADVANCE(0, vx), ADVANCE(1, vy), ADVANCE(2, vz), ADVANCE(3, ax), ADVANCE(4, ay),
                    ADVANCE(5, az);
            }
        }
        for (int c = 0; c < 6; c++)
#pragma omp simd
            for (int i = 0; i < TILE; i++)
                start[c][i] = stage[c][i] = sum[c][i];
    }
    for (int c = 0; c < 6; c++)
        memcpy(state + c * n, start[c], sizeof start[c]);
}

/* TILE must divide n. */
void propagate(int64_t runs, int64_t n, double *state, const sky *s)
{
    while (runs--) {
#pragma omp parallel for schedule(static)
        for (int64_t begin = 0; begin < n; begin += TILE)
            propagate_tile(n, state + begin, *s);
    }
}
