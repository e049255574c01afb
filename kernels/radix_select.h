// An unsorted top-k with a large k. Each launch counts the undecided items by their next digit,
// which tells the next one in which bin the k-th lies. Positions follow the keys' bits as further
// digits, so the earlier item wins a tie. The last launch writes what comes no later than the k-th.

#define SELECTION RL_SCRATCH(p, rl_selection, RL_SORT_GROUPS)
#define DIGIT_BINS (THREADS * RL_BINS_PER_THREAD)
#define DIGIT_COUNTS(digit) ((u64 *)(SELECTION + 1) + (u64)(digit)*DIGIT_BINS)
// Atomics take time by the sector, so counts are short where they cannot overflow.
#define HAS_SHORT_COUNTS (p->head.count <= UINT32_MAX)
#define SELECTED_ROWS min(64U / (u32)max(sizeof(rl_key), sizeof(rl_key_bits)), ITEMS)
#define SELECTED (SELECTED_ROWS * THREADS)

typedef struct {
    u32 bins[DIGIT_BINS], sums[2][WARPS], count;
    u16 list[SELECTED];
    rl_undecided left;
    u64 place;
} rl_select_shared;
_Static_assert(sizeof(rl_select_shared) <= SHARED_BYTES,
               "the planner reserves enough shared memory");

// How far to shift a distance of up to `spread` for its highest digit.
DEVICE u32 rl_digit_shift(u64 spread)
{
    return max(rl_width_of(spread), rl_highest_bit(DIGIT_BINS)) - rl_highest_bit(DIGIT_BINS);
}

DEVICE void rl_keep_bin(u64 *low, u64 *spread, u64 bin)
{
    const u32 shift = rl_digit_shift(*spread);
    *low += bin << shift;
    *spread = min(*spread - (bin << shift), (1UL << shift) - 1);
}

// What is undecided before the `digit`, from the counts of the one before. All threads call.
DEVICE rl_undecided rl_find_undecided(const rl_params *p, rl_select_shared *shared, u32 digit)
{
    rl_undecided left = SELECTION->before[(max(digit, 1U) - 1) % 2];
    if (digit == 0)
        return left;
    const u32 own = rl_thread() * RL_BINS_PER_THREAD;
    u64 counts[RL_BINS_PER_THREAD], total = 0;
    UNROLL
    for (u32 k = 0; k < RL_BINS_PER_THREAD; k++)
        total += counts[k] = HAS_SHORT_COUNTS ? ((u32 *)DIGIT_COUNTS(digit - 1))[own + k]
                                              : DIGIT_COUNTS(digit - 1)[own + k];
    if (left.wanted == 0)
        return left;
    if (rl_thread() == 0)
        shared->left = left;
    u64 wanted = left.wanted - (HAS_SHORT_COUNTS ? rl_block_sum_before((u32)total, shared->sums[0])
                                                 : rl_block_sum_before_wide(total, shared->sums));
    const bool has_kth = wanted - 1 < total;
    UNROLL
    for (u32 k = 0; k < RL_BINS_PER_THREAD && has_kth; wanted -= counts[k++]) {
        if (wanted - 1 >= counts[k])
            continue;
        const u32 part = left.spread[0] == 0;
        rl_keep_bin(&shared->left.low[part], &shared->left.spread[part], own + k);
        shared->left.wanted = wanted < counts[k] ? wanted : 0;
    }
    rl_block_sync();
    return shared->left;
}

// A block's share of the items, in whole rows of threads, the bits of the part at hand, and the
// keys of the next, which are under way.
typedef struct {
    u64 first;
    u32 left;
    rl_key_bits bits[SELECTED_ROWS];
    rl_key next[SELECTED_ROWS];
} rl_reader;

DEVICE rl_key rl_selected_key(const rl_params *p, const rl_pass *pass, u64 first, u32 at)
{
    rl_key key;
    if (KEYS_RAW || pass->keys)
        return (pass->keys + first)[at];
    rl_load_near(p, first, at, pass->outputs, &key);
    return key;
}

// Past the `left` items from `first`, a thread sees the last key again.
DEVICE void rl_read_part(const rl_params *p, const rl_pass *pass, u64 first, u32 left,
                         rl_key keys[SELECTED_ROWS])
{
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left >= SELECTED; k++)
        keys[k] = rl_selected_key(p, pass, first + rl_thread(), k * THREADS);
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left - 1 < SELECTED - 1; k++)
        keys[k] = rl_selected_key(p, pass, first, min(rl_in_row(k), left - 1));
}

// Makes the next part, which starts so many items on, the one at hand.
DEVICE void rl_advance(const rl_params *p, const rl_pass *pass, u32 items, rl_reader *reader)
{
    reader->first += items;
    reader->left -= min(reader->left, items);
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && reader->left > 0; k++)
        reader->bits[k] = rl_node_of(p, reader->next[k]);
    rl_read_part(p, pass, reader->first + SELECTED, reader->left - min(reader->left, SELECTED),
                 reader->next);
}

// The start of every kernel but the first, which reads keys while it waits for its turn.
DEVICE rl_pass rl_start_reading(const rl_params *p, rl_reader *reader)
{
    const u64 n = rl_items_to_sort(p, rl_begin_ahead(p));
    const u64 each = rl_divide_up(n, (u64)rl_blocks() * THREADS) * THREADS;
    const rl_pass pass = rl_level_buffers(p, n, 0);
    memset(reader, 0, sizeof *reader);
    reader->first = rl_block() * each;
    reader->left = p->head.k > 0 ? rl_live(reader->first, (u32)each, n) : 0;
    rl_read_part(p, &pass, reader->first, reader->left, reader->next);
    rl_advance(p, &pass, 0, reader);
    rl_take_turn();
    return pass;
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_items_to_sort(p, rl_begin(p));
    rl_report_top(p, n);
    for (u32 k = rl_block() * THREADS + rl_thread(); k < p->head.digits * DIGIT_BINS;
         k += rl_blocks() * THREADS)
        DIGIT_COUNTS(0)[k] = 0;
    if (rl_block() > 0 || rl_thread() > 0)
        return;
    const rl_undecided all = { { DESCENDING ? (rl_key_bits)~p->head.bit_mask : 0, 0 },
                               { p->head.bit_mask, n - 1 },
                               p->head.k < n ? p->head.k : 0 };
    SELECTION->placed = 0;
    SELECTION->before[0] = all;
}

DEVICE void rl_count_digits(const rl_reader *reader, const rl_undecided *left, u32 *bins)
{
    const u32 shift = rl_digit_shift(left->spread[0] > 0 ? left->spread[0] : left->spread[1]);
    const u32 rows = rl_rows_live(reader->left);
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left->spread[0] > 0; k++) {
        const rl_key_bits above = reader->bits[k] - (rl_key_bits)left->low[0];
        if ((k < rows) & (above <= (rl_key_bits)left->spread[0]))
            atomic_add_u32(&bins[above >> shift], 1);
    }
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left->spread[0] == 0; k++) {
        const u64 after = reader->first + rl_in_row(k) - left->low[1];
        if (k < rows && reader->bits[k] == left->low[0] && after <= left->spread[1])
            atomic_add_u32(&bins[after >> shift], 1);
    }
}

KERNEL(rl_survey)
{
    const rl_params *p = PARAMS;
    rl_select_shared *shared = (rl_select_shared *)rl_shared_memory();
    const u32 digit = p->head.step;
    UNROLL
    for (u32 k = 0; k < RL_BINS_PER_THREAD; k++)
        shared->bins[rl_in_row(k)] = 0;
    rl_block_sync();
    rl_reader reader;
    const rl_pass pass = rl_start_reading(p, &reader);
    const rl_undecided left = rl_find_undecided(p, shared, digit);
    if (digit > 0 && rl_block() == 0 && rl_thread() == 0)
        SELECTION->before[digit % 2] = left;
    if (left.wanted == 0)
        return;
    NO_UNROLL
    for (; reader.left > 0; rl_advance(p, &pass, SELECTED, &reader))
        rl_count_digits(&reader, &left, shared->bins);
    rl_block_sync();
    UNROLL
    for (u32 k = 0; k < RL_BINS_PER_THREAD; k++) {
        const u32 count = shared->bins[rl_in_row(k)];
        if (count > 0 && HAS_SHORT_COUNTS)
            atomic_add_u32((u32 *)DIGIT_COUNTS(digit) + rl_in_row(k), count);
        else if (count > 0)
            atomic_add_u64(DIGIT_COUNTS(digit) + rl_in_row(k), count);
    }
}

// Lists what is selected of the part at hand, and returns how many that is. All threads call.
DEVICE u32 rl_list_selected(const rl_params *p, rl_select_shared *shared, const rl_reader *reader,
                            const rl_undecided *left)
{
    const rl_key_bits last = (rl_key_bits)(left->low[0] + left->spread[0]);
    const u32 tied =
        rl_rows_live(rl_live(reader->first, SELECTED, left->low[1] + left->spread[1] + 1));
    u32 ahead = 0, equal = 0;
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS; k++) {
        ahead |= reader->bits[k] < last ? 1U << k : 0;
        equal |= reader->bits[k] == last ? 1U << k : 0;
    }
    u32 marks = (ahead | (equal & ((1U << tied) - 1))) &
                ((1U << rl_rows_live(min(reader->left, SELECTED))) - 1);
    u32 entry = rl_block_sum_before(rl_popcount(marks), shared->sums[0]);
    if (rl_thread() == THREADS - 1) {
        shared->count = entry + rl_popcount(marks);
        shared->place = shared->count > 0 ? atomic_add_u64(&SELECTION->placed, shared->count) : 0;
    }
    NO_UNROLL
    for (; marks != 0; marks &= marks - 1)
        shared->list[entry++] = (u16)rl_in_row(rl_lowest_bit(marks));
    rl_block_sync();
    return shared->count;
}

DEVICE void rl_put_selected(const rl_params *p, const rl_select_shared *shared, const rl_pass *pass,
                            u64 first, u32 count)
{
    enum {
        AT_ONCE = 4
    };
    NO_UNROLL
    for (u32 done = rl_thread(); done < count; done += AT_ONCE * THREADS) {
        rl_key keys[AT_ONCE];
        rl_value values[AT_ONCE];
        memset(values, 0, sizeof values);
        UNROLL
        for (u32 k = 0; k < AT_ONCE; k++) {
            const u32 at = shared->list[min(done + k * THREADS, count - 1)];
            keys[k] = rl_selected_key(p, pass, first, at);
            if (HAS_VALUES && (VALUES_RAW || pass->values))
                values[k] = pass->values[first + at];
            else if (HAS_VALUES)
                rl_load_values(p, first + at, pass->outputs, &values[k]);
        }
        UNROLL
        for (u32 k = 0; k < AT_ONCE && done + k * THREADS < count; k++) {
            rl_put_key(p, pass, shared->place + done + k * THREADS, keys[k]);
            rl_put_value(p, pass, shared->place + done + k * THREADS, values[k]);
        }
    }
}

KERNEL(rl_finish)
{
    const rl_params *p = PARAMS;
    rl_select_shared *shared = (rl_select_shared *)rl_shared_memory();
    rl_reader reader;
    rl_pass pass = rl_start_reading(p, &reader);
    pass.is_last = true;
    const rl_undecided left = rl_find_undecided(p, shared, p->head.digits);
    NO_UNROLL
    for (; reader.left > 0; rl_advance(p, &pass, SELECTED, &reader))
        rl_put_selected(p, shared, &pass, reader.first,
                        rl_list_selected(p, shared, &reader, &left));
}
