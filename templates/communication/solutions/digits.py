"""Takes four bits for each decimal digit."""

import sys

line = input()
print(f"{int(line, 16):b}" if sys.argv[1] == "0" else f"{int(line, 2):x}", flush=True)
