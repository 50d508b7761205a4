// Backtracking that abandons a route once it leaves a dead end or cuts off some ice.
#include <algorithm>
#include <iostream>
#include <string>

int rows, cols;
std::string rink;

int free_neighbours(int cell) {
    int count = 0;
    for (int step : {1, -1, cols + 1, -cols - 1}) count += rink[cell + step] != '#';
    return count;
}

int flood(std::string &copy, int cell) {
    if (copy[cell] == '#') return 0;
    copy[cell] = '#';
    int size = 1;
    for (int step : {1, -1, cols + 1, -cols - 1}) size += flood(copy, cell + step);
    return size;
}

// Covering a cell can only split the rest if its eight neighbours are free in two separate arcs.
bool may_split(int cell) {
    int down = cols + 1, ring[] = {1, down + 1, down, down - 1, -1, -down - 1, -down, -down + 1};
    int arcs = 0;
    for (int side = 0; side < 8; side += 2) {
        auto is_free = [&](int turn) {
            size_t other = cell + ring[(side + turn) % 8];
            return other < rink.size() && rink[other] != '#';
        };
        arcs += is_free(0) && !(is_free(1) && is_free(2));
    }
    return arcs > 1;
}

long long runs(int cell, int left) {
    char was = rink[cell];
    if (was == '#' || was == 'D') return was == 'D' && left == 1;
    rink[cell] = '#';
    // Ice with one other way in has to be entered now, so two such cells are one too many.
    int urgent = 0, urgent_count = 0;
    for (int step : {1, -1, cols + 1, -cols - 1}) {
        if (rink[cell + step] == '.' && free_neighbours(cell + step) < 2) urgent = step, urgent_count++;
    }
    bool is_hopeless = urgent_count > 1;
    if (!is_hopeless && may_split(cell)) {
        std::string copy = rink;
        is_hopeless = flood(copy, rink.find('D')) < left - 1;
    }
    long long total = 0;
    for (int step : {1, -1, cols + 1, -cols - 1}) {
        if (!is_hopeless && (!urgent || step == urgent)) total += runs(cell + step, left - 1);
    }
    rink[cell] = was;
    return total;
}

int main() {
    std::cin >> rows >> cols;
    // A border of blocked cells saves every test of the bounds.
    rink.assign(cols + 1, '#');
    for (std::string row; std::cin >> row;) rink += row + '#';
    rink.append(cols + 1, '#');
    int left = rink.size() - std::count(rink.begin(), rink.end(), '#');
    std::cout << runs(rink.find('G'), left) << '\n';
}
