/* Results as JSON. */
#include "diff.h"

struct field {
    const char *key;
    double number;
};

/* Takes a list that ends with a NULL key. NaN is written as null. */
static void add_numbers(cJSON *object, const struct field *fields)
{
    for (; fields->key; fields++)
        cJSON_AddNumberToObject(object, fields->key, fields->number);
}

#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

static void add_group(cJSON *object, const char *key, bool known, const struct field *fields)
{
    if (known)
        add_numbers(cJSON_AddObjectToObject(object, key), fields);
    else
        cJSON_AddNullToObject(object, key);
}

static void add_size(cJSON *object, const char *key, struct diff_size size)
{
    add_group(object, key, size.width, FIELDS({"width", size.width}, {"height", size.height}));
}

static void add_result(cJSON *object, const pixcl_comparison *result, bool scored)
{
    const double *largest = result->max_difference;
    add_numbers(object, FIELDS({"different_pixels", (double)result->different_pixels},
                               {"antialiased_pixels", (double)result->antialiased_pixels},
                               {"total_pixels", (double)result->total_pixels},
                               {"similarity", result->similarity},
                               {scored ? "score" : NULL, result->score}));
    add_group(object, "max_difference", true,
              FIELDS({"red", largest[0]}, {"green", largest[1]}, {"blue", largest[2]},
                     {"alpha", largest[3]}));
    add_group(object, "box", result->width,
              FIELDS({"x", result->x}, {"y", result->y}, {"width", result->width},
                     {"height", result->height}));
    if (diff_has_pages(result))
        add_numbers(object, FIELDS({"page", result->page},
                                   {"baseline_pages", result->page_counts[DIFF_BASELINE]},
                                   {"test_pages", result->page_counts[DIFF_TEST]}));
    cJSON_AddNumberToObject(object, "seconds", result->seconds);
}

cJSON *diff_pair_json(const struct diff_run *run, const struct diff_pair *pair)
{
    cJSON *object = cJSON_CreateObject();
    cli_json_add_text(object, "name", pair->name);
    cli_json_add_text(object, "status", diff_status_names[pair->status]);
    if (diff_is_trouble(pair->status))
        cli_json_add_text(object, "error", pair->error);
    else if (pair->result.total_pixels)
        add_result(object, &pair->result, run->scored);
    add_size(object, "baseline_size", pair->sizes[DIFF_BASELINE]);
    add_size(object, "test_size", pair->sizes[DIFF_TEST]);
    if (run->update)
        cJSON_AddBoolToObject(object, "updated", pair->updated);
    return object;
}

cJSON *diff_run_json(const struct diff_run *run)
{
    cJSON *object = cJSON_CreateObject();
    cli_json_add_text(object, "baseline", run->roots[DIFF_BASELINE]);
    cli_json_add_text(object, "test", run->roots[DIFF_TEST]);
    cli_json_add_text(object, "metric", run->metric);
    cJSON_AddNumberToObject(object, "seconds", run->seconds);
    cJSON *counts = cJSON_AddObjectToObject(object, "counts");
    for (int status = 0; status < DIFF_STATUSES; status++)
        cJSON_AddNumberToObject(counts, diff_status_names[status], (double)run->counts[status]);
    return object;
}

void diff_write_json(const struct diff_run *run, FILE *to)
{
    cJSON *object = run->folders ? diff_run_json(run) : diff_pair_json(run, run->pairs);
    cJSON *pairs = run->folders ? cJSON_AddArrayToObject(object, "pairs") : NULL;
    for (size_t i = 0; pairs && i < run->pair_count; i++)
        cJSON_AddItemToArray(pairs, diff_pair_json(run, &run->pairs[i]));
    cli_json_print(object, to);
    cJSON_Delete(object);
}
