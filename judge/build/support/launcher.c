// Starts programs for a worker, which sends each request on stdin: a working folder and a command,
// as strings, with three descriptors. The reply is the new process's id.
//
// ru_maxrss survives exec, so a program must start from a small process. This one also spares a
// copy of any page tables, and makes the program a child of the worker, which measures it.
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_REQUEST = 32 * 1024, SHELL_WORDS = 4 };

static char request[MAX_REQUEST];
static char stack[64 * 1024] __attribute__((aligned(16)));
static char *words[SHELL_WORDS + MAX_REQUEST + 1] = {"sh", "-c", "exec \"$@\"", "sh"};
static int streams[3];

static int start(void *unused) {
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int target = 0; target < 3; target++) dup2(streams[target], target);
    if (chdir(request) == 0) {
        execv(words[SHELL_WORDS], words + SHELL_WORDS);
        execv("/bin/sh", words);  // it searches the PATH, or says what is wrong
    }
    _exit(127);
}

int main(void) {
    for (;;) {
        union {
            struct cmsghdr header;
            char bytes[CMSG_SPACE(sizeof streams)];
        } control;
        struct iovec text = {request, sizeof request};
        struct msghdr message = {
            .msg_iov = &text, .msg_iovlen = 1,
            .msg_control = &control, .msg_controllen = sizeof control,
        };
        ssize_t size = recvmsg(0, &message, MSG_CMSG_CLOEXEC);
        if (size <= 0 || message.msg_flags & MSG_CTRUNC || !CMSG_FIRSTHDR(&message)) return 0;
        memcpy(streams, CMSG_DATA(&control.header), sizeof streams);

        char **word = words + SHELL_WORDS;
        for (char *at = strchr(request, 0) + 1; at < request + size; at = strchr(at, 0) + 1)
            *word++ = at;
        *word = NULL;

        int flags = CLONE_VM | CLONE_VFORK | CLONE_PARENT | SIGCHLD;
        int pid = clone(start, stack + sizeof stack, flags, NULL);
        for (int at = 0; at < 3; at++) close(streams[at]);
        if (write(0, &pid, sizeof pid) < 0) return 0;
    }
}
