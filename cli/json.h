/* JSON, and file names and messages made safe to put in it, in XML and on a terminal. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <cJSON.h>
#include <stdio.h>

#include "cli.h"

/* See pxl_printable(). */
char *cli_printable(const char *text);
void cli_json_add_text(cJSON *object, const char *key, const char *text);

/* A member's text, or "" if it has none. */
const char *cli_json_text(const cJSON *object, const char *name);

void cli_json_print(const cJSON *json, FILE *to);

#endif
