/* Every math function on lanes, and lists that instantiate a macro for them. */
#ifndef AETH_MATH_ALL_H
#define AETH_MATH_ALL_H

#include "math/asin.h"
#include "math/atan.h"
#include "math/cbrt.h"
#include "math/erf.h"
#include "math/exp.h"
#include "math/expm1.h"
#include "math/fmod.h"
#include "math/hyperbolic.h"
#include "math/hypot.h"
#include "math/inverse_hyperbolic.h"
#include "math/log.h"
#include "math/pow.h"
#include "math/round.h"
#include "math/rsqrt_cube.h"
#include "math/sign.h"
#include "math/trig.h"

/* clang-format off */
#define AETH_EACH_UNARY_FUNCTION(X) \
    X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p) X(sqrt) X(rsqrt) X(rsqrt_cube) X(cbrt) \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) \
    X(erf) X(erfc) X(floor) X(ceil) X(trunc) X(round) X(rint) X(abs) X(sign)
#define AETH_EACH_BINARY_FUNCTION(X) \
    X(pow) X(hypot) X(atan2) X(fmod) X(remainder) X(copysign) X(fdim) X(min) X(max)
#define AETH_EACH_TERNARY_FUNCTION(X) X(fma) X(clip)
#define AETH_EACH_PREDICATE(X) X(isnan) X(isinf) X(isfinite)
/* clang-format on */

#endif
