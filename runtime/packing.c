/* Copies of gathered vectors with each sample's components adjacent, so that a gather reads one cache line.
 * A copy lasts while its member is known not to have changed. */
#include "instance.h"

enum { COST_PER_SAMPLE = 30, FIXED_SAMPLES = 100 };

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

/* The kernel can do without, if memory is short. */
static void pack(aeth_buffer *buffer)
{
    aeth_context *context = buffer->context;
    aeth_block *block = &buffer->packed.block;
    if (!block->data && aeth_pool_take(&context->pool, (size_t)buffer->capacity * 4 * sizeof(double),
                                       buffer->spec.name, block) != AETH_OK)
        return;
    aeth_in_shares(pack_share, &(packing){buffer, block->data}, buffer->count,
                   aeth_threads_for(context, buffer->count, COST_PER_SAMPLE));
    buffer->packed.is_filled = true;
}

/* A copy is made once the launches that met the same contents would have paid for it. */
static const double *packed_copy(aeth_buffer *buffer, double savings)
{
    if (buffer->packed.version != buffer->version || aeth_buffer_is_exposed(buffer)) {
        buffer->packed.version = buffer->version;
        buffer->packed.is_filled = false;
        buffer->packed.savings = 0;
    }
    buffer->packed.savings += savings;
    if (!buffer->packed.is_filled && buffer->count > 0 &&
        buffer->packed.savings >= COST_PER_SAMPLE * (double)(buffer->count + FIXED_SAMPLES))
        pack(buffer);
    return buffer->packed.is_filled ? buffer->packed.block.data : NULL;
}

void aeth_pack_gathers(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    if (instance->entries == instance->module->entries[AETH_ISA_PORTABLE])
        return;

    /* About a tenth of the work where neighbours lie close in memory, and half of it where they do not. */
    const double savings =
        0.1 * (double)aeth_cells_in(instance->layouts[kernel->domain].own) * (double)kernel->cost;
    for (EACH_OF(use, kernel->uses, kernel->use_count))
        if (use->flags & AETH_USE_PACKED)
            instance->packed[use->member] = packed_copy(instance->buffers[use->member], savings);
}
