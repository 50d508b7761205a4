// Advances one vertex at a time. Each edge of the frontier names the place of its piece's other end.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

// Four bits for each edge: 0 if it is unused, START, or else its mate's place plus one.
using State = unsigned long long;
using Count = unsigned __int128;
const State START = 15;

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

// Makes `a` and `b` the two ends of one piece, if both are there.
State joined(State state, State a, State b) {
    if (!a || !b) return state;
    if (a != START) state = (state & ~(15ULL << 4 * (a - 1))) | b << 4 * (a - 1);
    if (b != START) state = (state & ~(15ULL << 4 * (b - 1))) | a << 4 * (b - 1);
    return state;
}

int main() {
    int n, m;
    if (std::scanf("%d %d", &n, &m) != 2) return 1;
    if (n > m) std::swap(n, m);
    // The horizontal edge of a row has that row's place, and the vertical edge comes last.
    const int vertical = 4 * (n + 1);
    Layer layer, next;
    layer.add(START << vertical, 1);
    for (int column = 0; column <= m; column++) {
        for (int row = 0; row <= n; row++) {
            State right = row + 1, down = n + 2;
            next.clear();
            for (auto &[state, ways] : layer.entries) {
                State left = state >> 4 * row & 15, up = state >> vertical;
                State rest = state ^ left << 4 * row ^ up << vertical;
                auto reach = [&, ways = ways](State after) {
                    if (after >> vertical && row == n && column < m) return;
                    if (column < m || !(after >> 4 * row & 15)) next.add(after, ways);
                };
                if (left == down) {
                    reach(state), reach(state);
                    continue;
                }
                if (left || up) {
                    reach(joined(joined(rest, left, right), up, down));
                    reach(joined(joined(rest, left, down), up, right));
                }
                if (!left == !up) {
                    reach(joined(rest, left, up));
                    reach(joined(joined(rest, left, up), right, down));
                }
            }
            std::swap(layer, next);
        }
    }
    Count total = layer.entries[layer.slot_of(START << vertical) - 1].second;
    std::string digits;
    do digits.insert(0, 1, '0' + total % 10);
    while (total /= 10);
    std::puts(digits.c_str());
}
