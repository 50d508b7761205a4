"""Chooses mutants by the first argument. switches/mod.rs has the protocol."""

import atexit as rinkside_atexit
import os as rinkside_os
import sys as rinkside_sys

rinkside_words = rinkside_sys.argv.pop(1).split(":")
rinkside_chosen = {int(word) for word in rinkside_words[1].split(",")}
rinkside_steps_left = int(rinkside_words[2])
rinkside_counts = [0] * int("SITES")


def rinkside_is(mutant: int) -> bool:
    return mutant in rinkside_chosen


def rinkside_at(site: int, mutant: int) -> bool:
    global rinkside_steps_left
    rinkside_counts[site] += 1
    rinkside_steps_left -= 1
    if rinkside_steps_left < 0:
        rinkside_os._exit(9)
    return mutant in rinkside_chosen


@rinkside_atexit.register
def rinkside_end() -> None:
    if -2 in rinkside_chosen:
        rinkside_sys.stdout.write("\nrinkside: " + " ".join(f"{n}" for n in rinkside_counts))
