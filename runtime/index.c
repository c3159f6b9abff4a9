/* An index is a stable radix sort of the samples by key. Digits that all keys share are skipped. */
#include "indexing.h"

#include <inttypes.h>

static aeth_status reserve(aeth_indexing *job, aeth_block *block, int64_t words)
{
    aeth_context *context = job->instance->context;
    if (block->bytes >= (size_t)words * sizeof(int64_t))
        return AETH_OK;
    const int64_t room_to_grow = block->data ? words / 2 : 0;
    aeth_give_block(context, &context->pool, block);
    return aeth_take_block(context, &context->pool, words + room_to_grow, job->name, block);
}

aeth_status aeth_reserve_groups(aeth_indexing *job)
{
    TRY(reserve(job, &job->store->starts, job->groups + 1));
    return job->is_dense ? AETH_OK : reserve(job, &job->store->keys, job->groups);
}

/* Leaves `varying` with the bits above the digit that it returns the place of. */
static int next_shift(uint64_t *varying, int digit_bits)
{
    const int shift = *varying ? __builtin_ctzll(*varying) : 0;
    *varying &= ~((((uint64_t)1 << digit_bits) - 1) << shift);
    return shift;
}

/* `spare` has three arrays of count + 1 words. Passes alternate so that the last one fills the store. */
static aeth_status sort_and_group(aeth_indexing *job, const aeth_indexing_steps *steps, int64_t *spare)
{
    int shifts[64], passes = 0;
    for (uint64_t varying = job->survey.varying; varying || passes == 0;)
        shifts[passes++] = next_shift(&varying, steps->digit_bits);

    const int64_t pitch = job->count + 1;
    const aeth_keyed sides[2] = {{spare, sizeof(uint64_t), job->store->order.data},
                                 {spare + pitch, sizeof(uint64_t), spare + 2 * pitch}};
    aeth_keyed from = job->field;
    for (int pass = 0; pass < passes; pass++) {
        const aeth_keyed to = sides[(passes - 1 - pass) % 2];
        TRY(steps->sort_by_digit(job, to, from, shifts[pass]));
        from = to;
    }
    return steps->find_groups(job, sides[0].keys, sides[1].keys);
}

static aeth_status report_negative(const aeth_indexing *job, aeth_buffer *key)
{
    TRY(aeth_buffer_acquire(key, AETH_HOST, AETH_USE_READ));
    const void *keys = key->copies[AETH_HOST].array.data;
    int64_t sample = -1, value = 0;
    while (value >= 0 && ++sample < job->count)
        value =
            key->spec.scalar == AETH_I32 ? ((const int32_t *)keys)[sample] : ((const int64_t *)keys)[sample];
    TRY(aeth_buffer_release(key, AETH_HOST, AETH_USE_READ, NULL));
    return FAIL(AETH_ERROR_ARGUMENT,
                "cannot build the index '%s': keys must not be negative, but '%s' is %" PRId64
                " at sample %" PRId64,
                job->name, key->spec.name, value, sample);
}

static aeth_status build(aeth_indexing *job, aeth_buffer *key)
{
    aeth_context *context = job->instance->context;
    const aeth_indexing_steps *steps = context->gpu ? &aeth_gpu_indexing : &aeth_cpu_indexing;
    TRY(steps->survey(job));
    const uint64_t largest = job->survey.largest;
    if ((key->spec.scalar == AETH_I32 && largest > INT32_MAX) ||
        (key->spec.scalar == AETH_I64 && largest > INT64_MAX))
        return report_negative(job, key);

    TRY(reserve(job, &job->store->order, job->count));
    job->is_dense = largest < (uint64_t)aeth_most_counters(job->count);
    if (job->is_dense) {
        job->groups = (int64_t)largest + 1;
        TRY(aeth_reserve_groups(job));
        if (!context->gpu && job->groups <= aeth_most_counters(job->count) / job->threads)
            return aeth_index_by_counting(job);
    }
    aeth_block spare;
    TRY(aeth_take_block(context, &context->scratch, 3 * (job->count + 1), job->name, &spare));
    const aeth_status status = sort_and_group(job, steps, spare.data);
    aeth_give_block(context, &context->scratch, &spare);
    return status;
}

aeth_status aeth_build_index(aeth_instance *instance, int index, aeth_index_store *store, aeth_index *built)
{
    const int64_t cost_per_sample = 40;
    aeth_context *context = instance->context;
    const aeth_index_info *info = &instance->module->indexes[index];
    aeth_buffer *key = instance->buffers[info->key];
    aeth_indexing job = {.instance = instance,
                         .name = info->name,
                         .store = store,
                         .count = key->count,
                         .threads = aeth_threads_for(context, key->count, cost_per_sample),
                         .is_dense = true};
    if (job.count == 0) {
        TRY(aeth_reserve_groups(&job));
        TRY(aeth_zero_bytes(context, store->starts.data, sizeof(int64_t)));
    } else {
        TRY(aeth_buffer_acquire(key, context->space, AETH_USE_READ));
        job.field =
            (aeth_keyed){key->copies[context->space].array.data, aeth_scalar_size(key->spec.scalar), NULL};
        const aeth_status status = build(&job, key);
        aeth_give_block(context, &context->scratch, &job.scratch);
        TRY(first_failure(status, aeth_buffer_release(key, context->space, AETH_USE_READ, NULL)));
    }
    *built = (aeth_index){store->starts.data, store->order.data, job.is_dense ? NULL : store->keys.data,
                          job.groups};
    return AETH_OK;
}

void aeth_drop_index(aeth_context *context, aeth_index_store *store)
{
    aeth_give_block(context, &context->pool, &store->order);
    aeth_give_block(context, &context->pool, &store->starts);
    aeth_give_block(context, &context->pool, &store->keys);
}
