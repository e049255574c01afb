// An unsorted top-k with a large k. Each launch counts the undecided items by their next digit,
// which tells the next one in which bin the k-th lies. The last writes what comes no later than the
// k-th. Blocks have their shares in order, so their counts of the last digit tell which ties are
// the earliest.

#define SELECTION RL_SCRATCH(p, rl_selection, RL_SORT_GROUPS)
#define DIGIT_BINS (THREADS * RL_BINS_PER_THREAD)
#define DIGIT_COUNTS(digit) ((u64 *)(SELECTION + 1) + (u64)(digit)*DIGIT_BINS)
#define BINS_OF_BLOCK(block) ((u32 *)DIGIT_COUNTS(p->head.digits) + (u64)(block)*DIGIT_BINS)
// Atomics take time by the sector, so counts are short where they cannot overflow.
#define HAS_SHORT_COUNTS (p->head.count <= UINT32_MAX)
#define SELECTED_ROWS min(64U / (u32)max(sizeof(rl_key), sizeof(rl_key_bits)), ITEMS)
#define SELECTED (SELECTED_ROWS * THREADS)

typedef struct {
    u32 bins[DIGIT_BINS], sums[2][WARPS];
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
    if (rl_thread() == 0) // In case the keys have changed, and no bin has the k-th.
        shared->left = left;
    u64 wanted = left.wanted - (HAS_SHORT_COUNTS ? rl_block_sum_before((u32)total, shared->sums[0])
                                                 : rl_block_sum_before_wide(total, shared->sums));
    const bool has_kth = wanted - 1 < total;
    UNROLL
    for (u32 k = 0; k < RL_BINS_PER_THREAD && has_kth; wanted -= counts[k++]) {
        if (wanted - 1 >= counts[k])
            continue;
        const u32 shift = rl_digit_shift(left.spread);
        const u64 skipped = (u64)(own + k) << shift;
        const rl_undecided bin = { left.low + skipped,
                                   min(left.spread - skipped, (1UL << shift) - 1),
                                   wanted < counts[k] ? wanted : 0 };
        shared->left = bin;
    }
    rl_block_sync();
    return shared->left;
}

// A block's share of the items, in whole rows of threads, and the bits of the part at hand.
typedef struct {
    u64 first;
    u32 left;
    rl_key_bits bits[SELECTED_ROWS];
} rl_reader;

DEVICE rl_key rl_selected_key(const rl_params *p, const rl_pass *pass, u64 first, u32 at)
{
    rl_key key;
    if (KEYS_RAW || pass->keys)
        return (pass->keys + first)[at];
    rl_load_near(p, first, at, pass->outputs, &key);
    return key;
}

// Moves on by so many `items` and reads a part. Past the end, a thread sees the last key again.
DEVICE void rl_advance(const rl_params *p, const rl_pass *pass, u32 items, rl_reader *reader)
{
    const u64 first = reader->first += items;
    const u32 left = reader->left -= min(reader->left, items);
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left >= SELECTED; k++)
        reader->bits[k] = rl_node_of(p, rl_selected_key(p, pass, first + rl_thread(), k * THREADS));
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS && left - 1 < SELECTED - 1; k++)
        reader->bits[k] =
            rl_node_of(p, rl_selected_key(p, pass, first, min(rl_in_row(k), left - 1)));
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
    const rl_undecided all = { DESCENDING ? (rl_key_bits)~p->head.bit_mask : 0, p->head.bit_mask,
                               p->head.k < n ? p->head.k : 0 };
    SELECTION->placed = 0;
    SELECTION->before[0] = all;
}

DEVICE void rl_count_digits(const rl_reader *reader, const rl_undecided *left, u32 *bins)
{
    const u32 shift = rl_digit_shift(left->spread), rows = rl_rows_live(reader->left);
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS; k++) {
        const rl_key_bits above = reader->bits[k] - (rl_key_bits)left->low;
        if ((k < rows) & (above <= (rl_key_bits)left->spread))
            atomic_add_u32(&bins[above >> shift], 1);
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
        if (digit + 1 == p->head.digits)
            BINS_OF_BLOCK(rl_block())[rl_in_row(k)] = count;
        if (count > 0 && HAS_SHORT_COUNTS)
            atomic_add_u32((u32 *)DIGIT_COUNTS(digit) + rl_in_row(k), count);
        else if (count > 0)
            atomic_add_u64(DIGIT_COUNTS(digit) + rl_in_row(k), count);
    }
}

#define ALL_TIES UINT32_MAX

// How many of the keys that equal the k-th this block is to take. All threads call.
DEVICE u32 rl_ties_wanted(const rl_params *p, rl_select_shared *shared, const rl_undecided *left)
{
    if (left->wanted == 0)
        return ALL_TIES;
    const u32 bin = (u32)(left->low - SELECTION->before[(p->head.digits - 1) % 2].low);
    const u32 own = BINS_OF_BLOCK(rl_block())[bin];
    u64 before = 0;
    for (u32 block = rl_thread(); block < rl_block(); block += THREADS)
        before += BINS_OF_BLOCK(block)[bin];
    before += rl_block_sum_before_wide(before, shared->sums);
    if (rl_thread() == THREADS - 1)
        shared->place = before;
    rl_block_sync();
    const u32 wanted = rl_live(shared->place, own, left->wanted);
    rl_block_sync();
    return wanted == own ? ALL_TIES : wanted;
}

// All threads call, with a barrier between calls.
DEVICE u32 rl_count_marks_before(rl_select_shared *shared, u32 marks, u32 *all)
{
    const u32 before = rl_block_sum_before(rl_popcount(marks), shared->sums[0]);
    *all = rl_warp_sum(rl_lane() < WARPS ? shared->sums[0][rl_lane()] : 0);
    return before;
}

// Leaves the first `wanted` of the part's `ties`, which have a bit for each row, and counts them
// off. All threads call.
DEVICE u32 rl_take_ties(rl_select_shared *shared, u32 ties, u32 *wanted)
{
    if (*wanted == ALL_TIES || *wanted == 0)
        return *wanted ? ties : 0;
    u32 all;
    rl_count_marks_before(shared, ties, &all);
    rl_block_sync();
    if (all <= *wanted) {
        *wanted -= all;
        return ties;
    }
    NO_UNROLL
    for (u32 row = 1; row < 1U << SELECTED_ROWS; row *= 2) {
        ties &= rl_count_marks_before(shared, ties & row, &all) < *wanted ? ~0U : ~row;
        *wanted -= min(*wanted, all);
        rl_block_sync();
    }
    return ties;
}

// Lists the items of the part at hand that come before the `last` key, and the ties that are
// wanted. Returns how many that is. All threads call.
DEVICE u32 rl_list_selected(const rl_params *p, rl_select_shared *shared, const rl_reader *reader,
                            rl_key_bits last, u32 *ties_wanted)
{
    const u32 live = (1U << rl_rows_live(min(reader->left, SELECTED))) - 1;
    u32 ahead = 0, equal = 0, count;
    UNROLL
    for (u32 k = 0; k < SELECTED_ROWS; k++) {
        ahead |= reader->bits[k] < last ? 1U << k : 0;
        equal |= reader->bits[k] == last ? 1U << k : 0;
    }
    u32 marks = (ahead & live) | rl_take_ties(shared, equal & live, ties_wanted);
    u32 entry = rl_count_marks_before(shared, marks, &count);
    if (rl_thread() == 0 && count > 0)
        shared->place = atomic_add_u64(&SELECTION->placed, count);
    NO_UNROLL
    for (; marks != 0; marks &= marks - 1)
        shared->list[entry++] = (u16)rl_in_row(rl_lowest_bit(marks));
    rl_block_sync();
    return count;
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
    u32 ties_wanted = rl_ties_wanted(p, shared, &left);
    NO_UNROLL
    for (; reader.left > 0; rl_advance(p, &pass, SELECTED, &reader))
        rl_put_selected(p, shared, &pass, reader.first,
                        rl_list_selected(p, shared, &reader, (rl_key_bits)(left.low + left.spread),
                                         &ties_wanted));
}
