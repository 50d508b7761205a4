// Adds one cell at a time, and remembers which way an ant crosses each edge of the frontier.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

// Two bits for each edge: whether an ant comes over it from the finished cells, or goes there.
using State = unsigned;
using Count = unsigned __int128;
const State NOBODY = 0, OUT = 1, IN = 2;

// A map from states to counts, in one flat table.
struct Layer {
    std::vector<std::pair<State, Count>> entries;
    std::vector<unsigned> slots = std::vector<unsigned>(16);

    // A slot holds an entry's index plus one.
    unsigned &slot_of(State state) {
        size_t at = state * 0x9e3779b97f4a7c15 >> 32;
        while (slots[at &= slots.size() - 1] && entries[slots[at] - 1].first != state) at++;
        return slots[at];
    }

    void add(State state, const Count &ways) {
        unsigned &slot = slot_of(state);
        if (slot) return void(entries[slot - 1].second += ways);
        entries.emplace_back(state, ways);
        slot = entries.size();
        if (3 * entries.size() < slots.size()) return;
        slots.assign(2 * slots.size(), 0);
        for (size_t index = 0; index < entries.size(); index++) slot_of(entries[index].first) = index + 1;
    }

    void clear() {
        entries.clear();
        slots.assign(slots.size(), 0);
    }
};

// Reversing every ant swaps OUT and IN, so a state and its reverse are kept as one.
State canonical(State state) { return std::min(state, (state & 0x55555555) << 1 | (state >> 1 & 0x55555555)); }

int main() {
    int n, m;
    if (std::scanf("%d %d", &n, &m) != 2) return 1;
    if (n < m) std::swap(n, m);
    // The lower half is the upper half upside down, so only that is swept.
    Layer layer, next, lower_half;
    if (n * m % 2 == 0) layer.add(0, 1);
    for (int row = 0; 2 * row < n; row++) {
        if (2 * row + 1 == n) lower_half = layer;
        for (int col = 0; col < m; col++) {
            next.clear();
            for (auto [state, ways] : layer.entries) {
                if (col == 0) state <<= 2;
                State left = state >> 2 * col & 3, up = state >> (2 * col + 2) & 3;
                auto reach = [&, rest = state & ~(15 << 2 * col), ways = ways](State down, State right) {
                    if (right && col + 1 == m) return;
                    next.add(canonical(rest | (down | right << 2) << 2 * col), ways);
                };
                // One ant enters the cell and one leaves it, over different edges.
                if (!left && !up) reach(OUT, IN), reach(IN, OUT);
                else if (!left || !up) reach(left | up, NOBODY), reach(NOBODY, left | up);
                else if (left != up) reach(NOBODY, NOBODY);
            }
            std::swap(layer, next);
        }
    }
    if (n % 2 == 0) lower_half = layer;
    Count total = 0;
    for (auto [state, ways] : layer.entries) {
        unsigned slot = lower_half.slot_of(state);
        // Only one of a state and its reverse fits the upper half.
        if (slot) total += ways * lower_half.entries[slot - 1].second / (state ? 2 : 1);
    }
    std::string digits;
    do digits.insert(0, 1, '0' + total % 10);
    while (total /= 10);
    std::puts(digits.c_str());
}
