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

typedef void range_function(const void *args, i64 begin, i64 end, bool streaming, aeth_fault *fault);

AETH_INLINE lanes lanes_at(i64 first, i64 end, bool streaming, aeth_fault *fault)
{
    const bool full = end - first >= AETH_LANES;
    const boolv active = full ? splat_boolv(true) : lt_i64v(lane_numbers(), splat_i64v(end - first));
    return (lanes){first, active, full, streaming && full, fault};
}

/* Calls no omp_ function: with fewer threads than shares, as inside the
 * caller's own parallel region, a thread simply takes several. */
AETH_OUTLINE void run_shares(const aeth_launch_info *launch, const void *args, range_function *range,
                             i64 count, aeth_fault *fault)
{
    const int shares = launch->threads;
#ifdef _OPENMP
#pragma omp parallel for num_threads(shares) schedule(static, 1)
#endif
    for (int share = 0; share < shares; share++) {
        aeth_fault own = {0};
        const aeth_fp_environment saved = aeth_fp_enter();
        range(args, aeth_share_begin(count, share, shares), aeth_share_begin(count, share + 1, shares),
              launch->streaming, &own);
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
        run_shares(launch, args, range, count, &fault);
    else
        range(args, 0, count, launch->streaming, &fault);
    if (fault.ticket && !launch->fault->ticket) {
        fault.ticket = launch->ticket;
        fault.kernel = kernel;
        *launch->fault = fault;
    }
}

#define AETH_PREPARE(kernel) \
    AETH_OUTLINE void kernel##_prepare(AETH_UNUSED const aeth_launch_info *launch, \
                                       AETH_UNUSED kernel##_args *args)

#define AETH_KERNEL(kernel, number, domain) \
    AETH_OUTLINE void kernel##_range(const void *args, i64 begin, i64 end, bool streaming, \
                                     aeth_fault *fault) \
    { \
        for (i64 first = begin; first < end; first += AETH_LANES) \
            kernel##_body((const kernel##_args *)args, lanes_at(first, end, streaming, fault)); \
        if (streaming) \
            finish_writes(); \
    } \
    static int kernel##_entry(const aeth_launch_info *launch) \
    { \
        kernel##_args args; \
        int status = 0; \
        const aeth_fp_environment saved = aeth_fp_enter(); \
        kernel##_prepare(launch, &args); \
        if (launch->cuda) \
            status = launch->cuda(launch, &args); \
        else \
            run_on_host(launch, &args, kernel##_range, number, launch->counts[domain]); \
        aeth_fp_leave(saved); \
        return status; \
    }

#if defined(AETH_TARGET_AVX512)
#define AETH_OWN_ENTRIES(module) module##_avx512_entries
#elif defined(AETH_TARGET_AVX2)
#define AETH_OWN_ENTRIES(module) module##_avx2_entries
#else
#define AETH_OWN_ENTRIES(module) module##_portable_entries
#endif

#if defined(AETH_TARGET_SINGLE)
#define AETH_PORTABLE_ENTRIES(module) module##_portable_entries
#else
#define AETH_PORTABLE_ENTRIES(module) NULL
#endif
#if defined(AETH_TARGET_AVX2) || defined(AETH_WITH_AVX2)
#define AETH_AVX2_ENTRIES(module) module##_avx2_entries
#else
#define AETH_AVX2_ENTRIES(module) NULL
#endif
#if defined(AETH_TARGET_AVX512) || defined(AETH_WITH_AVX512)
#define AETH_AVX512_ENTRIES(module) module##_avx512_entries
#else
#define AETH_AVX512_ENTRIES(module) NULL
#endif
#if defined(AETH_WITH_CUDA)
#define AETH_CUDA_ENTRIES(module) module##_cuda_entries
#else
#define AETH_CUDA_ENTRIES(module) NULL
#endif

#define AETH_DECLARE_ENTRIES(module) \
    extern aeth_entry *const module##_avx2_entries[], *const module##_avx512_entries[]; \
    extern aeth_cuda_entry *const module##_cuda_entries[];
#define AETH_ALL_ENTRIES(module) \
    {AETH_PORTABLE_ENTRIES(module), AETH_AVX2_ENTRIES(module), AETH_AVX512_ENTRIES(module)}, \
        AETH_CUDA_ENTRIES(module)

#endif
