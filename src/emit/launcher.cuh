// The part of emitted source that launches. It follows the kernels and the tables.

using variant_0::rl_header;
using variant_0::rl_params;
using variant_0::RL_SCRATCH_ALIGNMENT;

// Up to here, storing zeros takes one thread less time than a launch that does.
constexpr uint64_t most_bytes_cleared_here = 16384;

union image {
    rl_header head;
    uint64_t words[image_size / sizeof(uint64_t)];
};

static __host__ __device__ size_t workspace(uint64_t count)
{
    return workspace_of(rl_rung_of(count < max_count ? count : max_count));
}

static rill_status prepare()
{
    bool is_ready = true;
#define RL_ALLOW(id, kernel, threads, shared_bytes)                                                \
    is_ready &= cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,          \
                                     shared_bytes) == cudaSuccess;
    RL_EACH_KERNEL(RL_ALLOW)
#undef RL_ALLOW
    return is_ready ? RILL_OK : RILL_TARGET_FAILED;
}

// A loop that did more than store would hold up every launch.
static __device__ __noinline__ void clear(uint4 *board, uint32_t lines)
{
    constexpr uint32_t line = RL_SCRATCH_ALIGNMENT / sizeof *board;
#pragma unroll 1
    for (; lines > 0; lines--, board += line) {
#pragma unroll
        for (uint32_t k = 0; k < line; k++)
            __stcg(board + k, uint4{});
    }
}

static __device__ bool place_memory(rl_header &head, void *block, cudaStream_t stream)
{
    uint8_t *const start = (uint8_t *)block + -(uintptr_t)block % RL_SCRATCH_ALIGNMENT;
    const uint64_t lines =
        (head.board_words * sizeof(uint64_t) + RL_SCRATCH_ALIGNMENT - 1) / RL_SCRATCH_ALIGNMENT;
    const uint64_t bytes = lines * RL_SCRATCH_ALIGNMENT;
    head.board = bytes > 0 ? (uint64_t *)start : nullptr;
    head.scratch = start + bytes;
    if (bytes > most_bytes_cleared_here)
        return cudaMemsetAsync(start, 0, bytes, stream) == cudaSuccess;
    clear((uint4 *)start, (uint32_t)lines);
    return true;
}

// These are the calls that <<<...>>> makes, whose failure it would leave as the thread's last
// error.
// Inlined, it would keep the image in registers, of which the launcher has few.
static __device__ __noinline__ bool queue(const rl_call &call, image &whole, cudaStream_t stream)
{
    void *function = nullptr;
    uint32_t block = 0, shared = 0;
#define RL_CHOOSE(id, kernel_function, threads, shared_bytes)                                      \
    if (call.kernel == id)                                                                         \
        function = (void *)kernel_function, block = threads, shared = shared_bytes;
    RL_EACH_KERNEL(RL_CHOOSE)
#undef RL_CHOOSE
    uint64_t *const params =
        (uint64_t *)cudaGetParameterBufferV2(function, call.blocks, block, shared);
    if (!params)
        return false;
    whole.head.step = call.step;
    whole.head.steps = call.steps;
    const uint32_t word = sizeof(uint64_t);
    const uint32_t skipped = image_size > sizeof(rl_params) ? call.tail_start : 0;
    for (uint32_t at = 0; at < sizeof(rl_params); at += word) {
        const uint32_t from = at < tail_offset ? at : at + skipped;
        params[at / word] = from < image_size ? whole.words[from / word] : 0;
    }
    return cudaLaunchDeviceV2(params, stream) == cudaSuccess;
}

static __device__ rill_status launch(const rill_args &args, cudaStream_t stream, uint32_t *own_flag)
{
    const uint64_t count = divides_count * args.count + divides_other_count * args.other_count;
    if (count > max_count)
        return RILL_LIMIT_EXCEEDED;
    const uint32_t rung = rl_rung_of(count);
    const auto &plan = plans[2 * rung + (args.live_count || args.other_live_count)];
    image whole;
    for (uint32_t k = 0; k < sizeof plan.head / sizeof(uint64_t); k++)
        whole.words[k] = plan.head[k];
    rill_field_set defaults = 0;
    const rill_status status =
        rill_status_of_fault(rill_bind_fields(form, fields, &args, (char *)whole.words, &defaults));
    if (status != RILL_OK)
        return status;
    // That stream would not keep the kernels in order.
    if (args.scratch_size < workspace_of(rung) || stream == cudaStreamFireAndForget)
        return RILL_INVALID_ARGUMENT;

    whole.head.overflow = args.overflow ? args.overflow : own_flag;
    bool is_queued = place_memory(whole.head, args.scratch, stream);
    for (uint32_t k = plan.first_call; k < plan.end_call && is_queued; k++)
        is_queued = queue(calls[k], whole, stream);
    return is_queued ? RILL_OK : RILL_TARGET_FAILED;
}

#undef RL_EACH_KERNEL
