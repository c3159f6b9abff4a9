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
    aeth_memory to;
    uint64_t bits;
} fill_job;

static int64_t fill_share(const void *data, int64_t begin, int64_t end)
{
    const fill_job *job = data;
    const aeth_memory share = aeth_samples(job->to, begin, end);
    if (share.count == 1 && share.sample_stride == sizeof job->bits) { /* an exact sum has 69 such rows */
        const uint64_t bits = job->bits;
        for (int c = 0; c < share.components; c++)
            memcpy(aeth_components(share, c, c + 1).data, &bits, sizeof bits);
        return AETH_NO_SLOT;
    }
    for (int c = 0; c < share.components; c++)
        aeth_fill_words(aeth_components(share, c, c + 1).data, share.sample_stride, (size_t)share.count,
                        job->bits);
    return AETH_NO_SLOT;
}

void aeth_host_fill(aeth_memory memory, uint64_t bits, int threads)
{
    aeth_in_shares(fill_share, &(fill_job){memory, bits}, memory.count, threads);
}
