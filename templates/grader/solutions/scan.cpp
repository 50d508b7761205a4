#include <algorithm>

#include "rise.h"

int longest_rise(const std::vector<int> &a) {
    int best = 1, length = 1;
    for (std::size_t i = 1; i < a.size(); i++) {
        length = a[i - 1] < a[i] ? length + 1 : 1;
        best = std::max(best, length);
    }
    return best;
}
