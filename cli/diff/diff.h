/* What the files of `pixcl diff` share. The library does the comparing, and these tell of it. */
#ifndef CLI_DIFF_DIFF_H
#define CLI_DIFF_DIFF_H

#include "diff/run/run.h"
#include "json.h"

/* accept.c */

/* For --accept. Returns the exit status. */
int diff_accept(const struct cli *cli);

/* text.c */

/* What happened to a pair, such as "12 of 100 pixels differ (12%)". It lasts as long as the pair
 * and the buffer. */
enum { DIFF_DESCRIPTION_SIZE = 256 };
const char *diff_describe(const struct pxl_pair *pair, char buffer[DIFF_DESCRIPTION_SIZE]);

void diff_print_summary(const pixcl_diff *diff, FILE *to);

/* tables.c */

typedef void diff_writer(const pixcl_diff *diff, FILE *to);
diff_writer diff_write_csv, diff_write_junit, diff_write_json;

/* Writes a whole file or none. Returns false after reporting why not. */
bool diff_save(const pixcl_diff *diff, diff_writer *writer, const char *path);

#endif
