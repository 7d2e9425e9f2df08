#include <string.h>

#include "isolated.h"

enum { MOST_SECONDS = 60 };

static double number(const cJSON *device, const char *name)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(device, name));
}

static void print_device(const cJSON *device)
{
    const char *id = cli_json_text(device, "id"), *name = cli_json_text(device, "name");
    if (strcmp(id, "cpu") == 0) {
        printf("%-10s %s, %.0f threads\n", id, name, number(device, "units"));
        return;
    }
    const char *type = cli_json_text(device, "type");
    printf("%-10s %s (%s, %.0f units, %.1f GiB)\n", id, name, type, number(device, "units"),
           number(device, "memory") / (1 << 30));
    printf("%-10s %s, driver %s\n", "", cli_json_text(device, "platform"),
           cli_json_text(device, "driver"));
    const char *inexact = cli_json_text(device, "inexact");
    if (*cli_json_text(device, "unusable"))
        printf("%-10s not used: %s\n", "", cli_json_text(device, "unusable"));
    else if (strcmp(type, "gpu") != 0)
        printf("%-10s not a GPU, so auto never picks it\n", "");
    else if (!*inexact && !cJSON_IsTrue(cJSON_GetObjectItem(device, "checked")))
        printf("%-10s not checked yet; auto does that before it first relies on it\n", "");
    if (*inexact)
        printf("%-10s not exact, so auto never picks it: %s\n", "", inexact);
    const cJSON *fault;
    cJSON_ArrayForEach (fault, cJSON_GetObjectItem(device, "faults")) {
        const bool spoils_all = strcmp(fault->string, "point") == 0;
        printf("%-10s %s runs on the CPU: %s\n", "", spoils_all ? "every job" : fault->string,
               fault->valuestring);
    }
}

static int run(const struct cli *cli)
{
    if (cli->word_count)
        return cli_trouble("devices takes no argument such as '%s'", cli->words[0]);
    pixcl_error err;
    cJSON *json = cli_ask_isolated(pixcl_list_devices, cli->context, MOST_SECONDS, &err);
    if (!json)
        return cli_trouble("%s; --device cpu never loads a driver", err.message);

    if (cli_value(cli, "--json")) {
        cli_json_print(json, stdout);
    } else {
        const cJSON *device;
        cJSON_ArrayForEach (device, cJSON_GetObjectItem(json, "devices"))
            print_device(device);
        if (*cli_json_text(json, "opencl_error"))
            printf("%-10s %s\n", "opencl", cli_json_text(json, "opencl_error"));
    }
    cJSON_Delete(json);
    return EXIT_DONE;
}

static const struct cli_option options[] = {{"--json", NULL, "Print the list as JSON"}};

const struct cli_command cli_devices = {
    .name = "devices",
    .usage = "[--json]",
    .help = "List the CPU and the OpenCL devices, best first",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
};
