// Reduces segments of rows, column by column, so neighbouring threads read neighbouring values.
// The first launch lists the long segments. In the second, blocks take pieces of those, and threads
// take the short ones alone. The last joins the results of the pieces.

#define STEP_ROWS (sizeof(rl_partial) <= 16 ? 8U : 2U)
#define CARRIES 2U // A thread takes up to 2^this steps alone.
#define MOST_ALONE (STEP_ROWS << CARRIES)
#define PIECE (WORKERS * 2 * STEP_ROWS)

// A thread that works alone has VECTOR columns, and a block COLUMNS with WORKERS threads for each.
#define LANES (WIDTH / VECTOR)
#define COLUMNS (1U << FAN_BITS)
#define WORKERS (THREADS / COLUMNS)
#define SLICES ((WIDTH + COLUMNS - 1) / COLUMNS)

// On the board: the long segments above their pieces, the rows of partials, and whether some found
// no room, which takes segments that overlap.
#define CURSOR (p->head.board + RL_CURSOR_WORD)
#define PARTIALS_TAKEN (CURSOR + 1)
#define IS_FULL (CURSOR + 2)
#define PIECE_BITS 34
#define NOT_LISTED UINT64_MAX

typedef struct {
    u64 segment, first_piece, first_partial;
} rl_long_segment;

#define LISTED_IN_ALL RL_SCRATCH(p, u64, 0) // The cursor's last value, or NOT_LISTED.
#define LONG_SEGMENTS ((rl_long_segment *)(LISTED_IN_ALL + 1))
#define PARTIALS RL_SCRATCH(p, rl_partial, 1)

typedef struct {
    rl_partial workers[WORKERS][COLUMNS], pending[RL_MAX_DEPTH][COLUMNS];
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

// The tree over a column of `live` of so many `rows` from `first`, in the input or the partials.
// Past the end it reads the last again.
DEVICE rl_partial rl_join_rows(const rl_params *p, bool of_partials, u64 first, u32 rows, u32 live,
                               u32 column, u64 n)
{
    rl_partial nodes[2 * STEP_ROWS];
    UNROLL
    for (u32 k = 0; k < rows; k++) {
        // The mask lets the compiler find the row again in views that divide by the width.
        const u64 row = (first + min(k, live - 1)) & PAYLOAD_MASK;
        rl_value x;
        if (of_partials) {
            nodes[k] = PARTIALS[row * WIDTH + column];
        } else {
            rl_load_values(p, row * WIDTH + column, n * WIDTH, &x);
            rl_make_partial(x, row, &nodes[k]);
        }
    }
    UNROLL
    for (u32 k = 1; k < rows && BUILT_IN_COMBINE; k++)
        nodes[k] = k < live ? nodes[k] : rl_padding_partial();
    return rl_join_array(p, nodes, rows, 1, live);
}

// For a segment of at most MOST_ALONE rows.
DEVICE void rl_reduce_alone(const rl_params *p, u64 segment, u64 segments, rl_extent rows, u32 lane,
                            u64 n)
{
    const u32 size = (u32)rows.size;
    rl_partial sums[VECTOR], pending[CARRIES][VECTOR];
    memset(sums, 0, sizeof sums);
    memset(pending, 0, sizeof pending);
    const bool is_tiny = STEP_ROWS > 2 && size <= 2;
    UNROLL
    for (u32 k = 0; k < VECTOR && is_tiny && size > 0; k++)
        sums[k] = rl_join_rows(p, false, rows.first, 2, size, lane + k * LANES, n);
    NO_UNROLL
    for (u32 step = 0; !is_tiny && step * STEP_ROWS < size; step++) {
        const u32 left = size - step * STEP_ROWS;
        UNROLL
        for (u32 k = 0; k < VECTOR; k++)
            sums[k] = rl_join_rows(p, false, rows.first + step * STEP_ROWS, STEP_ROWS,
                                   min(left, STEP_ROWS), lane + k * LANES, n);
        // Finished left halves wait for their right ones, or for the end.
        bool carries = true;
        UNROLL
        for (u32 level = 0; level < CARRIES; level++) {
            UNROLL
            for (u32 k = 0; k < VECTOR; k++) {
                if (carries && step >> level & 1)
                    sums[k] = rl_join(p, pending[level][k], sums[k]);
                else if (carries)
                    pending[level][k] = sums[k];
            }
            carries &= step >> level & 1 || left <= STEP_ROWS;
        }
    }
    UNROLL
    for (u32 k = 0; k < VECTOR; k++)
        rl_finish_reduce(p, &sums[k], size > 0, rows.first, segment * WIDTH + lane + k * LANES,
                         segments * WIDTH);
}

DEVICE void rl_list_long(const rl_params *p, u64 segment, u64 size)
{
    const u64 pieces = rl_divide_up(size, PIECE), one = 1UL << PIECE_BITS;
    const u64 before = atomic_add_u64(CURSOR, one + pieces), partials = pieces > 1 ? pieces : 0;
    const rl_long_segment listed = { segment, before % one,
                                     atomic_add_u64(PARTIALS_TAKEN, partials) };
    if (before / one < min(p->head.count / MOST_ALONE, ~0UL / one) &&
        listed.first_piece + pieces < one &&
        listed.first_partial + partials <= 2 * p->head.count / PIECE)
        LONG_SEGMENTS[before / one] = listed;
    else
        rl_store_relaxed(IS_FULL, 1);
}

KERNEL(rl_prepare)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), segments = rl_other_live_count(p);
    NO_UNROLL
    for (u64 segment = (u64)rl_block() * THREADS + rl_thread(); segment < segments;
         segment += (u64)rl_blocks() * THREADS) {
        const u64 size = rl_extent_of(p, segment, segments, n).size;
        if (size > MOST_ALONE)
            rl_list_long(p, segment, size);
    }
}

// For the thread that is the given one of so many.
DEVICE void rl_reduce_short(const rl_params *p, u64 segments, u64 n, u64 thread, u64 threads)
{
    NO_UNROLL
    for (u64 task = thread; task < segments * LANES; task += threads) {
        const rl_extent rows = rl_extent_of(p, task / LANES, segments, n);
        if (rows.size <= MOST_ALONE)
            rl_reduce_alone(p, task / LANES, segments, rows, (u32)(task % LANES), n);
    }
}

// Gives the first worker of each column its tree over the `rows`, which are some. All threads call.
DEVICE rl_partial rl_reduce_together(const rl_params *p, bool of_partials, rl_extent rows,
                                     u32 column, u64 n)
{
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    const u32 worker = rl_thread() / COLUMNS, own = rl_thread() % COLUMNS, each = 2 * STEP_ROWS;
    rl_partial x;
    memset(&x, 0, sizeof x);
    u32 depth = 0;
    NO_UNROLL
    for (u64 done = 0; done < rows.size; done += PIECE) {
        const u32 live = rl_live(done, PIECE, rows.size),
                  mine = rl_live_after(worker * each, each, live);
        const u64 first = rows.first + done + (u64)worker * each;
        if (mine > 0)
            x = of_partials ? rl_join_rows(p, true, first, each, mine, column, n)
                            : rl_join_rows(p, false, first, each, mine, column, n);
        NO_UNROLL
        for (u32 distance = 1; distance * each < live; distance *= 2) {
            if (worker % (2 * distance) == distance)
                shared->workers[worker][own] = x;
            rl_block_sync();
            if (worker % (2 * distance) == 0 && (worker + distance) * each < live)
                x = rl_join(p, x, shared->workers[worker + distance][own]);
        }
        if (worker == 0) {
            NO_UNROLL
            for (u64 carry = done + PIECE < rows.size ? done / PIECE : ~0UL;
                 depth > 0 && (carry & 1); carry >>= 1)
                x = rl_join(p, shared->pending[--depth][own], x);
            shared->pending[depth++][own] = x;
        }
        rl_block_sync();
    }
    return x;
}

// What a block does for some columns of a segment.
typedef struct {
    u64 segment, partial;
    rl_extent all, rows;
    bool of_partials, finishes;
} rl_row_task;

// The first round has a task for each piece, and the second for each long segment. If those are
// not listed, the first has one for each segment. A task with no rows is none. Every lane calls.
DEVICE rl_row_task rl_find_task(const rl_params *p, bool is_first, u64 listed, u64 number,
                                u64 segments, u64 n)
{
    const bool by_pieces = listed != NOT_LISTED && is_first;
    u64 later = by_pieces ? 1 : number + 1, end = by_pieces ? listed >> PIECE_BITS : later;
    RL_SEARCH(u64, later, end, WARP_SIZE, k, LONG_SEGMENTS[k].first_piece <= number)
    const rl_long_segment unlisted = { number, 0, 0 },
                          found = listed == NOT_LISTED ? unlisted : LONG_SEGMENTS[later - 1];
    const rl_extent all = rl_extent_of(p, found.segment, segments, n);
    rl_row_task task = { found.segment, found.first_partial + number - found.first_piece,
                         all,           all,
                         !is_first,     !by_pieces || all.size <= PIECE };
    if (by_pieces) {
        task.rows.first += (number - found.first_piece) * PIECE;
        task.rows.size = rl_live(task.rows.first, PIECE, all.first + all.size);
    } else if (task.of_partials) {
        task.rows.first = found.first_partial;
        task.rows.size = all.size > PIECE ? rl_divide_up(all.size, PIECE) : 0;
    } else if (all.size <= MOST_ALONE) {
        task.rows.size = 0;
    }
    return task;
}

// Blocks share a round's tasks for long segments. All threads call.
DEVICE void rl_reduce_long(const rl_params *p, bool is_first, u64 segments, u64 n, u32 blocks)
{
    const u64 listed = !is_first ? *LISTED_IN_ALL : *IS_FULL ? NOT_LISTED : *CURSOR;
    if (rl_block() == 0 && rl_thread() == 0 && is_first)
        *LISTED_IN_ALL = listed;
    else if (rl_block() == 0 && rl_thread() == 0)
        *CURSOR = *PARTIALS_TAKEN = *IS_FULL = 0;
    const u64 tasks = listed == NOT_LISTED ? is_first * segments
                      : is_first           ? listed % (1UL << PIECE_BITS)
                                           : listed >> PIECE_BITS;
    NO_UNROLL
    for (u64 index = rl_block(); index < tasks * SLICES; index += blocks) {
        const rl_row_task task = rl_find_task(p, is_first, listed, index / SLICES, segments, n);
        const u32 column = (u32)(index % SLICES) * COLUMNS + rl_thread() % COLUMNS;
        const rl_partial x =
            rl_reduce_together(p, task.of_partials, task.rows, min(column, WIDTH - 1), n);
        if (task.rows.size == 0 || rl_thread() >= COLUMNS || column >= WIDTH)
            continue;
        if (task.finishes)
            rl_finish_reduce(p, &x, true, task.all.first, task.segment * WIDTH + column,
                             segments * WIDTH);
        else
            PARTIALS[task.partial * WIDTH + column] = x;
    }
}

// The first blocks take the pieces, which last longest.
KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), segments = rl_other_live_count(p);
    const u32 for_long = p->head.piece_blocks;
    if (rl_block() < for_long)
        rl_reduce_long(p, true, segments, n, for_long);
    else
        rl_reduce_short(p, segments, n, (u64)(rl_block() - for_long) * THREADS + rl_thread(),
                        (u64)(rl_blocks() - for_long) * THREADS);
}

KERNEL(rl_finish)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin_ahead(p), segments = rl_other_live_count(p);
    rl_take_turn();
    rl_reduce_long(p, false, segments, n, rl_blocks());
}
