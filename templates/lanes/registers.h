/* Native register types: f64r and so on, and halves of the 32-bit ones. */
#ifndef AETH_LANES_REGISTERS_H
#define AETH_LANES_REGISTERS_H

#include "lanes/types.h"

#if defined(AETH_TARGET_AVX512)
#define AETH_REGISTER_BYTES 64
#elif defined(AETH_TARGET_AVX2)
#define AETH_REGISTER_BYTES 32
#else
#define AETH_REGISTER_BYTES 16
#endif

#define AETH_REGISTER(T, B) \
    typedef T T##r __attribute__((vector_size(AETH_REGISTER_BYTES))); \
    typedef T T##h __attribute__((vector_size(AETH_REGISTER_BYTES / 2)));
AETH_EACH_NUMBER(AETH_REGISTER)

#define AETH_HIDDEN_FLOATS(T, B) \
    AETH_INLINE T##r hidden_##T##r(T##r a) \
    { \
        AETH_HIDE(u##B##r, AETH_IN_VECTOR_REGISTER, a); \
        return a; \
    }
#define AETH_HIDDEN_INTEGERS(T, B) AETH_DEFINE_1(T##r, hidden_##T##r, T##r, a)
AETH_EACH_FLOAT(AETH_HIDDEN_FLOATS)
AETH_EACH_INTEGER(AETH_HIDDEN_INTEGERS)

#endif
