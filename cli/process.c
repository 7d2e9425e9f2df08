/* The process as it is started and ended: its standard streams, and signals. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli.h"

static int descriptors[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};

/* Node.js and ssh make the pipes that they share non-blocking, and stdio would give up on those. */
static bool can_retry(int descriptor, short event)
{
    return (errno == EAGAIN && poll(&(struct pollfd){descriptor, event}, 1, -1) > 0) ||
           errno == EINTR;
}

static ssize_t read_patiently(void *cookie, char *bytes, size_t size)
{
    const int descriptor = *(int *)cookie;
    ssize_t got;
    do
        got = read(descriptor, bytes, size);
    while (got < 0 && can_retry(descriptor, POLLIN));
    return got;
}

static ssize_t write_patiently(void *cookie, const char *bytes, size_t size)
{
    const int descriptor = *(int *)cookie;
    size_t done = 0;
    while (done < size) {
        const ssize_t taken = write(descriptor, bytes + done, size - done);
        if (taken < 0 && !can_retry(descriptor, POLLOUT))
            break;
        done += taken < 0 ? 0 : (size_t)taken;
    }
    return (ssize_t)done;
}

static void end_tidily(int number)
{
    pixcl_abandon_files(); /* NOLINT(bugprone-signal-handler): it is made for this */
    signal(number, SIG_DFL);
    raise(number);
}

void cli_set_up_process(void)
{
    FILE **streams[] = {&stdin, &stdout, &stderr};
    for (int i = 0; i < COUNT(streams); i++) {
        /* A closed one's place is taken, so that no file gets it, and using it still fails. */
        if (fcntl(descriptors[i], F_GETFD) < 0)
            open("/dev/null", i == 0 ? O_WRONLY : O_RDONLY);
        FILE *patient = fopencookie(&descriptors[i], i == 0 ? "r" : "w",
                                    (cookie_io_functions_t){read_patiently, write_patiently});
        *streams[i] = patient ? patient : *streams[i];
    }
    setvbuf(stdout, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);

    signal(SIGXFSZ, SIG_IGN); /* a write past a quota then fails, and is reported */
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (int i = 0; i < COUNT(endings); i++)
        if (signal(endings[i], end_tidily) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}
