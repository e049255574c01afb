// Merging within a tile in shared memory. Each thread makes a span of neighbouring outputs.

typedef struct {
    rl_key keys[SPAN];
    u32 origins[SPAN];
} rl_span;

// Gives this thread's span of the merge of the runs that start at `first` and `middle` and end at
// `end`. Its origins are the keys' present positions. It reads past `end` only if no other warp
// `may_write` there. Only items from `low` up to `high` change places.
DEVICE void rl_merge_span(const rl_params *p, const rl_key *keys, u32 first, u32 middle, u32 end,
                          bool may_write, u32 low, u32 high, rl_span *span)
{
    // The positions in the two runs add up to this where the span starts.
    const u32 sum = min(rl_thread() * SPAN, end) + middle;
    u32 a = max(sum, first + end) - end, most = min(sum - middle, middle);
    RL_SEARCH(u32, a, most, 1, i,
              i < low || (high < UINT32_MAX && sum - 1 - i >= high) ||
                  !rl_before(p, keys[sum - 1 - i], keys[i]))
    u32 b = sum - a;

    const u32 last = may_write ? end - 1 : ~0U;
    rl_key left = keys[min(a, last)], right = keys[min(b, last)];
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const bool takes_right =
            b < end && (a >= middle || (a >= low && (high == UINT32_MAX || b < high) &&
                                        rl_before(p, right, left)));
        span->keys[k] = takes_right ? right : left;
        const u32 taken = takes_right ? b : a, next = taken + 1;
        span->origins[k] = min(taken, last);
        const rl_key key = keys[min(next, last)];
        if (takes_right) {
            b = next;
            right = key;
        } else {
            a = next;
            left = key;
        }
    }
}

DEVICE void rl_write_span(rl_key *keys, u16 *origins, const rl_span *span)
{
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        keys[rl_thread() * SPAN + k] = span->keys[k];
        if (HAS_VALUES)
            origins[rl_thread() * SPAN + k] = (u16)span->origins[k];
    }
}
