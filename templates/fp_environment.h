/* The host may have changed the rounding mode, flushed subnormals or unmasked
 * traps; linking with -ffast-math is enough. Each thread puts the defaults in
 * place around its work. That work must sit in a function that is not inlined,
 * or the compiler may move arithmetic across the switch. */
#ifndef AETH_FP_ENVIRONMENT_H
#define AETH_FP_ENVIRONMENT_H

#if defined(__x86_64__)

typedef unsigned aeth_fp_environment;

static inline aeth_fp_environment aeth_fp_enter(void)
{
    const unsigned defaults = 0x1f80, sticky_flags = 0x3f;
    unsigned saved;
    __asm__ volatile("stmxcsr %0" : "=m"(saved) : : "memory");
    if ((saved & ~sticky_flags) != defaults)
        __asm__ volatile("ldmxcsr %0" : : "m"(defaults) : "memory");
    return saved;
}

static inline void aeth_fp_leave(aeth_fp_environment saved)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(saved) : "memory");
}

#elif defined(__aarch64__)

typedef struct {
    unsigned long control, status;
} aeth_fp_environment;

/* The defaults are all zeros. Writing the control register may stall, so it is done only if needed. */
static inline aeth_fp_environment aeth_fp_enter(void)
{
    aeth_fp_environment saved;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(saved.control), "=r"(saved.status) : : "memory");
    if (saved.control)
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
    return saved;
}

static inline void aeth_fp_leave(aeth_fp_environment saved)
{
    if (saved.control)
        __asm__ volatile("msr fpcr, %0" : : "r"(saved.control) : "memory");
    __asm__ volatile("msr fpsr, %0" : : "r"(saved.status) : "memory");
}

#else

#include <fenv.h>

typedef fenv_t aeth_fp_environment;

static inline aeth_fp_environment aeth_fp_enter(void)
{
    fenv_t saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void aeth_fp_leave(aeth_fp_environment saved)
{
    fesetenv(&saved);
}

#endif
#endif
