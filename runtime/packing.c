/* Copies of gathered vectors with each sample's components adjacent, so that a gather reads one cache line.
 */
#include "instance.h"

typedef struct {
    const aeth_buffer *from;
    double *to;
} packing;

static int64_t pack_share(const void *data, int64_t begin, int64_t end)
{
    const packing *job = data;
    const aeth_array rows = job->from->copies[AETH_HOST].array;
    const double *x = rows.data, *y = x + rows.pitch, *z = y + rows.pitch;
    const double *w = job->from->spec.components == 4 ? z + rows.pitch : NULL;
    double *restrict to = job->to;
    for (int64_t i = begin; i < end; i++) {
        to[4 * i] = x[i];
        to[4 * i + 1] = y[i];
        to[4 * i + 2] = z[i];
        to[4 * i + 3] = w ? w[i] : 0;
    }
    return AETH_NO_SLOT;
}

bool aeth_pack_gathers(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    const int64_t cost_per_sample = 30, fixed_samples = 100;
    bool has_packed = false;
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        if (!(use->flags & AETH_USE_PACKED) ||
            instance->entries == instance->module->entries[AETH_ISA_PORTABLE])
            continue;
        const double work =
            (double)aeth_cells_in(instance->layouts[kernel->domain].own) * (double)kernel->cost;
        const aeth_buffer *buffer = instance->buffers[use->member];
        aeth_block *block = &instance->packed_blocks[use->member];

        /* Only where copying is at most a tenth of the work. The kernel can do without, if memory is short.
         */
        if (buffer->count == 0 ||
            work < 10 * (double)cost_per_sample * (double)(buffer->count + fixed_samples) ||
            aeth_pool_take(&instance->context->scratch, (size_t)buffer->count * 4 * sizeof(double),
                           buffer->spec.name, block) != AETH_OK)
            continue;
        instance->packed[use->member] = block->data;
        aeth_in_shares(pack_share, &(packing){buffer, block->data}, buffer->count,
                       aeth_threads_for(instance->context, buffer->count, cost_per_sample));
        has_packed = true;
    }
    return has_packed;
}

void aeth_drop_packed(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        if (instance->packed[use->member])
            aeth_pool_give(&instance->context->scratch, instance->packed_blocks[use->member]);
        instance->packed[use->member] = NULL;
    }
}
