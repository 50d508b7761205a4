#include "rise.h"

int longest_rise(const std::vector<int> &a) {
    return 0;
}
