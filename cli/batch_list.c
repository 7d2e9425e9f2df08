/* Which files a batch reads, and where each is written. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "batch.h"

/* `name` is the output's place under --out, before its extension is settled. */
static char *output_of(const struct batch *batch, const char *name)
{
    const char *extension = cli_extension(name);
    const bool known = cli_is_picture_extension(extension + (*extension == '.'));
    const char *format = batch->format ? batch->format : known ? extension + 1 : "png";
    /* An unknown extension may be what tells "scan.001" from "scan.002". */
    const int kept = (int)(known ? (size_t)(extension - name) : strlen(name));
    char *relative;
    if (asprintf(&relative, "%.*s.%s", kept, name, format) < 0)
        return NULL;
    char *path = cli_join(batch->out, relative);
    free(relative);
    return path;
}

static bool is_other_kind_of_file(const struct batch *batch, const char *path)
{
    return !cli_names_picture(path) && !cli_holds_picture(batch->cli->context, path);
}

static bool add_folder(struct batch *batch, const char *folder)
{
    struct cli_paths names = {0};
    batch->incomplete |= !cli_walk(folder, batch->out, &names);
    bool added = true;
    for (size_t i = 0; added && i < names.count; i++) {
        char *path = cli_join(folder, names.items[i]);
        added = cli_paths_add(&batch->inputs, path) &&
                cli_paths_add(&batch->outputs, is_other_kind_of_file(batch, path)
                                                   ? strdup("")
                                                   : output_of(batch, names.items[i]));
        free(names.items[i]);
        names.items[i] = NULL;
    }
    cli_paths_free(&names);
    return added;
}

static bool add_input(struct batch *batch, const char *path)
{
    if (cli_is_folder(path))
        return add_folder(batch, path);
    /* The library would take "-" for standard input, which has no name to give an output. */
    return cli_paths_add(&batch->inputs, cli_join(strcmp(path, "-") == 0 ? "." : "", path)) &&
           cli_paths_add(&batch->outputs, output_of(batch, cli_base_name(path)));
}

static bool add_lines(struct batch *batch, FILE *list, const char *name)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *line = NULL;
    size_t capacity = 0;
    bool added = true;
    for (ssize_t length; added && (length = getline(&line, &capacity, list)) > 0;) {
        if (memchr(line, '\0', (size_t)length)) {
            added = !cli_fail("%s: the list must be UTF-8 text with a path on each line", name);
            break;
        }
        char *path = strncmp(line, byte_order_mark, 3) == 0 ? line + 3 : line;
        for (char *rest; added && (path = strtok_r(path, "\r\n", &rest)); path = rest)
            added = !path[strspn(path, " \t")] || add_input(batch, path);
    }
    if (added && !feof(list))
        added = !cli_fail("%s: cannot read: %s", name, strerror(errno));
    free(line);
    return added;
}

static bool add_list(struct batch *batch, const char *path)
{
    if (strcmp(path, "-") == 0)
        return add_lines(batch, stdin, "standard input");
    FILE *list = fopen(path, "re");
    if (!list)
        return !cli_fail("%s: cannot open: %s", path, strerror(errno));
    const bool added = add_lines(batch, list, path);
    fclose(list);
    return added;
}

bool batch_list_files(struct batch *batch)
{
    const struct cli *cli = batch->cli;
    bool added = true;
    for (int i = 0; added && i < batch->input_count; i++)
        added = add_input(batch, cli->words[i]);
    for (int i = 0; added && i < cli->given_count; i++)
        if (strcmp(cli->given[i].name, "--from") == 0)
            added = add_list(batch, cli->given[i].value);
    return added;
}

/* A file that is read, under whichever of its names. */
struct identity {
    dev_t device;
    ino_t inode;
};

static int compare_identities(const void *left, const void *right)
{
    const struct identity *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool identify(const char *path, struct identity *identity)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return false;
    *identity = (struct identity){file.st_dev, file.st_ino};
    return true;
}

static bool spares_inputs(const struct batch *batch)
{
    const struct cli *cli = batch->cli;
    struct identity *read = calloc(batch->inputs.count + (size_t)cli->word_count + 1, sizeof *read);
    if (!read)
        return !cli_fail("out of memory");
    size_t count = 0;
    for (size_t i = 0; i < batch->inputs.count; i++)
        count += identify(batch->inputs.items[i], &read[count]);
    for (int i = batch->input_count; i < cli->word_count; i++)
        count += identify(cli->words[i], &read[count]);
    qsort(read, count, sizeof *read, compare_identities);

    bool spared = true;
    for (size_t i = 0; spared && i < batch->outputs.count; i++) {
        struct identity output;
        if (identify(batch->outputs.items[i], &output) &&
            bsearch(&output, read, count, sizeof *read, compare_identities))
            spared = !cli_fail("%s is an input, and would be overwritten; choose another --out",
                               batch->outputs.items[i]);
    }
    free(read);
    return spared;
}

static int compare_outputs(const void *left, const void *right, void *outputs)
{
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const int order = strcmp(((char **)outputs)[a], ((char **)outputs)[b]);
    return order ? order : (a > b) - (a < b);
}

static bool outputs_differ(const struct batch *batch)
{
    char **inputs = batch->inputs.items, **outputs = batch->outputs.items;
    const size_t count = batch->outputs.count;
    size_t *order = calloc(count + 1, sizeof *order);
    if (!order)
        return !cli_fail("out of memory");
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_outputs, (void *)outputs);

    bool differ = true;
    for (size_t i = 1; differ && i < count; i++)
        if (*outputs[order[i]] && strcmp(outputs[order[i - 1]], outputs[order[i]]) == 0)
            differ = !cli_fail("%s and %s would both be written to %s", inputs[order[i - 1]],
                               inputs[order[i]], outputs[order[i]]);
    free(order);
    return differ;
}

bool batch_check_outputs(const struct batch *batch)
{
    return outputs_differ(batch) && spares_inputs(batch);
}
