// Dan Hoey's method: a matrix that takes the combs of one column to those of the next.
// `combs HEIGHT` prints how many combs that height has, instead of reading a board.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

// For each tooth: UNUSED, START if it leads back to the start corner, or the tooth that it pairs with.
using Comb = std::vector<int>;
using Count = unsigned __int128;
const int UNUSED = -1, START = -2, UNDECIDED = -3;

std::vector<Comb> combs;
std::map<Comb, int> numbers;

void enumerate(Comb comb, bool has_start) {
    size_t tooth = std::find(comb.begin(), comb.end(), UNDECIDED) - comb.begin();
    if (tooth == comb.size()) {
        if (has_start) numbers[comb] = combs.size(), combs.push_back(comb);
        return;
    }
    comb[tooth] = UNUSED;
    enumerate(comb, has_start);
    comb[tooth] = START;
    if (!has_start) enumerate(comb, true);
    for (size_t other = tooth + 1; other < comb.size(); other++) {
        if (comb[other] != UNDECIDED) continue;
        comb[tooth] = other, comb[other] = tooth;
        enumerate(comb, has_start);
        comb[other] = UNDECIDED;
    }
}

// Makes `a` and `b` the two ends of one piece, if both are there.
void join(Comb &ends, int a, int b) {
    if (a == UNUSED || b == UNUSED) return;
    if (a != START) ends[a] = b;
    if (b != START) ends[b] = a;
}

// Adds every way to cross a column, from `tooth` down, to one row of the matrix. `ends` has the new
// teeth above that and the old ones from there on, and last the vertical edge that comes down.
void extend(const Comb &ends, int tooth, std::map<int, int> &row) {
    int vertical = ends.size() - 1, left = ends[tooth], up = ends[vertical];
    if (tooth == vertical) {
        if (up == UNUSED) row[numbers.at(Comb(ends.begin(), ends.end() - 1))]++;
        return;
    }
    auto go_on = [&](int a, int b, int c, int d) {
        Comb next = ends;
        next[tooth] = next[vertical] = UNUSED;
        join(next, a, b), join(next, c, d);
        extend(next, tooth + 1, row);
    };
    if (left == vertical) {
        // The two are one piece, which cannot end here and can go on in two ways.
        for (int way = 0; way < 2; way++) extend(ends, tooth + 1, row);
        return;
    }
    if (left != UNUSED || up != UNUSED) go_on(left, tooth, up, vertical), go_on(left, vertical, up, tooth);
    if ((left == UNUSED) == (up == UNUSED)) go_on(left, up, UNUSED, UNUSED), go_on(left, up, tooth, vertical);
}

// In the last column the used teeth are joined in neighbouring pairs, and the last one to the corner.
bool closes(const Comb &comb) {
    std::vector<int> used;
    for (size_t tooth = 0; tooth < comb.size(); tooth++)
        if (comb[tooth] != UNUSED) used.push_back(tooth);
    int tooth = std::find(comb.begin(), comb.end(), START) - comb.begin();
    size_t passed = 1;
    for (; tooth != used.back(); passed += 2) {
        size_t place = std::find(used.begin(), used.end(), tooth) - used.begin();
        tooth = comb[used[place ^ 1]];
    }
    return passed == used.size();
}

int main(int argc, char **argv) {
    int n = argc > 1 ? std::atoi(argv[1]) : 0, m = n;
    if (argc == 1 && std::scanf("%d %d", &n, &m) != 2) return 1;
    if (n > m) std::swap(n, m);
    enumerate(Comb(n + 1, UNDECIDED), false);
    if (argc > 1) return std::printf("%zu\n", combs.size()) < 0;

    std::vector<std::vector<std::pair<int, int>>> matrix;
    for (Comb ends : combs) {
        std::map<int, int> row;
        ends.push_back(UNUSED);
        extend(ends, 0, row);
        matrix.emplace_back(row.begin(), row.end());
    }
    Comb first(n + 1, UNUSED);
    first[0] = START;
    std::vector<Count> ways(combs.size());
    ways[numbers[first]] = 1;
    for (int column = 0; column < m; column++) {
        std::vector<Count> next(combs.size());
        for (size_t from = 0; from < combs.size(); from++)
            for (auto [to, times] : matrix[from]) next[to] += ways[from] * times;
        ways = next;
    }
    Count total = 0;
    for (size_t comb = 0; comb < combs.size(); comb++) total += closes(combs[comb]) * ways[comb];
    std::string digits;
    for (; total > 0; total /= 10) digits.insert(0, 1, '0' + total % 10);
    std::puts(digits.c_str());
}
