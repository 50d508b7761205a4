// Works back from the drain, and remembers each cell and set of cells left that leads nowhere.
#include <iostream>
#include <set>
#include <string>

int rows, cols;
std::string rink, route;
std::set<std::pair<int, int>> hopeless;

// Whether a route from the gate can cover just the cells of `left` and end on `cell`.
bool arrive(int cell, int left) {
    left ^= 1 << cell;
    if (rink[cell] == 'G') return left == 0;
    if (!hopeless.emplace(cell, left).second) return false;
    int row = cell / cols, col = cell % cols;
    struct { bool exists; int from; char letter; } steps[] = {
        {col > 0, cell - 1, 'R'}, {col + 1 < cols, cell + 1, 'L'},
        {row > 0, cell - cols, 'D'}, {row + 1 < rows, cell + cols, 'U'}};
    for (auto step : steps) {
        if (step.exists && left >> step.from & 1 && arrive(step.from, left)) {
            route += step.letter;
            return true;
        }
    }
    return false;
}

int main() {
    std::cin >> rows >> cols;
    for (std::string row; std::cin >> row;) rink += row;
    int unblocked = 0;
    for (int cell = 0; cell < rows * cols; cell++) unblocked |= (rink[cell] != '#') << cell;
    std::cout << (arrive(rink.find('D'), unblocked) ? route : "NONE") << '\n';
}
