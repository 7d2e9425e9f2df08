#include <string.h>
#include <strings.h>

#include "cli.h"
#include "steps/interpreter.h"

const struct cli_option cli_common_options[] = {
    {"--device", "DEVICE", "auto, cpu, gpu, opencl or opencl:N; by default $PIXCL_DEVICE, or auto",
     CLI_FOR_CONTEXT},
    {"--threads", "N", "By default, the processors that this process may use", CLI_FOR_CONTEXT},
    {"--device-memory", "SIZE", "The most memory to use on the device, such as 64M",
     CLI_FOR_CONTEXT},
    {"--max-pixels", "N", "The largest image to accept; by default 2^30", CLI_FOR_CONTEXT},
    {"--explain", NULL, "Print the passes, what each fused, the device and why"},
    {"--profile", "[FILE.json]", "Print or save the time that each phase took"},
    {"--help", NULL, "Describe the command"},
    {0},
};

/* Those that all of ImageMagick's tools have */
static const struct cli_option magick_options[] = {
    {"-version"},
    {"--version"},
    {"-list", "KIND"},
    {"-help"},
};

enum { COMMON_COUNT = COUNT(cli_common_options) - 1 };

static const struct cli_option *find_option(const struct cli_command *command, const char *word)
{
    char name[80];
    pxl_format(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    struct pxl_nearest nearest = {.word = name};
    const int count = command->option_count + COMMON_COUNT;
    for (int i = 0; i < count; i++) {
        const struct cli_option *option =
            i < COMMON_COUNT ? &cli_common_options[i] : &command->options[i - COMMON_COUNT];
        if (strcmp(name, option->name) == 0)
            return option;
        pxl_nearest_offer(&nearest, option->name);
    }
    cli_unknown("option", &nearest);
    return NULL;
}

static const struct cli_option *find_tool_option(const struct cli_command *command,
                                                 const char *word)
{
    for (int i = 0; i < command->option_count; i++)
        if (strcasecmp(word, command->options[i].name) == 0)
            return &command->options[i];
    for (int i = 0; i < COUNT(magick_options); i++)
        if (strcasecmp(word, magick_options[i].name) == 0)
            return &magick_options[i];
    return NULL;
}

/* How many of the words after `step` are its arguments, whatever they look like. In pixcl's own
 * commands an option may stand even there, unless the step takes free text. */
static int count_literal(const struct cli_command *command, const char *step)
{
    static const char *const take_text[] = {"-annotate", "-comment", "-draw", "-format",
                                            "-label",    "-print",   "-set"};
    bool is_literal = command->as_magick, is_input;
    for (int i = 0; i < COUNT(take_text); i++)
        is_literal |= strcasecmp(step, take_text[i]) == 0;
    return is_literal ? pxl_word_length(step, &is_input) - 1 : 0;
}

/* Takes the option at argv[*at], and moves on to its value if that is the next word. */
static bool take_option(struct cli *cli, const struct cli_option *option, int argc, char **argv,
                        int *at)
{
    const char *equals = strchr(argv[*at], '=');
    const bool takes_next = !equals && option->value && *option->value != '[';
    if (equals && !option->value)
        return cli_fail("%s takes no value", option->name);
    if (takes_next && *at + 1 == argc)
        return cli_fail("%s needs %s", option->name, option->value);
    const char *value = equals          ? equals + 1
                        : takes_next    ? argv[++*at]
                        : option->value ? ""
                                        : "true";
    cli->given[cli->given_count++] =
        (struct cli_given){option->name, value, option->reader, cli->word_count};
    return true;
}

bool cli_parse(struct cli *cli, const struct cli_command *command, int argc, char **argv)
{
    cli->command = command;
    cli->words = CLI_NEW(const char *, argc);
    cli->given = CLI_NEW(struct cli_given, argc);
    for (int i = 0, literal = 0; i < argc; i++) {
        const char *word = argv[i];
        const struct cli_option *option =
            command->as_magick && !literal ? find_tool_option(command, word) : NULL;
        if (!option && (literal || strncmp(word, "--", 2) != 0)) {
            cli->words[cli->word_count++] = word;
            literal = literal ? literal - 1 : count_literal(command, word);
        } else if (!word[2]) {
            literal = argc;
        } else {
            option = option ? option : find_option(command, word);
            if (!option || !take_option(cli, option, argc, argv, &i))
                return false;
        }
    }
    return true;
}

bool cli_has_step(const struct cli *cli, const char *name)
{
    bool is_input;
    for (int at = 0; at < cli->word_count; at += pxl_word_length(cli->words[at], &is_input))
        if (strcasecmp(cli->words[at], name) == 0)
            return true;
    return false;
}

const char *cli_value(const struct cli *cli, const char *name)
{
    for (int i = cli->given_count - 1; i >= 0; i--)
        if (strcmp(cli->given[i].name, name) == 0)
            return cli->given[i].value;
    return NULL;
}

pixcl_arg *cli_arguments(const struct cli *cli, enum cli_reader reader, size_t *count)
{
    pixcl_arg *args = CLI_NEW(pixcl_arg, cli->given_count);
    *count = 0;
    for (int i = 0; i < cli->given_count; i++)
        if (cli->given[i].reader == reader)
            args[(*count)++] = (pixcl_arg)PIXCL_TEXT(cli->given[i].name, cli->given[i].value);
    return args;
}

pixcl_context *cli_new_context(const struct cli *cli)
{
    size_t count;
    pixcl_arg *options = cli_arguments(cli, CLI_FOR_CONTEXT, &count);
    pixcl_context *context = NULL;
    pixcl_error err;
    if (pixcl_context_new(options, count, &context, &err) != PIXCL_OK)
        cli_fail("%s", err.message);
    free(options);
    const unsigned topics = (cli_has_step(cli, "-quiet") ? 0 : PIXCL_LOG_WARNING) |
                            (cli_value(cli, "--explain") ? PIXCL_LOG_EXPLAIN : 0) |
                            (cli_value(cli, "--profile") ? PIXCL_LOG_PROFILE : 0);
    if (context)
        pixcl_context_set_log(context, topics, cli_log, NULL);
    return context;
}
