import sys

line = input()
print(f"{int(line):b}" if sys.argv[1] == "0" else int(line, 2), flush=True)
