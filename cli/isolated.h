/* Asking the library something in a child process, so that a driver's crash or hang is reported. */
#ifndef CLI_ISOLATED_H
#define CLI_ISOLATED_H

#include "json.h"

typedef pixcl_status cli_query_fn(pixcl_context *context, char **json, pixcl_error *err);

/* Returns the query's JSON, or else NULL with `err` set. Its status is PIXCL_OK if the child died.
 */
cJSON *cli_ask_isolated(cli_query_fn *query, pixcl_context *context, unsigned seconds,
                        pixcl_error *err);

#endif
