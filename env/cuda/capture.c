#include "env/cuda/capture.h"

#include "env/cuda/device.h"
#include "env/fail.h"

// How many nodes a search for an ancestor visits. Giving up only costs memory.
enum {
    SEARCHED_NODES = 256
};

rill_status rill_cuda_inspect(rill_stream stream, rill_stream_state *out, rill_error *err)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    cudaGraph_t graph = NULL;
    rill_status status = RILL_CUDA_CALL(err, cudaStreamGetCaptureInfo, stream, &capture, &id,
                                        &graph, NULL, NULL, NULL);
    if (status == RILL_OK && capture == cudaStreamCaptureStatusInvalidated)
        status = rill_fail(err, RILL_TARGET_FAILED, "an earlier call broke the stream's capture");
    // Asking a capturing stream for its id would break the capture.
    if (status == RILL_OK && capture == cudaStreamCaptureStatusNone)
        status = RILL_CUDA_CALL(err, cudaStreamGetId, stream, &id);
    *out = (rill_stream_state){ capture != cudaStreamCaptureStatusNone, id, graph };
    return status;
}

rill_status rill_cuda_tie(const rill_stream_state *capture, void (*release)(void *), void *context,
                          rill_error *err)
{
    cudaUserObject_t object = NULL;
    rill_status status = RILL_CUDA_CALL(err, cudaUserObjectCreate, &object, context, release, 1,
                                        cudaUserObjectNoDestructorSync);
    if (status != RILL_OK) {
        release(context);
        return status;
    }
    status = RILL_CUDA_CALL(err, cudaGraphRetainUserObject, capture->graph, object, 1,
                            cudaGraphUserObjectMove);
    if (status != RILL_OK)
        (void)cudaUserObjectRelease(object, 1);
    return status;
}

static size_t frontier(rill_stream stream, const cudaGraphNode_t **nodes,
                       const cudaGraphEdgeData **edges)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    size_t count = 0;
    const cudaError_t result =
        cudaStreamGetCaptureInfo(stream, &capture, NULL, NULL, nodes, edges, &count);
    return result == cudaSuccess && capture == cudaStreamCaptureStatusActive ? count : 0;
}

void *rill_cuda_last_node(rill_stream stream)
{
    const cudaGraphNode_t *nodes = NULL;
    const cudaGraphEdgeData *edges = NULL;
    return frontier(stream, &nodes, &edges) == 1 ? nodes[0] : NULL;
}

typedef struct {
    cudaGraphNode_t nodes[SEARCHED_NODES];
    size_t count;
} ancestors;

// An edge of another kind lets its node start before the one it comes from has ended.
static void add_finished(ancestors *found, const cudaGraphNode_t *nodes,
                         const cudaGraphEdgeData *edges, size_t count)
{
    for (size_t k = 0; k < count && found->count < SEARCHED_NODES; k++)
        if (!edges || (edges[k].type == cudaGraphDependencyTypeDefault && edges[k].from_port == 0))
            found->nodes[found->count++] = nodes[k];
}

bool rill_cuda_follows(rill_stream stream, void *node)
{
    ancestors found = { .count = 0 };
    const cudaGraphNode_t *last_nodes = NULL;
    const cudaGraphEdgeData *last_edges = NULL;
    const size_t last_count = frontier(stream, &last_nodes, &last_edges);
    add_finished(&found, last_nodes, last_edges, last_count);

    for (size_t next = 0; next < found.count; next++) {
        if (found.nodes[next] == node)
            return true;
        cudaGraphNode_t nodes[SEARCHED_NODES];
        cudaGraphEdgeData edges[SEARCHED_NODES];
        size_t count = SEARCHED_NODES;
        if (cudaGraphNodeGetDependencies(found.nodes[next], nodes, edges, &count) != cudaSuccess)
            return false;
        add_finished(&found, nodes, edges, count);
    }
    return false;
}

rill_status rill_cuda_begin_recording(rill_stream stream, rill_error *err)
{
    return RILL_CUDA_CALL(err, cudaStreamBeginCapture, stream, cudaStreamCaptureModeThreadLocal);
}

rill_status rill_cuda_end_recording(rill_stream stream, void **out, rill_error *err)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t instance = NULL;
    rill_status status = RILL_CUDA_CALL(err, cudaStreamEndCapture, stream, &graph);
    if (status != RILL_OK)
        return status;
    status = RILL_CUDA_CALL(err, cudaGraphInstantiate, &instance, graph, 0);
    (void)cudaGraphDestroy(graph);
    *out = instance;
    return status;
}

rill_status rill_cuda_replay(void *recording, rill_stream stream, rill_error *err)
{
    return RILL_CUDA_CALL(err, cudaGraphLaunch, recording, stream);
}

void rill_cuda_destroy_recording(void *recording)
{
    (void)cudaGraphExecDestroy(recording);
}
