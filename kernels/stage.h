// Moves tiles between global and shared memory. In shared memory each thread has a row of ITEMS
// neighbouring items; the planner pads rows so that the threads' accesses fall in different banks.

#define RL_ROW(type, pitch)                                                                        \
    union {                                                                                        \
        type at[ITEMS];                                                                            \
        u8 bytes[pitch] ALIGNED((pitch) % 16 ? 1 : 16);                                            \
    }
#define RL_ITEM(rows, position) ((rows)[(position) / ITEMS].at[(position) % ITEMS])

// Where the tile's `chunk`th 16 bytes lie among padded rows.
DEVICE u32 rl_chunk_offset(u32 chunk, u32 size, u32 pitch)
{
    const u32 row_chunks = max(ITEMS * size / 16, 1U);
    return chunk * 16 + chunk / row_chunks * (pitch - row_chunks * 16);
}

// The same for this thread's `round`th chunk, in a form whose second term is a constant.
DEVICE u32 rl_round_offset(u32 round, u32 size, u32 pitch)
{
    if (THREADS % max(ITEMS * size / 16, 1U) != 0)
        return rl_chunk_offset(round * THREADS + rl_thread(), size, pitch);
    return rl_chunk_offset(rl_thread(), size, pitch) +
           rl_chunk_offset(round * THREADS, size, pitch);
}

DEVICE bool rl_moves_in_chunks(const void *array, u32 size)
{
    return ITEMS * size % 16 == 0 && rl_is_aligned(array, 16);
}

DEVICE void rl_stage_chunks(void *rows, const void *tile, u32 live, u32 size, u32 pitch)
{
    const u32 rounds = ITEMS * size / 16;
    const u8 *mine = (const u8 *)tile + (u64)rl_thread() * 16;
    if (live == TILE && rounds <= 16) {
        UNROLL
        for (u32 round = 0; round < rounds; round++)
            rl_start_copy((u8 *)rows + rl_round_offset(round, size, pitch),
                          mine + (u64)round * THREADS * 16, 16);
        return;
    }
    NO_UNROLL
    for (u32 byte = rl_thread() * 16; byte < live * size; byte += THREADS * 16)
        rl_start_copy((u8 *)rows + rl_chunk_offset(byte / 16, size, pitch), (const u8 *)tile + byte,
                      min(live * size - byte, 16U));
}

// Whole tiles only.
DEVICE void rl_unstage_chunks(void *tile, const void *rows, u32 size, u32 pitch)
{
    rl_chunk *mine = (rl_chunk *)tile + rl_thread();
    UNROLL
    for (u32 round = 0; round < ITEMS * size / 16; round++)
        mine[(u64)round * THREADS] =
            *(const rl_chunk *)((const u8 *)rows + rl_round_offset(round, size, pitch));
}

// Asks for a later tile now, so that its block finds it in the L2 cache. Memory then stays busy
// while blocks wait for each other, and their loads take an even time, which shortens those waits.
DEVICE void rl_prefetch_tile(const rl_params *p, const void *array, u32 size, u64 first, u64 n)
{
    const u64 ahead = first + (u64)p->head.prefetch_tiles * TILE;
    if (rl_thread() == 0 && p->head.prefetch_tiles > 0 && ahead + TILE <= n) {
        const u8 *start = (const u8 *)array + ahead * size;
        rl_prefetch(start - (u64)start % 16, TILE * size);
    }
}

// Items go through registers a few at a time so that their loads overlap. Large ones go directly.
#define RL_BATCH(type) (sizeof(type) <= 32 ? min(ITEMS, 8U) : 1U)

// Defines rl_stage_keys() or rl_stage_values(). The rows are ready after rl_finish_copies() and a
// barrier.
#define RL_DEFINE_STAGE(name, slot, type, row, is_dense, is_raw)                                   \
    DEVICE void rl_stage_##name(const rl_params *p, row *rows, u64 first, u32 live, u64 n)         \
    {                                                                                              \
        const void *array = p->head.data[slot];                                                    \
        if (is_dense)                                                                              \
            rl_prefetch_tile(p, array, sizeof(rl_stored_##name), first, n);                        \
        if ((is_raw) && live > 0 && rl_moves_in_chunks(array, sizeof(type))) {                     \
            rl_stage_chunks(rows, (const type *)array + first, live, sizeof(type), sizeof(row));   \
            return;                                                                                \
        }                                                                                          \
        NO_UNROLL                                                                                  \
        for (u32 at = rl_thread(); at < live; at += RL_BATCH(type) * THREADS) {                    \
            if (RL_BATCH(type) == 1) {                                                             \
                rl_load_##name(p, first + at, n, &RL_ITEM(rows, at));                              \
                continue;                                                                          \
            }                                                                                      \
            type batch[RL_BATCH(type)];                                                            \
            memset(batch, 0, sizeof batch); /* Or they would stay in registers between tiles. */   \
            UNROLL                                                                                 \
            for (u32 k = 0; k < RL_BATCH(type); k++)                                               \
                if (at + k * THREADS < live)                                                       \
                    rl_load_##name(p, first + at + (u64)k * THREADS, n, &batch[k]);                \
            UNROLL                                                                                 \
            for (u32 k = 0; k < RL_BATCH(type); k++)                                               \
                if (at + k * THREADS < live)                                                       \
                    RL_ITEM(rows, at + k * THREADS) = batch[k];                                    \
        }                                                                                          \
    }
