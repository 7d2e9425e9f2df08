/* One request to compare two pictures. docs/node.md describes it and its answer. */
#ifndef CLI_SERVE_ANSWER_H
#define CLI_SERVE_ANSWER_H

#include "message.h"

/* Whatever is wrong with the request or its pictures is said in the answer, which the caller frees.
 * Any thread may call it. */
struct serve_message serve_answer(pixcl_context *context, const struct serve_message *request);

#endif
