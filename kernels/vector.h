// Reads values into registers in vectors of VECTOR neighbouring items.

// One access of 2, 4, 8 or 16 bytes, at an address that is a multiple of that.
DEVICE void rl_move_vector(void *to, const void *from, u32 bytes)
{
    if (bytes == 16)
        *(rl_chunk *)to = *(const rl_chunk *)from;
    else if (bytes == 8)
        *(u64 *)to = *(const u64 *)from;
    else if (bytes == 4)
        *(u32 *)to = *(const u32 *)from;
    else
        *(u16 *)to = *(const u16 *)from;
}

#define VALUE_VECTORS (VALUES_DENSE && VECTOR > 1)

DEVICE bool rl_values_are_aligned(const rl_params *p)
{
#if VALUE_VECTORS
    return rl_is_aligned(p->head.data[RL_VALUES], VECTOR * sizeof(rl_stored_values));
#else
    return true;
#endif
}

// Reads the vector at item `i`, which is live and aligned.
DEVICE void rl_load_vector(const rl_params *p, u64 i, u64 n, rl_value items[VECTOR])
{
#if VALUE_VECTORS
    rl_chunk chunk;
    rl_stored_values stored[VECTOR];
    rl_move_vector(&chunk, (const rl_stored_values *)p->head.data[RL_VALUES] + i, sizeof stored);
    memcpy(stored, &chunk, sizeof stored);
    UNROLL
    for (u32 k = 0; k < VECTOR; k++)
        rl_convert_values(p, stored[k], i + k, &items[k]);
#else
    UNROLL
    for (u32 k = 0; k < VECTOR; k++)
        rl_load_values(p, i + k, n, &items[k]);
#endif
}
