"""Serves runs of a Python program from one interpreter. warm.rs has the protocol."""

import atexit
import gc
import os
import sys

# Importing these takes longer than most runs do, and has no effect of its own.
COMMON = (
    "argparse array bisect collections copy dataclasses decimal fractions functools heapq "
    "itertools math operator queue random re statistics string threading typing"
)


def read_exactly(descriptor: int, size: int) -> bytes:
    parts = []
    while size:
        parts.append(os.read(descriptor, size) or sys.exit())
        size -= len(parts[-1])
    return b"".join(parts)


def open_as(number: int) -> None:
    file = os.open("stream", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink("stream")
    os.dup2(file, number)
    os.close(file)


def run() -> int:
    """Runs the program, and does what the interpreter would at its end."""
    sys.modules["__main__"] = program
    status: object = 0
    try:
        exec(code, vars(program))  # noqa: S102  Running the program is the point.
    except SystemExit as stop:
        status = stop.code or 0
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    vars(program).clear()
    return status if isinstance(status, int) else 1


def serve(requests: int, replies: int) -> None:
    while True:
        head = read_exactly(requests, 12)
        body = read_exactly(requests, int.from_bytes(head[4:8], "little")).split(b"\0")
        os.ftruncate(0, os.pwrite(0, read_exactly(requests, int.from_bytes(head[8:], "little")), 0))
        os.ftruncate(1, 0)
        os.lseek(0, 0, os.SEEK_SET)
        os.lseek(1, 0, os.SEEK_SET)
        sys.argv = [path] + [argument.decode() for argument in body[:-1]]
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.close(requests)
                os.close(replies)
                status = run()
            finally:
                os._exit(status & 0xFF)
        _, status, usage = os.wait4(child, 0)
        output = os.pread(1, os.lseek(1, 0, os.SEEK_END), 0)
        words = (status, usage.ru_maxrss, len(output))
        reply = memoryview(b"".join(word.to_bytes(4, "little") for word in words) + output)
        while reply:
            reply = reply[os.write(replies, reply) :]


server, path = sys.modules["__main__"], sys.argv[1]
with open(path, "rb") as file:
    source = file.read()
code = compile(source, path, "exec")
program = type(sys)("__main__")
program.__file__ = path
for line in source.replace(b",", b" ").splitlines():
    if line.lstrip().startswith((b"import ", b"from ")):
        for name in set(COMMON.split()).intersection(line.decode(errors="replace").split()):
            __import__(name)
pipes = os.dup(0), os.dup(1)
open_as(0)
open_as(1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
getattr(gc, "freeze", gc.collect)()
serve(*pipes)
