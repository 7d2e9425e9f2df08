/* A run of comparisons between files; see pixcl_diff_new(). */
#ifndef PXL_DIFF_RUN_RUN_H
#define PXL_DIFF_RUN_RUN_H

#include <sys/stat.h>

#include "base/json.h"
#include "codecs/folders/guard.h"
#include "codecs/folders/path.h"
#include "diff/areas.h"
#include "diff/options.h"
#include "diff/run/store.h"

enum pxl_diff_side { PXL_BASELINE, PXL_TEST, PXL_SIDES };

enum pxl_pair_status {
    PXL_PAIR_SAME,
    PXL_PAIR_CHANGED,
    PXL_PAIR_RESIZED,
    PXL_PAIR_ADDED,
    PXL_PAIR_REMOVED,
    PXL_PAIR_UNREADABLE,
    PXL_PAIR_FAILED, /* for any other reason, such as a full disk or a lost device */
    PXL_PAIR_STATUSES
};

extern const char *const pxl_pair_status_names[PXL_PAIR_STATUSES];

static inline bool pxl_pair_is_trouble(enum pxl_pair_status status)
{
    return status >= PXL_PAIR_UNREADABLE;
}

static inline bool pxl_compared_pages(const pixcl_comparison *result)
{
    return result->page_counts[PXL_BASELINE] > 1 || result->page_counts[PXL_TEST] > 1;
}

/* What one call of pixcl_diff_add() gave. The run's arena holds it. */
struct pxl_diff_set {
    const struct pxl_diff_set *previous;
    int index;
    const char *roots[PXL_SIDES];
    bool folders;
    bool lacks_baseline; /* and may */
    bool is_copyable;    /* its test files can stand in for its baselines, byte for byte */

    struct pxl_diff_options options;
    const char *name, *mask, *output; /* each may be NULL */
    bool update, may_add;
    struct pxl_globs {
        const char **items;
        size_t count;
    } globs;
    const char *dashes; /* "--" if its options were spelt as the command's, and else "" */
};

/* What the report has of a pair. Each digest is empty if there is no such thing. */
struct pxl_exhibit {
    struct pxl_digest stored[PXL_STORED_KINDS];
    struct pxl_digest files[PXL_SIDES]; /* of the very bytes that were compared */
    struct pxl_changed_areas areas;
    bool differs_where_ignored; /* known only if it differs nowhere else */
};

/* It owns its strings. */
struct pxl_pair {
    const struct pxl_diff_set *set;
    char *name;             /* relative to the folders, or else as given, or the test's path */
    char *paths[PXL_SIDES]; /* where each side is, or would be */
    bool is_retimed;        /* the frame that its result is about plays differently */
    bool present[PXL_SIDES];

    enum pxl_pair_status status;
    struct pxl_pair_size {
        int width, height; /* 0 if unknown */
    } sizes[PXL_SIDES];
    pixcl_comparison result; /* without its images; all zero if there was no comparison */
    char *error;             /* for trouble */
    const char *victim;      /* another input that an update of the baseline would change */
    bool updated;
    struct pxl_exhibit exhibit;
};

struct pixcl_diff {
    pixcl_context *context;
    pixcl_context *workers; /* what the pairs are compared in */
    const char *report;     /* or NULL */
    enum { PXL_DIFF_OPEN, PXL_DIFF_BROKEN, PXL_DIFF_CHECKED, PXL_DIFF_COMPARED } stage;

    const struct pxl_diff_set *last_set;
    struct pxl_pair *pairs; /* each set's, by name */
    size_t pair_count, counts[PXL_PAIR_STATUSES];
    struct pxl_paths left_out; /* the baseline and the test of each pair that no glob matched */
    struct pxl_paths errors;   /* about folders that could not be read */
    struct pxl_guard guard;    /* which may be given more outputs before the run */
    double seconds;
    struct pxl_arena arena;
};

/* One pair while it is being examined. */
struct pxl_examination {
    const pixcl_diff *diff;
    struct pxl_pair *pair;
    pixcl_image *images[PXL_SIDES]; /* once compared, the pages that it is about, or NULL */
    struct stat seen[PXL_SIDES];    /* each file, before it was opened */
    pixcl_comparison result;
};

/* set.c */

pixcl_status pxl_diff_read_set(pixcl_diff *diff, const char *baseline, const char *test,
                               const pixcl_arg *args, size_t arg_count, pixcl_error *err);

/* pairing.c */

/* Lists the pairs of the last set. */
pixcl_status pxl_diff_find_pairs(pixcl_diff *diff, pixcl_error *err);
void pxl_pair_free(struct pxl_pair *pair);

/* outputs.c */

pixcl_status pxl_diff_check_outputs(pixcl_diff *diff, pixcl_error *err);

/* Where "mask" or "output" puts a pair's picture, which the caller frees; or NULL. */
char *pxl_pair_drawing_path(const struct pxl_pair *pair, const char *place);

/* pair.c */

/* Compares a pair, writes its pictures and updates its baseline. Any thread may call it. Trouble
 * stays with the pair, which lacks its `error` only if memory ran out. */
void pxl_pair_examine(const pixcl_diff *diff, struct pxl_pair *pair);

/* Once the images are compared, gives the pair its result, sizes and status. It needs no run. */
pixcl_status pxl_pair_conclude(struct pxl_examination *e, pixcl_error *err);

/* Gives up its images. */
void pxl_examination_end(struct pxl_examination *e);

/* exhibit.c */

/* Stores what the report needs of a pair. */
pixcl_status pxl_pair_exhibit(const struct pxl_examination *e, pixcl_error *err);

/* json.c */

/* Each fills `object`. The first leaves out the list of pairs. */
void pxl_diff_describe(struct pxl_json *json, cJSON *object, const pixcl_diff *diff);
void pxl_pair_describe(struct pxl_json *json, cJSON *object, const struct pxl_pair *pair);

void pxl_json_rect(struct pxl_json *json, cJSON *parent, const char *name, struct pxl_rect rect);

/* The run with its pairs. */
pixcl_status pxl_diff_json(const pixcl_diff *diff, char **text, pixcl_error *err);

/* results.c */

/* All that the report's page shows, with the worst pair first. */
void pxl_diff_describe_for_page(struct pxl_json *json, const pixcl_diff *diff);

#endif
