// Moves a tile's wide items. If a thread took a whole item, each of a warp's accesses would touch a
// part of many sectors, so neighbouring threads take its units.

#define RL_UNIT(type) ((u32)min(_Alignof(type), 16UL))
#define RL_UNITS(type) ((u32)sizeof(type) / RL_UNIT(type))
#define RL_GOES_IN_UNITS(type) (RL_UNIT(type) >= 4 && sizeof(type) > 16)

// For all threads. The addresses `to` and `from` are expressions in `at`, which is below `count`.
// NOLINTBEGIN(bugprone-macro-parentheses): names cannot take them.
#define RL_MOVE_UNITS(move, type, at, count, is_item, to, from)                                    \
    UNROLL_SOME                                                                                    \
    for (u32 unit = rl_thread(); unit < (count)*RL_UNITS(type); unit += THREADS) {                 \
        const u32 at = unit / RL_UNITS(type), offset = unit % RL_UNITS(type) * RL_UNIT(type);      \
        if (is_item)                                                                               \
            move((u8 *)(to) + offset, (const u8 *)(from) + offset, RL_UNIT(type));                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
