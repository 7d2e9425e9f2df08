/* File names and messages, made safe to put in JSON, XML and a terminal. */
#ifndef CLI_PRINTABLE_H
#define CLI_PRINTABLE_H

#include <cJSON.h>
#include <stdbool.h>

/* A copy that is valid UTF-8 without control characters, which the caller frees; or NULL. */
char *cli_printable(const char *text);

/* Adds such a copy to an object. Returns false if memory ran out. */
bool cli_json_add_text(cJSON *object, const char *key, const char *text);

#endif
