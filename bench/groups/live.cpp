// What spare capacity costs: the prefix cases with 1% of their items live, against launches of
// exactly that many.
#include "groups/groups.h"
#include "harness/drivers.h"

static void summarise(const Rows &rows)
{
    const Rows paired = rows_with_peer(rows);
    print_greatest("most us over twice the exact-size launch", paired,
                   [](const Row &row) { return row.rill_us - 2 * row.peer_us; });
    print_greatest("most us over the exact-size launch", paired,
                   [](const Row &row) { return row.rill_us - row.peer_us; });
}

Group live_group()
{
    std::vector<Case> cases = prefix_group().cases;
    for (Case &c : cases)
        c.work = exact_size_work;
    return {
        .name = "live",
        .cases = cases,
        .sizes = { 1U << 17, 1U << 20, 1U << 24, 1U << 28 },
        .paths = { "graph" },
        .live_percent = 1,
        .measure = compare_with_peers,
        .summarise = summarise,
    };
}
