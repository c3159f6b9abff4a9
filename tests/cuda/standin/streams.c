/* Streams, events and graphs. All queued work is in one list, oldest first. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

typedef struct work {
    struct work *next;
    uint64_t id;
    uint64_t after; /* the id that an event wait waits for */
    unsigned stream;
    void (*run)(const void *data);
    size_t bytes;
    max_align_t data[];
} work;

struct CUstream_st {
    unsigned number;
    int device;
    uint64_t newest;
    cudaGraph_t capture;
};

struct CUevent_st {
    uint64_t work; /* the newest in its stream when it was recorded */
};

struct CUgraph_st {
    work *nodes;
    int references; /* an executable graph is the same object */
};

static work *queue;
static uint64_t next_id = 1, random_state = 1;
static unsigned stream_count, first_stream, captures, queue_length;

unsigned standin_random(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(random_state >> 33);
}

static work *find(uint64_t id)
{
    for (work *item = queue; item && item->id <= id; item = item->next)
        if (item->id == id)
            return item;
    return NULL;
}

/* What must run before `item` can, or NULL. */
static work *blocker(const work *item)
{
    for (work *earlier = queue; earlier != item; earlier = earlier->next)
        if (earlier->stream == item->stream)
            return earlier;
    return find(item->after);
}

static work *choose(work *goal, unsigned shuffle)
{
    if (standin_setting.schedule == 0) {
        for (work *before = blocker(goal); before; before = blocker(goal))
            goal = before;
        return goal;
    }
    work *best = queue; /* the oldest is always free to run */
    for (work *item = queue; item; item = item->next)
        if ((item->stream + 1) * shuffle % 251 > (best->stream + 1) * shuffle % 251 && !blocker(item))
            best = item;
    return best;
}

static void run_until(uint64_t id)
{
    work *goal = find(id);
    if (!goal)
        return;
    const unsigned shuffle = standin_random() % 250 + 1;
    standin_expose_device_memory(true);
    for (; goal; goal = find(id)) {
        work *item = choose(goal, shuffle), **link = &queue;
        while (*link != item)
            link = &(*link)->next;
        *link = item->next;
        queue_length--;
        if (item->run)
            item->run(item->data);
        free(item);
    }
    standin_expose_device_memory(false);
}

static void finish_all(void)
{
    while (queue)
        run_until(queue->id);
}

void standin_reset(standin_settings settings)
{
    finish_all();
    standin_setting = settings;
    standin_count = (standin_counts){.live = standin_count.live};
    random_state = settings.schedule;
    first_stream = stream_count;
}

static void append(cudaStream_t stream, uint64_t after, void (*run)(const void *), const void *data,
                   size_t bytes)
{
    MUST(stream && stream != cudaStreamLegacy && stream != cudaStreamPerThread,
         "default streams are not modelled");
    MUST(stream->device == standin_current_device(), "the stream belongs to another device");
    work *item = malloc(sizeof *item + bytes);
    MUST(item, "out of memory");
    *item = (work){.id = next_id++, .after = after, .stream = stream->number, .run = run, .bytes = bytes};
    if (bytes)
        memcpy(item->data, data, bytes);

    work **link = stream->capture ? &stream->capture->nodes : &queue;
    while (*link)
        link = &(*link)->next;
    *link = item;
    if (stream->capture)
        return;
    stream->newest = item->id;
    if (++queue_length > 256) /* a real queue fills up too */
        run_until(queue->id);
}

void standin_enqueue(cudaStream_t stream, void (*run)(const void *data), const void *data, size_t bytes)
{
    append(stream, 0, run, data, bytes);
}

void standin_require_no_capture(void)
{
    MUST(captures == 0, "allocation, events and synchronisation would break the capture");
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    API_CALL;
    MUST(flags == cudaStreamNonBlocking, "blocking streams are not modelled");
    if (!standin_may_allocate())
        return cudaErrorMemoryAllocation;
    *pStream = malloc(sizeof **pStream);
    MUST(*pStream, "out of memory");
    **pStream = (struct CUstream_st){.number = ++stream_count, .device = standin_current_device()};
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    free(stream);
    API_CALL;
    standin_count.live--;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    API_CALL;
    standin_require_no_capture();
    run_until(stream->newest);
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    API_CALL;
    standin_require_no_capture();
    MUST(flags == 0, "external waits are not modelled");
    if (stream->number - first_stream != (unsigned)standin_setting.deaf_stream)
        append(stream, event->work, NULL, NULL, 0);
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    API_CALL;
    MUST(flags == cudaEventDisableTiming, "timing is not modelled");
    if (!standin_may_allocate())
        return cudaErrorMemoryAllocation;
    *event = malloc(sizeof **event);
    MUST(*event, "out of memory");
    (*event)->work = 0;
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    free(event);
    API_CALL;
    standin_count.live--;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    API_CALL;
    standin_require_no_capture();
    event->work = stream->newest;
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    API_CALL;
    standin_require_no_capture();
    if (!standin_setting.deaf_host)
        run_until(event->work);
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus)
{
    API_CALL;
    *pCaptureStatus = stream->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    API_CALL;
    MUST(mode == cudaStreamCaptureModeGlobal && !stream->capture, "only one global capture is modelled");
    stream->capture = malloc(sizeof *stream->capture);
    MUST(stream->capture, "out of memory");
    *stream->capture = (struct CUgraph_st){.references = 1};
    captures++;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    API_CALL;
    MUST(stream->capture, "the stream is not being captured");
    *pGraph = stream->capture;
    stream->capture = NULL;
    captures--;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph, unsigned long long flags)
{
    API_CALL;
    (void)flags;
    graph->references++;
    *pGraphExec = (cudaGraphExec_t)graph;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    API_CALL;
    for (const work *node = ((cudaGraph_t)graphExec)->nodes; node; node = node->next)
        standin_enqueue(stream, node->run, node->data, node->bytes);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    API_CALL;
    if (--graph->references > 0)
        return cudaSuccess;
    while (graph->nodes) {
        work *node = graph->nodes;
        graph->nodes = node->next;
        free(node);
    }
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    return cudaGraphDestroy((cudaGraph_t)graphExec);
}
