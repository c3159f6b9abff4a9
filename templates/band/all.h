/* Every function on bands, and a list that instantiates a macro for those that give a band. */
#ifndef AETH_BAND_ALL_H
#define AETH_BAND_ALL_H

#include "band/asin.h"
#include "band/atan.h"
#include "band/cbrt.h"
#include "band/erf.h"
#include "band/exact_fma.h"
#include "band/exp.h"
#include "band/expm1.h"
#include "band/extremes.h"
#include "band/fmod.h"
#include "band/hyperbolic.h"
#include "band/hypot.h"
#include "band/inverse_hyperbolic.h"
#include "band/log.h"
#include "band/pow.h"
#include "band/round.h"
#include "band/rsqrt_cube.h"
#include "band/sign.h"
#include "band/trig.h"
#include "band/two_sum.h"

/* X(arity, name) */
/* clang-format off */
#define AETH_EACH_BAND_FUNCTION(X) \
    X(1, neg) X(1, abs) X(1, square) X(1, sqrt) X(1, rsqrt) X(1, rsqrt_cube) X(1, cbrt) X(1, sign) \
    X(1, exp) X(1, exp2) X(1, exp10) X(1, expm1) X(1, log) X(1, log2) X(1, log10) X(1, log1p) \
    X(1, sin) X(1, cos) X(1, tan) X(1, asin) X(1, acos) X(1, atan) X(1, erf) X(1, erfc) \
    X(1, sinh) X(1, cosh) X(1, tanh) X(1, asinh) X(1, acosh) X(1, atanh) \
    X(1, floor) X(1, ceil) X(1, trunc) X(1, round) X(1, rint) \
    X(2, add) X(2, sub) X(2, mul) X(2, div) X(2, min) X(2, max) X(2, copysign) X(2, fdim) \
    X(2, pow) X(2, hypot) X(2, atan2) X(2, fmod) X(2, remainder) X(3, fma) X(3, exact_fma) X(3, clip)
/* clang-format on */

#endif
