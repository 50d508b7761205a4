/* Linked into a C or C++ program, this serves runs of it. warm.rs has the protocol.
   It comes before the program's own constructors, so each copy starts from untouched memory. */
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char rinkside_buffer[1 << 14], rinkside_arguments[1 << 12];

static void rinkside_read(int from, void *to, size_t size) {
    for (ssize_t got; size > 0; to = (char *)to + got, size -= got) {
        if ((got = read(from, to, size)) <= 0) _exit(1);
    }
}

static void rinkside_open_as(int number) {
    int file = open("stream", O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0 || unlink("stream") || dup2(file, number) < 0 || close(file)) _exit(1);
}

static size_t rinkside_chunk(size_t left, size_t room) { return left < room ? left : room; }

__attribute__((constructor(101))) static void rinkside_serve(int count, char **words) {
    const int requests = dup(0), replies = dup(1);
    rinkside_open_as(0);
    rinkside_open_as(1);
    dup2(open("/dev/null", O_WRONLY), 2);
    for (;;) {
        uint32_t head[3];
        rinkside_read(requests, head, sizeof head);
        if (head[0] + 1 != (uint32_t)count || head[1] > sizeof rinkside_arguments) _exit(1);
        rinkside_read(requests, rinkside_arguments, head[1]);
        for (size_t done = 0, size; done < head[2]; done += size) {
            size = rinkside_chunk(head[2] - done, sizeof rinkside_buffer);
            rinkside_read(requests, rinkside_buffer, size);
            if (pwrite(0, rinkside_buffer, size, done) != (ssize_t)size) _exit(1);
        }
        if (ftruncate(0, head[2]) || lseek(0, 0, SEEK_SET) || lseek(1, 0, SEEK_SET)) _exit(1);

        const pid_t child = fork();
        if (child == 0) {
            char *next = rinkside_arguments;
            for (int index = 1; index < count; index++, next += strlen(next) + 1) words[index] = next;
            close(requests);
            close(replies);
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) _exit(1);

        const uint32_t reply[3] = {(uint32_t)status, (uint32_t)usage.ru_maxrss, (uint32_t)lseek(1, 0, SEEK_CUR)};
        memcpy(rinkside_buffer, reply, sizeof reply);
        for (size_t done = 0, size, start = sizeof reply; start || done < reply[2]; done += size, start = 0) {
            size = rinkside_chunk(reply[2] - done, sizeof rinkside_buffer - start);
            if (pread(1, rinkside_buffer + start, size, done) != (ssize_t)size) _exit(1);
            if (write(replies, rinkside_buffer, start + size) != (ssize_t)(start + size)) _exit(1);
        }
    }
}
