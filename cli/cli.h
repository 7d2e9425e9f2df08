/* What the commands share: options, the context, messages and exit statuses. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <stdlib.h>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

enum { EXIT_DONE = 0, EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

/* An option has two dashes and may stand anywhere, as "--name VALUE" or "--name=VALUE". Those of
 * ImageMagick's tools have one, and come before any step of the same name. */
struct cli_option {
    const char *name;  /* such as "--json" */
    const char *value; /* such as "FILE"; NULL if it takes none, and in [] if it needs the "=" */
    const char *help;
    enum cli_reader { CLI_OWN, CLI_FOR_CONTEXT, CLI_FOR_LIBRARY } reader;
};

/* An option as it was given. */
struct cli_given {
    const char *name, *value; /* the value is "true" for a flag, and "" if it was left out */
    enum cli_reader reader;
    int position; /* how many words came before it */
};

struct cli {
    const struct cli_command *command;
    const char *program; /* as it was called */
    const char **words;  /* the arguments that are not options */
    int word_count;
    struct cli_given *given;
    int given_count;
    pixcl_context *context; /* made from the common options */
};

struct cli_command {
    const char *name, *usage, *help;
    const struct cli_option *options; /* besides the common ones */
    int option_count;
    int (*run)(const struct cli *cli); /* returns the exit status */
    bool as_magick;                    /* it is one of ImageMagick's, and has its ways */
    int trouble;                       /* the process's status for EXIT_TROUBLE, if it differs */
};

/* main.c. The list ends with NULL. */
extern const struct cli_command *const cli_commands[];

/* process.c */
void cli_set_up_process(void);

/* The status that the process ends with after trouble. */
extern int cli_trouble_status;

/* The command's own allocations are small, so one that fails ends it, with a message. The same goes
 * for cJSON's. The caller frees what these return. */
void *cli_must(void *allocated) __attribute__((returns_nonnull));
char *cli_format(const char *format, ...) PXL_PRINTF(1);
#define CLI_NEW(type, count) ((type *)cli_must(calloc((size_t)(count) + 1, sizeof(type))))

/* options.c. The list ends with a NULL name. */
extern const struct cli_option cli_common_options[];

/* Sorts a command's arguments into words and options. Returns false after reporting a mistake. */
bool cli_parse(struct cli *cli, const struct cli_command *command, int argc, char **argv);

/* The last value given to an option, or NULL if it was not given. */
const char *cli_value(const struct cli *cli, const char *name);

/* Whether a step or a setting is among the words, other than as an argument. */
bool cli_has_step(const struct cli *cli, const char *name);

/* The given options that `reader` takes, with room for one more, which the caller frees. */
pixcl_arg *cli_arguments(const struct cli *cli, enum cli_reader reader, size_t *count);

/* The context that the common options describe; NULL after reporting why not. */
pixcl_context *cli_new_context(const struct cli *cli);

/* about.c: -version and -list. They return the exit status. */
int cli_print_magick_version(void);
int cli_print_magick_list(const char *kind);

/* messages.c */

/* Prints "pixcl: MESSAGE" on standard error and returns false. */
bool cli_fail(const char *format, ...) PXL_PRINTF(1);

/* The same, where an exit status is wanted. */
#define cli_trouble(...) (cli_fail(__VA_ARGS__), EXIT_TROUBLE)

/* Reports an unknown word of some `kind`, with the nearest if one is close. */
void cli_unknown(const char *kind, const struct pxl_nearest *nearest);

/* The context's log: prints warnings and explanations, and adds up the profile. */
pixcl_log_fn cli_log;

/* profile.c */

void cli_profile_start(void);
/* Says that its file is known to be no input or output. */
void cli_profile_permit(void);
void cli_profile_add(const char *phase, double seconds);

/* Writes the profile as JSON to `path` or, if that is "", as a table on standard error. After
 * trouble, a file is written only if that was permitted. */
int cli_profile_report(const char *path, bool after_trouble);

#endif
