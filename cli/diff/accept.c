/* pixcl diff --accept: applying a review. */
#include <string.h>

#include "diff.h"

static bool check_usage(const struct cli *cli)
{
    for (const struct cli_given *given = cli->given; given < cli->given + cli->given_count; given++)
        if (strcmp(given->name, "--accept") != 0 && strcmp(given->name, "--json") != 0)
            return cli_fail("--accept compares nothing, so it takes no %s", given->name);
    return cli->word_count == 2 ||
           cli_fail("--accept needs the report's folder and the folder of baselines");
}

int diff_accept(const struct cli *cli)
{
    char *text;
    pixcl_error err;
    if (!check_usage(cli))
        return EXIT_TROUBLE;
    if (pixcl_diff_accept(cli_value(cli, "--accept"), cli->words[0], cli->words[1], &text, &err) !=
        PIXCL_OK)
        return cli_trouble("%s", err.message);

    int status = EXIT_DONE;
    cJSON *results = cJSON_Parse(text), *pair;
    cJSON_ArrayForEach (pair, cJSON_GetObjectItem(results, "pairs")) {
        if (*cli_json_text(pair, "error"))
            status = cli_trouble("%s is refused: %s", cli_json_text(pair, "name"),
                                 cli_json_text(pair, "error"));
        else if (!cli_value(cli, "--json"))
            printf("%-10s %s\n", cli_json_text(pair, "outcome"), cli_json_text(pair, "path"));
    }
    if (cli_value(cli, "--json"))
        puts(text);
    cJSON_Delete(results);
    pixcl_free(text);
    return status;
}
