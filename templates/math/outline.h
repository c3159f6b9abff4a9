/* AETH_OUTLINE_1(R, name, T, x) heads the definition of R name_<T>v(<T>v x), whose body is compiled
 * once rather than at every use. AETH_OUTLINE_2 takes two arguments.
 *
 * On SIMD targets the arguments travel as separate registers. gcc would copy a struct to the stack
 * 16 bytes at a time, and the wider loads that follow would stall.
 */
#ifndef AETH_MATH_OUTLINE_H
#define AETH_MATH_OUTLINE_H

#include "lanes.h"

#if defined(AETH_TARGET_SINGLE)

#define AETH_OUTLINE_1(R, name, T, x) AETH_OUTLINE R name##_##T##v(T##v x)
#define AETH_OUTLINE_2(R, name, T, x, y) AETH_OUTLINE R name##_##T##v(T##v x, T##v y)

#else

#define AETH_WAYS_f64 AETH_WAYS_64
#define AETH_WAYS_f32 AETH_WAYS_32
#define AETH_PARAMETER(w, T, x) T##r x##w
#define AETH_RECEIVED(w, x) x##w
#define AETH_SENT(w, x) (x).r[w]
#define AETH_PARAMETERS(T, x) AETH_WAYS_##T(AETH_PARAMETER, T, x)
#define AETH_REBUILT(T, x) ((T##v){{AETH_WAYS_##T(AETH_RECEIVED, x)}})

#define AETH_OUTLINE_1(R, name, T, x) \
    AETH_INLINE R name##_body_##T##v(T##v x); \
    AETH_OUTLINE R name##_##T##r(AETH_PARAMETERS(T, x)) \
    { \
        return name##_body_##T##v(AETH_REBUILT(T, x)); \
    } \
    AETH_DEFINE_1(R, name##_##T##v, T##v, name##_##T##r(AETH_WAYS_##T(AETH_SENT, a))) \
    AETH_INLINE R name##_body_##T##v(T##v x)

#define AETH_OUTLINE_2(R, name, T, x, y) \
    AETH_INLINE R name##_body_##T##v(T##v x, T##v y); \
    AETH_OUTLINE R name##_##T##r(AETH_PARAMETERS(T, x), AETH_PARAMETERS(T, y)) \
    { \
        return name##_body_##T##v(AETH_REBUILT(T, x), AETH_REBUILT(T, y)); \
    } \
    AETH_DEFINE_2(R, name##_##T##v, T##v, \
                  name##_##T##r(AETH_WAYS_##T(AETH_SENT, a), AETH_WAYS_##T(AETH_SENT, b))) \
    AETH_INLINE R name##_body_##T##v(T##v x, T##v y)

#endif
#endif
