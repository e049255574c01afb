// Reads values into registers in vectors of VECTOR neighbouring items.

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
    rl_move_aligned(&chunk, (const rl_stored_values *)p->head.data[RL_VALUES] + i, sizeof stored);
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
