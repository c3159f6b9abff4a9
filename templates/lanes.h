/* The lane vocabulary, for the best target that the compiler's flags allow.
 *
 * A value of type f64v, f32v, i32v, i64v, u32v, u64v or boolv holds AETH_LANES
 * samples: several SIMD registers on a CPU, one thread's scalar on a GPU. An
 * operation is named after its type: add_f64v on lanes, add_f64 on scalars.
 * Every operation is defined for every input and gives the same bits on every
 * target, apart from a NaN's sign and payload.
 */
#ifndef AETH_LANES_H
#define AETH_LANES_H

#include "lanes/scalar.h"

#if defined(AETH_PORTABLE) || defined(__CUDACC__)
#define AETH_TARGET_SINGLE
#elif defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define AETH_TARGET_AVX512
#define AETH_TARGET_X86
#elif defined(__AVX2__) && defined(__FMA__)
#define AETH_TARGET_AVX2
#define AETH_TARGET_X86
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#define AETH_TARGET_NEON
#else
#define AETH_TARGET_SINGLE
#endif

#if defined(AETH_TARGET_SINGLE)
#include "lanes/single.h"
#else
#include "lanes/simd.h"
#endif

#include "lanes/derived.h"

#endif
