#include <stdio.h>

int main(void) {
    long n;
    if (scanf("%ld", &n) != 1) return 9;
    printf("%ld\n", 2 * n + (n % 7 == 0));
}
