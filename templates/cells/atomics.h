/* Atomic operations that order nothing else, with one spelling on CPUs and GPUs.
 * Each returns what the word held before. */
#ifndef AETH_CELLS_ATOMICS_H
#define AETH_CELLS_ATOMICS_H

#include "lanes/scalar.h"

/* AETH_CUDA_ATOMICS is for a host compiler that has been given CUDA's functions. */
#if defined(__CUDACC__) || defined(AETH_CUDA_ATOMICS)
#define AETH_DEVICE_ATOMICS
#define AETH_SHARED_LOAD(T, word) (*(T const volatile *)(word))
#define AETH_SHARED_SET(byte) (*(volatile uint8_t *)(byte) = 1)
#define AETH_SHARED_ADD(W, word, value) atomicAdd((W *)(word), (W)(value))
#define AETH_SHARED_SWAP(W, word, value) atomicExch((W *)(word), (W)(value))
#define AETH_SHARED_REPLACE(W, word, expected, value) atomicCAS((W *)(word), (W)(expected), (W)(value))
#else
#define AETH_SHARED_LOAD(T, word) __atomic_load_n((const T *)(word), __ATOMIC_RELAXED)
#define AETH_SHARED_SET(byte) __atomic_store_n((uint8_t *)(byte), 1, __ATOMIC_RELAXED)
#define AETH_SHARED_ADD(W, word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define AETH_SHARED_SWAP(W, word, value) __atomic_exchange_n(word, value, __ATOMIC_RELAXED)
#define AETH_SHARED_REPLACE(W, word, expected, value) \
    (__atomic_compare_exchange_n(word, &(expected), value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED), \
     (expected))
#endif

/* W is CUDA's name for T. */
#define AETH_ATOMICS(T, W) \
    AETH_INLINE T shared_load_##T(const T *word) \
    { \
        return AETH_SHARED_LOAD(T, word); \
    } \
    AETH_INLINE T shared_add_##T(T word[], T value) \
    { \
        return AETH_SHARED_ADD(W, word, value); \
    } \
    AETH_INLINE T shared_swap_##T(T word[], T value) \
    { \
        return AETH_SHARED_SWAP(W, word, value); \
    } \
    /* Stores only if the word is as expected. */ \
    AETH_INLINE T shared_replace_##T(T word[], T expected, T value) \
    { \
        return AETH_SHARED_REPLACE(W, word, expected, value); \
    }
AETH_ATOMICS(u64, unsigned long long)
AETH_ATOMICS(u32, unsigned)

#endif
