#include <cstdio>

#include "rise.h"

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    std::vector<int> a(n);
    for (int &number : a)
        if (scanf("%d", &number) != 1) return 1;
    printf("%d\n", longest_rise(a));
}
