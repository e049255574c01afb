// Reads an input into registers in vectors of VECTOR neighbouring items. That is the values, or for
// the operations that stream through keys, those.

#if BINS || PICKS_TOP
#define VECTORED(prefix) prefix##keys
#define VECTORED_SLOT RL_KEYS
#define READS_ARRAY KEYS_DENSE
typedef rl_key rl_vectored;
#else
#define VECTORED(prefix) prefix##values
#define VECTORED_SLOT RL_VALUES
#define READS_ARRAY VALUES_DENSE
typedef rl_value rl_vectored;
#endif
#define READS_VECTORS (READS_ARRAY && VECTOR > 1 && !ROW_BYTES) // wide.h reads those with rows.

// How many items lie before the first aligned vector, or VECTOR if none is aligned.
DEVICE u32 rl_before_vectors(const rl_params *p)
{
#if READS_VECTORS
    const u32 size = sizeof(VECTORED(rl_stored_));
    const u32 bytes = -(u64)p->head.data[VECTORED_SLOT] % (VECTOR * size);
    return bytes % size == 0 ? bytes / size : VECTOR;
#else
    return 0;
#endif
}

DEVICE bool rl_vectors_are_aligned(const rl_params *p)
{
#if READS_VECTORS
    return rl_is_aligned(p->head.data[VECTORED_SLOT], VECTOR * sizeof(VECTORED(rl_stored_)));
#else
    return true;
#endif
}

// Reads the item `offset` after `first`. In an array, neighbours then share most of their address.
DEVICE void rl_load_near(const rl_params *p, u64 first, i64 offset, u64 n, rl_vectored *x)
{
    const u64 i = NARROW ? (u64)(i32)((u32)first + (u32)offset) : first + offset;
#if READS_ARRAY
    typedef const VECTORED(rl_stored_) stored;
    stored *array = (stored *)p->head.data[VECTORED_SLOT];
    VECTORED(rl_convert_)
    (p,
     NARROW ? *(stored *)((const u8 *)array + rl_wide_product((i32)i, sizeof(stored)))
            : (array + (i64)first)[offset],
     i, x);
#else
    VECTORED(rl_load_)(p, i, n, x);
#endif
}

// Reads item `i`, or the `last` again if that comes first.
DEVICE void rl_load_until(const rl_params *p, rl_index i, rl_index last, u64 n, rl_vectored *x)
{
    rl_load_near(p, min(i, last), 0, n, x);
}

// Reads the vector at item `i`, which is live and aligned.
DEVICE void rl_load_vector(const rl_params *p, u64 i, u64 n, rl_vectored items[VECTOR])
{
#if READS_VECTORS
    rl_chunk chunk;
    VECTORED(rl_stored_) stored[VECTOR];
    rl_move_aligned(&chunk, (const VECTORED(rl_stored_) *)p->head.data[VECTORED_SLOT] + (i64)i,
                    sizeof stored);
    memcpy(stored, &chunk, sizeof stored);
    UNROLL
    for (u32 k = 0; k < VECTOR; k++)
        VECTORED(rl_convert_)(p, stored[k], i + k, &items[k]);
#else
    UNROLL
    for (u32 k = 0; k < VECTOR; k++)
        VECTORED(rl_load_)(p, i + k, n, &items[k]);
#endif
}
