// Counts the runs one step at a time, merging the routes that have covered the same cells and
// stand on the same cell. It shares no logic with the backtracking reference.
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <utility>

int main() {
    int rows, cols;
    std::cin >> rows >> cols;
    std::string cells;
    for (std::string row; std::cin >> row;) cells += row;

    const int area = rows * cols, gate = cells.find('G'), drain = cells.find('D');
    unsigned blocked = 0;
    for (int cell = 0; cell < area; cell++) {
        if (cells[cell] == '#') blocked |= 1u << cell;
    }

    // Blocked cells start out as covered. Covering a cell makes the key larger, so the map's own
    // order reaches each state after all the states that lead to it.
    std::map<std::pair<unsigned, int>, long long> routes{{{blocked | 1u << gate, gate}, 1}};
    for (const auto& [state, count] : routes) {
        const auto [covered, at] = state;
        for (int next = 0; next < area; next++) {
            const int distance = std::abs(at / cols - next / cols) + std::abs(at % cols - next % cols);
            if (distance == 1 && !(covered >> next & 1)) routes[{covered | 1u << next, next}] += count;
        }
    }
    std::cout << routes[{(1u << area) - 1, drain}] << '\n';
}
