#include <stdlib.h>
#include <string.h>

#include "cli.h"

const struct cli_option cli_common_options[] = {
    {"--device", "DEVICE", "auto, cpu, gpu, opencl or opencl:N; by default $PIXCL_DEVICE, or auto"},
    {"--threads", "N", "By default, the processors that this process may use"},
    {"--device-memory", "SIZE", "The most memory to use on the device, such as 64M"},
    {"--max-pixels", "N", "The largest image to accept; by default 2^30"},
    {"--explain", NULL, "Print the passes, what each fused, the device and why"},
    {"--profile", "[FILE.json]", "Print or save the time that each phase took"},
    {"--help", NULL, "Describe the command"},
    {0},
};

enum { COMMON_COUNT = COUNT(cli_common_options) - 1, MOST_OPTIONS = 64 };

static const struct cli_option *find_option(const struct cli_command *command, const char *word)
{
    const size_t length = strcspn(word, "=");
    const char *names[MOST_OPTIONS];
    const int count = command->option_count + COMMON_COUNT;
    for (int i = 0; i < count; i++) {
        const struct cli_option *option =
            i < COMMON_COUNT ? &cli_common_options[i] : &command->options[i - COMMON_COUNT];
        if (strncmp(word, option->name, length) == 0 && !option->name[length])
            return option;
        names[i] = option->name;
    }
    cli_unknown("option", word, names, count);
    return NULL;
}

bool cli_parse(struct cli *cli, const struct cli_command *command, int argc, char **argv)
{
    cli->words = (const char **)calloc((size_t)argc + 1, sizeof *cli->words);
    cli->given = calloc((size_t)argc + 1, sizeof *cli->given);
    if (!cli->words || !cli->given)
        return !cli_fail("out of memory");

    bool options_ended = false;
    for (int i = 0; i < argc; i++) {
        const char *word = argv[i];
        if (options_ended || strncmp(word, "--", 2) != 0) {
            cli->words[cli->word_count++] = word;
            continue;
        }
        options_ended = !word[2];
        if (options_ended)
            continue;
        const struct cli_option *option = find_option(command, word);
        if (!option)
            return false;
        const char *equals = strchr(word, '=');
        const bool takes_next = !equals && option->value && *option->value != '[';
        if (equals && !option->value)
            return !cli_fail("%s takes no value", option->name);
        if (takes_next && i + 1 == argc)
            return !cli_fail("%s needs %s", option->name, option->value);
        const char *value = equals ? equals + 1 : takes_next ? argv[++i] : "";
        cli->given[cli->given_count++] = (struct cli_given){option->name, value, cli->word_count};
    }
    return true;
}

const char *cli_value(const struct cli *cli, const char *name)
{
    for (int i = cli->given_count - 1; i >= 0; i--)
        if (strcmp(cli->given[i].name, name) == 0)
            return cli->given[i].value;
    return NULL;
}

bool cli_open_context(struct cli *cli)
{
    static const struct {
        const char *option, *argument;
    } passed_on[] = {{"--device", "device"},
                     {"--threads", "threads"},
                     {"--device-memory", "device_memory"},
                     {"--max-pixels", "max_pixels"}};
    pixcl_arg options[COUNT(passed_on)];
    size_t count = 0;
    for (int i = 0; i < COUNT(passed_on); i++) {
        const char *value = cli_value(cli, passed_on[i].option);
        if (value)
            options[count++] = (pixcl_arg)PIXCL_TEXT(passed_on[i].argument, value);
    }

    pixcl_error err;
    if (pixcl_context_new(options, count, &cli->context, &err) != PIXCL_OK) {
        const size_t length = strcspn(err.message, ":");
        for (int i = 0; i < COUNT(passed_on); i++)
            if (strncmp(err.message, passed_on[i].argument, length) == 0 &&
                !passed_on[i].argument[length])
                return !cli_fail("%s%s", passed_on[i].option, err.message + length);
        return !cli_fail("%s", err.message);
    }
    const unsigned topics = PIXCL_LOG_WARNING |
                            (cli_value(cli, "--explain") ? PIXCL_LOG_EXPLAIN : 0) |
                            (cli_value(cli, "--profile") ? PIXCL_LOG_PROFILE : 0);
    pixcl_context_set_log(cli->context, topics, cli_log, NULL);
    return true;
}
