/* How the hand-written models share a step among threads. */
#ifndef BENCH_REPEAT_H
#define BENCH_REPEAT_H

#include <omp.h>
#include <stdint.h>

/* Calls part(begin, end, ...) on each thread's share of `count` items, or directly below `fewest`. */
#define REPEAT(runs, count, fewest, part, ...) \
    for (int64_t run = 0; run < (runs); run++) { \
        if ((count) < (fewest)) { \
            part(0, count, __VA_ARGS__); \
            continue; \
        } \
        _Pragma("omp parallel") \
            part((count) * omp_get_thread_num() / omp_get_num_threads(), \
                 (count) * (omp_get_thread_num() + 1) / omp_get_num_threads(), __VA_ARGS__); \
    }

#endif
