// What the prelude's views and operators are made of.

// The tail holds the launch's bindings, initial value and state.
typedef struct {
    rl_header head;
    u8 tail[RL_TAIL_BYTES] ALIGNED(RL_TAIL_ALIGNMENT);
} rl_params;

#if RL_TAIL_IN_SCRATCH
#define RL_TAIL(p) ((p)->head.scratch)
#else
#define RL_TAIL(p) ((p)->tail)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): types and names cannot take them.
#define RL_BOUND(p, type, offset) (*(type const *)(RL_TAIL(p) + (offset)))
#define RL_INITIAL(p) RL_BOUND(p, rl_value, RL_INITIAL_OFFSET)
#define RL_STATE(p) RL_BOUND(p, rl_state, RL_STATE_OFFSET)
#define RL_COUNTED(p, offset, i)                                                                   \
    (i64)(RL_BOUND(p, u64, offset) + (i)*RL_BOUND(p, u64, (offset) + sizeof(u64)))

#define RL_LOAD_FUNCTION(view)                                                                     \
    DEVICE void rl_load_##view(const rl_params *p, u64 i, u64 n, rl_working_##view *x)
#define RL_LOAD_INPUTS_FUNCTION                                                                    \
    DEVICE void rl_load_inputs(const rl_params *p, const u64 *at, u64 n, rl_working_values *x)
#define RL_STORE_FUNCTION(view)                                                                    \
    DEVICE void rl_store_##view(const rl_params *p, u64 i, u64 n, IN(rl_working_##view) x)

#define RL_CHECK_COLUMN(view, member)                                                              \
    _Static_assert(sizeof(member) == sizeof(rl_item_##view), "the column's type is the member's")
#define RL_LOAD_COLUMN(view, member)                                                               \
    do {                                                                                           \
        RL_CHECK_COLUMN(view, member);                                                             \
        rl_item_##view column;                                                                     \
        rl_load_##view(p, i, n, &column);                                                          \
        (member) = column;                                                                         \
    } while (0)
#define RL_STORE_COLUMN(view, member)                                                              \
    RL_CHECK_COLUMN(view, member);                                                                 \
    rl_store_##view(p, i, n, member)
// NOLINTEND(bugprone-macro-parentheses)
