// A block counts in cells in shared memory, and adds those to the totals. Few bins have several
// copies there, so that lanes seldom meet. Too many bins share the cells: the first bin to come
// takes one, which is likely a busy bin, and the others go straight to the totals.

typedef rl_working_values_out rl_total;
#if HAS_VALUES
typedef rl_total rl_cell;
#else
typedef u32 rl_cell;
#endif

#define CELLS (CELL_BYTES / (u32)sizeof(rl_cell))
#define SHARED_CELLS (CELLS / 2)

typedef struct {
    union {
        rl_cell cells[CELLS];
        rl_chunk chunks[CELL_BYTES / 16];
    };
    union {
        rl_bin_table table;
        u32 by_value[BY_VALUE ? 256 * WARP_SIZE : 1];
    };
    rl_bin_rule rule;
    u64 ticket;
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

typedef struct {
    rl_bin_rule rule;
    rl_shared *shared;
    u32 copy_bits;
    bool shares_cells;
} rl_counter;

DEVICE rl_total *rl_totals(const rl_params *p)
{
    return VALUES_OUT_RAW ? (rl_total *)p->head.data[RL_VALUES_OUT] : RL_SCRATCH(p, rl_total, 0);
}

#define RL_ADD(to, x)                                                                              \
    (VALUE_IS_FLOAT ? sizeof *(to) == sizeof(f32) ? rl_atomic_add_f32((f32 *)(to), (f32)(x))       \
                                                  : rl_atomic_add_f64((f64 *)(to), (f64)(x))       \
     : sizeof *(to) == sizeof(u32) ? (void)atomic_add_u32((u32 *)(to), (u32)(x))                   \
                                   : (void)atomic_add_u64((u64 *)(to), (u64)(x)))

// Each shared cell has the number of its bin, plus one.
DEVICE u32 *rl_cell_owners(rl_shared *shared)
{
    return (u32 *)&shared->cells[SHARED_CELLS];
}

DEVICE void rl_add_to_bin(const rl_params *p, const rl_counter *counter, bool shares_cells, u32 bin,
                          rl_cell x)
{
    rl_cell *cells = counter->shared->cells;
    if (!shares_cells) {
        RL_ADD(&cells[(bin << counter->copy_bits) + (rl_lane() & ((1U << counter->copy_bits) - 1))],
               x);
    } else if (bin < BIN_COUNT) {
        const u32 cell = (u32)((u64)(bin * 0x9e3779b1U) * SHARED_CELLS >> 32);
        if (rl_claim(&rl_cell_owners(counter->shared)[cell], bin + 1))
            RL_ADD(&cells[cell], x);
        else
            RL_ADD(&rl_totals(p)[bin], x);
    }
}

DEVICE void rl_count(const rl_params *p, const rl_counter *counter, bool shares_cells, rl_key x,
                     rl_value weight)
{
    if (BY_VALUE)
        atomic_add_u32(&counter->shared->by_value[(u8)x * WARP_SIZE + rl_lane()], 1);
    else
        rl_add_to_bin(p, counter, shares_cells,
                      rl_bin_of(p, &counter->rule, &counter->shared->table, x),
                      HAS_VALUES ? (rl_cell)weight : 1);
}

// Runs of one byte are common, and take one addition for a whole vector.
DEVICE bool rl_count_run(const rl_counter *counter, const rl_key keys[VECTOR])
{
    u32 words[max(VECTOR / 4, 1U)] = { 0 }, differences = 0;
    memcpy(words, keys, min(sizeof words, sizeof *keys * VECTOR));
    UNROLL
    for (u32 k = 0; k < VECTOR / 4; k++)
        differences |= words[k] ^ (u8)words[0] * 0x01010101U;
    if (differences == 0)
        atomic_add_u32(&counter->shared->by_value[(u8)words[0] * WARP_SIZE + rl_lane()], VECTOR);
    return differences == 0;
}

// A tile has ITEMS vectors for each thread. This one starts at the item `first`, and has `live`.
DEVICE void rl_count_tile(const rl_params *p, const rl_counter *counter, bool shares_cells,
                          u64 first, u32 live, u64 n)
{
    rl_key keys[ITEMS][VECTOR];
    rl_value weights[ITEMS][VECTOR];
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        const u64 i = first + (u64)min(k * THREADS + rl_thread(), live - 1) * VECTOR;
        rl_load_vector(p, i, n, keys[k]);
        UNROLL
        for (u32 v = 0; v < VECTOR; v++)
            rl_load_values(p, i + v, n, &weights[k][v]);
    }
    UNROLL
    for (u32 k = 0; k < ITEMS && k * THREADS + rl_thread() < live; k++) {
        if (BY_VALUE && VECTOR > 4 && rl_count_run(counter, keys[k]))
            continue;
        UNROLL
        for (u32 v = 0; v < VECTOR; v++)
            rl_count(p, counter, shares_cells, keys[k][v], weights[k][v]);
    }
}

// All threads call.
DEVICE void rl_count_share(const rl_params *p, const rl_counter *counter, u64 n)
{
    const u64 start = rl_before_vectors(p) < VECTOR ? min((u64)rl_before_vectors(p), n) : n;
    const u64 vectors = (n - start) / VECTOR;
    // Small inputs are spread over all blocks.
    const u32 tile =
        min((rl_rough_share(vectors, rl_blocks(), TILE) + WARP_SIZE) / WARP_SIZE * WARP_SIZE, TILE);
    NO_UNROLL
    for (u64 done = (u64)rl_block() * tile; done < vectors; done += (u64)rl_blocks() * tile) {
        if (!BY_VALUE && counter->shares_cells)
            rl_count_tile(p, counter, true, start + done * VECTOR, rl_live(done, tile, vectors), n);
        else
            rl_count_tile(p, counter, false, start + done * VECTOR, rl_live(done, tile, vectors),
                          n);
    }
    NO_UNROLL
    for (u64 k = (u64)rl_block() * THREADS + rl_thread(); k < n - vectors * VECTOR;
         k += (u64)rl_blocks() * THREADS) {
        const u64 i = k < start ? k : k + vectors * VECTOR;
        rl_key key;
        rl_value weight;
        rl_load_keys(p, i, n, &key);
        rl_load_values(p, i, n, &weight);
        rl_count(p, counter, counter->shares_cells, key, weight);
    }
}

DEVICE void rl_bin_values(const rl_params *p, const rl_counter *counter)
{
    NO_UNROLL
    for (u32 value = rl_thread(); value < 256; value += THREADS) {
        u32 count = 0;
        UNROLL
        for (u32 k = 0; k < WARP_SIZE; k++)
            count += counter->shared->by_value[value * WARP_SIZE + (k ^ rl_lane())];
        rl_add_to_bin(p, counter, counter->shares_cells,
                      rl_bin_of(p, &counter->rule, &counter->shared->table, (rl_key)value), count);
    }
}

// A launch of one block has no totals, and writes the output itself.
DEVICE void rl_hand_in(const rl_params *p, const rl_counter *counter)
{
    const u32 copies = 1U << counter->copy_bits,
              count = counter->shares_cells ? SHARED_CELLS : BIN_COUNT;
    NO_UNROLL
    for (u32 k = rl_thread(); k < count; k += THREADS) {
        const rl_cell *cells = &counter->shared->cells[k * copies];
        rl_cell sum = 0;
        for (u32 copy = 0; copy < copies; copy++)
            sum = VALUE_IS_FLOAT ? sum + cells[(copy + k) & (copies - 1)]
                                 : (rl_cell)((u64)sum + (u64)cells[(copy + k) & (copies - 1)]);
        if (!p->head.has_later)
            rl_store_values_out(p, k, count, sum);
        else if (sum != 0)
            RL_ADD(
                &rl_totals(p)[counter->shares_cells ? rl_cell_owners(counter->shared)[k] - 1 : k],
                sum);
    }
}

DEVICE void rl_clear_totals(const rl_params *p, u32 block, u32 blocks)
{
    for (u64 k = (u64)block * THREADS + rl_thread(); k < BIN_COUNT; k += (u64)blocks * THREADS)
        rl_totals(p)[k] = 0;
}

KERNEL(rl_clear)
{
    rl_begin(PARAMS);
    rl_clear_totals(PARAMS, rl_block(), rl_blocks());
}

// Few totals are cleared by the block that started first, while the others count. All threads call.
DEVICE void rl_clear_if_first(const rl_params *p, u64 ticket)
{
    if (rl_ticket_number(ticket) > 0)
        return;
    rl_clear_totals(p, 0, 1);
    rl_block_sync();
    if (rl_thread() == THREADS - 1) {
        rl_fence();
        rl_post(p, rl_tag(ticket), 0, 0);
    }
}

// For one thread, before a barrier. Each launch posts the one word, so no stale one can match.
DEVICE void rl_await_clearing(const rl_params *p, u64 ticket)
{
    while (rl_load_acquire(rl_board_word(p, 0)) != rl_tag(ticket))
        rl_pause();
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    if (RL_TAIL_IN_SCRATCH)
        rl_await_turn(p);
    // Copies pay only where there are many more samples than cells.
    const u32 wanted = rl_rough_share(p->head.count, 16UL * rl_blocks(), CELLS);
    const u32 copies = BY_VALUE ? 1 : rl_rough_share(wanted, BIN_COUNT + 2, WARP_SIZE);
    rl_counter counter;
    counter.shared = shared;
    counter.copy_bits = rl_highest_bit(copies | 1);
    counter.shares_cells = BIN_COUNT >= CELLS;
    const u32 used = counter.shares_cells ? CELLS : (BIN_COUNT + 1) << counter.copy_bits;
    const rl_chunk zeros = { { 0 } };
    if (rl_thread() == 0)
        shared->ticket = rl_draw_ticket(p, rl_blocks());
    if (rl_thread() == THREADS - 1 && BIN_COUNT > 0)
        rl_make_rule(p, &shared->rule);
    for (u32 k = rl_thread(); k * sizeof zeros < used * sizeof(rl_cell); k += THREADS)
        shared->chunks[k] = zeros;
    for (u32 k = rl_thread(); BY_VALUE && k < 256 * WARP_SIZE; k += THREADS)
        shared->by_value[k] = 0;

    rl_block_sync();
    counter.rule = shared->rule;

    const u64 n = rl_begin(p);
    if (p->head.clears_itself)
        rl_clear_if_first(p, shared->ticket);
    if (BIN_COUNT == 0)
        return;
    if (HAS_OTHER_KEYS && !BY_VALUE) {
        rl_fill_table(p, &shared->table);
        rl_block_sync();
    }
    rl_count_share(p, &counter, n);
    if (BY_VALUE) {
        rl_block_sync();
        rl_bin_values(p, &counter);
    }
    if (p->head.clears_itself && rl_thread() == THREADS - 1)
        rl_await_clearing(p, shared->ticket);
    rl_block_sync();
    rl_hand_in(p, &counter);
}

#if !VALUES_OUT_RAW
KERNEL(rl_finish)
{
    const rl_params *p = PARAMS;
    rl_begin(p);
    for (u64 k = (u64)rl_block() * THREADS + rl_thread(); k < BIN_COUNT;
         k += (u64)rl_blocks() * THREADS)
        rl_store_values_out(p, k, BIN_COUNT, rl_totals(p)[k]);
}
#endif
