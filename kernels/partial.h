// Moves partial results, of the type rl_partial, between lanes and between blocks.

#define PARTIAL_WORDS ((u32)(sizeof(rl_partial) + 3) / 4)

typedef union {
    u32 words[PARTIAL_WORDS];
    rl_partial partial;
} rl_partial_words;

DEVICE rl_partial_words rl_words_of(rl_partial x)
{
    rl_partial_words split = { { 0 } };
    memcpy(split.words, &x, sizeof x);
    return split;
}

DEVICE rl_partial rl_shuffle_partial(rl_partial x, u32 lane)
{
    rl_partial_words split = rl_words_of(x);
    UNROLL
    for (u32 k = 0; k < PARTIAL_WORDS; k++)
        split.words[k] = rl_shuffle(split.words[k], lane);
    return split.partial;
}

// Takes PARTIAL_WORDS words of the board, `stride` apart from `index`. The flag rides in spare
// bits.
DEVICE void rl_post_partial(const rl_params *p, u64 tag, u64 index, u32 stride, rl_partial x,
                            bool flag)
{
    const rl_partial_words split = rl_words_of(x);
    UNROLL
    for (u32 k = 0; k < PARTIAL_WORDS; k++)
        rl_post(p, tag, index + (u64)k * stride, (u64)flag << 32 | split.words[k]);
}

DEVICE bool rl_peek_partial(const rl_params *p, u64 tag, u64 index, u32 stride, rl_partial *x,
                            bool *flag)
{
    rl_partial_words split;
    bool posted = true;
    UNROLL
    for (u32 k = 0; k < PARTIAL_WORDS; k++) {
        u64 payload;
        posted &= rl_peek(p, tag, index + (u64)k * stride, &payload);
        split.words[k] = (u32)payload;
        *flag = payload >> 32 != 0;
    }
    *x = split.partial;
    return posted;
}
