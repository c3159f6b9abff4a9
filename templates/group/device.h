/* The barriers of a CUDA block. Part of threads.h. */
#ifndef AETH_GROUP_DEVICE_H
#define AETH_GROUP_DEVICE_H

AETH_GROUP_ENTRY void aeth_group_misuse(const char *rule)
{
    printf("aether groups: %s\n", rule);
    __trap();
}

AETH_GROUP_ENTRY int aeth_thread_in_block(void)
{
    return (int)((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

AETH_GROUP_ENTRY int aeth_threads_in_block(void)
{
    return (int)(blockDim.x * blockDim.y * blockDim.z);
}

AETH_GROUP_ENTRY int aeth_count_lanes(unsigned lanes)
{
    return __popc(lanes);
}

AETH_GROUP_ENTRY void aeth_wait_for_block(bool aligned)
{
    if (aligned)
        __syncthreads();
    else
        __barrier_sync(0);
}

AETH_GROUP_ENTRY void aeth_wait_for_lanes(aeth_barrier *, unsigned lanes)
{
    __syncwarp(lanes);
}

/* This has no aligned form: PTX's promises that the whole block takes the instruction. */
AETH_GROUP_ENTRY void aeth_wait_for_warps(aeth_barrier *, int name, int threads)
{
    __barrier_sync_count((unsigned)name, (unsigned)threads);
}

AETH_GROUP_ENTRY void aeth_wait_at_barrier(aeth_barrier *barrier, int)
{
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier->arrivals);
    while (!__mbarrier_test_wait(&barrier->arrivals, token))
        continue;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    __threadfence_block(); /* CUDA's substitute for mbarrier waits with a plain load */
#endif
}

AETH_GROUP_ENTRY void aeth_open_barrier(aeth_barrier *barrier, int threads)
{
    __mbarrier_init(&barrier->arrivals, (uint32_t)threads);
    barrier->users = (unsigned)threads;
}

/* Others may not have seen the last phase end yet, so the last to leave destroys it. */
AETH_GROUP_ENTRY void aeth_leave_barrier(aeth_barrier *barrier)
{
    __threadfence_block();
    if (atomicAdd(&barrier->users, ~0U) == 1) {
        __threadfence_block();
        __mbarrier_inval(&barrier->arrivals);
    }
}

AETH_GROUP_ENTRY unsigned aeth_vote(aeth_barrier *, unsigned lanes, bool predicate)
{
    return __ballot_sync(lanes, predicate);
}

#endif
