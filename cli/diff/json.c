/* Results as JSON. */
#include <stdlib.h>

#include "diff.h"

struct field {
    const char *key;
    double number;
};

/* Takes a list that ends with a NULL key. NaN is written as null. */
static bool add_numbers(cJSON *object, const struct field *fields)
{
    while (fields->key && cJSON_AddNumberToObject(object, fields->key, fields->number))
        fields++;
    return !fields->key;
}

#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

static bool add_group(cJSON *object, const char *key, bool known, const struct field *fields)
{
    return known ? add_numbers(cJSON_AddObjectToObject(object, key), fields)
                 : cJSON_AddNullToObject(object, key) != NULL;
}

static bool add_size(cJSON *object, const char *key, struct diff_size size)
{
    return add_group(object, key, size.width,
                     FIELDS({"width", size.width}, {"height", size.height}));
}

static bool add_result(cJSON *object, const pixcl_comparison *result, bool scored)
{
    const double *largest = result->max_difference;
    return add_numbers(object, FIELDS({"different_pixels", (double)result->different_pixels},
                                      {"antialiased_pixels", (double)result->antialiased_pixels},
                                      {"total_pixels", (double)result->total_pixels},
                                      {"similarity", result->similarity})) &&
           (!scored || add_numbers(object, FIELDS({"score", result->score}))) &&
           add_group(object, "max_difference", true,
                     FIELDS({"red", largest[0]}, {"green", largest[1]}, {"blue", largest[2]},
                            {"alpha", largest[3]})) &&
           add_group(object, "box", result->width,
                     FIELDS({"x", result->x}, {"y", result->y}, {"width", result->width},
                            {"height", result->height})) &&
           (!diff_has_pages(result) ||
            add_numbers(object, FIELDS({"page", result->page},
                                       {"baseline_pages", result->page_counts[DIFF_BASELINE]},
                                       {"test_pages", result->page_counts[DIFF_TEST]}))) &&
           add_numbers(object, FIELDS({"seconds", result->seconds}));
}

static cJSON *unless_failed(cJSON *object, bool complete)
{
    if (!complete)
        cJSON_Delete(object);
    return complete ? object : NULL;
}

cJSON *diff_pair_json(const struct diff_run *run, const struct diff_pair *pair)
{
    char buffer[DIFF_DESCRIPTION_SIZE];
    cJSON *object = cJSON_CreateObject();
    const bool trouble = diff_is_trouble(pair->status);
    return unless_failed(
        object,
        cli_json_add_text(object, "name", pair->name) &&
            cli_json_add_text(object, "status", diff_status_names[pair->status]) &&
            (!trouble || cli_json_add_text(object, "error", diff_describe(run, pair, buffer))) &&
            (trouble || !pair->result.total_pixels ||
             add_result(object, &pair->result, run->scored)) &&
            add_size(object, "baseline_size", pair->sizes[DIFF_BASELINE]) &&
            add_size(object, "test_size", pair->sizes[DIFF_TEST]) &&
            (!run->update || cJSON_AddBoolToObject(object, "updated", pair->updated)));
}

cJSON *diff_run_json(const struct diff_run *run)
{
    struct field counts[DIFF_STATUSES + 1] = {{0}};
    for (int status = 0; status < DIFF_STATUSES; status++)
        counts[status] = (struct field){diff_status_names[status], (double)run->counts[status]};
    cJSON *object = cJSON_CreateObject();
    return unless_failed(object, cli_json_add_text(object, "baseline", run->roots[DIFF_BASELINE]) &&
                                     cli_json_add_text(object, "test", run->roots[DIFF_TEST]) &&
                                     cli_json_add_text(object, "metric", run->metric) &&
                                     add_numbers(object, FIELDS({"seconds", run->seconds})) &&
                                     add_group(object, "counts", true, counts));
}

static cJSON *folders_json(const struct diff_run *run)
{
    cJSON *object = diff_run_json(run), *pairs = cJSON_AddArrayToObject(object, "pairs");
    bool complete = pairs != NULL;
    for (size_t i = 0; complete && i < run->pair_count; i++)
        complete = cJSON_AddItemToArray(pairs, diff_pair_json(run, &run->pairs[i]));
    return unless_failed(object, complete);
}

bool diff_write_json(const struct diff_run *run, FILE *to)
{
    cJSON *object = run->folders ? folders_json(run) : diff_pair_json(run, run->pairs);
    char *text = cJSON_Print(object);
    const bool written = text && fprintf(to, "%s\n", text) > 0;
    cJSON_free(text);
    cJSON_Delete(object);
    return written;
}
