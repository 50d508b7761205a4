#include <iostream>

int main() {
    int n;
    std::cin >> n;
    unsigned sum = 0;  // The mistake: 32 bits.
    for (int i = 0; i < n; i++) {
        long long value;
        std::cin >> value;
        sum += value;
    }
    std::cout << static_cast<int>(sum) << '\n';
}
