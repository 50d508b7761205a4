"""Chooses a mutant by the first argument. switches/mod.rs has the protocol."""

import atexit as rinkside_atexit
import os as rinkside_os
import sys as rinkside_sys

rinkside_chosen, rinkside_steps_left = map(int, rinkside_sys.argv.pop(1).split(":")[1:])
rinkside_counts = [0] * int("SITES")


def rinkside_is(mutant: int) -> bool:
    return rinkside_chosen == mutant


def rinkside_at(site: int, mutant: int) -> bool:
    global rinkside_steps_left
    rinkside_counts[site] += 1
    rinkside_steps_left -= 1
    if rinkside_steps_left < 0:
        rinkside_os._exit(9)
    return rinkside_chosen == mutant


@rinkside_atexit.register
def rinkside_end() -> None:
    if rinkside_chosen == -2:
        rinkside_sys.stdout.write("\nrinkside: " + " ".join(f"{n}" for n in rinkside_counts))
