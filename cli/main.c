#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "paths.h"

extern const struct cli_command cli_convert;
extern const struct cli_command cli_batch;
extern const struct cli_command cli_diff;
extern const struct cli_command cli_serve;
extern const struct cli_command cli_devices;
extern const struct cli_command cli_selftest;
extern const struct cli_command cli_help;
extern const struct cli_command cli_magick, cli_identify, cli_mogrify, cli_composite, cli_montage,
    cli_compare, cli_link;

const struct cli_command *const cli_commands[] = {
    &cli_convert,   &cli_batch,   &cli_diff,    &cli_serve,    &cli_devices,
    &cli_selftest,  &cli_help,    &cli_magick,  &cli_identify, &cli_mogrify,
    &cli_composite, &cli_montage, &cli_compare, &cli_link,     NULL,
};

static const struct cli_command *find_command(const char *name)
{
    struct pxl_nearest nearest = {.word = name};
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        pxl_nearest_offer(&nearest, (*command)->name);
    }
    cli_unknown("command", &nearest);
    return NULL;
}

/* The tool of ImageMagick's that has this name, or NULL. */
static const struct cli_command *find_tool(const char *name)
{
    name = strcmp(name, "convert") == 0 ? "magick" : name;
    const struct cli_command *const *command = cli_commands;
    while (*command && !((*command)->as_magick && strcmp(name, (*command)->name) == 0))
        command++;
    return *command;
}

static int run_command(struct cli *cli, const struct cli_command *command, int argc, char **argv)
{
    if (command == &cli_magick && argc > 0 && find_tool(*argv)) {
        command = find_tool(*argv++);
        argc--;
    }
    if (command && command->trouble)
        cli_trouble_status = command->trouble;
    if (!command || !cli_parse(cli, command, argc, argv))
        return EXIT_TROUBLE;
    if (cli_value(cli, "-version") || cli_value(cli, "--version"))
        return cli_print_magick_version();
    if (cli_value(cli, "-list"))
        return cli_print_magick_list(cli_value(cli, "-list"));
    if ((cli_value(cli, "--help") || cli_value(cli, "-help")) && command != &cli_help) {
        cli->words[0] = command->name;
        cli->word_count = 1;
        command = &cli_help;
    }
    if (!(cli->context = cli_new_context(cli)))
        return EXIT_TROUBLE;
    const int status = command->run(cli);
    const char *profile = cli_value(cli, "--profile");
    if (profile && cli_profile_report(profile, status == EXIT_TROUBLE) != EXIT_DONE)
        return EXIT_TROUBLE;
    return status;
}

static int run(struct cli *cli, int argc, char **argv)
{
    cli->program = argc > 0 ? *argv : "";
    const struct cli_command *tool = find_tool(pxl_base_name(cli->program));
    if (tool)
        return run_command(cli, tool, argc - 1, argv + 1);
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "--version") == 0) {
        printf("pixcl %s\n", pixcl_version());
        return EXIT_DONE;
    }
    if (argc < 2)
        return cli_trouble("a command is missing; try 'pixcl help'");
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
        name = "help";
    return run_command(cli, find_command(name), argc - 2, argv + 2);
}

int main(int argc, char **argv)
{
    cli_profile_start();
    cli_set_up_process();

    static struct cli cli;
    int status = run(&cli, argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = cli_trouble("standard output: %s", strerror(errno));
    status = status == EXIT_TROUBLE ? cli_trouble_status : status;
#ifdef __SANITIZE_ADDRESS__
    pixcl_context_release(cli.context);
    return status;
#else
    /* Everything is written. Drivers take long to tear down, and some hang or crash doing it. */
    _exit(status);
#endif
}
