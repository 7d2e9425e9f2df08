/* The results that the report's page is given, and that a review is applied from. */
#include <math.h>
#include <stdlib.h>

#include "base/printable.h"
#include "base/text.h"
#include "diff/run/review.h"
#include "diff/run/run.h"

enum { ID_DIGITS = 12 };

struct describing {
    struct pxl_json *json;
    char baselines[PATH_MAX]; /* the folder that holds them all, resolved and with a last slash */
    struct pxl_text reviewed; /* all that decides what a review means */
};

/* Trouble, then changes from the largest, then lone pictures, and then those that passed. */
static int compare_badness(const void *first, const void *second)
{
    static const int ranks[PXL_PAIR_STATUSES] = {[PXL_PAIR_CHANGED] = 1,
                                                 [PXL_PAIR_RESIZED] = 1,
                                                 [PXL_PAIR_REMOVED] = 2,
                                                 [PXL_PAIR_ADDED] = 3,
                                                 [PXL_PAIR_SAME] = 4};
    const struct pxl_pair *pairs[2] = {*(const struct pxl_pair *const *)first,
                                       *(const struct pxl_pair *const *)second};
    double keys[2][3];
    for (int i = 0; i < 2; i++) {
        const pixcl_comparison *result = &pairs[i]->result;
        const double unscored = pairs[i]->status == PXL_PAIR_SAME ? INFINITY : -INFINITY;
        keys[i][0] = ranks[pairs[i]->status];
        keys[i][1] = isnan(result->score) ? unscored : result->score;
        keys[i][2] = result->similarity;
    }
    for (int k = 0; k < COUNT(keys[0]); k++)
        if (keys[0][k] != keys[1][k])
            return keys[0][k] < keys[1][k] ? -1 : 1;
    return strcmp(pairs[0]->name, pairs[1]->name);
}

/* The absolute path of `name` in a side's folder; or with no name, of that folder and a slash. */
static void locate(const struct pxl_diff_set *set, enum pxl_diff_side side, const char *name,
                   char path[PATH_MAX])
{
    const char *root = set->roots[side];
    char real[PATH_MAX];
    pxl_format(path, PATH_MAX, "%.*s", set->folders ? PATH_MAX : pxl_folder_length(root), root);
    if (!pxl_resolve(path, real))
        *real = '\0';
    pxl_format(path, PATH_MAX, "%s/%s", real,
               !name          ? ""
               : set->folders ? name
                              : pxl_base_name(root));
}

static void find_baselines(const pixcl_diff *diff, char common[PATH_MAX])
{
    locate(diff->last_set, PXL_BASELINE, NULL, common);
    for (const struct pxl_diff_set *set = diff->last_set->previous; set; set = set->previous) {
        char folder[PATH_MAX];
        locate(set, PXL_BASELINE, NULL, folder);
        while (strncmp(common, folder, strlen(common)) != 0) {
            common[strlen(common) - 1] = '\0';
            common[pxl_folder_length(common)] = '\0';
        }
    }
}

/* Relative to the current folder if it lies within that, so that it holds in another checkout. */
static void add_folder(struct pxl_json *json, cJSON *parent, const char *name, const char *folder)
{
    char real[PATH_MAX], here[PATH_MAX];
    if (pxl_resolve(folder, real) && pxl_resolve(".", here)) {
        const size_t length = strlen(here);
        if (strcmp(real, here) == 0)
            folder = ".";
        else if (strncmp(real, here, length) == 0 && real[length] == '/')
            folder = real + length + 1;
    }
    pxl_json_printable(json, parent, name, folder);
}

static bool can_be_accepted(const struct pxl_pair *pair)
{
    for (int side = 0; side < PXL_SIDES; side++)
        if (pair->present[side] && !*pair->exhibit.files[side].digits)
            return false;
    return !pair->updated && !pxl_pair_is_trouble(pair->status);
}

static void add_review(struct describing *d, cJSON *entry, const struct pxl_pair *pair)
{
    char paths[PXL_SIDES][PATH_MAX];
    for (enum pxl_diff_side side = PXL_BASELINE; side < PXL_SIDES; side++)
        locate(pair->set, side, pair->name, paths[side]);
    const struct pxl_reviewed reviewed = {
        .file = paths[PXL_BASELINE] + strlen(d->baselines),
        .source = paths[PXL_TEST],
        .victim = pair->victim,
        .baseline = pair->exhibit.files[PXL_BASELINE],
        .test = pair->exhibit.files[PXL_TEST],
    };
    pxl_reviewed_describe(d->json, entry, &reviewed);
    pxl_text_printf(&d->reviewed, "%s:%s:%s", reviewed.baseline.digits, reviewed.test.digits,
                    reviewed.file);
}

static void add_rects(struct pxl_json *json, cJSON *parent, const char *name,
                      const struct pxl_rect *rects, int count)
{
    cJSON *list = pxl_json_array(json, parent, name);
    for (int i = 0; i < count; i++)
        if (!pxl_rect_empty(rects[i]))
            pxl_json_rect(json, list, NULL, rects[i]);
}

static void add_pair(struct describing *d, cJSON *entry, const struct pxl_pair *pair)
{
    static const char *const shown[] = {"baseline", "test", "overlay"};
    const struct pxl_exhibit *exhibit = &pair->exhibit;
    pxl_pair_describe(d->json, entry, pair);
    pxl_json_number(d->json, entry, "settings", pair->set->index);
    pxl_json_bool(d->json, entry, "differs_where_ignored", exhibit->differs_where_ignored);
    add_rects(d->json, entry, "areas", exhibit->areas.rects, exhibit->areas.count);
    cJSON *pictures = pxl_json_object(d->json, entry, "pictures");
    for (enum pxl_stored_kind kind = PXL_STORED_BASELINE; kind <= PXL_STORED_OVERLAY; kind++) {
        char name[PXL_STORED_NAME_SIZE];
        if (*exhibit->stored[kind].digits)
            pxl_json_text(d->json, pictures, shown[kind],
                          pxl_stored_name(kind, &exhibit->stored[kind], name));
    }
    if (can_be_accepted(pair))
        add_review(d, entry, pair);
    pxl_text_append(&d->reviewed, "", 1);
}

static void add_pairs(struct describing *d, const pixcl_diff *diff)
{
    const struct pxl_pair **order =
        (const struct pxl_pair **)calloc(diff->pair_count, sizeof *order);
    if (!order) {
        d->json->failed = true;
        return;
    }
    for (size_t i = 0; i < diff->pair_count; i++)
        order[i] = &diff->pairs[i];
    qsort((void *)order, diff->pair_count, sizeof *order, compare_badness);
    cJSON *list = pxl_json_array(d->json, d->json->root, "pairs");
    for (size_t i = 0; i < diff->pair_count; i++)
        add_pair(d, pxl_json_object(d->json, list, NULL), order[i]);
    free((void *)order);
}

static void add_settings(struct pxl_json *json, cJSON *entry,
                         const struct pxl_diff_options *options)
{
    const bool has_threshold = options->metric->least_threshold != options->metric->most_threshold;
    pxl_json_text(json, entry, "metric", options->metric_name);
    pxl_json_number(json, entry, "threshold", has_threshold ? options->threshold : NAN);
    pxl_json_bool(json, entry, "include_aa", options->include_aa);
    pxl_json_number(json, entry, "allow", options->allowance.amount);
    pxl_json_bool(json, entry, "allow_percent", options->allowance.percent);
    add_rects(json, entry, "ignore", options->ignored.rects, options->ignored.count);
}

void pxl_diff_describe_for_page(struct pxl_json *json, const pixcl_diff *diff)
{
    struct describing d = {json};
    pxl_diff_describe(json, json->root, diff);
    cJSON *settings = pxl_json_array(json, json->root, "settings");
    for (const struct pxl_pair *pair = diff->pairs; pair < diff->pairs + diff->pair_count; pair++)
        if (pair == diff->pairs || pair->set != pair[-1].set)
            add_settings(json, pxl_json_object(json, settings, NULL), &pair->set->options);
    find_baselines(diff, d.baselines);
    add_pairs(&d, diff);

    struct pxl_digest id = pxl_digest_of(d.reviewed.chars, d.reviewed.length);
    id.digits[ID_DIGITS] = '\0';
    json->failed |= d.reviewed.failed;
    free(d.reviewed.chars);
    cJSON *review = pxl_json_object(json, json->root, "review");
    pxl_json_text(json, review, "id", id.digits);
    add_folder(json, review, "report", diff->report);
    add_folder(json, review, "baselines", d.baselines);
}
