#include "batch.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "codecs/codec.h"
#include "json.h"
#include "progress.h"
#include "steps/interpreter.h"
#include "steps/outputs.h"
#include "workers.h"

static const char *const status_names[BATCH_STATUSES] = {"converted", "exists", "skipped",
                                                         "failed"};

static bool is_step(const char *word)
{
    return ((*word == '-' || *word == '+') && word[1]) || strcmp(word, "(") == 0;
}

static bool read_shard(struct batch *batch, const char *text)
{
    char *end;
    const long shard = strtol(text, &end, 10), shards = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > shards)
        return cli_fail("--shard: '%s' is not I/N, with I from 1 to N", text);
    batch->shard = (size_t)shard - 1;
    batch->shards = (size_t)shards;
    return true;
}

static bool read_options(struct batch *batch)
{
    const struct cli *cli = batch->cli;
    for (int i = 0; i < cli->given_count; i++)
        if (strcmp(cli->given[i].name, "--out") == 0)
            batch->input_count = cli->given[i].position;
    batch->out = cli_value(cli, "--out");
    if (!batch->out || !*batch->out)
        return cli_fail("batch needs --out DIR after its inputs; try 'pixcl help batch'");
    if (batch->input_count == 0 && !cli_value(cli, "--from"))
        return cli_fail("batch needs files or folders before --out, or --from LIST");

    struct stat file;
    for (int i = 0; i < batch->input_count; i++)
        if (is_step(cli->words[i]) && stat(cli->words[i], &file) != 0)
            return cli_fail("'%s' is among the inputs; steps go after --out DIR", cli->words[i]);
    if (stat(batch->out, &file) == 0 && !S_ISDIR(file.st_mode))
        return cli_fail("--out: %s is not a folder", batch->out);

    const char *format = cli_value(cli, "--format"), *shard = cli_value(cli, "--shard");
    batch->format = format && *format == '.' ? format + 1 : format;
    const struct pxl_codec *codec;
    pixcl_error err;
    if (format && pxl_codec_for_extension(batch->format, &codec, &err) != PIXCL_OK)
        return cli_fail("--format: %s", err.message);
    return read_shard(batch, shard ? shard : "1/1");
}

/* An SVG filter is read anew for each picture. */
static bool check_filter(const char *word)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)strcspn(word, "#"), word);
    struct stat file;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
        return cli_fail("-svg-filter %s: a batch needs a real file, and not a pipe", word);
    return true;
}

/* -thumbnail has the decoder shrink a picture, and so would give other pixels for a decoded one. */
static bool is_thumbnailed(const struct cli *cli, int word)
{
    while (word < cli->word_count && strcasecmp(cli->words[word], "-thumbnail") != 0)
        word++;
    return word < cli->word_count;
}

/* Opens a picture that the steps name, once. Any other word fails to load, and is left. */
static bool share_image(struct batch *batch, int word)
{
    const char *name = batch->cli->words[word];
    pixcl_image *loaded = NULL, *shared = NULL;
    pixcl_error err = {0};
    if (pixcl_image_load(batch->context, name, &loaded, NULL) == PIXCL_OK &&
        pixcl_image_page_count(loaded) == 1) {
        if (is_thumbnailed(batch->cli, word))
            shared = pixcl_image_retain(loaded);
        else
            err.status = pixcl_image_keep(loaded, 0, &shared, &err);
    }
    pixcl_image_release(loaded);
    if (shared)
        batch->shared[batch->shared_count++] = (pixcl_arg)PIXCL_IMAGE(name, shared);
    return err.status == PIXCL_OK || cli_fail("%s", err.message);
}

static bool share_images(struct batch *batch)
{
    const struct cli *cli = batch->cli;
    batch->shared = CLI_NEW(pixcl_arg, cli->word_count);
    bool fine = true;
    for (int i = batch->input_count; fine && i < cli->word_count; i++) {
        if (i > batch->input_count && strcasecmp(cli->words[i - 1], "-svg-filter") == 0)
            fine = check_filter(cli->words[i]);
        else if (!is_step(cli->words[i]))
            fine = share_image(batch, i);
    }
    return fine;
}

static pixcl_status refuse_writing(void *user, const char *path, pixcl_error *err)
{
    (void)user;
    return pxl_fail(err, PIXCL_ERR_ARGUMENT, "every file of a batch would write %.300s", path);
}

static struct pxl_steps steps_of(const struct batch *batch)
{
    const struct cli *cli = batch->cli;
    return (struct pxl_steps){cli->words + batch->input_count,
                              (size_t)(cli->word_count - batch->input_count),
                              batch->shared,
                              batch->shared_count,
                              .takes_every_page = true,
                              .permit = refuse_writing};
}

/* Only describes the result, and leaves the reason in `err` if it cannot. Releases `in`. */
static void try_steps(const struct batch *batch, pixcl_image *in, pixcl_error *err)
{
    struct pxl_script script;
    pxl_script_run(&script, batch->context, in, steps_of(batch));
    err->status = pxl_script_free(&script, err);
    pixcl_image_release(in);
}

/* A mistake in the steps is reported once, and not for each file. It shows in that a blank canvas
 * and the first picture are refused for the same reason. */
static bool check_steps(const struct batch *batch)
{
    static const char *const canvas[] = {"-size", "8192x8192", "xc:white"};
    pixcl_error blank;
    pixcl_image *in;
    if (pixcl_apply_steps(batch->context, NULL, canvas, COUNT(canvas), NULL, 0, &in, NULL) !=
        PIXCL_OK)
        return true;
    try_steps(batch, in, &blank);
    pixcl_error first = blank;
    for (size_t i = 0; blank.status != PIXCL_OK && i < batch->inputs.count; i++) {
        if (pixcl_image_load(batch->context, batch->inputs.items[i], &in, NULL) == PIXCL_OK) {
            try_steps(batch, in, &first);
            break;
        }
    }
    if (first.status != PIXCL_OK && strcmp(first.message, blank.message) == 0)
        return cli_fail("%s", first.message);
    return true;
}

struct outcome {
    const char *input, *output;
    enum batch_status status;
    int width, height;
    struct pxl_paths numbered; /* the files that stand for `output`, if it cannot hold them all */
    bool has_written;
    pixcl_error error;
};

struct writing {
    const struct batch *batch;
    struct outcome *outcome;
};

static bool is_left(const struct batch *batch, const char *output)
{
    struct stat file;
    return cli_value(batch->cli, "--skip-existing") && stat(output, &file) == 0 &&
           S_ISREG(file.st_mode);
}

static bool is_taken(const struct writing *writing, const char *path)
{
    return strcmp(path, writing->outcome->output) != 0 &&
           pxl_guard_has(&writing->batch->guard, path);
}

static bool leaves(void *user, const char *path)
{
    const struct writing *writing = user;
    if (strcmp(path, writing->outcome->output) != 0)
        cli_paths_add(&writing->outcome->numbered, cli_format("%s", path));
    return is_left(writing->batch, path) && !is_taken(writing, path);
}

/* Several pictures may get numbered names, which were not known when the outputs were checked. */
static pixcl_status permit(void *user, const char *path, pixcl_error *err)
{
    const struct writing *writing = user;
    if (is_taken(writing, path))
        return pxl_fail(
            err, PIXCL_ERR_ARGUMENT,
            "one of its pictures would replace %.300s, which is an input or another's output",
            path);
    writing->outcome->has_written = true;
    return pxl_make_parents(path, err);
}

static void save(const struct batch *batch, struct pxl_script *script, struct outcome *outcome)
{
    if (!pxl_script_has_images(script) || !pxl_entry_settle(script, script->entries.items))
        return;
    outcome->width = pixcl_image_width(script->entries.items->image);
    outcome->height = pixcl_image_height(script->entries.items->image);
    struct writing writing = {batch, outcome};
    script->steps.leaves = leaves;
    script->steps.permit = permit;
    script->steps.user = &writing;
    pxl_script_write(script, outcome->output, false);
}

/* Reports a failure, under the input's name. */
static bool convert(const struct batch *batch, struct outcome *outcome)
{
    pixcl_error *err = &outcome->error;
    pixcl_image *in;
    if (pixcl_image_load(batch->context, outcome->input, &in, err) != PIXCL_OK)
        return cli_fail("%s", err->message);
    struct pxl_script script;
    const bool applied = pxl_script_run(&script, batch->context, in, steps_of(batch)) == PIXCL_OK;
    pixcl_image_release(in);
    save(batch, &script, outcome);
    /* Damage is found while saving, and its message names the file. */
    return pxl_script_free(&script, err) == PIXCL_OK ||
           (applied && err->status == PIXCL_ERR_FORMAT
                ? cli_fail("%s", err->message)
                : cli_fail("%s: %s", outcome->input, err->message));
}

static void add_outputs(cJSON *line, const struct outcome *outcome)
{
    const struct pxl_paths *numbered = &outcome->numbered;
    const bool is_numbered = numbered->count && outcome->status != BATCH_FAILED;
    cli_json_add_text(line, "output", is_numbered ? numbered->items[0] : outcome->output);
    cJSON *all = is_numbered ? cJSON_AddArrayToObject(line, "outputs") : NULL;
    for (size_t i = 0; all && i < numbered->count; i++) {
        char *name = cli_printable(numbered->items[i]);
        cJSON_AddItemToArray(all, cJSON_CreateString(name));
        free(name);
    }
}

static void print_json(const struct outcome *outcome)
{
    cJSON *line = cJSON_CreateObject();
    cli_json_add_text(line, "input", outcome->input);
    if (*outcome->output)
        add_outputs(line, outcome);
    cli_json_add_text(line, "status", status_names[outcome->status]);
    if (outcome->status == BATCH_FAILED)
        cli_json_add_text(line, "error", outcome->error.message);
    if (outcome->status == BATCH_CONVERTED) {
        cJSON_AddNumberToObject(line, "width", outcome->width);
        cJSON_AddNumberToObject(line, "height", outcome->height);
    }
    char *text = cJSON_PrintUnformatted(line);
    cJSON_Delete(line);
    flockfile(stderr);
    cli_progress_hide();
    puts(text);
    if (fflush(stdout) != 0 && errno == EPIPE)
        kill(getpid(), SIGPIPE); /* which a worker thread would not get */
    funlockfile(stderr);
    free(text);
}

static void process(void *user, int turn)
{
    struct batch *batch = user;
    if (batch->lost_device)
        return;
    const size_t index = batch->shard + (size_t)turn * batch->shards;
    struct outcome outcome = {batch->inputs.items[index], batch->outputs.items[index]};
    /* A run that is being resumed cannot tell how much is left. */
    if (!cli_value(batch->cli, "--skip-existing"))
        cli_workers_expect(batch->cli, batch->context,
                           (batch->inputs.count - 1 - index) / batch->shards);
    if (!*outcome.output)
        outcome.status = BATCH_SKIPPED;
    else if (is_left(batch, outcome.output) || convert(batch, &outcome))
        outcome.status = outcome.has_written ? BATCH_CONVERTED : BATCH_EXISTS;
    else
        outcome.status = BATCH_FAILED;

    if (cli_value(batch->cli, "--json"))
        print_json(&outcome);
    pxl_paths_free(&outcome.numbered);
    atomic_fetch_add(&batch->counts[outcome.status], 1);
    cli_progress_step();
    /* Without the chosen device, every other file would fail too. */
    if (outcome.error.status == PIXCL_ERR_DEVICE)
        batch->lost_device = true;
}

static void print_summary(const struct batch *batch, size_t total)
{
    static const char *const phrases[BATCH_STATUSES] = {"converted", "already there",
                                                        "skipped as other kinds of file", "failed"};
    fprintf(stderr, "%zu converted", batch->counts[BATCH_CONVERTED]);
    for (int status = 0; status < BATCH_STATUSES; status++) {
        total -= batch->counts[status];
        if (status != BATCH_CONVERTED && batch->counts[status])
            fprintf(stderr, ", %zu %s", batch->counts[status], phrases[status]);
    }
    if (total)
        fprintf(stderr, ", %zu not tried", total);
    fputc('\n', stderr);
}

static bool run_batch(struct batch *batch)
{
    if (!read_options(batch) || !batch_list_files(batch))
        return false;
    const size_t listed = batch->inputs.count;
    const size_t total = listed / batch->shards + (batch->shard < listed % batch->shards);
    batch->context = cli_workers_context(batch->cli, total);
    if (!batch->context || !share_images(batch) || !batch_check_outputs(batch) ||
        !check_steps(batch))
        return false;

    cli_progress_start(total, "files");
    cli_workers_run(batch->cli, total, process, batch);
    cli_progress_hide();
    print_summary(batch, total);
    return batch->counts[BATCH_FAILED] == 0 && !batch->incomplete;
}

static int run(const struct cli *cli)
{
    /* Like the command's own context, this one is left to the end of the process. */
    static struct batch batch;
    batch.cli = cli;
    return run_batch(&batch) ? EXIT_DONE : EXIT_TROUBLE;
}

static const struct cli_option options[] = {
    {"--out", "DIR", "Where to write; the inputs come before it and the steps after it"},
    {"--format", "EXT", "The format to write, such as webp; by default each input's extension"},
    {"--from", "LIST", "Also take the files and folders in LIST, one a line; - is standard input"},
    {"--skip-existing", NULL, "Leave outputs that exist, and so resume a run"},
    {"--shard", "I/N", "Take only the Ith of N equal shares, counting from 1"},
    {"--json", NULL, "Print a line of JSON for each file"},
};

const struct cli_command cli_batch = {
    .name = "batch",
    .usage = "[OPTION]... INPUT... --out DIR [--format EXT] [STEP]...",
    .help = "Run the same steps on many files or on whole folders",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
};
