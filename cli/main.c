#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

extern const struct cli_command cli_convert;
extern const struct cli_command cli_batch;
extern const struct cli_command cli_diff;
extern const struct cli_command cli_devices;
extern const struct cli_command cli_selftest;
extern const struct cli_command cli_help;

const struct cli_command *const cli_commands[] = {
    &cli_convert, &cli_batch, &cli_diff, &cli_devices, &cli_selftest, &cli_help, NULL,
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

static int run_command(struct cli *cli, const char *name, int argc, char **argv)
{
    const struct cli_command *command = find_command(name);
    if (!command || !cli_parse(cli, command, argc, argv))
        return EXIT_TROUBLE;
    if (cli_value(cli, "--help") && strcmp(name, "help") != 0) {
        cli->words[0] = name;
        cli->word_count = 1;
        command = find_command("help");
    }
    if (!command || !(cli->context = cli_new_context(cli, 0)))
        return EXIT_TROUBLE;
    const int status = command->run(cli);
    const char *profile = cli_value(cli, "--profile");
    if (profile && cli_profile_report(profile, status == EXIT_TROUBLE) != EXIT_DONE)
        return EXIT_TROUBLE;
    return status;
}

static int run(struct cli *cli, int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "--version") == 0) {
        printf("pixcl %s\n", pixcl_version());
        return EXIT_DONE;
    }
    if (argc < 2)
        return cli_trouble("a command is missing; try 'pixcl help'");
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
        name = "help";
    return run_command(cli, name, argc - 2, argv + 2);
}

int main(int argc, char **argv)
{
    cli_profile_start();
    cli_set_up_process();

    static struct cli cli;
    int status = run(&cli, argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = cli_trouble("standard output: %s", strerror(errno));
#ifdef __SANITIZE_ADDRESS__
    pixcl_context_release(cli.context);
    return status;
#else
    /* Everything is written. Drivers take long to tear down, and some hang or crash doing it. */
    _exit(status);
#endif
}
