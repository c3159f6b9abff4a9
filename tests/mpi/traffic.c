#include "traffic.h"

#include <mpi.h>
#ifdef WITH_STANDIN
#include <cuda_runtime_api.h>
#endif

#include "check.h"

traffic sent;
bool takes_device_memory;
int64_t device_messages;

#ifdef WITH_STANDIN
enum { MOST_PENDING = 512 };
static struct {
    void *host, *device; /* the latter only of a receive */
    size_t bytes;
} pending[MOST_PENDING];
static int pending_count;

static bool is_on_device(const void *data)
{
    struct cudaPointerAttributes attributes;
    return takes_device_memory && !cudaPointerGetAttributes(&attributes, data) &&
           attributes.type == cudaMemoryTypeDevice;
}

/* Like MPI, it knows nothing of the kernels' stream. */
static void copy(void *to, const void *from, size_t bytes)
{
    cudaStream_t stream;
    CHECK(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(!cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    CHECK(!cudaStreamSynchronize(stream) && !cudaStreamDestroy(stream));
}

/* Device messages are packed, so their size is their extent. */
static void *on_host(void *data, size_t bytes, bool is_sent)
{
    if (!is_on_device(data))
        return data;
    void *host;
    CHECK(!cudaMallocHost(&host, bytes) && pending_count < MOST_PENDING);
    pending[pending_count].host = host;
    pending[pending_count].device = is_sent ? nullptr : data;
    pending[pending_count++].bytes = bytes;
    device_messages++;
    if (is_sent)
        copy(host, data, bytes);
    return host;
}

static void deliver_pending(void)
{
    for (int k = 0; k < pending_count; k++) {
        if (pending[k].device)
            copy(pending[k].device, pending[k].host, pending[k].bytes);
        CHECK(!cudaFreeHost(pending[k].host));
    }
    pending_count = 0;
}
#else
#define on_host(data, bytes, is_sent) (data)
#define deliver_pending() (void)0
#endif

static size_t size_of(int count, MPI_Datatype type)
{
    int size;
    MPI_Type_size(type, &size);
    return (size_t)count * (size_t)size;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    sent.messages++;
    sent.bytes += (int64_t)size_of(count, datatype);
    return PMPI_Isend(on_host((void *)buf, size_of(count, datatype), true), count, datatype, dest, tag, comm,
                      request);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return PMPI_Irecv(on_host(buf, size_of(count, datatype), false), count, datatype, source, tag, comm,
                      request);
}

int MPI_Waitall(int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses)
{
    const int result = PMPI_Waitall(count, array_of_requests, array_of_statuses);
    deliver_pending();
    return result;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    sent.reductions++;
    return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}
