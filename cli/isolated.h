/* Asking the library something in a child process, so that a driver's crash or hang is reported. */
#ifndef CLI_ISOLATED_H
#define CLI_ISOLATED_H

#include <cJSON.h>

#include "cli.h"

typedef pixcl_status cli_query_fn(pixcl_context *context, char **json, pixcl_error *err);

/* Returns the query's JSON, or else NULL with `err` set. Its status is PIXCL_OK if the child died.
 */
cJSON *cli_ask_isolated(cli_query_fn *query, pixcl_context *context, unsigned seconds,
                        pixcl_error *err);

/* Prints `json` on standard output. Returns false if memory ran out. */
bool cli_print_json(const cJSON *json);

/* A member's text, or "" if it has none. */
const char *cli_json_text(const cJSON *object, const char *name);

#endif
