// Free to fuse multiply-adds and to use CUDA's own rsqrt and exp, as nvcc does by default.
#include "by_hand.h"

#include <math.h>

#define DEVICE static __device__ __forceinline__

struct vec3 {
    double x, y, z;
};

DEVICE vec3 operator+(vec3 a, vec3 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

DEVICE vec3 operator-(vec3 a, vec3 b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

DEVICE vec3 operator*(double s, vec3 a)
{
    return {s * a.x, s * a.y, s * a.z};
}

DEVICE double dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

DEVICE double inverse_cube(vec3 d)
{
    const double inverse = rsqrt(dot(d, d));
    return inverse * inverse * inverse;
}

DEVICE double &at(aeth_array array, int64_t sample, int component)
{
    return static_cast<double *>(array.data)[component * array.pitch + sample];
}

DEVICE vec3 load(aeth_array array, int64_t i)
{
    return {at(array, i, 0), at(array, i, 1), at(array, i, 2)};
}

DEVICE void store(aeth_array array, int64_t i, vec3 v)
{
    at(array, i, 0) = v.x;
    at(array, i, 1) = v.y;
    at(array, i, 2) = v.z;
}

constexpr double MU = 398600.4418, RE = 6378.137, J2 = 1.08262668e-3, OMEGA = 7.292115e-5, AU = 149597870.7;

// What is the same for all samples is worked out on the host.
struct body {
    vec3 position, direction, pull_on_earth;
    double gm;
};

struct arguments : hand_orbit {
    body sun, moon;
};

static body make_body(double gm, vec3 p)
{
    const double distance = sqrt(p.x * p.x + p.y * p.y + p.z * p.z), pull = gm / (distance * distance);
    const vec3 u = {p.x / distance, p.y / distance, p.z / distance};
    return {p, u, {pull * u.x, pull * u.y, pull * u.z}, gm};
}

DEVICE vec3 third_body(const body &b, vec3 r)
{
    const vec3 d = b.position - r;
    return b.gm * inverse_cube(d) * d - b.pull_on_earth;
}

template <int TERM> DEVICE vec3 term(const arguments &a, vec3 r, vec3 v, double bc, double cr)
{
    const double r2 = dot(r, r), inverse = rsqrt(r2), inverse2 = inverse * inverse;
    if (TERM == 0)
        return -MU * inverse2 * inverse * r;
    if (TERM == 1) {
        const double q = 5 * r.z * r.z * inverse2;
        return -1.5 * J2 * MU * RE * RE * (inverse2 * inverse2 * inverse) *
               vec3{(1 - q) * r.x, (1 - q) * r.y, (3 - q) * r.z};
    }
    if (TERM == 2) {
        const vec3 wind = {v.x + OMEGA * r.y, v.y - OMEGA * r.x, v.z};
        return -0.5 * 3.725e-9 * bc * exp((RE + 400 - r2 * inverse) * (1 / 58.515)) * sqrt(dot(wind, wind)) *
               wind;
    }
    if (TERM == 3 || TERM == 4)
        return third_body(TERM == 3 ? a.sun : a.moon, r);
    const double along = dot(r, a.sun.direction);
    const vec3 d = a.sun.position - r;
    return (along < 0 && r2 - along * along < RE * RE ? 0 : -4.56e-9 * AU * AU * cr * inverse_cube(d)) * d;
}

DEVICE vec3 acceleration(const arguments &a, vec3 r, vec3 v, double bc, double cr)
{
    return term<0>(a, r, v, bc, cr) + term<1>(a, r, v, bc, cr) + term<2>(a, r, v, bc, cr) +
           term<3>(a, r, v, bc, cr) + term<4>(a, r, v, bc, cr) + term<5>(a, r, v, bc, cr);
}

DEVICE int64_t sample()
{
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

static __global__ void evaluate(const arguments a)
{
    const int64_t i = sample();
    if (i < a.count)
        store(a.total, i, acceleration(a, load(a.pos, i), load(a.vel, i), at(a.bc, i, 0), at(a.cr, i, 0)));
}

DEVICE void add_compensated(aeth_array plane, int64_t i, int component, double addend)
{
    const double old = atomicAdd(&at(plane, i, component), addend);
    const double sum = __dadd_rn(old, addend), part = sum - old;
    atomicAdd(&at(plane, i, 3 + component), (old - (sum - part)) + __dadd_rn(addend, -part));
}

template <int TERM> static __global__ void add_term(const arguments a)
{
    const int64_t i = sample();
    if (i >= a.count)
        return;
    const vec3 force = term<TERM>(a, load(a.pos, i), load(a.vel, i), at(a.bc, i, 0), at(a.cr, i, 0));
    add_compensated(a.acc, i, 0, force.x);
    add_compensated(a.acc, i, 1, force.y);
    add_compensated(a.acc, i, 2, force.z);
}

static __global__ void propagate(const arguments a)
{
    const int64_t i = sample();
    if (i >= a.count)
        return;
    vec3 r = load(a.pos, i), v = load(a.vel, i);
    const double bc = at(a.bc, i, 0), cr = at(a.cr, i, 0), dt = a.dt, half = dt / 2, sixth = dt / 6;
    for (int step = 0; step < a.steps; step++) {
        const vec3 a1 = acceleration(a, r, v, bc, cr), v2 = v + half * a1;
        const vec3 a2 = acceleration(a, r + half * v, v2, bc, cr), v3 = v + half * a2;
        const vec3 a3 = acceleration(a, r + half * v2, v3, bc, cr), v4 = v + dt * a3;
        const vec3 a4 = acceleration(a, r + dt * v3, v4, bc, cr);
        r = r + sixth * (v + 2 * v2 + 2 * v3 + v4);
        v = v + sixth * (a1 + 2 * a2 + 2 * a3 + a4);
    }
    store(a.pos, i, r);
    store(a.vel, i, v);
}

static int launch(void (*kernel)(arguments), hand_orbit orbit, void *stream)
{
    const unsigned block = 256;
    arguments a = {orbit, make_body(1.32712440018e11, {2.65e7, -1.3275e8, -5.755e7}),
                   make_body(4902.800066, {-2.916e5, -2.667e5, -7.61e4})};
    void *slots[] = {&a};
    return cudaLaunchKernel(kernel, dim3(static_cast<unsigned>((orbit.count + block - 1) / block)),
                            dim3(block), slots, 0, static_cast<cudaStream_t>(stream));
}

int hand_evaluate(hand_orbit orbit, void *stream)
{
    return launch(evaluate, orbit, stream);
}

int hand_add_six_terms(hand_orbit orbit, void *stream)
{
    void (*const terms[])(arguments) = {add_term<0>, add_term<1>, add_term<2>,
                                        add_term<3>, add_term<4>, add_term<5>};
    int error = 0;
    for (int k = 0; k < 6 && !error; k++)
        error = launch(terms[k], orbit, stream);
    return error;
}

int hand_propagate(hand_orbit orbit, void *stream)
{
    return launch(propagate, orbit, stream);
}
