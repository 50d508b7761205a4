// A frontier DP in which each edge of the frontier names the place of its piece's other end.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

// Four bits for each edge: 0 if it is unused, LOOSE, or else its mate's place plus one.
using State = unsigned long long;
const State LOOSE = 15;

// 72 decimal digits, where the largest rinks need about 60.
struct Count {
    static const long long BASE = 1000000000000000000;
    long long digits[4];

    void operator+=(const Count &other) {
        long long carry = 0;
        for (int at = 0; at < 4; at++) {
            digits[at] += other.digits[at] + carry;
            digits[at] -= (carry = digits[at] >= BASE) * BASE;
        }
    }
};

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

State with(State state, int place, State mate) { return (state & ~(15ULL << 4 * place)) | mate << 4 * place; }

// Makes `a` and `b` the two ends of one piece.
State joined(State state, State a, State b) {
    if (a != LOOSE) state = with(state, a - 1, b);
    return b == LOOSE ? state : with(state, b - 1, a);
}

int main() {
    size_t rows, cols;
    std::cin >> rows >> cols;
    std::vector<std::string> rink(std::max(rows, cols) + 1, std::string(std::min(rows, cols) + 1, '#'));
    int left = 0, ends_depth = 0;
    for (size_t row = 0; row < rows; row++) {
        for (size_t col = 0; col < cols; col++) {
            char &cell = rows < cols ? rink[col][row] : rink[row][col];
            std::cin >> cell;
            left += cell != '#';
            if (cell == 'G' || cell == 'D') ends_depth += rows < cols ? col : row;
        }
    }
    if (ends_depth + 2 < int(rink.size())) std::reverse(rink.begin(), rink.end() - 1);

    // The edge below a column has that column's place, and the edge that leads right comes last.
    const int width = rink[0].size() - 1;
    Layer layer, next;
    layer.add(0, {{1}});
    for (size_t row = 0; row + 1 < rink.size(); row++) {
        for (int col = 0; col < width; col++) {
            if (rink[row][col] == '#') continue;
            bool can_go_down = rink[row + 1][col] != '#', can_go_right = rink[row][col + 1] != '#';
            State down = col + 1, right = width + 1;
            left--;
            next.clear();
            for (auto &[state, ways] : layer.entries) {
                State mates[3], rest = with(with(state, col, 0), width, 0);
                int count = 0;
                for (State mate : {state >> 4 * col & 15, state >> 4 * width & 15, rink[row][col] == '.' ? 0 : LOOSE})
                    if (mate) mates[count++] = mate;
                if (count == 0 && can_go_down && can_go_right) next.add(joined(rest, down, right), ways);
                if (count == 1 && can_go_down) next.add(joined(rest, mates[0], down), ways);
                if (count == 1 && can_go_right) next.add(joined(rest, mates[0], right), ways);
                if (count != 2 || mates[0] == right) continue;
                if (mates[0] != LOOSE || mates[1] != LOOSE || left == 0) next.add(joined(rest, mates[0], mates[1]), ways);
            }
            std::swap(layer, next);
        }
    }
    Count total = layer.entries.empty() ? Count{} : layer.entries[0].second;
    int top = 3;
    while (top > 0 && total.digits[top] == 0) top--;
    std::printf("%lld", total.digits[top]);
    while (top-- > 0) std::printf("%018lld", total.digits[top]);
    std::puts("");
}
