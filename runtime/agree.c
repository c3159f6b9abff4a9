/* How ranks come to the same status. */
#include <stdio.h>
#include <string.h>

#include "instance.h"

aeth_status aeth_share_failure(aeth_network *network, aeth_status status)
{
    int64_t lowest = status == AETH_OK ? -network->ranks : -network->rank;
    TRY(network->ops->combine(network, AETH_LARGEST, &lowest, 1));
    if (-lowest == network->ranks)
        return AETH_OK;

    struct {
        aeth_status status;
        char message[AETH_LONGEST_MESSAGE];
    } failure = {status, ""};
    (void)snprintf(failure.message, sizeof failure.message, "%s", aeth_last_error());
    const aeth_region bytes = {{&failure, {1}}, {sizeof failure, 1, 1, 1}, 1, AETH_HOST};
    TRY(network->ops->broadcast(network, &bytes, (int)-lowest));
    return FAIL(failure.status, "rank %d: %s", (int)-lowest, failure.message);
}

/* All ballots of an instance are one size, so that even ranks in different calls meet here. */
aeth_status aeth_agree(aeth_instance *instance, aeth_status status, uint64_t subject, int64_t *votes,
                       int count)
{
    aeth_network *network = instance->network;
    if (!network)
        return status;
    int64_t *ballot = instance->ballot;
    ballot[0] = status != AETH_OK;
    ballot[1] = (int64_t)subject;
    ballot[2] = (int64_t)~subject;
    for (int k = 0; k < count; k++)
        ballot[AETH_BALLOT_HEAD + k] = votes[k];
    TRY(network->ops->combine(network, AETH_BITWISE_OR, ballot, AETH_BALLOT_HEAD + instance->most_votes));
    for (int k = 0; k < count; k++)
        votes[k] = ballot[AETH_BALLOT_HEAD + k];
    if (ballot[1] & ballot[2])
        return FAIL(AETH_ERROR_ARGUMENT,
                    "the ranks are making different calls on module '%s', or pass different sizes",
                    instance->module->name);
    return ballot[0] ? aeth_share_failure(network, status) : AETH_OK;
}

aeth_status aeth_share_fault(aeth_network *network, int kernel, aeth_fault *fault)
{
    int64_t lowest = fault->ticket ? -fault->sample : INT64_MIN;
    TRY(network->ops->combine(network, AETH_LARGEST, &lowest, 1));
    const bool is_own = fault->ticket && fault->sample == -lowest;
    int64_t details[2] = {is_own ? fault->site : 0, is_own ? fault->value : 0};
    TRY(network->ops->combine(network, AETH_BITWISE_OR, details, 2));
    *fault = (aeth_fault){1, -lowest, details[1], kernel, (int32_t)details[0], 0, fault->underflowed};
    return AETH_OK;
}
