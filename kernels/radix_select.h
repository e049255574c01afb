// An unsorted top-k with a large k. Each launch counts the undecided items by their next digit,
// which tells the next one in which bin the k-th lies. Positions follow the keys' bits as further
// digits, so the earlier item wins a tie. The last launch writes what comes no later than the k-th.

#define SELECTION RL_SCRATCH(p, rl_selection, RL_SORT_GROUPS)
#define DIGIT_BINS (THREADS * RL_BINS_PER_THREAD)
#define DIGIT_COUNTS(digit) ((u64 *)(SELECTION + 1) + (u64)(digit)*DIGIT_BINS)
// Atomics take time by the sector, so counts are short where they cannot overflow.
#define HAS_SHORT_COUNTS (p->head.count <= UINT32_MAX)
#define SELECTED_ROWS max(min(64U / (u32)sizeof(rl_key), 16U), 1U)

typedef struct {
    u32 bins[DIGIT_BINS], sums[2][WARPS];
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
    u64 wanted = left.wanted - rl_block_sum_before_wide(total, shared->sums);
    UNROLL
    for (u32 k = 0; k < RL_BINS_PER_THREAD; wanted -= counts[k++]) {
        if (wanted - 1 >= counts[k])
            continue;
        const u32 part = left.spread[0] == 0;
        rl_keep_bin(&shared->left.low[part], &shared->left.spread[part], own + k);
        shared->left.wanted = wanted < counts[k] ? wanted : 0;
    }
    rl_block_sync();
    return shared->left;
}

// A block's share of the items, in whole rows of threads, and the keys of the part at hand.
typedef struct {
    u64 first;
    u32 left;
    rl_key keys[SELECTED_ROWS];
} rl_reader;

#define SELECTED (SELECTED_ROWS * THREADS)

// Past the end, a thread sees the last key again.
DEVICE void rl_read_part(const rl_params *p, const rl_pass *pass, rl_reader *reader)
{
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && reader->left > 0; k++) {
        const u32 at = min(rl_in_row(k), reader->left - 1);
        if (KEYS_RAW || pass->keys)
            reader->keys[k] = (pass->keys + reader->first)[at];
        else
            rl_load_near(p, reader->first, at, pass->outputs, &reader->keys[k]);
    }
}

DEVICE void rl_read_next_part(const rl_params *p, const rl_pass *pass, rl_reader *reader)
{
    reader->first += SELECTED;
    reader->left -= min(reader->left, SELECTED);
    rl_read_part(p, pass, reader);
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
    rl_read_part(p, &pass, reader);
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
    const rl_undecided all = { { 0, 0 },
                               { p->head.bit_mask >> p->head.first_bit, n - 1 },
                               p->head.k < n ? p->head.k : 0 };
    SELECTION->placed = 0;
    SELECTION->before[0] = all;
}

DEVICE void rl_count_digits(const rl_params *p, const rl_reader *reader, const rl_undecided *left,
                            u32 *bins)
{
    const u32 shift = rl_digit_shift(left->spread[0] > 0 ? left->spread[0] : left->spread[1]);
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left->spread[0] > 0; k++) {
        const rl_key_bits above = rl_sort_bits(p, reader->keys[k]) - (rl_key_bits)left->low[0];
        if (rl_in_row(k) < reader->left && above <= (rl_key_bits)left->spread[0])
            atomic_add_u32(&bins[above >> shift], 1);
    }
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left->spread[0] == 0; k++) {
        const u64 after = reader->first + rl_in_row(k) - left->low[1];
        if (rl_in_row(k) < reader->left && after <= left->spread[1] &&
            rl_sort_bits(p, reader->keys[k]) == left->low[0])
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
    for (; reader.left > 0; rl_read_next_part(p, &pass, &reader))
        rl_count_digits(p, &reader, &left, shared->bins);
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

// Writes what is selected of the part at hand. All threads call.
DEVICE void rl_put_selected(const rl_params *p, rl_select_shared *shared, const rl_pass *pass,
                            const rl_reader *reader, const rl_undecided *left)
{
    const rl_key_bits last = (rl_key_bits)(left->low[0] + left->spread[0]);
    const u64 first = reader->first;
    const u32 tied = rl_live(first, SELECTED, left->low[1] + left->spread[1] + 1);
    const rl_key *keys = reader->keys;
    u32 marks = 0;
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS; k++) {
        const rl_key_bits bits = rl_sort_bits(p, keys[k]);
        const bool is_selected = (bits < last) | ((bits == last) & (rl_in_row(k) < tied));
        marks |= (u32)(is_selected & (rl_in_row(k) < reader->left)) << k;
    }
    if (!rl_block_any(marks != 0))
        return;
    const u32 count = rl_popcount(marks), before = rl_block_sum_before(count, shared->sums[0]);
    if (rl_thread() == THREADS - 1)
        shared->place = atomic_add_u64(&SELECTION->placed, before + count);
    rl_value values[SELECTED_ROWS];
    memset(values, 0, sizeof values);
    UNROLL
    for (u32 k = 0; HAS_VALUES && k < SELECTED_ROWS; k++) {
        if (marks >> k & 1 && (VALUES_RAW || pass->values))
            values[k] = pass->values[first + rl_in_row(k)];
        else if (marks >> k & 1)
            rl_load_values(p, first + rl_in_row(k), pass->outputs, &values[k]);
    }
    rl_block_sync();
    u64 place = shared->place + rl_shuffle(before, 0);
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS; k++) {
        const u32 lanes = rl_ballot(marks >> k & 1);
        if (marks >> k & 1) {
            rl_put_key(p, pass, place + rl_lanes_before(lanes), keys[k]);
            rl_put_value(p, pass, place + rl_lanes_before(lanes), values[k]);
        }
        place += rl_popcount(lanes);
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
    for (; reader.left > 0; rl_read_next_part(p, &pass, &reader))
        rl_put_selected(p, shared, &pass, &reader, &left);
}
