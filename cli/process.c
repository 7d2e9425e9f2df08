/* The process as it is started and ended: its standard streams, signals and lack of memory. */
#include <cJSON.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system.h"
#include "cli.h"
#include "codecs/files/descriptor.h"
#include "codecs/files/new_file.h"

int cli_trouble_status = EXIT_TROUBLE;

static int descriptors[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};

/* Node.js and ssh make the pipes that they share non-blocking, and stdio would give up on those. */
static ssize_t read_patiently(void *cookie, char *bytes, size_t size)
{
    const int descriptor = *(int *)cookie;
    ssize_t got;
    do
        got = read(descriptor, bytes, size);
    while (got < 0 && pxl_can_retry(descriptor, false));
    return got;
}

static ssize_t write_patiently(void *cookie, const char *bytes, size_t size)
{
    return pxl_write_all(*(int *)cookie, bytes, size, -1, NULL) == PIXCL_OK ? (ssize_t)size : 0;
}

static void end_tidily(int number)
{
    pxl_abandon_files(); /* NOLINT(bugprone-signal-handler, cert-sig30-c): it is made for this */
    signal(number, SIG_DFL);
    raise(number);
}

void *cli_must(void *allocated)
{
    if (allocated)
        return allocated;
    cli_fail("out of memory");
    pxl_abandon_files();
    _exit(cli_trouble_status);
}

char *cli_format(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    return cli_must(length < 0 ? NULL : text);
}

static void *allocate(size_t size)
{
    return cli_must(malloc(size));
}

void cli_set_up_process(void)
{
    pxl_keep_freed_memory();
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    for (int i = 0; i < COUNT(descriptors); i++) {
        /* A closed one's place is taken, so that no file gets it, and using it still fails. */
        if (fcntl(descriptors[i], F_GETFD) < 0)
            open("/dev/null", i == 0 ? O_WRONLY : O_RDONLY);
        pxl_replace_stream(i, &descriptors[i], read_patiently, write_patiently);
    }
    setvbuf(stdout, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);

    signal(SIGXFSZ, SIG_IGN); /* a write past a quota then fails, and is reported */
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (int i = 0; i < COUNT(endings); i++)
        if (signal(endings[i], end_tidily) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}
