/* heat.aeth's `diffuse` by hand. Arrays have (n + 2) x (n + 2) rows of n + 8 cells, each with its first
 * interior cell on a cache line, at index 8. No peer refreshes the ghosts. */
#include <stdint.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

#define ALPHA 0.1
#define AROUND(at) (at(1) + at(-1) + at(row) + at(-row) + at(plane) + at(-plane))

/* Takes `band` rows of every plane at a time. */
void in_bands(int64_t runs, int64_t n, int64_t band, const double *restrict u, double *restrict next)
{
    const int64_t row = n + 8, plane = row * (n + 2);
#pragma omp parallel
    for (int64_t run = 0; run < runs; run++) {
        for (int64_t first = 1; first <= n; first += band) {
#pragma omp for schedule(static) nowait
            for (int64_t z = 1; z <= n; z++) {
                for (int64_t y = first; y < first + band && y <= n; y++) {
                    const int64_t start = z * plane + y * row + 8;
#define CELL(offset) u[k + (offset)]
#pragma omp simd
                    for (int64_t k = start; k < start + n; k++)
                        next[k] = u[k] + ALPHA * (AROUND(CELL) - 6 * u[k]);
                }
            }
        }
#pragma omp barrier
    }
}

#ifdef __AVX512F__
#define CELLS(offset) _mm512_loadu_pd(u + k + (offset))
#define STREAM(name, value) \
    void name(int64_t runs, int64_t n, const double *restrict u, double *restrict next) \
    { \
        const int64_t row = n + 8, plane = row * (n + 2); \
        for (int64_t run = 0; run < runs; run++) { \
            _Pragma("omp parallel for schedule(static)") for (int64_t z = 1; z <= n; z++) \
            { \
                for (int64_t start = z * plane + row + 8; start < (z + 1) * plane - row; start += row) { \
                    for (int64_t k = start; k < start + n; k += 8) { \
                        __builtin_prefetch(u + k + plane + 1024); \
                        _mm512_stream_pd(next + k, value); \
                    } \
                } \
                _mm_sfence(); \
            } \
        } \
    }
STREAM(streamed, CELLS(0) + ALPHA * (AROUND(CELLS) - 6 * CELLS(0)))
STREAM(copied, CELLS(plane)) /* the same traffic with memory, and no work */
#endif
