// Sort and merge work on tiles that are staged in shared memory. Values stay where they were
// loaded, and are found by their keys' origins.

// A thread's share is odd, so that threads that take neighbouring items use different banks.
#define SPAN (ITEMS | 1)
#define SPAN_TILE (THREADS * SPAN)

// Starts a copy from global to shared memory, which rl_finish_copies() and a barrier complete.
DEVICE void rl_stage_item(void *shared, const void *global, u32 size, u32 alignment)
{
    const u32 unit = min(alignment, 16U);
    if (unit < 4) {
        memcpy(shared, global, size);
        return;
    }
    UNROLL
    for (u32 at = 0; at < size; at += unit)
        rl_start_copy((u8 *)shared + at, (const u8 *)global + at, unit);
}
#define RL_STAGE(type, to, from) rl_stage_item(to, from, sizeof(type), _Alignof(type))

// Stages item `i` of an input.
#define RL_STAGE_INPUT(type, name, slot, is_raw, i, n, to)                                         \
    ((is_raw) ? RL_STAGE(type, to, (const type *)p->head.data[slot] + (i))                         \
              : rl_load_##name(p, i, n, to))

#if HAS_VALUES
#define RL_STAGED_VALUE(shared, at) (&(shared)->values[at])
#define RL_PUT_VALUE(p, pass, shared, i, at)                                                       \
    rl_put_value(p, pass, i, (shared)->values[(shared)->origins[at]])
#else
#define RL_PUT_VALUE(p, pass, shared, i, at)
#define RL_STAGED_VALUE(shared, at) ((rl_value *)0)
#endif

// Writes a finished tile, whose keys `key_at` gives.
#define RL_PUT_TILE(p, pass, shared, key_at, first, live)                                          \
    UNROLL                                                                                         \
    for (u32 k = 0; k < SPAN && k * THREADS + rl_thread() < (live); k++) {                         \
        const u64 i = (first) + rl_thread() + (u64)k * THREADS;                                    \
        rl_put_key(p, pass, i, key_at(shared, k *THREADS + rl_thread()));                          \
        RL_PUT_VALUE(p, pass, shared, i, k *THREADS + rl_thread());                                \
    }

// Two neighbouring sorted runs, and where their merge starts.
typedef struct {
    u64 first[2], size[2], out;
} rl_pair;
