#include <stdatomic.h>

#include "codecs/codec.h"
#include "convert/convert.h"
#include "files.h"
#include "paths.h"
#include "workers.h"

struct mogrify {
    const struct cli *cli;
    pixcl_context *context;
    struct magick_files files;
    struct pxl_paths outputs; /* one for each file */
    struct pxl_guard guard;
    atomic_bool has_failed;
};

/* The value that an option has where a file stands, or NULL. Its + form takes the value away. */
static const char *value_at(const struct cli *cli, const char *name, int position)
{
    const char *value = NULL;
    for (int i = 0; i < cli->given_count && cli->given[i].position <= position; i++)
        if (strcmp(cli->given[i].name + 1, name + 1) == 0)
            value = *cli->given[i].name == '-' ? cli->given[i].value : NULL;
    return value;
}

static char *output_of(const char *input, const char *format, const char *folder)
{
    const char *bare = pxl_without_format(input);
    if (strcmp(bare, "-") == 0)
        return format ? cli_format("%s:-", format) : cli_format("%s", input);
    const char *name = folder ? pxl_base_name(bare) : bare;
    char *renamed = format ? cli_format("%.*s.%s", (int)(pxl_extension(name) - name), name, format)
                           : cli_format("%s", name);
    char *path = folder ? cli_path_in(folder, renamed) : cli_format("%s", renamed);
    char *output = cli_format("%.*s%s", format ? 0 : (int)(bare - input), input, path);
    free(renamed);
    free(path);
    return output;
}

static bool plan_output(struct mogrify *m, const struct magick_file *file)
{
    const char *format = value_at(m->cli, "-format", file->position);
    const char *folder = value_at(m->cli, "-path", file->position);
    const struct pxl_codec *codec;
    pixcl_error err;
    if (format && pxl_codec_for_extension(format, &codec, &err) != PIXCL_OK)
        return cli_fail("-format: %s", err.message);
    if (folder && !pxl_is_folder(folder))
        return cli_fail("-path: %s is not a folder", folder);

    char *input = cli_format("%.*s", (int)file->length, file->word);
    char *output = output_of(input, format, folder);
    cli_paths_add(&m->outputs, output);
    pxl_guard_output(&m->guard, pxl_without_format(output), file->word);
    if (!pxl_lies_within(pxl_without_format(input), pxl_without_format(output)))
        pxl_guard_input(&m->guard, pxl_without_format(input), NULL);
    free(input);
    return true;
}

struct turn {
    const struct mogrify *mogrify;
    const char *output;
    bool is_writing; /* its result, and not for -write */
};

/* Several pictures may get numbered names, which were not known when the outputs were checked. */
static pixcl_status permit(void *user, const char *path, pixcl_error *err)
{
    const struct turn *turn = user;
    if (turn->mogrify->files.count == 1 || (turn->is_writing && strcmp(path, turn->output) == 0))
        return PIXCL_OK;
    if (!turn->is_writing)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "every file would write %.300s", path);
    if (pxl_guard_has(&turn->mogrify->guard, pxl_without_format(path)))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%.300s is an input or another's output", path);
    return PIXCL_OK;
}

static void write_result(struct pxl_script *s)
{
    struct turn *turn = s->steps.user;
    turn->is_writing = true;
    cli_write(s, turn->output, false);
}

static void process(void *user, int index)
{
    struct mogrify *m = user;
    struct turn turn = {m, m->outputs.items[index]};
    cli_workers_expect(m->cli, m->context, m->files.count - 1 - (size_t)index);
    if (!magick_run_file(m->context, &m->files, (size_t)index,
                         (struct pxl_steps){.permit = permit, &turn}, write_result))
        m->has_failed = true;
}

/* What is printed must come in the files' order. */
static bool prints(const struct cli *cli)
{
    return cli_has_step(cli, "-verbose") || cli_has_step(cli, "-print") ||
           cli_has_step(cli, "-identify") || cli_has_step(cli, "-write") ||
           cli_has_step(cli, "+write");
}

static bool process_all(struct mogrify *m)
{
    for (size_t i = 0; i < m->files.count; i++)
        if (!plan_output(m, &m->files.items[i]))
            return false;
    const size_t at_once = prints(m->cli) ? 1 : m->files.count;
    if (!cli_guard_check(&m->guard, m->cli) || !(m->context = cli_workers_context(m->cli, at_once)))
        return false;
    if (at_once > 1)
        cli_workers_run(m->cli, m->files.count, process, m);
    for (size_t i = 0; at_once == 1 && i < m->files.count; i++)
        process(m, (int)i);
    return !m->has_failed;
}

static int run(const struct cli *cli)
{
    /* Like the command's own context, this one is left to the end of the process. */
    static struct mogrify m;
    m.cli = cli;
    return magick_list_files(cli, &m.files) && process_all(&m) ? EXIT_DONE : EXIT_TROUBLE;
}

static const struct cli_option options[] = {
    {"-format", "EXT", "Write that format, under a name with that extension"},
    {"+format", NULL, "Keep each file's format again"},
    {"-path", "DIR", "Write into that folder"},
    {"+path", NULL, "Write beside each file again"},
};

const struct cli_command cli_mogrify = {
    .name = "mogrify",
    .usage = "[OPTION | STEP | INPUT]... INPUT",
    .help = "Replace each file by the result of the steps before it, several at a time",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
    .as_magick = true,
    .trouble = 1,
};
