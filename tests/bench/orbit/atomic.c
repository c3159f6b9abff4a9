/* The orbit model as separate force terms that know nothing of each other: six OpenMP loops,
 * each adding atomically into a value and a residual. Fast-math would erase the two-sum. */
#include "peer.h"

INLINE vec3 scaled(double factor, vec3 v)
{
    return (vec3){factor * v.x, factor * v.y, factor * v.z};
}

INLINE vec3 minus(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE double dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE vec3 inverse_square(double strength, vec3 d)
{
    return scaled(strength / (dot(d, d) * sqrt(dot(d, d))), d);
}

INLINE vec3 oblateness(vec3 r)
{
    const double r2 = dot(r, r), q = 5 * r.z * r.z / r2;
    return scaled(-1.5 * J2 * MU * RE * RE / (r2 * r2 * sqrt(r2)),
                  (vec3){(1 - q) * r.x, (1 - q) * r.y, (3 - q) * r.z});
}

INLINE vec3 drag(vec3 r, vec3 v, double bc)
{
    const vec3 wind = {v.x + OMEGA * r.y, v.y - OMEGA * r.x, v.z};
    const double density = RHO0 * exp((RE + H0 - sqrt(dot(r, r))) * (1 / SCALE_HEIGHT));
    return scaled(-0.5 * bc * density * sqrt(dot(wind, wind)), wind);
}

INLINE vec3 radiation(vec3 r, double cr, const sky *s)
{
    const double along = dot(r, s->towards_sun);
    if (along < 0 && dot(r, r) - along * along < RE * RE)
        return (vec3){0, 0, 0};
    return inverse_square(-PRESSURE * AU * AU * cr, minus(s->sun, r));
}

INLINE void add(double *value, double *residual, double term)
{
    double old;
#pragma omp atomic capture
    {
        old = *value;
        *value += term;
    }
    const double sum = old + term, part = sum - old;
#pragma omp atomic
    *residual += (old - (sum - part)) + (term - part);
}

#define TERM_LOOP(expression) \
    _Pragma("omp parallel for schedule(static)") for (int64_t i = 0; i < n; i++) \
    { \
        const vec3 r = {state[i], state[n + i], state[2 * n + i]}, term = expression; \
        add(lanes + i, lanes + 3 * n + i, term.x); \
        add(lanes + n + i, lanes + 4 * n + i, term.y); \
        add(lanes + 2 * n + i, lanes + 5 * n + i, term.z); \
    }

/* `lanes` has three rows of values, then three of residuals. */
void forces(int64_t runs, int64_t n, const double *state, const sky *s, double *lanes)
{
    const vec3 sun_on_earth = inverse_square(MU_SUN, s->sun),
               moon_on_earth = inverse_square(MU_MOON, s->moon);
    while (runs--) {
#pragma omp parallel for schedule(static)
        for (int64_t i = 0; i < n; i++)
            for (int row = 0; row < 6; row++)
                lanes[row * n + i] = 0;
        TERM_LOOP(inverse_square(-MU, r))
        TERM_LOOP(oblateness(r))
        TERM_LOOP(drag(r, (vec3){state[3 * n + i], state[4 * n + i], state[5 * n + i]}, state[6 * n + i]))
        TERM_LOOP(minus(inverse_square(MU_SUN, minus(s->sun, r)), sun_on_earth))
        TERM_LOOP(minus(inverse_square(MU_MOON, minus(s->moon, r)), moon_on_earth))
        TERM_LOOP(radiation(r, state[7 * n + i], s))
    }
}
