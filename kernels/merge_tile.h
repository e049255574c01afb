// A tile in shared memory, for merging.

// A thread at the end of its runs may read on past them, and uses none of that.
typedef struct {
    rl_key keys[SPAN_TILE + SPAN + 1];
#if HAS_VALUES
    rl_value values[SPAN_TILE];
    u16 origins[SPAN_TILE];
#endif
    u64 splits[2];
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

#define RL_SORTED_KEY(at) (at)
