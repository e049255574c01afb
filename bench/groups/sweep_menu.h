// What the sweep draws from: the types and operators for which peers are compiled.
#ifndef BENCH_GROUPS_SWEEP_MENU_H
#define BENCH_GROUPS_SWEEP_MENU_H

#include "harness/operation.h"

// One distribution or shape of an entry's inputs.
struct Variation {
    std::string name;
    Pose pose;
};
using Variations = std::vector<Variation>;

struct Entry {
    std::string name; // The primitive, a slash, and the types and operator.
    Case base;        // Gives the operation and the peers.
    Variations variations;
    u64 item_bytes = 8; // At least those of its widest input.
    bool is_computed = false;
    bool takes_live_count = true;
};

// For each primitive, its entries.
std::vector<std::vector<Entry>> sweep_menu();

#endif
