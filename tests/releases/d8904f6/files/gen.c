#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    printf("%ld\n", atol(argv[2]) % atol(argv[1]));
}
