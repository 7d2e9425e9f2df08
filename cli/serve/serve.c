/* pixcl serve: comparisons for another program, without a process for each. */
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "answer.h"
#include "base/pool.h"
#include "codecs/files/descriptor.h"

struct server {
    pixcl_context *context;
    FILE *requests, *answers;
    atomic_bool failed;
};

/* Steps can name the standard streams, and drivers print on them, so messages leave them. */
static bool take_streams(struct server *server)
{
    server->requests = fdopen(pxl_duplicate(STDIN_FILENO), "rb");
    server->answers = fdopen(pxl_duplicate(STDOUT_FILENO), "wb");
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return server->requests && server->answers && nothing >= 0 &&
           dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 &&
           close(nothing) == 0;
}

static void give_up(struct server *server, const pixcl_error *err)
{
    if (!atomic_exchange(&server->failed, true))
        cli_fail("%s", err->message);
}

static bool receive(struct server *server, struct serve_message *request)
{
    pixcl_error err;
    flockfile(server->requests);
    if (!server->failed && serve_read(server->requests, request, &err) != PIXCL_OK) {
        give_up(server, &err);
        serve_drop_parts(request, 0);
    }
    funlockfile(server->requests);
    return request->count > 0;
}

static void reply(struct server *server, const struct serve_message *answer)
{
    pixcl_error err;
    flockfile(server->answers);
    if (serve_write(server->answers, answer, &err) != PIXCL_OK)
        give_up(server, &err);
    funlockfile(server->answers);
}

/* A thread reads a request only when it is free to do it, which bounds the memory. */
static void *serve(void *user)
{
    struct server *server = user;
    for (struct serve_message request = {0}; receive(server, &request);) {
        struct serve_message answer = serve_answer(server->context, &request);
        reply(server, &answer);
        serve_drop_parts(&answer, 0);
        serve_drop_parts(&request, 0);
    }
    return NULL;
}

static int run_serve(const struct cli *cli)
{
    if (cli->word_count)
        return cli_trouble("serve takes no files; try 'pixcl help serve'");
    if (isatty(STDIN_FILENO))
        return cli_trouble("serve is for programs; to compare pictures, try 'pixcl help diff'");
    struct server server = {.context = cli->context};
    if (!take_streams(&server))
        return cli_trouble("cannot take over standard input and output");

    /* They spend their time waiting for requests, so they cannot be the context's own workers. */
    const int wanted = pixcl_context_threads(cli->context) - 1;
    pthread_t *threads = CLI_NEW(pthread_t, wanted);
    int started = 0;
    while (started < wanted && pxl_thread_start(&threads[started], serve, &server))
        started++;
    serve(&server);
    while (started)
        pthread_join(threads[--started], NULL);
    free(threads);
    fclose(server.requests);
    fclose(server.answers);
    return server.failed ? EXIT_TROUBLE : EXIT_DONE;
}

const struct cli_command cli_serve = {
    .name = "serve",
    .usage = "[OPTION]...",
    .help = "Compare pictures for another program, over pipes",
    .run = run_serve,
};
