/* Times generated kernels beside a device copy and hand-written CUDA, after
 * checking that both compute the same thing. usage: bench [SAMPLES] */
#include <math.h>

#include "by_hand.h"
#include "lab.h"
#include "orbit.h"
#include "race.h"

enum { STEPS = 4 };

static int64_t samples;
static lab_model *lab;
static orbit_model *generated, *peer; /* the second only lends its arrays to the hand-written kernels */
static hand_orbit hand;
static void *copy_from, *copy_to;

static size_t copy_bytes(void)
{
    return (size_t)samples * 3 * sizeof(double);
}

WORK(copy, check_cuda(cudaMemcpyAsync(copy_to, copy_from, copy_bytes(), cudaMemcpyDefault, stream)))
WORK(scale, check(lab_scale(lab)))
WORK(advance, check(lab_advance(lab)))
WORK(evaluate, check(orbit_evaluate(generated)))
WORK(forces, check(orbit_forces(generated)))
WORK(propagate, check(orbit_propagate(generated)))
WORK(evaluate_by_hand, check_cuda(hand_evaluate(hand, stream)))
WORK(propagate_by_hand, check_cuda(hand_propagate(hand, stream)))

static void forces_by_hand(void)
{
    check_cuda(
        cudaMemsetAsync(hand.acc.data, 0, (size_t)(5 * hand.acc.pitch + samples) * sizeof(double), stream));
    check_cuda(hand_add_six_terms(hand, stream));
}

/* Circular orbits, 300 to 1300 km up, at any inclination. */
static orbit_model *place_satellites(aeth_context *context)
{
    orbit_model *model;
    check(orbit_create(context, &model));
    check(orbit_resize_sats(model, samples));
    check(orbit_set_steps(model, STEPS));
    AETH_SCOPED_VIEW(pos);
    AETH_SCOPED_VIEW(vel);
    AETH_SCOPED_VIEW(bc);
    AETH_SCOPED_VIEW(cr);
    check(orbit_open_pos(model, AETH_HOST_READ_WRITE, &pos));
    check(orbit_open_vel(model, AETH_HOST_OVERWRITE, &vel));
    check(orbit_open_bc(model, AETH_HOST_OVERWRITE, &bc));
    check(orbit_open_cr(model, AETH_HOST_OVERWRITE, &cr));
    uint64_t state = 1;
    for (int64_t i = 0; i < samples; i++) {
        const double radius = 6678 + 1000 * uniform(&state), speed = sqrt(398600.4418 / radius);
        const double node = 6.283 * uniform(&state), tilt = 3.141 * uniform(&state);
        AETH_AT(double, pos, i, 0) = radius * cos(node);
        AETH_AT(double, pos, i, 1) = radius * sin(node);
        AETH_AT(double, vel, i, 0) = -speed * cos(tilt) * sin(node);
        AETH_AT(double, vel, i, 1) = speed * cos(tilt) * cos(node);
        AETH_AT(double, vel, i, 2) = speed * sin(tilt);
        AETH_AT(double, bc, i, 0) = 0.02;
        AETH_AT(double, cr, i, 0) = 0.01;
    }
    return model;
}

/* Lends the peer's arrays to the hand-written kernels while `work` runs. */
static void with_peer(void (*work)(void))
{
    const int members[] = {orbit_member_pos, orbit_member_vel,   orbit_member_bc,
                           orbit_member_cr,  orbit_member_total, orbit_member_acc};
    aeth_array *arrays[] = {&hand.pos, &hand.vel, &hand.bc, &hand.cr, &hand.total, &hand.acc};
    aeth_view views[6];
    for (int k = 0; k < 6; k++) {
        check(aeth_open_lanes(orbit_instance(peer), members[k], AETH_DEVICE_READ_WRITE, &views[k]));
        *arrays[k] = (aeth_array){views[k].data, views[k].component_stride};
    }
    work();
    for (int k = 0; k < 6; k++)
        check(aeth_close(&views[k]));
}

/* `tolerance` is well below the effect of the weakest force, radiation pressure. */
static void require_agreement(int member, double tolerance)
{
    AETH_SCOPED_VIEW(ours);
    AETH_SCOPED_VIEW(theirs);
    check(aeth_open(orbit_instance(generated), member, AETH_HOST_READ, &ours));
    check(aeth_open(orbit_instance(peer), member, AETH_HOST_READ, &theirs));
    for (int c = 0; c < 3; c++)
        for (int64_t i = 0; i < samples; i++)
            require(fabs(AETH_AT(double, ours, i, c) - AETH_AT(double, theirs, i, c)) < tolerance,
                    "the hand-written kernels disagree with the generated ones");
}

WORK(run_each_once, evaluate(), evaluate_by_hand(), forces(), forces_by_hand(), propagate(),
     propagate_by_hand())

static void race_all(void)
{
    const double copy_time = race("scale", scale, "copy of as many bytes", copy, 0.85);
    race("advance", advance, "copy of as many bytes", copy, 0.85);
    race("evaluate", evaluate, "hand-written", evaluate_by_hand, 0);
    race("forces", forces, "six atomic kernels", forces_by_hand, 3);
    race("propagate", propagate, "hand-written", propagate_by_hand, 1);
    printf("%ld samples; the copy reads and writes %.0f GB/s in all\n", (long)samples,
           2e-9 * (double)copy_bytes() / copy_time);
}

int main(int argc, char **argv)
{
    samples = argc > 1 ? strtoll(argv[1], nullptr, 10) : 8000000; /* 192 MB to a vec3, beyond any cache */
    require(samples > 0, "usage: bench [SAMPLES]");
    aeth_context *context = require_gpu((aeth_options){.target = AETH_CUDA});
    stream = aeth_context_stream(context);
    check(lab_create(context, &lab));
    check(lab_resize_items(lab, samples));
    check(lab_set_gain(lab, 2));
    check(lab_advance(lab));
    check_cuda(cudaMalloc(&copy_from, copy_bytes()));
    check_cuda(cudaMalloc(&copy_to, copy_bytes()));
    check_cuda(cudaMemsetAsync(copy_from, 1, copy_bytes(), stream));
    generated = place_satellites(context);
    peer = place_satellites(context);
    hand = (hand_orbit){.count = samples, .dt = 10, .steps = STEPS};

    with_peer(run_each_once);
    require_agreement(orbit_member_total, 1e-15);
    require_agreement(orbit_member_acc, 1e-15);
    require_agreement(orbit_member_vel, 1e-12);
    with_peer(race_all);

    check(orbit_destroy(peer));
    check(orbit_destroy(generated));
    check(lab_destroy(lab));
    check_cuda(cudaFree(copy_from));
    check_cuda(cudaFree(copy_to));
    check(aeth_context_destroy(context));
    return 0;
}
