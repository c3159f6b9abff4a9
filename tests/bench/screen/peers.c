/* screen.aeth by hand, with rows in no fixed order. `pos` is component-major. Each exported
 * function empties the list, fills it, and repeats that `runs` times. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

/* Each divides the next, and BLOCK the number of objects. */
enum { LANES = 8, STRIP = 80, BLOCK = 2000 };

typedef struct {
    int64_t objects;
    const double *pos;
    double x, y, z, limit; /* the target, and the squared threshold */
    int64_t *count, *who;
    double *distance;
} problem;

INLINE double squared_distance(problem p, int64_t i)
{
    const double dx = p.pos[i] - p.x, dy = p.pos[p.objects + i] - p.y, dz = p.pos[2 * p.objects + i] - p.z;
    return dx * dx + dy * dy + dz * dz;
}

INLINE int64_t claim(problem p, int64_t rows)
{
    return __atomic_fetch_add(p.count, rows, __ATOMIC_RELAXED);
}

INLINE void claim_each(problem p, int64_t start)
{
    for (int64_t i = start; i < start + BLOCK; i++) {
        const double squared = squared_distance(p, i);
        if (squared < p.limit) {
            const int64_t row = claim(p, 1);
            p.who[row] = i;
            p.distance[row] = sqrt(squared);
        }
    }
}

INLINE void append_block(problem p, const int64_t *who, const double *squared, int64_t hits)
{
    const int64_t row = claim(p, hits);
    memcpy(p.who + row, who, (size_t)hits * sizeof *who);
#pragma omp simd
    for (int64_t k = 0; k < hits; k++)
        p.distance[row + k] = sqrt(squared[k]);
}

/* No branch: every object is stored, and a miss is overwritten by the next. */
INLINE void compact_block(problem p, int64_t start)
{
    alignas(64) double strip[STRIP], squared[BLOCK];
    alignas(64) int64_t who[BLOCK];
    int64_t hits = 0;
    for (int64_t i = start; i < start + BLOCK; i += STRIP) {
        for (int k = 0; k < STRIP; k++)
            strip[k] = squared_distance(p, i + k);
        for (int k = 0; k < STRIP; k++) {
            who[hits] = i + k;
            squared[hits] = strip[k];
            hits += strip[k] < p.limit;
        }
    }
    append_block(p, who, squared, hits);
}

#define PEER(name, screen_block) \
    void name(int64_t runs, int64_t objects, const double *pos, const double *target, double threshold, \
              int64_t *count, int64_t *who, double *distance) \
    { \
        const problem p = {objects, pos, target[0], target[1], target[2], threshold * threshold, \
                           count,   who, distance}; \
        while (runs--) { \
            *count = 0; \
            _Pragma("omp parallel for schedule(static) firstprivate(p)") for (int64_t start = 0; \
                                                                              start < objects; \
                                                                              start += BLOCK) \
                screen_block(p, start); \
        } \
    }

PEER(one_counter, claim_each)
PEER(compacted_blocks, compact_block)

#ifdef __AVX512F__
INLINE void compress_block(problem p, int64_t start)
{
    alignas(64) double squared[BLOCK];
    alignas(64) int64_t who[BLOCK];
    int64_t hits = 0;
    for (int64_t i = start; i < start + BLOCK; i += LANES) {
        const __m512d dx = _mm512_load_pd(p.pos + i) - p.x, dy = _mm512_load_pd(p.pos + p.objects + i) - p.y,
                      dz = _mm512_load_pd(p.pos + 2 * p.objects + i) - p.z, r2 = dx * dx + dy * dy + dz * dz;
        const __m512i index = i + _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
        const __mmask8 near = _mm512_cmplt_pd_mask(r2, _mm512_set1_pd(p.limit));
        _mm512_storeu_pd(squared + hits, _mm512_mask_compress_pd(r2, near, r2));
        _mm512_storeu_si512(who + hits, _mm512_mask_compress_epi64(index, near, index));
        hits += __builtin_popcount(near);
    }
    append_block(p, who, squared, hits);
}

PEER(compressed_blocks, compress_block)
#endif
