/* IEEE scalar arithmetic on a GPU. The _rn forms are never fused. Floats go
 * through inline PTX, since --use_fast_math flushes subnormals even in those. */
#ifndef AETH_LANES_CUDA_FLOATS_H
#define AETH_LANES_CUDA_FLOATS_H

#include "lanes/types.h"

AETH_DEFINE_2(f64, add_f64, f64, __dadd_rn(a, b))
AETH_DEFINE_2(f64, sub_f64, f64, __dsub_rn(a, b))
AETH_DEFINE_2(f64, mul_f64, f64, __dmul_rn(a, b))
AETH_DEFINE_2(f64, div_f64, f64, __ddiv_rn(a, b))
AETH_DEFINE_1(f64, sqrt_f64, f64, __dsqrt_rn(a))
AETH_DEFINE_3(f64, fma_f64, f64, __fma_rn(a, b, c))
AETH_DEFINE_1(f64, neg_f64, f64, -a)
AETH_DEFINE_1(f64, abs_f64, f64, fabs(a))
AETH_DEFINE_2(bool, eq_f64, f64, a == b)
AETH_DEFINE_2(bool, lt_f64, f64, a < b)
AETH_DEFINE_2(bool, le_f64, f64, a <= b)

#define AETH_PTX(R, head, instruction, constraint, ...) \
    AETH_INLINE head \
    { \
        R result; \
        asm(instruction : constraint(result) : __VA_ARGS__); \
        return result; \
    }
#define AETH_PTX_1(name, op) AETH_PTX(f32, f32 name(f32 a), op " %0, %1;", "=f", "f"(a))
#define AETH_PTX_2(name, op) AETH_PTX(f32, f32 name(f32 a, f32 b), op " %0, %1, %2;", "=f", "f"(a), "f"(b))
#define AETH_PTX_TEST(name, op) \
    AETH_PTX(u32, bool name(f32 a, f32 b), op " %0, %1, %2;", "=r", "f"(a), "f"(b))

AETH_PTX_2(add_f32, "add.rn.f32")
AETH_PTX_2(sub_f32, "sub.rn.f32")
AETH_PTX_2(mul_f32, "mul.rn.f32")
AETH_PTX_2(div_f32, "div.rn.f32")
AETH_PTX_1(sqrt_f32, "sqrt.rn.f32")
AETH_PTX(f32, f32 fma_f32(f32 a, f32 b, f32 c), "fma.rn.f32 %0, %1, %2, %3;", "=f", "f"(a), "f"(b), "f"(c))
AETH_PTX_1(neg_f32, "neg.f32")
AETH_PTX_1(abs_f32, "abs.f32")
AETH_PTX_TEST(eq_f32, "set.eq.u32.f32")
AETH_PTX_TEST(lt_f32, "set.lt.u32.f32")
AETH_PTX_TEST(le_f32, "set.le.u32.f32")
AETH_PTX(f64, f64 f64_from_f32(f32 a), "cvt.f64.f32 %0, %1;", "=d", "f"(a))
AETH_PTX(f32, f32 f32_from_f64(f64 a), "cvt.rn.f32.f64 %0, %1;", "=f", "d"(a))

#endif
