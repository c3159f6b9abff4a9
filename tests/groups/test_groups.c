/* usage: test_groups [omissions | mistakes]
 * Checks what cases.h reports against tables of who belongs where. WITH_DEVICE runs it through CUDA. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../gpu/require.h"
#include "report.h"

enum { THREADS = 96, OUT = -1 };

#if defined(WITH_DEVICE)
#include <cuda_runtime_api.h>

enum { BLOCKS = 8 };
static report reports[BLOCKS * 1024];

/* With a size, the job is ignored. */
static void run(job work, int even_size)
{
    aeth_context *context = require_gpu((aeth_options){.target = AETH_CUDA});
    cudaStream_t stream = aeth_context_stream(context);
    void *remote = NULL, *pinned = NULL;
    const bool failed = cudaMalloc(&remote, sizeof reports) || cudaMallocHost(&pinned, sizeof reports) ||
                        (even_size ? launch_even_groups(even_size, BLOCKS, remote, stream)
                                   : launch_job(work, BLOCKS, remote, stream)) ||
                        cudaMemcpyAsync(pinned, remote, sizeof reports, cudaMemcpyDefault, stream) ||
                        cudaStreamSynchronize(stream);
    require(!failed && pinned, "a CUDA call failed");
    memcpy(reports, pinned, sizeof reports);
    cudaFree(remote);
    cudaFreeHost(pinned);
    check(aeth_context_destroy(context));
}
#else
enum { BLOCKS = 1 };
static report reports[MOST_THREADS];

static void run(job work, int even_size)
{
    (void)even_size;
    launch_job(work, BLOCKS, reports, NULL);
}
#endif

static const struct {
    int group_count, unit;
    bool exhaustive;
} facts[LAYOUT_COUNT] = {
    [WHOLE_BLOCK] = {1, 1, true},        [LANES_BY_8] = {12, 1, true},
    [LANES_BY_WARP] = {4, 32, true},     [LANES_BY_5_OF_32] = {18, 1, false},
    [NAMED_BY_2] = {1, 32, false},       [NAMED_AS_LISTED] = {2, 32, true},
    [BARRIER_BY_7] = {13, 1, false},     [BARRIER_AS_LISTED] = {4, 1, false},
    [BARRIER_TAKING_37] = {2, 1, false}, [PARENT_BY_12] = {8, 1, true},
    [PARTITION] = {2, 1, false},
};

/* Two layouts have a short last warp. */
static int threads_in(layout which)
{
    return which == LANES_BY_WARP || which == BARRIER_AS_LISTED ? MOST_THREADS : THREADS;
}

static int side_of(int thread)
{
    int earlier = 0;
    for (int other = thread / 32 * 32; other < thread; other++)
        earlier += (other % 3 == 0) == (thread % 3 == 0);
    return earlier < 9 ? thread / 32 * 2 + (thread % 3 == 0) : OUT;
}

static int group_of(layout which, int t)
{
    switch (which) {
    case LANES_BY_8: return t / 8;
    case LANES_BY_WARP: return t / 32;
    case LANES_BY_5_OF_32: return t % 32 < 30 ? t / 32 * 6 + t % 32 / 5 : OUT;
    case NAMED_BY_2: return t < 64 ? 0 : OUT;
    case NAMED_AS_LISTED: return t >= 64;
    case BARRIER_BY_7: return t < 91 ? t / 7 : OUT;
    case BARRIER_AS_LISTED: return t < 96 ? (t >= 5) + (t >= 45) + (t >= 46) : OUT;
    case BARRIER_TAKING_37: return t % 48 < 37 ? t / 48 : OUT;
    case PARENT_BY_12: return t / 12;
    case PARTITION: return side_of(t);
    default: return 0;
    }
}

static int value_from(int thread)
{
    return 1000 * thread + ROUNDS * (ROUNDS - 1) / 2;
}

/* The mapping must be right in any case. Returns whether the value is. */
static bool check_report(layout which, int thread, report seen)
{
    const int group = group_of(which, thread), unit = facts[which].unit;
    require(seen.group_count == facts[which].group_count && seen.exhaustive == facts[which].exhaustive,
            "wrong group count or exhaustiveness");
    if (group == OUT) {
        require(seen.group_rank == OUT && seen.unit_rank == OUT && seen.value == OUT,
                "a thread was not left out");
        return true;
    }
    int members[MOST_THREADS], count = 0, rank = 0;
    unsigned lanes = 0;
    for (int other = 0; other < threads_in(which); other++) {
        if (group_of(which, other) != group)
            continue;
        members[count++] = other;
        rank += other < thread;
        lanes |= (unsigned)(other / 32 == thread / 32) << other % 32;
    }
    require(count > 0 && seen.group_rank == group % facts[which].group_count && seen.lanes == lanes,
            "wrong group or lanes");
    require(seen.thread_count == count && seen.thread_rank == rank, "wrong thread count or rank");
    require(seen.unit_count == (count + unit - 1) / unit && seen.unit_rank == rank / unit,
            "wrong unit count or rank");
    return seen.value == value_from(members[(rank + ROUNDS) % count]);
}

static bool passes(layout which, omission omitted)
{
    const int threads = threads_in(which);
    run((job){which, omitted, NO_MISTAKE, threads}, 0);
    bool right = true;
    for (int k = 0; k < BLOCKS * threads; k++)
        right &= check_report(which, k % threads, reports[k]);
    return right;
}

static void check_even_groups(void)
{
#if defined(WITH_DEVICE)
    static const int sizes[] = {2, 16, 32, 64, 128, 256, 1024};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        const int size = sizes[s], threads = size < 256 ? 256 : size;
        run((job){0}, size);
        for (int k = 0; k < BLOCKS * threads; k++) {
            const int thread = k % threads, source = thread / size * size + (thread + ROUNDS) % size;
            require(reports[k].group_rank == thread / size && reports[k].thread_rank == thread % size &&
                        reports[k].value == value_from(source),
                    "even groups are wrong");
        }
    }
#endif
}

static void check_that_it_stops(mistake wrong, const char *rule)
{
    FILE *output = tmpfile();
    require(output, "no temporary file");
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        run((job){.wrong = wrong, .threads = THREADS}, 0);
        _exit(0);
    }
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child, "no child process");
    char said[4096] = "";
    require(fseek(output, 0, SEEK_SET) == 0, "cannot read the child's output");
    require(fread(said, 1, sizeof said - 1, output) > 0 && status != 0 && strstr(said, rule), rule);
    fclose(output);
}

static void check_mistakes(void)
{
    static const char *const rules[MISTAKE_COUNT] = {
        [NON_MEMBER_OF_LANES] = "not part of",
        [NON_MEMBER_OF_NAMED] = "not part of",
        [NON_MEMBER_OF_BARRIER] = "not part of",
        [AFTER_DEINIT] = "not part of",
        [SLOT_IN_USE] = "live", /* groups, or on the stand-in an mbarrier */
        [SIZE_DOES_NOT_DIVIDE] = "must divide",
        [SIZES_FALL_SHORT] = "must add up",
        [TAKES_TOO_MANY] = "exceed the unit count",
        [LANES_ACROSS_WARPS] = "within one warp",
        [BLOCK_FOR_A_PART] = "the whole block",
        [NAMED_FOR_PART_OF_A_WARP] = "whole warps",
        [NAMED_BARRIER_0] = "from 1 to 15",
        [TOO_FEW_BARRIERS] = "an aeth_barrier for each",
    };
    for (mistake wrong = NO_MISTAKE + 1; wrong < MISTAKE_COUNT; wrong++)
        check_that_it_stops(wrong, rules[wrong]);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    if (strcmp(mode, "mistakes") == 0) {
        check_mistakes();
        return 0;
    }
    for (layout which = 0; which < LAYOUT_COUNT; which++) {
        printf("layout %d\n", (int)which);
        if (strcmp(mode, "omissions") == 0)
            require(!passes(which, OMIT_BEFORE_READING) && !passes(which, OMIT_BEFORE_WRITING),
                    "a missing barrier went unnoticed");
        else
            require(passes(which, OMIT_NOTHING), "a member read the wrong value");
    }
    check_even_groups();
    return 0;
}
