/* What the files of `pixcl diff` share. */
#ifndef CLI_DIFF_DIFF_H
#define CLI_DIFF_DIFF_H

#include "guard.h"
#include "json.h"

enum diff_side { DIFF_BASELINE, DIFF_TEST, DIFF_SIDES };

/* The report shows both sides, and then the overlay. */
enum { DIFF_OVERLAY = DIFF_SIDES, DIFF_PICTURES };

enum diff_status {
    DIFF_SAME,
    DIFF_CHANGED,
    DIFF_RESIZED,
    DIFF_ADDED,
    DIFF_REMOVED,
    DIFF_UNREADABLE,
    DIFF_FAILED, /* for any other reason, such as a full disk or a lost device */
    DIFF_STATUSES
};

extern const char *const diff_status_names[DIFF_STATUSES];

static inline bool diff_is_trouble(enum diff_status status)
{
    return status >= DIFF_UNREADABLE;
}

static inline bool diff_has_pages(const pixcl_comparison *result)
{
    return result->page_counts[DIFF_BASELINE] > 1 || result->page_counts[DIFF_TEST] > 1;
}

/* It owns its strings. */
struct diff_pair {
    char *name;              /* relative to the folders, or else the test's path */
    char *paths[DIFF_SIDES]; /* where each side is, or would be */
    bool present[DIFF_SIDES];

    enum diff_status status;
    struct diff_size {
        int width, height; /* 0 if unknown */
    } sizes[DIFF_SIDES];
    pixcl_comparison result; /* without its images; all zero if there was no comparison */
    char *error;             /* for trouble */
    const char *victim;      /* another input that an update of the baseline would change */
    bool updated;
    bool shown[DIFF_PICTURES]; /* in the report */
};

struct diff_run {
    const struct cli *cli;
    pixcl_context *context;
    const char *roots[DIFF_SIDES];
    bool folders;
    bool lacks_baseline; /* and --update is to make the first */

    const char *metric, *mask, *output, *report; /* all but the first may be NULL */
    bool scored, update;
    pixcl_arg *options; /* of pixcl_compare() */
    size_t option_count;

    struct cli_guard guard;  /* empty if nothing is written */
    struct diff_pair *pairs; /* by name */
    size_t pair_count, counts[DIFF_STATUSES];
    double seconds;
};

/* pairing.c */

/* Lists the pairs. Returns false after reporting trouble, which may still leave some. */
bool diff_find_pairs(struct diff_run *run);
void diff_free_pairs(struct diff_run *run);

/* outputs.c. Each returns false after reporting why nothing may be written. */

bool diff_check_options(const struct diff_run *run);
bool diff_check_outputs(struct diff_run *run); /* once the pairs are listed */

bool diff_writes_files(const struct diff_run *run);
bool diff_is_standard_stream(const char *path);
int diff_count_standard_outputs(const struct cli *cli);

/* Where --mask or --output puts a pair's picture, which the caller frees. */
char *diff_drawing_path(const struct diff_run *run, const struct diff_pair *pair,
                        const char *place);

/* pair.c */

/* Compares a pair, writes its pictures and updates its baseline. Any thread may call it. */
void diff_examine(const struct diff_run *run, struct diff_pair *pair);

/* text.c */

/* What happened to a pair, such as "12 of 100 pixels differ (12%)". It lasts as long as the pair
 * and the buffer. */
enum { DIFF_DESCRIPTION_SIZE = 256 };
const char *diff_describe(const struct diff_run *run, const struct diff_pair *pair,
                          char buffer[DIFF_DESCRIPTION_SIZE]);

void diff_print_summary(const struct diff_run *run, FILE *to);

typedef void diff_writer(const struct diff_run *run, FILE *to);

/* json.c */

diff_writer diff_write_json;

/* Everything but the list of pairs, and one of those. */
cJSON *diff_run_json(const struct diff_run *run);
cJSON *diff_pair_json(const struct diff_run *run, const struct diff_pair *pair);

/* tables.c */

diff_writer diff_write_csv, diff_write_junit;

/* Writes a whole file or none. Returns false after reporting why not. */
bool diff_save(const struct diff_run *run, diff_writer *writer, const char *path);

/* report.c */

/* Where the report keeps a picture of a pair, relative to its folder. */
enum { DIFF_PICTURE_NAME_SIZE = 64 };
void diff_picture_name(const struct diff_run *run, const struct diff_pair *pair, int picture,
                       char name[DIFF_PICTURE_NAME_SIZE]);

/* Adds the report's page and what that needs to the files that are written. */
void diff_guard_report(struct diff_run *run);

/* The first makes the folder and clears an earlier run's page and pictures, and the second
 * writes the page. They return false after reporting trouble. */
bool diff_start_report(const struct diff_run *run);
bool diff_finish_report(const struct diff_run *run);

/* The files of cli/diff/page/, which the build embeds. The list ends with a NULL name. */
extern const struct diff_asset {
    const char *name, *text;
} diff_assets[];

#endif
