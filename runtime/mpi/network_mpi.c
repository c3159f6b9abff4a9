/* network.h on MPI 3. */
#include <aether_mpi.h>

#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include "../error.h"
#include "../network.h"

typedef struct {
    aeth_network base; /* first */
    MPI_Comm communicator;
    MPI_Request *requests;
    int request_count;

    /* The progress thread waits for the requests while `is_waiting`; no other thread calls MPI meanwhile. */
    bool wants_thread, has_thread, is_waiting, is_closing;
    int waited; /* MPI's result */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} mpi_network;

static aeth_status check(int result, const char *function)
{
    if (result == MPI_SUCCESS)
        return AETH_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    (void)MPI_Error_string(result, text, &length);
    return FAIL(AETH_ERROR_NETWORK, "%s: %s", function, text);
}

#define MPI(function, ...) check(function(__VA_ARGS__), #function)

/* Nested vectors, since padded planes are no whole number of rows, as a subarray's must be. */
static aeth_status make_type(const aeth_region *region, MPI_Datatype *type)
{
    TRY(MPI(MPI_Type_contiguous, (int)region->size, MPI_BYTE, type));
    MPI_Aint adjacent = (MPI_Aint)region->size; /* the stride that would leave no gap, or 0 */
    for (int k = 0; k < 4; k++) {
        if (region->extent[k] == 1)
            continue;
        MPI_Datatype inner = *type;
        const int count = (int)region->extent[k];
        const MPI_Aint stride = region->start.stride[k];
        const aeth_status status = stride == adjacent
                                       ? MPI(MPI_Type_contiguous, count, inner, type)
                                       : MPI(MPI_Type_create_hvector, count, 1, stride, inner, type);
        adjacent = stride == adjacent ? stride * count : 0;
        (void)MPI_Type_free(&inner);
        TRY(status);
    }
    return MPI(MPI_Type_commit, type);
}

static aeth_status combine(aeth_network *network, aeth_combination how, int64_t *values, int count)
{
    return MPI(MPI_Allreduce, MPI_IN_PLACE, values, count, MPI_INT64_T,
               how == AETH_LARGEST ? MPI_MAX : MPI_BOR, ((mpi_network *)network)->communicator);
}

static aeth_status gather(aeth_network *network, const int64_t *own, int count, int64_t *by_rank)
{
    return MPI(MPI_Allgather, own, count, MPI_INT64_T, by_rank, count, MPI_INT64_T,
               ((mpi_network *)network)->communicator);
}

static aeth_status broadcast(aeth_network *network, const aeth_region *region, int root)
{
    MPI_Datatype type;
    TRY(make_type(region, &type));
    const aeth_status status =
        MPI(MPI_Bcast, region->start.data, 1, type, root, ((mpi_network *)network)->communicator);
    (void)MPI_Type_free(&type);
    return status;
}

static aeth_status reserve(aeth_network *network, int count)
{
    mpi_network *mpi = (mpi_network *)network;
    MPI_Request *requests = calloc((size_t)count, sizeof(MPI_Request));
    if (!requests)
        return FAIL(AETH_ERROR_MEMORY, "out of host memory for MPI requests");
    free(mpi->requests);
    mpi->requests = requests;
    return AETH_OK;
}

static aeth_status post(mpi_network *mpi, const aeth_message *message)
{
    MPI_Datatype type;
    TRY(make_type(&message->region, &type));
    void *data = message->region.start.data;
    MPI_Request *request = &mpi->requests[mpi->request_count];
    const aeth_status status =
        message->is_sent
            ? MPI(MPI_Isend, data, 1, type, message->peer, message->tag, mpi->communicator, request)
            : MPI(MPI_Irecv, data, 1, type, message->peer, message->tag, mpi->communicator, request);
    mpi->request_count += status == AETH_OK;
    (void)MPI_Type_free(&type); /* the request keeps it */
    return status;
}

static int wait_for_all(mpi_network *mpi)
{
    const int result = MPI_Waitall(mpi->request_count, mpi->requests, MPI_STATUSES_IGNORE);
    mpi->request_count = 0;
    return result;
}

static void *make_progress(void *network)
{
    mpi_network *mpi = network;
    pthread_mutex_lock(&mpi->lock);
    while (!mpi->is_closing) {
        if (mpi->is_waiting) {
            mpi->waited = wait_for_all(mpi);
            mpi->is_waiting = false;
        } else {
            pthread_cond_wait(&mpi->changed, &mpi->lock);
        }
    }
    pthread_mutex_unlock(&mpi->lock);
    return NULL;
}

static void tell_thread(mpi_network *mpi, bool *flag)
{
    pthread_mutex_lock(&mpi->lock);
    *flag = true;
    pthread_mutex_unlock(&mpi->lock);
    pthread_cond_signal(&mpi->changed);
}

static aeth_status start(aeth_network *network, const aeth_message *messages, int count)
{
    mpi_network *mpi = (mpi_network *)network;
    for (int sends = 0; sends < 2;
         sends++) /* receives first, so that no message waits in MPI's own buffers */
        for (int m = 0; m < count; m++)
            if (messages[m].is_sent == sends)
                TRY(post(mpi, &messages[m]));
    if (mpi->has_thread)
        tell_thread(mpi, &mpi->is_waiting);
    return AETH_OK;
}

/* The lock is free once the thread is done. If it has not begun, the caller waits in its place. */
static aeth_status finish(aeth_network *network)
{
    mpi_network *mpi = (mpi_network *)network;
    pthread_mutex_lock(&mpi->lock);
    const int result = mpi->request_count > 0 ? wait_for_all(mpi) : mpi->waited;
    mpi->is_waiting = false;
    mpi->waited = MPI_SUCCESS;
    pthread_mutex_unlock(&mpi->lock);
    return check(result, "MPI_Waitall");
}

static void close_network(aeth_network *network)
{
    mpi_network *mpi = (mpi_network *)network;
    if (mpi->has_thread) {
        tell_thread(mpi, &mpi->is_closing);
        pthread_join(mpi->thread, NULL);
    }
    int is_finalized = 1;
    (void)MPI_Finalized(&is_finalized);
    if (!is_finalized)
        (void)MPI_Comm_free(&mpi->communicator);
    pthread_cond_destroy(&mpi->changed);
    pthread_mutex_destroy(&mpi->lock);
    free(mpi->requests);
    free(mpi);
}

static aeth_status check_running(void)
{
    int is_initialized = 0, is_finalized = 0;
    (void)MPI_Initialized(&is_initialized);
    (void)MPI_Finalized(&is_finalized);
    if (is_initialized && !is_finalized)
        return AETH_OK;
    return FAIL(AETH_ERROR_UNAVAILABLE, "MPI is not running: use Aether between MPI_Init and MPI_Finalize");
}

/* Fails on all ranks or none. */
static aeth_status open_network(const mpi_network *model, bool with_thread, aeth_network **opened)
{
    mpi_network bare = {.base = model->base, .wants_thread = model->wants_thread};
    TRY(check_running());
    TRY(MPI(MPI_Comm_dup, model->communicator, &bare.communicator));
    (void)MPI_Comm_set_errhandler(bare.communicator, MPI_ERRORS_RETURN);
    mpi_network *mpi = calloc(1, sizeof *mpi);
    if (!mpi) {
        const aeth_status status =
            aeth_share_failure(&bare.base, FAIL(AETH_ERROR_MEMORY, "out of host memory for a communicator"));
        (void)MPI_Comm_free(&bare.communicator);
        return first_failure(status, AETH_ERROR_MEMORY);
    }
    *mpi = bare;
    pthread_mutex_init(&mpi->lock, NULL);
    pthread_cond_init(&mpi->changed, NULL);
    mpi->has_thread = with_thread && pthread_create(&mpi->thread, NULL, make_progress, mpi) == 0;
    const aeth_status status = aeth_share_failure(
        &mpi->base,
        with_thread == mpi->has_thread ? AETH_OK : FAIL(AETH_ERROR_MEMORY, "cannot start a progress thread"));
    if (status == AETH_OK)
        *opened = &mpi->base;
    else
        close_network(&mpi->base);
    return status;
}

static aeth_status duplicate(const aeth_network *network, aeth_network **copy)
{
    const mpi_network *mpi = (const mpi_network *)network;
    return open_network(mpi, mpi->wants_thread, copy);
}

static const aeth_network_ops mpi_ops = {
    .duplicate = duplicate,
    .close = close_network,
    .combine = combine,
    .gather = gather,
    .broadcast = broadcast,
    .reserve = reserve,
    .start = start,
    .finish = finish,
};

static bool is_cuda_aware(void)
{
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support();
#else
    return false;
#endif
}

static aeth_status check_threading(const aeth_mpi_options *options)
{
    int level;
    TRY(MPI(MPI_Query_thread, &level));
    if (options->progress_thread && level < MPI_THREAD_SERIALIZED)
        return FAIL(AETH_ERROR_UNAVAILABLE,
                    "a progress thread needs MPI_Init_thread with at least MPI_THREAD_SERIALIZED");
    return AETH_OK;
}

aeth_status aeth_mpi_context_create(const aeth_options *options, MPI_Comm communicator,
                                    const aeth_mpi_options *mpi_options, aeth_context **context)
{
    REQUIRE(context);
    *context = NULL;
    TRY(check_running());
    int joins_two_groups = 0;
    if (communicator != MPI_COMM_NULL)
        TRY(MPI(MPI_Comm_test_inter, communicator, &joins_two_groups));
    if (communicator == MPI_COMM_NULL || joins_two_groups)
        return FAIL(AETH_ERROR_ARGUMENT, "a context needs an intracommunicator that this rank belongs to");

    const aeth_mpi_options chosen = mpi_options ? *mpi_options : (aeth_mpi_options){0};
    mpi_network model = {
        .base = {.ops = &mpi_ops, .takes_device_memory = chosen.cuda_aware || is_cuda_aware()},
        .communicator = communicator,
        .wants_thread = chosen.progress_thread};
    TRY(MPI(MPI_Comm_rank, communicator, &model.base.rank));
    TRY(MPI(MPI_Comm_size, communicator, &model.base.ranks));
    TRY(check_threading(&chosen));
    if (model.base.ranks == 1)
        return aeth_context_create(options, context);

    aeth_network *network;
    TRY(open_network(&model, false, &network));
    const aeth_status status = aeth_share_failure(network, aeth_context_create(options, context));
    if (status == AETH_OK) {
        (*context)->network = network;
        return AETH_OK;
    }
    (void)aeth_context_destroy(*context);
    *context = NULL;
    close_network(network);
    return status;
}
