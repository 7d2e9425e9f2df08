/* The command line of a tool that takes files one by one, each with the steps before it. */
#ifndef CLI_MAGICK_FILES_H
#define CLI_MAGICK_FILES_H

#include "cli.h"
#include "steps/script.h"

struct magick_file {
    char *word;     /* as in "png:scan[2]" */
    size_t length;  /* of that without its brackets */
    int position;   /* among the command's words */
    int step_count; /* how many words of the steps come before it */
};

struct magick_files {
    struct magick_file *items;
    size_t count;
    const char **steps;
};

/* Patterns such as "*.jpg" are expanded. Returns false after reporting that there is no file. */
bool magick_list_files(const struct cli *cli, struct magick_files *files);
void magick_free_files(struct magick_files *files);

/* Reads one and runs its steps, with `steps` for all but the words. Then `finish` has the script.
 * Returns false after reporting a failure. */
bool magick_run_file(pixcl_context *context, const struct magick_files *files, size_t index,
                     struct pxl_steps steps, void (*finish)(struct pxl_script *s));

#endif
