// A warp moves wide items between an array and its lanes' registers. It accesses the array word by
// word, so that each access covers whole lines, and deals the words out through shared memory.
// A lane's share has `size` bytes, and ROW_BYTES of room.

#define WIDE_ROOM(room) ((u32 *)(room) + rl_warp() * WARP_SIZE * (ROW_BYTES / 4))

// Where the lane's k-th word of the array lies in the room. Odd rows start in different banks.
DEVICE u32 rl_dealt_word(u32 k, u32 size)
{
    const u32 word = k * WARP_SIZE + rl_lane();
    return word + word / (size / 4) * (1 - size / 4 % 2);
}

// Fills `share` with words of all lanes' shares, which lie in order at `from`.
DEVICE void rl_read_words(void *share, const void *from, u32 size)
{
    UNROLL
    for (u32 k = 0; k < size / 4; k++) {
        const u32 word = ((const u32 *)from + rl_lane())[k * WARP_SIZE];
        memcpy((u8 *)share + 4 * k, &word, 4);
    }
}

// Turns such words into the lane's own share, or with `gathers` back. Every lane calls.
DEVICE void rl_deal_words(u32 *room, void *share, u32 size, bool gathers)
{
    u32 *own = &room[rl_lane() * (size / 4 | 1)];
    UNROLL
    for (u32 k = 0; k < size / 4; k++) {
        u32 word;
        memcpy(&word, (u8 *)share + 4 * k, 4);
        *(gathers ? &own[k] : &room[rl_dealt_word(k, size)]) = word;
    }
    rl_warp_sync();
    UNROLL
    for (u32 k = 0; k < size / 4; k++) {
        const u32 word = gathers ? room[rl_dealt_word(k, size)] : own[k];
        memcpy((u8 *)share + 4 * k, &word, 4);
    }
    rl_warp_sync();
}

// Writes all lanes' shares in order at `to`, and spoils them. Every lane calls.
DEVICE void rl_write_shares(u32 *room, void *to, void *share, u32 size)
{
    rl_deal_words(room, share, size, true);
    UNROLL
    for (u32 k = 0; k < size / 4; k++) {
        u32 word;
        memcpy(&word, (u8 *)share + 4 * k, 4);
        ((u32 *)to + rl_lane())[k * WARP_SIZE] = word;
    }
}

#if ROW_BYTES && READS_ARRAY
// Gives each lane its vector in each of the rows that start `stride` items apart from `first`.
// Every lane calls.
DEVICE void rl_load_wide(const rl_params *p, u32 *room, u64 first, u32 stride,
                         rl_value items[ITEMS])
{
    rl_stored_values stored[ITEMS];
    const u32 size = VECTOR * sizeof *stored;
    UNROLL
    for (u32 row = 0; row < ITEMS / VECTOR; row++)
        rl_read_words(&stored[row * VECTOR],
                      (const rl_stored_values *)p->head.data[RL_VALUES] + first + row * stride,
                      size);
    UNROLL
    for (u32 row = 0; row < ITEMS / VECTOR; row++)
        rl_deal_words(room, &stored[row * VECTOR], size, false);
    UNROLL
    for (u32 k = 0; k < ITEMS; k++)
        rl_convert_values(p, stored[k],
                          first + k / VECTOR * stride + rl_lane() * VECTOR + k % VECTOR, &items[k]);
}
#endif
