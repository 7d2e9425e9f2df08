#include "isolated.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child writes its JSON or its message, and exits with this plus the status. Any other end,
 * even with exit(0), is the driver's doing. */
enum { FIRST_EXIT_STATUS = 64, LAST_EXIT_STATUS = 95 };

static _Noreturn void answer(cli_query_fn *query, pixcl_context *context, unsigned seconds, int to)
{
    alarm(seconds);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* a driver's chatter must not spoil the parent's JSON */
    char *json;
    pixcl_error err;
    const pixcl_status status = query(context, &json, &err);
    dprintf(to, "%s", status == PIXCL_OK ? json : err.message);
    _exit(FIRST_EXIT_STATUS + (int)status);
}

static char *read_all(int from)
{
    char *text = NULL;
    size_t capacity = 0;
    FILE *stream = fdopen(from, "r");
    if (stream && getdelim(&text, &capacity, '\0', stream) < 0) {
        free(text);
        text = NULL;
    }
    if (stream)
        fclose(stream);
    return text;
}

static cJSON *interpret(int end, const char *text, unsigned seconds, pixcl_error *err)
{
    const int code = WIFEXITED(end) ? WEXITSTATUS(end) : -1;
    cJSON *json = code == FIRST_EXIT_STATUS && text ? cJSON_Parse(text) : NULL;
    if (code >= FIRST_EXIT_STATUS && code <= LAST_EXIT_STATUS && !json) {
        err->status =
            code > FIRST_EXIT_STATUS ? (pixcl_status)(code - FIRST_EXIT_STATUS) : PIXCL_ERR_MEMORY;
        snprintf(err->message, sizeof err->message, "%s",
                 code > FIRST_EXIT_STATUS && text ? text : "out of memory");
    } else if (WIFSIGNALED(end) && WTERMSIG(end) == SIGALRM) {
        snprintf(err->message, sizeof err->message, "the driver gave no answer in %u seconds",
                 seconds);
    } else if (WIFSIGNALED(end)) {
        snprintf(err->message, sizeof err->message, "the driver crashed: %s",
                 strsignal(WTERMSIG(end)));
    } else if (!json) {
        snprintf(err->message, sizeof err->message, "the driver ended the process, with status %d",
                 code);
    }
    return json;
}

cJSON *cli_ask_isolated(cli_query_fn *query, pixcl_context *context, unsigned seconds,
                        pixcl_error *err)
{
    *err = (pixcl_error){0};
    signal(SIGCHLD, SIG_DFL);
    int ends[2];
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        err->status = PIXCL_ERR_IO;
        snprintf(err->message, sizeof err->message, "cannot start a process: %s", strerror(errno));
        return NULL;
    }
    if (child == 0)
        answer(query, context, seconds, ends[1]);
    close(ends[1]);
    char *text = read_all(ends[0]);
    int end = 0;
    waitpid(child, &end, 0);
    cJSON *json = interpret(end, text, seconds, err);
    free(text);
    return json;
}
