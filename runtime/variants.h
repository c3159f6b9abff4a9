/* The runtime is built for any CPU, so a loop that gains from SIMD is compiled for each instruction set. */
#ifndef AETH_VARIANTS_H
#define AETH_VARIANTS_H

#include <aether.h>

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* sanitizers keep a loop from being vectorised */
#endif

/* `define` takes a function's name and its attributes. */
#if defined(__x86_64__)
#define AETH_DEFINE_VARIANTS(define, name) \
    define(name##_portable, (noinline)) define(name##_avx2, (noinline, target("avx2"))) \
        define(name##_avx512, (noinline, target("avx512f,avx512dq,avx512vl")))
#define AETH_VARIANT_FOR(isa, name) \
    ((isa) == AETH_ISA_AVX512 ? name##_avx512 : (isa) == AETH_ISA_AVX2 ? name##_avx2 : name##_portable)
#else
#define AETH_DEFINE_VARIANTS(define, name) define(name##_portable, (noinline))
#define AETH_VARIANT_FOR(isa, name) name##_portable
#endif

#endif
