// Plain backtracking: every route from the gate.
#include <algorithm>
#include <iostream>
#include <string>

int rows, cols;
std::string rink;

long long runs(int cell, int left) {
    char was = rink[cell];
    if (was == '#' || was == 'D') return was == 'D' && left == 1;
    rink[cell] = '#';
    long long total = 0;
    for (int step : {1, -1, cols + 1, -cols - 1}) total += runs(cell + step, left - 1);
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
