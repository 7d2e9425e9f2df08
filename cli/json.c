#include "json.h"

#include "base/printable.h"

char *cli_printable(const char *text)
{
    return cli_must(pxl_printable(text));
}

void cli_json_add_text(cJSON *object, const char *key, const char *text)
{
    char *printable = cli_printable(text);
    cJSON_AddStringToObject(object, key, printable);
    free(printable);
}

const char *cli_json_text(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
    return text ? text : "";
}

void cli_json_print(const cJSON *json, FILE *to)
{
    char *text = cJSON_Print(json);
    fprintf(to, "%s\n", text);
    free(text);
}
