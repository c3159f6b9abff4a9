/* What the C peers of the orbit model share. Arrays are component-major: `state` has the
 * rows x y z vx vy vz bc cr. Each exported function repeats its work `runs` times. */
#ifndef BENCH_ORBIT_PEER_H
#define BENCH_ORBIT_PEER_H

#include <math.h>
#include <stdint.h>

#define MU 398600.4418
#define RE 6378.137
#define J2 1.08262668e-3
#define OMEGA 7.292115e-5
#define RHO0 3.725e-9
#define H0 400.0
#define SCALE_HEIGHT 58.515
#define MU_SUN 1.32712440018e11
#define MU_MOON 4902.800066
#define AU 149597870.7
#define PRESSURE 4.56e-9

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    double x, y, z;
} vec3;

/* What is the same for all samples, worked out once by the caller. */
typedef struct {
    vec3 sun, moon;
    vec3 pull_on_earth; /* of both */
    vec3 towards_sun;
} sky;

#endif
