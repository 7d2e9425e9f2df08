#include "isolated.h"

/* Some drivers take seconds to compile each of about a hundred kernels. */
enum { MOST_SECONDS = 1200 };

/* A report like the library's own, for a test that never came back. */
static cJSON *report_of_death(const char *cause)
{
    cJSON *json = cJSON_Parse("{\"device\": null, \"checks\": [{\"name\": \"driver\", \"passed\": "
                              "false}], \"passed\": false}");
    cJSON_AddStringToObject(cJSON_GetArrayItem(cJSON_GetObjectItem(json, "checks"), 0), "fault",
                            cause);
    return json;
}

static void print_report(const cJSON *json)
{
    int passed = 0, failed = 0;
    if (*cli_json_text(json, "device"))
        printf("device: %s\n", cli_json_text(json, "device"));
    const cJSON *check;
    cJSON_ArrayForEach (check, cJSON_GetObjectItem(json, "checks")) {
        const char *fault = cli_json_text(check, "fault");
        if (*fault)
            printf("FAIL %s: %s\n", cli_json_text(check, "name"), fault);
        *(*fault ? &failed : &passed) += 1;
    }
    printf("%d passed, %d failed\n", passed, failed);
}

static int run(const struct cli *cli)
{
    if (cli->word_count)
        return cli_trouble("selftest takes no argument such as '%s'; choose a device with --device",
                           cli->words[0]);
    pixcl_error err;
    cJSON *json = cli_ask_isolated(pixcl_selftest, cli->context, MOST_SECONDS, &err);
    if (!json && err.status == PIXCL_OK)
        json = report_of_death(err.message);
    if (!json)
        return cli_trouble("%s", err.message);

    const int status =
        cJSON_IsTrue(cJSON_GetObjectItem(json, "passed")) ? EXIT_DONE : EXIT_DIFFERENT;
    if (!cli_value(cli, "--json"))
        print_report(json);
    else
        cli_json_print(json, stdout);
    cJSON_Delete(json);
    return status;
}

static const struct cli_option options[] = {{"--json", NULL, "Print every check's result as JSON"}};

const struct cli_command cli_selftest = {
    .name = "selftest",
    .usage = "[--device DEVICE] [--json]",
    .help = "Check a device against known answers; by default auto's GPU, or else the CPU",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
};
