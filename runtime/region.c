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
    int64_t lowest = AETH_NO_SLOT;
    for (int64_t count; begin < end; begin += count) {
        const int64_t x = begin % extent[0], row = begin / extent[0];
        const int64_t first =
            aeth_stored_at(rows->storage, (int64_t[]){corner[0] + x, corner[1] + row % extent[1],
                                                      corner[2] + row / extent[1]});
        count = aeth_min(end - begin, extent[0] - x);
        lowest = aeth_min(lowest, rows->task(rows->job, first, first + count, begin));
    }
    return lowest;
}

int64_t aeth_in_rows(aeth_row_task *task, const void *job, const aeth_grid *storage, aeth_box box,
                     int threads)
{
    return aeth_in_shares(rows_share, &(rows_job){task, job, storage, box}, aeth_cells_in(box), threads);
}

typedef struct {
    aeth_region to, from;
    bool swaps;
} region_job;

/* Inlined with a constant size, which turns each memcpy into one move. */
static inline void move_elements(const region_job *job, char *to, char *from, int64_t count, size_t size)
{
    const int64_t to_step = job->to.start.stride[0], from_step = job->from.start.stride[0];
    if (job->swaps) {
        for (int64_t i = 0; i < count; i++) {
            uint64_t held;
            memcpy(&held, to + i * to_step, size);
            memcpy(to + i * to_step, from + i * from_step, size);
            memcpy(from + i * from_step, &held, size);
        }
    } else if (to_step == (int64_t)size && from_step == (int64_t)size) {
        memcpy(to, from, (size_t)count * size);
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * to_step, from + i * from_step, size);
    }
}

static int64_t move_share(const void *data, int64_t begin, int64_t end)
{
    const region_job *job = data;
    const int64_t *extent = job->to.extent;
    int64_t at[4] = {0};
    for (int64_t k = 0, rest = begin; k < 4 && rest > 0; rest /= extent[k++])
        at[k] = rest % extent[k];
    for (int64_t count; begin < end; begin += count) {
        char *to = job->to.start.data, *from = job->from.start.data;
        for (int k = 0; k < 4; k++) {
            to += at[k] * job->to.start.stride[k];
            from += at[k] * job->from.start.stride[k];
        }
        count = aeth_min(end - begin, extent[0] - at[0]);
        at[0] = 0;
        for (int k = 1; k < 4 && ++at[k] == extent[k]; k++)
            at[k] = 0;
        if (job->to.size == 8)
            move_elements(job, to, from, count, 8);
        else if (job->to.size == 4)
            move_elements(job, to, from, count, 4);
        else
            move_elements(job, to, from, count, 1);
    }
    return AETH_NO_SLOT;
}

static void exchange_x_and_y(aeth_region *region)
{
    const aeth_region old = *region;
    for (int k = 0; k < 2; k++) {
        region->extent[k] = old.extent[1 - k];
        region->start.stride[k] = old.start.stride[1 - k];
    }
}

static aeth_status move(const aeth_context *context, const aeth_cuda_services *services, region_job job)
{
    const int64_t elements = aeth_elements_in(&job.to), short_row = 8, cost = 6, strided_cost = 30;
    if (elements == 0)
        return AETH_OK;
    if (job.to.space == AETH_DEVICE) {
        if (!services)
            return FAIL(AETH_ERROR_UNAVAILABLE, "the module has no GPU code for copying cells");
        const int result = (job.swaps ? services->swap_box : services->copy_box)(
            context->gpu->stream(context->device), job.to.start, job.from.start, job.to.extent, job.to.size);
        return context->gpu->check_launch(result, "a copy of cells");
    }
    const bool runs_along_y = job.to.extent[0] < aeth_min(short_row, job.to.extent[1]);
    if (runs_along_y) {
        exchange_x_and_y(&job.to);
        exchange_x_and_y(&job.from);
    }
    aeth_in_shares(move_share, &job, elements,
                   aeth_threads_for(context, elements, runs_along_y ? strided_cost : cost));
    return AETH_OK;
}

aeth_status aeth_copy_region(const aeth_context *context, const aeth_cuda_services *services, aeth_region to,
                             aeth_region from)
{
    return move(context, services, (region_job){to, from, false});
}

aeth_status aeth_swap_regions(const aeth_context *context, const aeth_cuda_services *services, aeth_region a,
                              aeth_region b)
{
    return move(context, services, (region_job){a, b, true});
}
