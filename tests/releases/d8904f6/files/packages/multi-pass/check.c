#include <stdio.h>

int main(int argc, char **argv) {
    long n, got;
    if (fscanf(fopen(argv[1], "r"), "%ld", &n) != 1) return 3;
    if (scanf("%ld", &got) != 1 || got != 2 * n) return 43;
    if (n <= 1000) fprintf(fopen("nextpass.in", "w"), "%ld\n", n + 1001);
    return 42;
}
