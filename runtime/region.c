#include "region.h"

#include <string.h>

#include "error.h"
#include "host_memory.h"

aeth_region aeth_region_in(aeth_memory memory, const aeth_grid *storage, aeth_box box)
{
    const int64_t step = (int64_t)memory.sample_stride;
    char *data = aeth_cells_in(box) ? (char *)memory.data + aeth_stored_at(storage, box.begin) * step : NULL;
    return (aeth_region){
        {data,
         {step, storage->stride[1] * step, storage->stride[2] * step, (int64_t)memory.component_stride}},
        {box.extent[0], box.extent[1], box.extent[2], memory.components},
        aeth_scalar_size(memory.scalar),
        memory.space};
}

aeth_region aeth_packed_like(const aeth_region *like, void *data, aeth_space space)
{
    aeth_region packed = *like;
    packed.space = space;
    packed.start = (aeth_strided){data, {(int64_t)like->size}};
    for (int k = 1; k < 4; k++)
        packed.start.stride[k] = packed.start.stride[k - 1] * like->extent[k - 1];
    return packed;
}

typedef struct {
    aeth_row_task *task;
    const void *job;
    const aeth_grid *storage;
    aeth_box box;
} rows_job;

static int64_t rows_share(const void *data, int64_t begin, int64_t end)
{
    const rows_job *rows = data;
    const int64_t *extent = rows->box.extent, *corner = rows->box.begin;
    int64_t lowest = AETH_NO_SLOT, x = 0, y = 0, z = 0;
    if (begin > 0) { /* a lone thread is spared the divisions */
        x = begin % extent[0];
        y = begin / extent[0] % extent[1];
        z = begin / extent[0] / extent[1];
    }
    for (int64_t count; begin < end; begin += count, x = 0) {
        const int64_t first =
            aeth_stored_at(rows->storage, (int64_t[]){corner[0] + x, corner[1] + y, corner[2] + z});
        count = aeth_min(end - begin, extent[0] - x);
        lowest = aeth_min(lowest, rows->task(rows->job, first, first + count, begin));
        if (++y == extent[1]) {
            y = 0;
            z++;
        }
    }
    return lowest;
}

int64_t aeth_in_rows(aeth_row_task *task, const void *job, const aeth_grid *storage, aeth_box box,
                     int threads)
{
    return aeth_in_shares(rows_share, &(rows_job){task, job, storage, box}, aeth_cells_in(box), threads);
}

typedef struct {
    char *to, *from;
    int64_t extent[4], to_step[4], from_step[4];
    size_t size;
    bool swaps;
} region_job;

enum { SHORT_ROW = 8 };

/* Inlined with a constant size, which turns each memcpy into one move. */
static inline void move_elements(const region_job *job, char *to, char *from, int64_t count, size_t size)
{
    const int64_t to_step = job->to_step[0], from_step = job->from_step[0];
    if (job->swaps) {
        for (int64_t i = 0; i < count; i++) {
            uint64_t held;
            memcpy(&held, to + i * to_step, size);
            memcpy(to + i * to_step, from + i * from_step, size);
            memcpy(from + i * from_step, &held, size);
        }
    } else if (count >= SHORT_ROW && to_step == (int64_t)size && from_step == (int64_t)size) {
        memcpy(to, from, (size_t)count * size);
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * to_step, from + i * from_step, size);
    }
}

/* Threads share out cells rather than elements, as they do in a kernel. */
static int64_t move_share(const void *data, int64_t begin, int64_t end)
{
    const region_job *job = data;
    const int64_t *extent = job->extent, *to_step = job->to_step, *from_step = job->from_step;

    /* Structures go in batches that stay cached while each component visits them. */
    const bool is_adjacent = to_step[0] == (int64_t)job->size && from_step[0] == (int64_t)job->size;
    const int64_t batch = is_adjacent ? extent[0] : 256;
    int64_t at[3] = {0};
    for (int64_t k = 0, rest = begin; k < 3 && rest > 0; rest /= extent[k++])
        at[k] = rest % extent[k];
    for (int64_t count; begin < end; begin += count) {
        char *to = job->to + at[0] * to_step[0] + at[1] * to_step[1] + at[2] * to_step[2];
        char *from = job->from + at[0] * from_step[0] + at[1] * from_step[1] + at[2] * from_step[2];
        count = aeth_min(aeth_min(end - begin, batch), extent[0] - at[0]);
        for (int64_t c = 0; c < extent[3]; c++) {
            if (job->size == 8)
                move_elements(job, to + c * to_step[3], from + c * from_step[3], count, 8);
            else if (job->size == 4)
                move_elements(job, to + c * to_step[3], from + c * from_step[3], count, 4);
            else
                move_elements(job, to + c * to_step[3], from + c * from_step[3], count, 1);
        }
        at[0] += count;
        for (int k = 0; k < 2 && at[k] == extent[k]; k++) {
            at[k] = 0;
            at[k + 1]++;
        }
    }
    return AETH_NO_SLOT;
}

void aeth_host_copy(aeth_memory to, aeth_memory from, int threads)
{
    const region_job job = {to.data,
                            from.data,
                            {to.count, 1, 1, to.components},
                            {(int64_t)to.sample_stride, 0, 0, (int64_t)to.component_stride},
                            {(int64_t)from.sample_stride, 0, 0, (int64_t)from.component_stride},
                            aeth_scalar_size(to.scalar),
                            false};
    aeth_in_shares(move_share, &job, to.count, threads);
}

/* `from` has the shape of `to`. */
static aeth_status move(const aeth_context *context, const aeth_cuda_services *services,
                        const aeth_region *to, void *from, const int64_t from_stride[4], bool swaps)
{
    const int64_t *extent = to->extent, *to_stride = to->start.stride;
    const int64_t cells = extent[0] * extent[1] * extent[2], cost = 6, strided_cost = 30;
    if (cells == 0)
        return AETH_OK;
    if (to->space == AETH_DEVICE) {
        if (!services)
            return FAIL(AETH_ERROR_UNAVAILABLE, "the module has no GPU code for copying cells");
        const aeth_strided source = {from, {from_stride[0], from_stride[1], from_stride[2], from_stride[3]}};
        const int result = (swaps ? services->swap_box : services->copy_box)(
            context->gpu->stream(context->device), to->start, source, extent, to->size);
        return context->gpu->check_launch(result, "a copy of cells");
    }
    const int inner = extent[0] < aeth_min(SHORT_ROW, extent[1]), outer = 1 - inner; /* x and y, or y and x */
    const region_job job = {to->start.data,
                            from,
                            {extent[inner], extent[outer], extent[2], extent[3]},
                            {to_stride[inner], to_stride[outer], to_stride[2], to_stride[3]},
                            {from_stride[inner], from_stride[outer], from_stride[2], from_stride[3]},
                            to->size,
                            swaps};
    aeth_in_shares(move_share, &job, cells,
                   aeth_threads_for(context, cells, extent[3] * (inner ? strided_cost : cost)));
    return AETH_OK;
}

aeth_status aeth_copy_region(const aeth_context *context, const aeth_cuda_services *services, aeth_region to,
                             aeth_region from)
{
    return move(context, services, &to, from.start.data, from.start.stride, false);
}

aeth_status aeth_copy_within(const aeth_context *context, const aeth_cuda_services *services,
                             const aeth_region *to, int64_t bytes_to_source)
{
    return move(context, services, to, aeth_shifted(to->start.data, bytes_to_source), to->start.stride,
                false);
}

aeth_status aeth_swap_regions(const aeth_context *context, const aeth_cuda_services *services, aeth_region a,
                              aeth_region b)
{
    return move(context, services, &a, b.start.data, b.start.stride, true);
}
