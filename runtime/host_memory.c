#include "host_memory.h"

#include <string.h>

static const struct {
    const char *name;
    size_t size;
} scalars[] = {
    [AETH_BOOL] = {"bool", 1}, [AETH_I32] = {"i32", 4}, [AETH_I64] = {"i64", 8}, [AETH_U32] = {"u32", 4},
    [AETH_U64] = {"u64", 8},   [AETH_F32] = {"f32", 4}, [AETH_F64] = {"f64", 8},
};
enum { SCALAR_COUNT = sizeof scalars / sizeof *scalars };

size_t aeth_scalar_size(aeth_scalar scalar)
{
    return (unsigned)scalar < SCALAR_COUNT ? scalars[scalar].size : 0;
}

const char *aeth_scalar_name(aeth_scalar scalar)
{
    return (unsigned)scalar < SCALAR_COUNT ? scalars[scalar].name : "unknown";
}

void aeth_in_shares(aeth_host_task *task, const aeth_memory *to, const aeth_memory *from, int threads)
{
    if (threads == 1) { /* an empty parallel region costs more than a small task */
        task(to, from);
        return;
    }
#pragma omp parallel for schedule(static, 1) num_threads(threads)
    for (int share = 0; share < threads; share++) {
        const int64_t begin = aeth_share_begin(to->count, share, threads);
        const int64_t end = aeth_share_begin(to->count, share + 1, threads);
        const aeth_memory to_share = aeth_samples(*to, begin, end),
                          from_share = aeth_samples(*from, begin, end);
        task(&to_share, &from_share);
    }
}

void aeth_host_zero(const aeth_memory *to, const aeth_memory *from)
{
    (void)from;
    for (int c = 0; c < to->components; c++)
        memset(aeth_components(*to, c, c + 1).data, 0, (size_t)to->count * to->sample_stride);
}

/* Inlined with a constant size, which turns each memcpy into one unaligned move. */
static inline void copy_strided(aeth_memory to, aeth_memory from, size_t size)
{
    for (size_t i = 0; i < (size_t)to.count; i++)
        memcpy((char *)to.data + i * to.sample_stride, (const char *)from.data + i * from.sample_stride,
               size);
}

void aeth_host_copy(const aeth_memory *to, const aeth_memory *from)
{
    const size_t size = aeth_scalar_size(to->scalar);
    const bool adjacent = to->sample_stride == size && from->sample_stride == size;

    /* Structures go in batches that stay cached while each component visits them. */
    const int64_t batch = adjacent ? to->count : 256;
    for (int64_t begin = 0; begin < to->count; begin += batch) {
        const int64_t end = to->count - begin < batch ? to->count : begin + batch;
        for (int c = 0; c < to->components; c++) {
            const aeth_memory target = aeth_components(aeth_samples(*to, begin, end), c, c + 1);
            const aeth_memory source = aeth_components(aeth_samples(*from, begin, end), c, c + 1);
            if (adjacent)
                memcpy(target.data, source.data, (size_t)target.count * size);
            else if (size == 8)
                copy_strided(target, source, 8);
            else if (size == 4)
                copy_strided(target, source, 4);
            else
                copy_strided(target, source, 1);
        }
    }
}
