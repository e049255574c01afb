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

// With room to start anywhere in the first chunk.
#define RL_ROOM_FOR(type, name)                                                                    \
    type name[SPAN_TILE + 15 / sizeof(type) + (_Alignof(type) < sizeof(type))] ALIGNED(            \
        max(_Alignof(type), 16UL))
#if !HAS_VALUES
#define RL_STAGED_ITEMS RL_ROOM_FOR(rl_key, keys)
#elif DEFERS
#define RL_STAGED_ITEMS                                                                            \
    union {                                                                                        \
        RL_ROOM_FOR(rl_key, keys);                                                                 \
        RL_ROOM_FOR(rl_value, values);                                                             \
    }
#else
#define RL_STAGED_ITEMS                                                                            \
    RL_ROOM_FOR(rl_key, keys);                                                                     \
    RL_ROOM_FOR(rl_value, values)
#endif

// A row has an item for each thread.
DEVICE u32 rl_in_row(u32 k)
{
    return k * THREADS + rl_thread();
}

// How many of a thread's items in rows are among the first `live`.
DEVICE u32 rl_rows_live(u32 live)
{
    return (live + THREADS - 1 - rl_thread()) / THREADS;
}

#if HAS_VALUES
#define RL_STAGED_VALUE(shared, at) (&(shared)->values[at])
#define RL_ORIGINS(shared) (shared)->origins
#define RL_ORIGIN(shared, at) (shared)->origins[at]
#else
#define RL_STAGED_VALUE(shared, at) ((rl_value *)(shared)) // Never used, and safe to read.
#define RL_ORIGINS(shared) ((u16 *)0)
#define RL_ORIGIN(shared, at) 0
#endif

// A tile's items in shared memory.
typedef struct {
    const rl_key *keys;
    const rl_value *values;
} rl_staged;

// Writes `batch` of this thread's items at a time while that many are left, so that their reads
// overlap. Macros whose names start with `list` tell of the item at a position.
#define RL_PUT_BATCHES(batch, list, staged, length, puts_keys, puts_values)                        \
    NO_UNROLL                                                                                      \
    for (; next + ((batch)-1) * THREADS < (length); next += (batch)*THREADS) {                     \
        rl_key keys[batch];                                                                        \
        rl_value values[batch];                                                                    \
        u64 places[batch];                                                                         \
        bool is_item[batch];                                                                       \
        UNROLL                                                                                     \
        for (u32 k = 0; k < (batch); k++) {                                                        \
            const u32 at = next + k * THREADS;                                                     \
            is_item[k] = list##_IS_ITEM(at);                                                       \
            keys[k] = (staged).keys[list##_KEY(at)];                                               \
            values[k] = (staged).values[HAS_VALUES * list##_VALUE(at)];                            \
            places[k] = list##_OFFSET(at) + next + (u64)k * THREADS;                               \
        }                                                                                          \
        UNROLL                                                                                     \
        for (u32 k = 0; k < (batch); k++) {                                                        \
            if ((puts_keys) && is_item[k])                                                         \
                rl_put_key(p, pass, places[k], keys[k]);                                           \
            if ((puts_values) && is_item[k])                                                       \
                rl_put_value(p, pass, places[k], values[k]);                                       \
        }                                                                                          \
    }

// Writes the tile's keys or values in units, if that suits them and they go to a plain array.
#define RL_PUT_IN_UNITS(item, puts, list, origin, staged, length)                                  \
    if ((puts) && RL_GOES_IN_UNITS(rl_##item) && rl_puts_plain_##item##s(pass)) {                  \
        RL_MOVE_UNITS(rl_move_aligned, rl_##item, at, length, list##_IS_ITEM(at),                  \
                      rl_##item##s_to(p, pass) + (list##_OFFSET(at) + at),                         \
                      &(staged).item##s[origin(at)])                                               \
        (puts) = false;                                                                            \
    }

// Writes a finished tile, whose positions are aligned as if it lay at `first`.
#define RL_PUT_TILE(first, list, staged, length, with_keys, with_values)                           \
    {                                                                                              \
        bool puts_keys = (with_keys), puts_values = HAS_VALUES && (with_values);                   \
        RL_PUT_IN_UNITS(key, puts_keys, list, list##_KEY, staged, length)                          \
        RL_PUT_IN_UNITS(value, puts_values, list, list##_VALUE, staged, length)                    \
        u32 next = puts_keys || puts_values ? rl_aligned_start(first) : (length);                  \
        RL_PUT_BATCHES(4, list, staged, length, puts_keys, puts_values)                            \
        RL_PUT_BATCHES(1, list, staged, length, puts_keys, puts_values)                            \
    }

// Those macros for a sorted tile in `shared` that goes to `first`. Each way of sorting defines
// where the key is.
#define RL_SORTED_IS_ITEM(at) true
#define RL_SORTED_VALUE(at) RL_ORIGIN(shared, at)
#define RL_SORTED_OFFSET(at) first

// Two neighbouring sorted runs, and where their merge starts.
typedef struct {
    u64 first[2], size[2], out;
} rl_pair;

// Where a tile's items lie: item k at starts[0] + k, but from `middle` on at starts[1] + k.
typedef struct {
    u64 starts[2];
    u32 middle, live;
} rl_source;

DEVICE u64 rl_source_of(const rl_source *source, u32 at)
{
    return (at < source->middle ? source->starts[0] : source->starts[1]) + at;
}

DEVICE rl_source rl_stretch(u64 first, u32 live)
{
    const rl_source source = { { first, first }, live, live };
    return source;
}
