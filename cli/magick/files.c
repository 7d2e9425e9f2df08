#include "files.h"

#include <glob.h>
#include <unistd.h>

#include "engine/context.h"
#include "steps/interpreter.h"

static void add_file(struct magick_files *files, struct magick_file file, const char *name,
                     const char *brackets)
{
    file.word = cli_format("%s%s", name, brackets);
    file.length = strlen(name);
    files->items = cli_must(pxl_grow(files->items, files->count, sizeof file));
    files->items[files->count++] = file;
}

/* Where "[2]" or "[0][64x64]" starts, or else the word's end. */
static const char *find_brackets(const char *word)
{
    const char *end = word + strlen(word);
    if (access(word, F_OK) == 0)
        return end;
    for (const char *c = word; (c = strchr(c, '[')); c++)
        if (end[-1] == ']' && !c[strspn(c, "[]0123456789-,+x%!<>^@. ")])
            return c;
    return end;
}

static void add_word(struct magick_files *files, struct magick_file file, const char *word)
{
    const char *brackets = find_brackets(word);
    char *name = cli_format("%.*s", (int)(brackets - word), word);
    glob_t found = {0};
    if (!strpbrk(name, "*?") || access(name, F_OK) == 0 ||
        glob(name, GLOB_NOESCAPE, NULL, &found) != 0)
        add_file(files, file, name, brackets);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        /* A name that was found is no step, whatever it starts with. */
        char *path =
            cli_format("%s%s", strchr("-+", *found.gl_pathv[i]) ? "./" : "", found.gl_pathv[i]);
        add_file(files, file, path, brackets);
        free(path);
    }
    globfree(&found);
    free(name);
}

bool magick_list_files(const struct cli *cli, struct magick_files *files)
{
    *files = (struct magick_files){.steps = CLI_NEW(const char *, cli->word_count)};
    int step_count = 0;
    for (int at = 0; at < cli->word_count;) {
        bool is_input;
        const int end = at + pxl_word_length(cli->words[at], &is_input);
        if (is_input)
            add_word(files, (struct magick_file){.position = at, step_count}, cli->words[at]);
        for (; at < PXL_MIN(end, cli->word_count); at++)
            if (!is_input)
                files->steps[step_count++] = cli->words[at];
    }
    if (files->count == 0)
        return cli_fail("%s needs a file; try 'pixcl help %s'", cli->command->name,
                        cli->command->name);
    const char *late = files->steps[files->items[files->count - 1].step_count];
    for (int i = 0; !late && i < cli->given_count; i++)
        if (cli->given[i].name[1] != '-' &&
            cli->given[i].position > files->items[files->count - 1].position)
            late = cli->given[i].name;
    if (late)
        pxl_log(&cli->context->callbacks.log, PIXCL_LOG_WARNING,
                "%s does nothing, since it counts only for the files after it", late);
    return true;
}

void magick_free_files(struct magick_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].word);
    free(files->items);
    free((void *)files->steps);
}

bool magick_run_file(pixcl_context *context, const struct magick_files *files, size_t index,
                     struct pxl_steps steps, void (*finish)(struct pxl_script *s))
{
    const struct magick_file *file = &files->items[index];
    const char **words = CLI_NEW(const char *, file->step_count + 1);
    memcpy((void *)words, (const void *)files->steps, (size_t)file->step_count * sizeof *words);
    words[file->step_count] = file->word;
    steps.words = words;
    steps.word_count = (size_t)file->step_count + 1;
    steps.as_magick = true;

    struct pxl_script script;
    if (pxl_script_run(&script, context, NULL, steps) == PIXCL_OK)
        finish(&script);
    pixcl_error err;
    const bool is_done = pxl_script_free(&script, &err) == PIXCL_OK;
    free((void *)words);
    return is_done || (strncmp(err.message, file->word, file->length) == 0
                           ? cli_fail("%s", err.message)
                           : cli_fail("%s: %s", file->word, err.message));
}
