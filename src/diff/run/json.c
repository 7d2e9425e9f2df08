/* Results as JSON. NaN is written as null. */
#include "base/printable.h"
#include "diff/run/run.h"

const char *const pxl_pair_status_names[PXL_PAIR_STATUSES] = {
    "same", "changed", "resized", "added", "removed", "unreadable", "failed"};

struct field {
    const char *key;
    double number;
};

/* Takes a list that ends with a NULL key. */
static void add_numbers(struct pxl_json *json, cJSON *object, const struct field *fields)
{
    for (; fields->key; fields++)
        pxl_json_number(json, object, fields->key, fields->number);
}

#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

static void add_group(struct pxl_json *json, cJSON *parent, const char *key, bool known,
                      const struct field *fields)
{
    if (known)
        add_numbers(json, pxl_json_object(json, parent, key), fields);
    else
        pxl_json_text(json, parent, key, NULL);
}

static void add_size(struct pxl_json *json, cJSON *object, const char *key,
                     struct pxl_pair_size size)
{
    add_group(json, object, key, size.width,
              FIELDS({"width", size.width}, {"height", size.height}));
}

void pxl_json_rect(struct pxl_json *json, cJSON *parent, const char *name, struct pxl_rect rect)
{
    add_group(json, parent, name, !pxl_rect_empty(rect),
              FIELDS({"x", rect.x0}, {"y", rect.y0}, {"width", pxl_rect_width(rect)},
                     {"height", pxl_rect_height(rect)}));
}

static void add_result(struct pxl_json *json, cJSON *object, const pixcl_comparison *result,
                       bool scored)
{
    const double *largest = result->max_difference;
    add_numbers(json, object,
                FIELDS({"different_pixels", (double)result->different_pixels},
                       {"antialiased_pixels", (double)result->antialiased_pixels},
                       {"total_pixels", (double)result->total_pixels},
                       {"similarity", result->similarity},
                       {scored ? "score" : NULL, result->score}));
    add_group(json, object, "max_difference", true,
              FIELDS({"red", largest[0]}, {"green", largest[1]}, {"blue", largest[2]},
                     {"alpha", largest[3]}));
    pxl_json_rect(json, object, "box", pxl_changed_box(result));
    if (pxl_compared_pages(result))
        add_numbers(json, object,
                    FIELDS({"page", result->page},
                           {"baseline_pages", result->page_counts[PXL_BASELINE]},
                           {"test_pages", result->page_counts[PXL_TEST]}));
    pxl_json_number(json, object, "seconds", result->seconds);
}

void pxl_pair_describe(struct pxl_json *json, cJSON *object, const struct pxl_pair *pair)
{
    if (pair->name)
        pxl_json_printable(json, object, "name", pair->name);
    pxl_json_text(json, object, "status", pxl_pair_status_names[pair->status]);
    if (pxl_pair_is_trouble(pair->status))
        pxl_json_text(json, object, "error", pair->error);
    else if (pair->result.total_pixels)
        add_result(json, object, &pair->result, pair->set->options.metric->score);
    if (pair->is_retimed)
        pxl_json_bool(json, object, "retimed", true);
    add_size(json, object, "baseline_size", pair->sizes[PXL_BASELINE]);
    add_size(json, object, "test_size", pair->sizes[PXL_TEST]);
    if (pair->set->update)
        pxl_json_bool(json, object, "updated", pair->updated);
}

void pxl_diff_describe(struct pxl_json *json, cJSON *object, const pixcl_diff *diff)
{
    const struct pxl_diff_set *only = diff->last_set->previous ? NULL : diff->last_set;
    pxl_json_printable(json, object, "baseline", only ? only->roots[PXL_BASELINE] : NULL);
    pxl_json_printable(json, object, "test", only ? only->roots[PXL_TEST] : NULL);
    pxl_json_text(json, object, "metric", only ? only->options.metric_name : NULL);
    pxl_json_number(json, object, "seconds", diff->seconds);
    cJSON *counts = pxl_json_object(json, object, "counts");
    for (int status = 0; status < PXL_PAIR_STATUSES; status++)
        pxl_json_number(json, counts, pxl_pair_status_names[status], (double)diff->counts[status]);
    cJSON *errors = diff->errors.count ? pxl_json_array(json, object, "errors") : NULL;
    for (size_t i = 0; i < diff->errors.count; i++)
        pxl_json_printable(json, errors, NULL, diff->errors.items[i]);
}

pixcl_status pxl_diff_json(const pixcl_diff *diff, char **text, pixcl_error *err)
{
    struct pxl_json json = pxl_json_new();
    pxl_diff_describe(&json, json.root, diff);
    cJSON *pairs = pxl_json_array(&json, json.root, "pairs");
    for (size_t i = 0; i < diff->pair_count; i++)
        pxl_pair_describe(&json, pxl_json_object(&json, pairs, NULL), &diff->pairs[i]);
    return pxl_json_finish(&json, text, err);
}
