#include <stdio.h>

int main(int argc, char **argv) {
    long n, got;
    if (fscanf(fopen(argv[1], "r"), "%ld", &n) != 1) return 3;
    return fscanf(fopen(argv[2], "r"), "%ld", &got) != 1 || got != 2 * n;
}
