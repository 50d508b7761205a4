/* Chooses mutants by the first argument. switches/mod.rs has the protocol. */
#include <stdio.h>
#include <stdlib.h>
static long long rinkside_chosen = -1, rinkside_steps_left = 1LL << 62, rinkside_counts[SITES];
static char rinkside_is_on[MUTANTS + 1];
static inline int rinkside_is(int rinkside_mutant) { return rinkside_is_on[rinkside_mutant]; }
__attribute__((noinline)) static int rinkside_at(int rinkside_site, int rinkside_mutant) {
    rinkside_counts[rinkside_site]++;
    if (--rinkside_steps_left < 0) _Exit(9);
    return rinkside_is(rinkside_mutant);
}
/* It comes after the fork server, which sets the arguments. */
__attribute__((constructor(102))) static void rinkside_start(int rinkside_count, char **rinkside_words) {
    if (rinkside_count < 2) return;
    char *rinkside_next = rinkside_words[1] + sizeof "rinkside" - 1;
    do {
        rinkside_chosen = strtoll(rinkside_next + 1, &rinkside_next, 10);
        if (rinkside_chosen >= 0) rinkside_is_on[rinkside_chosen] = 1;
    } while (*rinkside_next == ',');
    rinkside_steps_left = strtoll(rinkside_next + 1, NULL, 10);
}
__attribute__((destructor(101))) static void rinkside_end(void) {
    if (rinkside_chosen != -2) return;
    printf("\nrinkside:");
    for (int rinkside_site = 0; rinkside_site < SITES; rinkside_site++) printf(" %lld", rinkside_counts[rinkside_site]);
    fflush(stdout);
}
