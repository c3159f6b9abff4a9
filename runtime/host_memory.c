#include "host_memory.h"

#include <string.h>

static const struct {
    const char *name;
    size_t size;
} scalars[] = {
    [AETH_BOOL] = {"bool", 1}, [AETH_I32] = {"i32", 4}, [AETH_I64] = {"i64", 8}, [AETH_U32] = {"u32", 4},
    [AETH_U64] = {"u64", 8},   [AETH_F32] = {"f32", 4}, [AETH_F64] = {"f64", 8}, [AETH_BAND] = {"band", 8},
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

int64_t aeth_in_shares(aeth_share_task *task, const void *job, int64_t count, int threads)
{
    if (threads == 1) /* an empty parallel region costs more than a small task */
        return task(job, 0, count);
    int64_t lowest = AETH_NO_SLOT;
#pragma omp parallel for schedule(static, 1) num_threads(threads) reduction(min : lowest)
    for (int share = 0; share < threads; share++)
        lowest = aeth_min(lowest, task(job, aeth_share_begin(count, share, threads),
                                       aeth_share_begin(count, share + 1, threads)));
    return lowest;
}

void aeth_fill_words(void *data, size_t size, size_t count, uint64_t bits)
{
    const size_t bytes = size * count, cached = 16384;
    if (!bits || !count) {
        memset(data, 0, bytes);
        return;
    }
    memcpy(data, &bits, size);
    for (size_t done = size, step = size; done < bytes; done += step, step = done < cached ? done : cached)
        memcpy((char *)data + done, data, step < bytes - done ? step : bytes - done);
}

typedef struct {
    aeth_memory to, from;
    uint64_t bits;
} memory_job;

static int64_t fill_share(const void *data, int64_t begin, int64_t end)
{
    const memory_job *job = data;
    const aeth_memory share = aeth_samples(job->to, begin, end);
    for (int c = 0; c < share.components; c++)
        aeth_fill_words(aeth_components(share, c, c + 1).data, share.sample_stride, (size_t)share.count,
                        job->bits);
    return AETH_NO_SLOT;
}

void aeth_host_fill(aeth_memory memory, uint64_t bits, int threads)
{
    aeth_in_shares(fill_share, &(memory_job){.to = memory, .bits = bits}, memory.count, threads);
}

/* Inlined with a constant size, which turns each memcpy into one unaligned move. */
static inline void copy_strided(aeth_memory to, aeth_memory from, size_t size)
{
    for (size_t i = 0; i < (size_t)to.count; i++)
        memcpy((char *)to.data + i * to.sample_stride, (const char *)from.data + i * from.sample_stride,
               size);
}

static int64_t copy_share(const void *data, int64_t first, int64_t last)
{
    const aeth_memory *to = &((const memory_job *)data)->to, *from = &((const memory_job *)data)->from;
    const size_t size = aeth_scalar_size(to->scalar);
    const bool adjacent = to->sample_stride == size && from->sample_stride == size;

    /* Structures go in batches that stay cached while each component visits them. */
    const int64_t batch = adjacent ? last - first : 256;
    for (int64_t begin = first; begin < last; begin += batch) {
        const int64_t end = aeth_min(begin + batch, last);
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
    return AETH_NO_SLOT;
}

void aeth_host_copy(aeth_memory to, aeth_memory from, int threads)
{
    aeth_in_shares(copy_share, &(memory_job){.to = to, .from = from}, to.count, threads);
}
