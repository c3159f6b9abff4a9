/* Includes the template named by AETH_OFFERED for hand-written code, which reaches it through
 * AETH_ENTRY functions: in C, C++ and CUDA, on the host and on the device. Used once per template. */

/* Scalars need one lane. Where SIMD lanes were chosen earlier, the results are the same, but slower. */
#if !defined(AETH_LANES_H) && !defined(AETH_PORTABLE)
#define AETH_PORTABLE
#endif

#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
#if defined(AETH_STRICT_MATH_H) && !defined(AETH_ENTRY)
#error "Include the aether_*.h headers before Aether's other templates"
#endif
/* To nvcc the templates are device code. Its pass for the host gets them as plain C++ instead. */
#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress unrecognized_gcc_pragma /* it is for the host compiler */
#include AETH_OFFERED
#pragma nv_diagnostic pop
#pragma pop_macro("__CUDACC__")
#else
#include AETH_OFFERED
#endif
#undef AETH_OFFERED

#if defined(__CUDACC__)
#define AETH_ENTRY [[maybe_unused]] static __host__ __device__ __forceinline__
#else
#define AETH_ENTRY static inline __attribute__((unused))
#endif
