// Reduces along axes. Warps work alone on the tasks of geometry.h, and later launches join the
// results of those that share an output.

#define PARTIALS RL_SCRATCH(p, rl_partial, 0)

// A group is a step's worth of outputs that have at most `width` items each. Every lane calls.
DEVICE void rl_reduce_narrow(const rl_params *p, const rl_offsets *table, u64 group, u32 width)
{
    const u64 first = group * (ITEMS / width) * WARP_SIZE + rl_lane();
    const u32 length = (u32)GEOMETRY->length,
              left = rl_live(first, ITEMS * WARP_SIZE, GEOMETRY->outputs);
    rl_value items[ITEMS];
    UNROLL
    for (u32 k = 0; k < ITEMS / width; k++) {
        const rl_position base = rl_locate_output(p, first + (u64)k * WARP_SIZE);
        rl_load_run(p, &base, true, table, width, k * WARP_SIZE < left ? (i32)length : 0,
                    &items[k * width]);
    }
    UNROLL
    for (u32 k = 0; k < ITEMS / width; k++) {
        if (k * WARP_SIZE >= left)
            break;
        const rl_partial x = rl_join_values(p, &items[k * width], width, 0, length);
        rl_finish_output(p, &x, rl_locate_output(p, first + (u64)k * WARP_SIZE).at[INPUTS]);
    }
}

// Every lane calls.
DEVICE void rl_run_task(const rl_params *p, u64 group, u64 task)
{
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    const u32 lanes = 1U << GEOMETRY->lane_bits, rank = rl_piece_in_step(p, rl_lane());
    const u64 output = (group * WARP_SIZE + rl_lane()) >> GEOMETRY->lane_bits;
    const rl_position base = rl_locate_output(p, output);
    const u64 span = (u64)lanes * ITEMS << GEOMETRY->task_bits;
    const u64 end = min((task + 1) * span, GEOMETRY->length);
    const bool is_live = output < GEOMETRY->outputs, keeps = is_live && rank == 0;

    rl_partial total = rl_padding_partial();
    u64 start = task * span;
    NO_UNROLL
    for (u32 step = 0, depth = 0; start < end; start += (u64)lanes * ITEMS, step++) {
        const u64 first = start + (u64)rank * ITEMS;
        const u32 left = is_live ? rl_live(first, (lanes - rank) * ITEMS, end) : 0;
        rl_partial x = rl_reduce_piece(p, base, start, first, min(left, ITEMS));
        x = rl_join_groups(p, x, lanes, rank, (left + ITEMS - 1) / ITEMS);
        if (ANY_ORDER) {
            total = rl_join(p, total, x);
            continue;
        }
        // Finished left halves wait on a stack, as in rl_reduce_span().
        NO_UNROLL
        for (u32 carry = start + (u64)lanes * ITEMS < end ? step : ~0U; depth > 0 && (carry & 1);
             carry >>= 1) {
            depth--;
            if (IF_LIVE(keeps))
                x = rl_join(p, shared->pending[depth][rl_thread()], x);
        }
        shared->pending[depth++][rl_thread()] = total = x;
    }
    if (keeps && GEOMETRY->tasks > 1)
        PARTIALS[output * GEOMETRY->tasks + task] = total;
    else if (keeps)
        rl_finish_output(p, &total, base.at[INPUTS]);
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    if (RL_TAIL_IN_SCRATCH)
        rl_await_turn(p);
    const u32 width = GEOMETRY->width;
    const rl_offsets *table = rl_fill_table(p, 0, width);
    rl_begin(p);
    NO_UNROLL
    for (u64 index = (u64)rl_block() * WARPS + rl_uniform_warp();
         index < GEOMETRY->groups * GEOMETRY->tasks; index += (u64)rl_blocks() * WARPS) {
        UNROLL
        for (u32 each = 4; each < ITEMS; each *= 2)
            if (width == each)
                rl_reduce_narrow(p, table, index, each);
        if (width > 0)
            continue;
        const u64 task = rl_quotient(index, &GEOMETRY->group_divisor);
        rl_run_task(p, index - task * GEOMETRY->groups, task);
    }
}

// Each launch joins groups of an output's results, and leaves each in the place of its first. A
// group takes some lanes of a warp, or else a block.
KERNEL(rl_finish)
{
    const rl_params *p = PARAMS;
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    rl_begin(p);
    const u32 fan = THREADS * RL_JOINED_BY_LANE, bits = p->head.step * rl_highest_bit(fan);
    const u64 count = ((GEOMETRY->tasks - 1) >> bits) + 1, groups = rl_divide_up(count, fan);
    const u32 wanted = 1U << rl_width_of((min(count, (u64)fan) - 1) / RL_JOINED_BY_LANE);
    const u32 team = wanted > WARP_SIZE ? THREADS : wanted, rank = rl_thread() % team;
    NO_UNROLL
    for (u64 taken = (u64)rl_block() * (THREADS / team); taken < GEOMETRY->outputs * groups;
         taken += (u64)rl_blocks() * (THREADS / team)) {
        const u64 index = taken + rl_thread() / team, output = groups > 1 ? index / groups : index;
        const u64 first = (index - output * groups) * fan + (u64)rank * RL_JOINED_BY_LANE;
        const u32 left = output < GEOMETRY->outputs
                             ? rl_live(first, (team - rank) * RL_JOINED_BY_LANE, count)
                             : 0;
        const u64 place = output * GEOMETRY->tasks + (first << bits);
        rl_partial nodes[RL_JOINED_BY_LANE];
        UNROLL
        for (u32 k = 0; k < RL_JOINED_BY_LANE; k++)
            nodes[k] = k < left ? PARTIALS[place + ((u64)k << bits)] : rl_padding_partial();
        rl_partial x = rl_join_array(p, nodes, RL_JOINED_BY_LANE, 1, left);
        const u32 threads = (left + RL_JOINED_BY_LANE - 1) / RL_JOINED_BY_LANE;
        x = rl_join_groups(p, x, min(team, WARP_SIZE), rank, threads);
        if (team > WARP_SIZE) {
            x = rl_join_warps(p, shared->warps, x,
                              (rl_shuffle(threads, 0) + WARP_SIZE - 1) / WARP_SIZE);
            rl_block_sync();
        }
        if (rank == 0 && left > 0 && groups > 1)
            PARTIALS[place] = x;
        else if (rank == 0 && left > 0)
            rl_finish_output(p, &x, rl_locate_output(p, output).at[INPUTS]);
    }
}
