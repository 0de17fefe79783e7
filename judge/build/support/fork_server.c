// A library that makes a C or C++ program run many inputs, each in a fork that is made just before
// the program's own code starts. runtime/persistent.py describes the request and the reply.
//
// It also has the callbacks of -fsanitize-coverage. A feature is a place in the binary and a level,
// which means the same as in _judge_coverage.py.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LEVEL_BITS = 6, FIRST_DISTANCE = 32, SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS };
enum { MAX_FEATURES = 1 << 14, MAX_REPLY_BYTES = 1 << 20, TOO_MUCH_OUTPUT = -1001 };

struct header { uint32_t batch_micros, run_micros, max_output, has_coverage, code_bytes; };
struct sizes { uint32_t argument_bytes, text_bytes; };
struct record { int32_t exit_code; uint32_t micros, steps, bytes[3]; };
struct __attribute__((packed)) feature { uint32_t number; int64_t gap; };
struct probe { uint32_t place, count; uint64_t levels; };

// Shared with the forks. `levels` last for the whole batch, and the rest for one run.
static struct coverage {
    uint32_t feature_count, block_count;
    struct feature features[MAX_FEATURES];
    uint16_t blocks[SLOTS];
    struct probe probes[SLOTS];
} *coverage;
static uintptr_t start_of_binary;

static struct probe *probe_at(void *address) {
    uint32_t place = (uintptr_t)address - start_of_binary;
    uint32_t slot = place * 2654435761u >> (32 - SLOT_BITS);
    for (int tries = 0; tries < 4; tries++, slot = (slot + 1) % SLOTS) {
        if (!coverage->probes[slot].place) coverage->probes[slot].place = place;
        if (coverage->probes[slot].place == place) break;
    }
    return &coverage->probes[slot];
}

static void reach(struct probe *probe, unsigned level, int64_t gap) {
    if (probe->levels >> level & 1 || coverage->feature_count >= MAX_FEATURES) return;
    probe->levels |= 1ull << level;
    coverage->features[coverage->feature_count++] =
        (struct feature){probe->place << LEVEL_BITS | level, gap};
}

static unsigned bit_length(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

static void compare(void *address, int64_t left, int64_t right) {
    if (!coverage) return;
    uint64_t gap = left < right ? (uint64_t)right - left : (uint64_t)left - right;
    unsigned bits = bit_length(gap);
    unsigned distance = bits < 4 ? bits : bits < 37 ? 4 + (bits - 4) / 3 : 15;
    struct probe *probe = probe_at(address);
    reach(probe, left < right ? 0 : left == right ? 1 : 2, 0);
    reach(probe, FIRST_DISTANCE + distance + 16 * (left < right), (uint64_t)left - right);
}

void __sanitizer_cov_trace_pc(void) {
    if (!coverage) return;
    struct probe *probe = probe_at(__builtin_return_address(0));
    if (!probe->count++ && coverage->block_count < SLOTS)
        coverage->blocks[coverage->block_count++] = probe - coverage->probes;
}

#define COMPARISON(name, type) \
    void __sanitizer_cov_trace_##name(type left, type right) { \
        compare(__builtin_return_address(0), left, right); \
    }
COMPARISON(cmp1, int8_t) COMPARISON(const_cmp1, int8_t)
COMPARISON(cmp2, int16_t) COMPARISON(const_cmp2, int16_t)
COMPARISON(cmp4, int32_t) COMPARISON(const_cmp4, int32_t)
COMPARISON(cmp8, int64_t) COMPARISON(const_cmp8, int64_t)

void __sanitizer_cov_trace_cmpd(double left, double right) {
    compare(__builtin_return_address(0), left > right, left < right);
}

void __sanitizer_cov_trace_cmpf(float left, float right) {
    compare(__builtin_return_address(0), left > right, left < right);
}

void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) { (void)value, (void)cases; }

// Adds the features of the blocks that the last run reached, and returns how many it ran.
static uint32_t count_blocks(void) {
    uint32_t steps = 0;
    for (uint32_t at = 0; at < coverage->block_count && at < SLOTS; at++) {
        struct probe *probe = &coverage->probes[coverage->blocks[at] % SLOTS];
        unsigned level = probe->count < 4 ? probe->count : bit_length(probe->count) + 1;
        reach(probe, level < 12 ? level : 12, 0);
        steps += probe->count;
        probe->count = 0;
    }
    coverage->block_count = 0;
    return steps;
}

static int64_t now_micros(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000ll + now.tv_nsec / 1000;
}

static void set_timer(int kind, int64_t micros) {
    struct itimerval timer = {.it_value = {micros / 1000000, micros % 1000000}};
    setitimer(kind, &timer, NULL);
}

static int unnamed_file(void) {
    int file = syscall(SYS_memfd_create, "stream", 0);  // the sandbox refuses this
    return file >= 0 ? file : open(".", O_RDWR | O_TMPFILE, 0600);
}

static void *mapped(size_t size, int flags, int file) {
    void *memory = mmap(NULL, size, file < 0 ? PROT_READ | PROT_WRITE : PROT_READ, flags, file, 0);
    if (memory == MAP_FAILED) _exit(1);
    return memory;
}

// Moves what a run wrote into the buffer. Returns -1 if that is too much.
static ssize_t take(int file, char *buffer, size_t room) {
    ssize_t size = pread(file, buffer, room + 1, 0);
    if (size && (ftruncate(file, 0) || lseek(file, 0, SEEK_SET))) _exit(1);
    return size > (ssize_t)room ? -1 : size;
}

static size_t reply(int status, int64_t micros, const int *files, char *buffer, size_t room) {
    struct record record = {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), micros};
    struct iovec parts[4] = {{&record, sizeof record}, {buffer}, {buffer + room + 1}};
    for (int stream = 1; stream <= 2; stream++) {
        ssize_t size = take(files[stream], parts[stream].iov_base, room);
        if (size < 0) record.exit_code = TOO_MUCH_OUTPUT;
        parts[stream].iov_len = record.bytes[stream - 1] = size < 0 ? 0 : size;
    }
    if (coverage) {
        record.steps = count_blocks();
        record.bytes[2] = coverage->feature_count % (MAX_FEATURES + 1) * sizeof(struct feature);
        parts[3] = (struct iovec){coverage->features, record.bytes[2]};
        coverage->feature_count = 0;
    }
    return writev(1, parts, 4);
}

// Returns only in a fork that is to run the program, or where no server was asked for.
__attribute__((constructor)) static void serve(void) {
    struct stat request;
    if (!getenv("JUDGE_FORK_SERVER") || fstat(0, &request)) return;
    unsetenv("JUDGE_FORK_SERVER");
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    const char *at = mapped(request.st_size, MAP_PRIVATE, 0), *end = at + request.st_size;
    struct header header;
    memcpy(&header, at, sizeof header);
    at += sizeof header + header.code_bytes;
    char *buffer = mapped(2 * (header.max_output + 1), MAP_SHARED | MAP_ANONYMOUS, -1);
    if (header.has_coverage) coverage = mapped(sizeof *coverage, MAP_SHARED | MAP_ANONYMOUS, -1);
    start_of_binary = getauxval(AT_PHDR) & ~0xfffull;
    int files[3] = {unnamed_file(), unnamed_file(), unnamed_file()};
    if (files[2] < 0 || write(1, "\0judge\0\1\0\0\0\0", 12) != 12) _exit(1);

    int64_t until = now_micros() + header.batch_micros;
    set_timer(ITIMER_REAL, header.batch_micros + 4ll * header.run_micros);
    for (size_t replied = 0; at < end && replied < MAX_REPLY_BYTES;) {
        struct sizes sizes;
        memcpy(&sizes, at, sizeof sizes);
        const char *argument = at + sizeof sizes;
        at = argument + sizes.argument_bytes + sizes.text_bytes;
        if (pwrite(files[0], at - sizes.text_bytes, sizes.text_bytes, 0) < 0) _exit(1);
        if (ftruncate(files[0], sizes.text_bytes) || lseek(files[0], 0, SEEK_SET)) _exit(1);
        int64_t started = now_micros();
        int status, pid = fork();
        if (pid == 0) {
            for (int stream = 0; stream < 3; stream++) {
                dup2(files[stream], stream);
                close(files[stream]);
            }
            if (sizes.argument_bytes) setenv("JUDGE_ARGUMENT", argument, 1);  // see judge_support.h
            set_timer(ITIMER_PROF, header.run_micros);
            return;
        }
        if (pid < 0 || waitpid(pid, &status, 0) < 0) _exit(1);
        int64_t ended = now_micros();
        replied += reply(status, ended - started, files, buffer, header.max_output);
        if (ended > until) break;
    }
    _exit(0);
}
