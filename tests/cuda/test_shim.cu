// The shim's cooperative operations, against what the CUDA programming guide says of them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern "C" int cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
extern "C" int cudaStreamSynchronize(cudaStream_t stream);
extern "C" int cudaStreamDestroy(cudaStream_t stream);

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), _Exit(1)))

enum : unsigned { THREADS = 96, BLOCKS = 9, ALL = ~0U };

static __global__ void exchange(int)
{
    const unsigned lane = threadIdx.x % 32;
    CHECK(__shfl_sync(ALL, 0x100000000 * lane, 5) == 0x500000000);
    CHECK(__shfl_up_sync(ALL, lane + 0.5, 3) == (lane < 3 ? lane : lane - 3) + 0.5);
    CHECK(__shfl_down_sync(ALL, lane, 3) == (lane > 28 ? lane : lane + 3));
    CHECK(__shfl_xor_sync(ALL, lane, 16) == (lane + 16) % 32);
    CHECK(__match_any_sync(ALL, lane / 8) == 0xffU << lane / 8 * 8);
    if (lane >= 16)
        return;
    CHECK(__ballot_sync(ALL, lane % 2 * 2) == 0xaaaa);
    CHECK(__shfl_sync(lane < 8 ? 0xff : 0xff00, lane, lane / 8 * 8) == lane / 8 * 8);
}

static int whole_groups, split_groups;

static __global__ void converge(int)
{
    const unsigned lane = threadIdx.x % 32;
    if (lane % 4 != 0)
        return;
    const unsigned active = __activemask();
    CHECK((active & ~0x11111111U) == 0 && __ballot_sync(active, true) == active);
    atomicAdd(active == 0x11111111 ? &whole_groups : &split_groups, 1);
}

static unsigned ticket, finished;

// Each block waits for the one that started before it, while keeping its own shared memory.
static __global__ void take_turns(int with_barrier)
{
    __shared__ unsigned turn;
    if (threadIdx.x == 0) {
        CHECK(turn > BLOCKS);
        turn = atomicAdd(&ticket, 1);
    }
    if (with_barrier)
        __syncthreads();
    CHECK(turn < BLOCKS);
    while (threadIdx.x == 1 && *(volatile unsigned *)&finished < turn)
        __nanosleep(1);
    __syncthreads();
    if (threadIdx.x == 2)
        CHECK(atomicAdd(&finished, 1) == turn);
}

int main(int argc, char **argv)
{
    int with_barrier = argc < 2 || strcmp(argv[1], "without-barrier") != 0;
    void *arguments[] = {&with_barrier};
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, 1) == 0);
    void (*const kernels[])(int) = {exchange, converge, take_turns};
    for (auto kernel : kernels)
        CHECK(cudaLaunchKernel(kernel, dim3(BLOCKS), dim3(THREADS), arguments, 0, stream) == 0);
    CHECK(cudaStreamSynchronize(stream) == 0 && cudaStreamDestroy(stream) == 0);
    CHECK(whole_groups > split_groups && split_groups > 0 && finished == BLOCKS);
    return 0;
}
