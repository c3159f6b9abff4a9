/* A timing is the wall time of a batch of launches and a synchronisation. The two sides of a ratio take
 * turns, and the ratio is of their medians. */
#ifndef GPU_RACE_H
#define GPU_RACE_H

#include <time.h>

#include <cuda_runtime_api.h>

#include "require.h"

enum { ROUNDS = 7, BATCH = 5 };

static cudaStream_t stream;

#define WORK(name, ...) \
    static void name(void) \
    { \
        __VA_ARGS__; \
    }

static inline void check_cuda(int error)
{
    require(error == cudaSuccess, cudaGetErrorString((cudaError_t)error));
}

static inline double seconds_each(void (*work)(void))
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int k = 0; k < BATCH; k++)
        work();
    check_cuda(cudaStreamSynchronize(stream));
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec)) / BATCH;
}

static inline int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline void time_in_turns(int count, void (*const works[])(void), double medians[])
{
    double times[count][ROUNDS];
    for (int round = -1; round < ROUNDS; round++) /* the first only warms up */
        for (int k = 0; k < count; k++)
            times[k][round < 0 ? 0 : round] = seconds_each(works[k]);
    for (int k = 0; k < count; k++) {
        qsort(times[k], ROUNDS, sizeof(double), ascending);
        medians[k] = times[k][ROUNDS / 2];
    }
}

/* A target of 0 is none. */
static inline void print_ratio(const char *name, double own_time, const char *peer_name, double peer_time,
                               double target)
{
    const double speed = peer_time / own_time;
    printf("%-10s %9.3f ms  %-22s %9.3f ms  %5.2fx", name, 1e3 * own_time, peer_name, 1e3 * peer_time, speed);
    if (target > 0)
        printf("  target %.2fx %s", target, speed >= target ? "met" : "MISSED");
    putchar('\n');
}

/* Gives the peer's time. */
static inline double race(const char *name, void (*ours)(void), const char *peer_name, void (*theirs)(void),
                          double target)
{
    double medians[2];
    time_in_turns(2, (void (*const[])(void)){ours, theirs}, medians);
    print_ratio(name, medians[0], peer_name, medians[1], target);
    return medians[1];
}

#endif
