/* Runs a kernel's body over a domain, on OpenMP threads.
 *
 * Built plainly, a generated .c holds the module's descriptor and the kernels
 * for the best instruction set that the flags allow. With AETH_VARIANT it holds
 * only those kernels. AETH_WITH_AVX2, AETH_WITH_AVX512, AETH_WITH_NEON and AETH_WITH_CUDA
 * tell the plain build which other units it is linked with.
 */
#ifndef AETH_DRIVERS_CPU_H
#define AETH_DRIVERS_CPU_H

#include "drivers/arrays.h"
#include "fp_environment.h"

typedef void range_function(const aeth_launch_info *launch, const void *args, const aeth_work *work,
                            aeth_fault *fault);

/* The lanes `skipped` samples into a row that starts at i. */
AETH_INLINE lanes lanes_further(lanes i, i64 skipped)
{
    i.first += skipped;
    i.number += skipped;
    i.cell[0] += skipped;
    return i;
}

AETH_INLINE lanes at_most(i64 count, lanes i)
{
    if (count < AETH_LANES) {
        i.active = lt_i64v(lane_numbers(), splat_i64v(count));
        i.full = i.streaming = false;
    }
    return i;
}

AETH_INLINE void make_request(int sink, boolv mask, lanes i)
{
    if (any_boolv(mask))
        i.sinks[sink]->count = 1;
}

AETH_INLINE void run_worker(const aeth_launch_info *launch, const void *args, range_function *range,
                            int worker, aeth_fault *fault)
{
    aeth_work work = {0};
    if (launch->next_work) {
        while (launch->next_work(launch, worker, &work))
            range(launch, args, &work, fault);
        return;
    }
    const i64 count = launch->end - launch->begin;
    work.begin = launch->begin + (worker ? aeth_share_begin(count, worker, launch->threads) : 0);
    work.end =
        launch->begin + (launch->threads > 1 ? aeth_share_begin(count, worker + 1, launch->threads) : count);
    range(launch, args, &work, fault);
}

AETH_INLINE void merge_faults(aeth_fault *into, const aeth_fault *own)
{
    into->underflowed |= own->underflowed;
    if (own->ticket)
        keep_lowest_fault(into, own->sample, own->site, own->value);
}

/* Calls no omp_ function: with fewer threads than workers, as inside the
 * caller's own parallel region, a thread simply stands in for several. */
AETH_OUTLINE void run_workers(const aeth_launch_info *launch, const void *args, range_function *range,
                              aeth_fault *fault)
{
    const int workers = launch->threads;
#ifdef _OPENMP
#pragma omp parallel for num_threads(workers) schedule(static, 1)
#endif
    for (int worker = 0; worker < workers; worker++) {
        aeth_fault own = {0};
        const aeth_fp_environment saved = aeth_fp_enter();
        run_worker(launch, args, range, worker, &own);
        aeth_fp_leave(saved);
        if (own.ticket || own.underflowed) {
#ifdef _OPENMP
#pragma omp critical(aeth_fault)
#endif
            merge_faults(fault, &own);
        }
    }
}

/* A launch may come in parts, which share a ticket. */
AETH_OUTLINE void run_on_host(const aeth_launch_info *launch, const void *args, range_function *range,
                              int kernel)
{
    aeth_fault fault = {0}, *record = launch->fault;
    if (launch->threads > 1)
        run_workers(launch, args, range, &fault);
    else
        run_worker(launch, args, range, 0, &fault);
    fault.underflowed |= record->underflowed;
    record->underflowed = fault.underflowed;
    if (fault.ticket &&
        (!record->ticket || (record->ticket == launch->ticket && fault.sample < record->sample))) {
        fault.ticket = launch->ticket;
        fault.kernel = kernel;
        *record = fault;
    }
}

#define AETH_PREPARE(kernel) \
    AETH_OUTLINE void kernel##prepare(AETH_UNUSED const aeth_launch_info *launch, \
                                      AETH_UNUSED kernel##args *args)

/* A kernel is four macros deep. Each has other forms, in the drivers for grids, groups and refills.
 * <kernel>_take starts the samples in some lanes, which <kernel>_drain must have finished. */
#define AETH_TAKER(kernel) AETH_ARGUMENTS(kernel), AETH_UNUSED kernel##window *window
#define AETH_DIRECT(kernel) \
    typedef struct { \
        int count; \
    } kernel##window; \
    AETH_INLINE void kernel##take(AETH_TAKER(kernel), lanes i) \
    { \
        kernel##body(args, state, i); \
    } \
    AETH_INLINE void kernel##drain(AETH_TAKER(kernel)) \
    { \
    }

/* <kernel>_row takes adjacent samples. */
#define AETH_BY_LANES(kernel) \
    AETH_INLINE void kernel##row(AETH_TAKER(kernel), lanes i, i64 count) \
    { \
        for (i64 done = 0; done < count; done += AETH_LANES) \
            kernel##take(args, state, window, at_most(count - done, lanes_further(i, done))); \
    }

/* <kernel>_rows takes a piece of work. */
#define AETH_ROWS(kernel) \
    AETH_INLINE void kernel##rows(AETH_TAKER(kernel), AETH_UNUSED const aeth_launch_info *launch, i64 begin, \
                                  i64 end, AETH_UNUSED bool in_order, lanes i)
#define AETH_ON_SAMPLES(kernel) \
    AETH_ROWS(kernel) \
    { \
        kernel##row(args, state, window, lanes_further(i, begin), end - begin); \
    }

#define AETH_LARGEST_COPIED 1024
#define AETH_KERNEL(kernel, number, in_order) \
    AETH_OUTLINE void kernel##range(const aeth_launch_info *launch, const void *__restrict arguments, \
                                    const aeth_work *work, aeth_fault *fault) \
    { \
        /* No store can change a private copy, so addresses are worked out ahead of the loop. */ \
        kernel##args copy; \
        const kernel##args *args = (const kernel##args *)arguments; \
        if (sizeof copy <= AETH_LARGEST_COPIED) \
            copy = *args, args = &copy; \
        i64 rounds = 0; \
        const lanes i = {splat_boolv(true), true,           launch->streaming, \
                         .rounds = &rounds, .fault = fault, .sinks = work->sinks}; \
        kernel##state state; \
        kernel##window window; \
        window.count = 0; \
        kernel##begin(args, &state, i); \
        kernel##rows(args, &state, &window, launch, work->begin, work->end, in_order, i); \
        kernel##drain(args, &state, &window); \
        kernel##end(args, &state, i); \
        if (i.streaming) \
            finish_writes(); \
    } \
    static int kernel##entry(const aeth_launch_info *launch) \
    { \
        kernel##args args; \
        int status = 0; \
        const aeth_fp_environment saved = aeth_fp_enter(); \
        kernel##prepare(launch, &args); \
        if (launch->cuda) \
            status = launch->cuda(launch, &args); \
        else \
            run_on_host(launch, &args, kernel##range, number); \
        aeth_fp_leave(saved); \
        return status; \
    }

#if defined(AETH_TARGET_AVX512)
#define AETH_OWN_ENTRIES(module) module##avx512_entries
#elif defined(AETH_TARGET_AVX2)
#define AETH_OWN_ENTRIES(module) module##avx2_entries
#elif defined(AETH_TARGET_NEON)
#define AETH_OWN_ENTRIES(module) module##neon_entries
#else
#define AETH_OWN_ENTRIES(module) module##portable_entries
#endif

#if defined(AETH_TARGET_SINGLE)
#define AETH_PORTABLE_ENTRIES(module) module##portable_entries
#else
#define AETH_PORTABLE_ENTRIES(module) NULL
#endif
#if defined(AETH_TARGET_AVX2) || defined(AETH_WITH_AVX2)
#define AETH_AVX2_ENTRIES(module) module##avx2_entries
#else
#define AETH_AVX2_ENTRIES(module) NULL
#endif
#if defined(AETH_TARGET_AVX512) || defined(AETH_WITH_AVX512)
#define AETH_AVX512_ENTRIES(module) module##avx512_entries
#else
#define AETH_AVX512_ENTRIES(module) NULL
#endif
#if defined(AETH_TARGET_NEON) || defined(AETH_WITH_NEON)
#define AETH_NEON_ENTRIES(module) module##neon_entries
#else
#define AETH_NEON_ENTRIES(module) NULL
#endif
#if defined(AETH_WITH_CUDA)
#define AETH_CUDA_ENTRIES(module) module##cuda_entries
#define AETH_CUDA_SERVICES(module) (&module##cuda_services)
#else
#define AETH_CUDA_ENTRIES(module) NULL
#define AETH_CUDA_SERVICES(module) NULL
#endif

#define AETH_DECLARE_ENTRIES(module) \
    extern aeth_entry *const module##avx2_entries[], *const module##avx512_entries[], \
                                                         *const module##neon_entries[]; \
    extern aeth_cuda_entry *const module##cuda_entries[]; \
    extern const struct aeth_cuda_services module##cuda_services;
#define AETH_ALL_ENTRIES(module) \
    {AETH_PORTABLE_ENTRIES(module), AETH_AVX2_ENTRIES(module), AETH_AVX512_ENTRIES(module), \
     AETH_NEON_ENTRIES(module)}, \
        AETH_CUDA_ENTRIES(module)

#endif
