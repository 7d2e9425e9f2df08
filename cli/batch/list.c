/* Which files a batch reads, and where each is written. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "batch.h"
#include "codecs/codec.h"
#include "paths.h"

/* `name` is the output's place under --out, before its extension is settled. */
static char *output_of(const struct batch *batch, const char *name)
{
    const char *extension = pxl_extension(name);
    const struct pxl_codec *codec;
    const bool known =
        *extension && pxl_codec_for_extension(extension + 1, &codec, NULL) == PIXCL_OK;
    const char *format = batch->format ? batch->format : known ? extension + 1 : "png";
    /* An unknown extension may be what tells "scan.001" from "scan.002". */
    const int kept = (int)(known ? (size_t)(extension - name) : strlen(name));
    char *relative = cli_format("%.*s.%s", kept, name, format);
    char *path = cli_path_in(batch->out, relative);
    free(relative);
    return path;
}

static void add_folder(struct batch *batch, const char *folder)
{
    struct pxl_paths names = {0};
    batch->incomplete |= !cli_walk(folder, batch->out, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = cli_path_in(folder, names.items[i]);
        cli_paths_add(&batch->inputs, path);
        cli_paths_add(&batch->outputs,
                      pxl_is_picture(path) ? output_of(batch, names.items[i]) : cli_join("", ""));
        free(names.items[i]);
    }
    free((void *)names.items);
}

static void add_input(struct batch *batch, const char *path)
{
    if (pxl_is_folder(path)) {
        add_folder(batch, path);
        return;
    }
    /* The library would take "-" for standard input, which has no name to give an output. */
    cli_paths_add(&batch->inputs, cli_join(strcmp(path, "-") == 0 ? "." : "", path));
    const char *name = pxl_base_name(path),
               *page = access(path, F_OK) != 0 ? strrchr(name, '[') : NULL;
    char *bare = cli_must(strndup(name, page ? (size_t)(page - name) : strlen(name)));
    cli_paths_add(&batch->outputs, output_of(batch, bare));
    free(bare);
}

/* Windows' `echo` adds a space to a path, and its "Copy as path" quotes. */
static const char *trimmed(char *line)
{
    if (access(line, F_OK) == 0)
        return line;
    char *start = line + strspn(line, " \t"), *end = strchr(start, '\0');
    while (end > start && strchr(" \t", end[-1]))
        *--end = '\0';
    if (end - start > 2 && strchr("\"'", *start) && end[-1] == *start && access(start, F_OK) != 0) {
        end[-1] = '\0';
        start++;
    }
    return start;
}

static bool add_lines(struct batch *batch, FILE *list, const char *name)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *line = NULL;
    size_t capacity = 0;
    bool added = true;
    for (ssize_t length; added && (length = getline(&line, &capacity, list)) > 0;) {
        if (memchr(line, '\0', (size_t)length)) {
            added = cli_fail("%s: the list must be UTF-8 text with a path on each line", name);
            break;
        }
        char *path = strncmp(line, byte_order_mark, 3) == 0 ? line + 3 : line;
        for (char *rest; (path = strtok_r(path, "\r\n", &rest)); path = rest)
            if (path[strspn(path, " \t")])
                add_input(batch, trimmed(path));
    }
    if (added && !feof(list))
        added = cli_fail("%s: cannot read: %s", name, strerror(errno));
    free(line);
    return added;
}

static bool add_list(struct batch *batch, const char *path)
{
    if (strcmp(path, "-") == 0)
        return add_lines(batch, stdin, "standard input");
    FILE *list = fopen(path, "re");
    if (!list)
        return cli_fail("%s: cannot open: %s", path, strerror(errno));
    const bool added = add_lines(batch, list, path);
    fclose(list);
    return added;
}

bool batch_list_files(struct batch *batch)
{
    const struct cli *cli = batch->cli;
    bool added = true;
    for (int i = 0; i < batch->input_count; i++)
        add_input(batch, cli->words[i]);
    for (int i = 0; added && i < cli->given_count; i++)
        if (strcmp(cli->given[i].name, "--from") == 0)
            added = add_list(batch, cli->given[i].value);
    return added;
}

static void guard_opened(void *guard, pixcl_topic topic, const char *path, double seconds)
{
    (void)topic, (void)seconds;
    pxl_guard_input(guard, path, NULL);
}

/* Reading an SVG filter shows which pictures it draws. */
static void guard_filter(struct pxl_guard *guard, const char *const *words)
{
    pixcl_context *context;
    pixcl_image *image = NULL;
    if (pixcl_context_new(NULL, 0, &context, NULL) != PIXCL_OK)
        return;
    pixcl_context_set_log(context, PXL_LOG_OPENED, guard_opened, guard);
    pixcl_apply_steps(context, NULL, (const char *[]){"xc:", words[0], words[1]}, 3, NULL, 0,
                      &image, NULL);
    pixcl_image_release(image);
    pixcl_context_release(context);
}

bool batch_check_outputs(struct batch *batch)
{
    const struct cli *cli = batch->cli;
    struct pxl_guard *guard = &batch->guard;
    for (size_t i = 0; i < batch->inputs.count; i++) {
        pxl_guard_word(guard, batch->inputs.items[i]);
        pxl_guard_output(guard, batch->outputs.items[i], batch->inputs.items[i]);
    }
    for (int i = batch->input_count; i < cli->word_count; i++) {
        pxl_guard_word(guard, cli->words[i]);
        if (i + 1 < cli->word_count && strcasecmp(cli->words[i], "-svg-filter") == 0)
            guard_filter(guard, &cli->words[i]);
    }
    for (int i = 0; i < cli->given_count; i++)
        if (strcmp(cli->given[i].name, "--from") == 0)
            pxl_guard_input(guard, cli->given[i].value, NULL);
    return cli_guard_check(guard, cli);
}
