// g++ -O2 -o rise grader.cpp rise.cpp && ./rise < samples/sample.in
#include <iostream>

#include "rise.h"

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &number : a) std::cin >> number;
    std::cout << longest_rise(a) << '\n';
}
