/* Building an index on a GPU, through the module's services. */
#include "indexing.h"

static aeth_status survey(aeth_indexing *job)
{
    aeth_context *context = job->instance->context;
    TRY(aeth_take_block(context, &context->scratch, aeth_service_words(job->count), job->name,
                        &job->scratch));
    TRY(aeth_zero_bytes(context, job->scratch.data, sizeof job->survey));
    TRY(SERVE(job->instance, survey_keys, job->field, job->count, job->scratch.data));
    return aeth_download_bytes(context, &job->survey, job->scratch.data, sizeof job->survey);
}

static aeth_status sort_by_digit(aeth_indexing *job, aeth_keyed to, aeth_keyed from, int shift)
{
    return SERVE(job->instance, sort_by_digit, to, from, job->count, shift, job->scratch.data);
}

static aeth_status find_groups(aeth_indexing *job, const uint64_t *sorted, void *spare)
{
    const aeth_instance *instance = job->instance;
    const aeth_index_store *store = job->store;
    const int64_t word = sizeof(int64_t);
    if (job->is_dense) {
        TRY(aeth_zero_bytes(instance->context, store->starts.data, (job->groups + 1) * word));
        return SERVE(instance, find_starts, store->starts.data, job->groups, sorted, job->count,
                     job->scratch.data);
    }
    job->groups = job->count; /* at most */
    TRY(aeth_reserve_groups(job));
    TRY(SERVE(instance, flag_repeats, spare, sorted, job->count));
    TRY(SERVE(instance, list_unflagged, store->starts.data, spare, job->count, job->scratch.data));
    TRY(aeth_download_bytes(instance->context, &job->groups, job->scratch.data, word));
    return SERVE(instance, gather, store->keys.data, sorted, store->starts.data, job->groups, sizeof *sorted);
}

const aeth_indexing_steps aeth_gpu_indexing = {AETH_DIGIT_BITS, survey, sort_by_digit, find_groups};
