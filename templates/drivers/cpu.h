/* Runs a kernel's body over a domain, on OpenMP threads.
 *
 * Built plainly, a generated .c holds the module's descriptor and the kernels
 * for the best instruction set that the flags allow. With AETH_VARIANT it holds
 * only those kernels. AETH_WITH_AVX2, AETH_WITH_AVX512 and AETH_WITH_CUDA tell
 * the plain build which other units it is linked with.
 */
#ifndef AETH_DRIVERS_CPU_H
#define AETH_DRIVERS_CPU_H

#include "drivers/arrays.h"
#include "fp_environment.h"

typedef void range_function(const void *args, const aeth_work *work, bool streaming, aeth_fault *fault);

AETH_INLINE lanes full_lanes_at(i64 first, const aeth_work *work, bool streaming, aeth_fault *fault)
{
    return (lanes){splat_boolv(true), true, streaming, .first = first, .fault = fault, .sinks = work->sinks};
}

AETH_INLINE lanes lanes_at(i64 first, const aeth_work *work, bool streaming, aeth_fault *fault)
{
    lanes i = full_lanes_at(first, work, streaming, fault);
    if (work->end - first < AETH_LANES) {
        i.active = lt_i64v(lane_numbers(), splat_i64v(work->end - first));
        i.full = i.streaming = false;
    }
    return i;
}

AETH_INLINE void ask_to_clear(int sink, boolv mask, lanes i)
{
    if (any_boolv(mask))
        i.sinks[sink]->count = 1;
}

AETH_INLINE void run_worker(const aeth_launch_info *launch, const void *args, range_function *range,
                            int worker, i64 count, aeth_fault *fault)
{
    aeth_work work = {0};
    if (launch->next_work) {
        while (launch->next_work(launch, worker, &work))
            range(args, &work, launch->streaming, fault);
        return;
    }
    work.begin = worker ? aeth_share_begin(count, worker, launch->threads) : 0;
    work.end = launch->threads > 1 ? aeth_share_begin(count, worker + 1, launch->threads) : count;
    range(args, &work, launch->streaming, fault);
}

/* Calls no omp_ function: with fewer threads than workers, as inside the
 * caller's own parallel region, a thread simply stands in for several. */
AETH_OUTLINE void run_workers(const aeth_launch_info *launch, const void *args, range_function *range,
                              i64 count, aeth_fault *fault)
{
    const int workers = launch->threads;
#ifdef _OPENMP
#pragma omp parallel for num_threads(workers) schedule(static, 1)
#endif
    for (int worker = 0; worker < workers; worker++) {
        aeth_fault own = {0};
        const aeth_fp_environment saved = aeth_fp_enter();
        run_worker(launch, args, range, worker, count, &own);
        aeth_fp_leave(saved);
        if (own.ticket) {
#ifdef _OPENMP
#pragma omp critical(aeth_fault)
#endif
            keep_lowest_fault(fault, own.sample, own.site, own.value);
        }
    }
}

AETH_OUTLINE void run_on_host(const aeth_launch_info *launch, const void *args, range_function *range,
                              int kernel, i64 count)
{
    aeth_fault fault = {0};
    if (launch->threads > 1)
        run_workers(launch, args, range, count, &fault);
    else
        run_worker(launch, args, range, 0, count, &fault);
    if (fault.ticket && !launch->fault->ticket) {
        fault.ticket = launch->ticket;
        fault.kernel = kernel;
        *launch->fault = fault;
    }
}

#define AETH_PREPARE(kernel) \
    AETH_OUTLINE void kernel##prepare(AETH_UNUSED const aeth_launch_info *launch, \
                                      AETH_UNUSED kernel##args *args)

/* A short body gets a second copy for full vectors, where every mask folds away. */
#define AETH_KERNEL(kernel, number, domain, is_short) \
    AETH_OUTLINE void kernel##range(const void *__restrict arguments, const aeth_work *given, \
                                    bool streaming, aeth_fault *fault) \
    { \
        const kernel##args *args = (const kernel##args *)arguments; \
        const aeth_work work = *given; \
        kernel##state state; \
        kernel##begin(args, &state, lanes_at(work.begin, &work, false, fault)); \
        i64 first = work.begin; \
        for (; AETH_LANES > 1 && (is_short) && first <= work.end - AETH_LANES; first += AETH_LANES) \
            kernel##body(args, &state, full_lanes_at(first, &work, streaming, fault)); \
        for (; first < work.end; first += AETH_LANES) \
            kernel##body(args, &state, lanes_at(first, &work, streaming, fault)); \
        kernel##end(args, &state, lanes_at(work.begin, &work, false, fault)); \
        if (streaming) \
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
            run_on_host(launch, &args, kernel##range, number, launch->counts[domain]); \
        aeth_fp_leave(saved); \
        return status; \
    }

#if defined(AETH_TARGET_AVX512)
#define AETH_OWN_ENTRIES(module) module##avx512_entries
#elif defined(AETH_TARGET_AVX2)
#define AETH_OWN_ENTRIES(module) module##avx2_entries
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
#if defined(AETH_WITH_CUDA)
#define AETH_CUDA_ENTRIES(module) module##cuda_entries
#else
#define AETH_CUDA_ENTRIES(module) NULL
#endif

#define AETH_DECLARE_ENTRIES(module) \
    extern aeth_entry *const module##avx2_entries[], *const module##avx512_entries[]; \
    extern aeth_cuda_entry *const module##cuda_entries[];
#define AETH_ALL_ENTRIES(module) \
    {AETH_PORTABLE_ENTRIES(module), AETH_AVX2_ENTRIES(module), AETH_AVX512_ENTRIES(module)}, \
        AETH_CUDA_ENTRIES(module)

#endif
