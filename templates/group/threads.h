/* What groups need from a GPU's block or an OpenMP team: who a thread is, and the barriers that exist. */
#ifndef AETH_GROUP_THREADS_H
#define AETH_GROUP_THREADS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#if defined(__CUDACC__)
#include <cuda_awbarrier_primitives.h>
#endif

#if defined(__CUDACC__) && defined(_OPENMP)
#define AETH_GROUP_ENTRY [[maybe_unused]] static __host__ __device__ __forceinline__
#elif defined(__CUDACC__)
#define AETH_GROUP_ENTRY [[maybe_unused]] static __device__ __forceinline__
#else
#define AETH_GROUP_ENTRY static inline __attribute__((unused))
#endif

/* On the host too, a warp is this many consecutive threads. */
enum { AETH_WARP_THREADS = 32, AETH_NAMED_BARRIERS = 16 };

/* One group's state: in shared memory on a GPU, and anywhere that the team shares on the host. */
typedef struct {
    uint64_t arrivals;
    unsigned users;
    int leader;
    unsigned votes;
} aeth_barrier;

#if defined(__CUDA_ARCH__) || (defined(__CUDACC__) && !defined(_OPENMP)) || defined(AETH_CUDA_ATOMICS)
#define AETH_GROUPS_ON_DEVICE 1
#include "group/device.h"
#elif defined(_OPENMP)
#define AETH_GROUPS_ON_DEVICE 0
#include "group/host.h"
#else
#error "Groups need CUDA or OpenMP: compile with nvcc or with -fopenmp"
#endif

/* Rules for making a group hold in every build. Those for using one are checked unless NDEBUG is defined. */
#define AETH_GROUP_REQUIRE(condition, rule) ((condition) ? (void)0 : aeth_group_misuse(rule))
#if defined(NDEBUG)
#define AETH_GROUP_ASSERT(condition, rule) (void)sizeof(condition)
#else
#define AETH_GROUP_ASSERT AETH_GROUP_REQUIRE
#endif

#endif
