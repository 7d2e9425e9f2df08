/* A report may come from anywhere, so it is trusted to name only pictures below the folder of
 * baselines that the caller gave. */
#include "diff/run/review.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/printable.h"
#include "base/text.h"
#include "codecs/codec.h"
#include "codecs/folders/path.h"
#include "codecs/folders/whole_file.h"
#include "diff/run/report.h"

/* A path is any bytes, so it is written as in a URL. */
static void add_path(struct pxl_json *json, cJSON *object, const char *name, const char *path)
{
    struct pxl_text text = {0};
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        pxl_text_printf(&text, *c < ' ' || *c > '~' || *c == '%' ? "%%%02x" : "%c", *c);
    json->failed |= text.failed;
    pxl_json_text(json, object, name, text.failed ? NULL : text.chars);
    free(text.chars);
}

void pxl_reviewed_describe(struct pxl_json *json, cJSON *entry, const struct pxl_reviewed *pair)
{
    cJSON *object = pxl_json_object(json, entry, "review");
    add_path(json, object, "file", pair->file);
    add_path(json, object, "source", pair->source);
    pxl_json_printable(json, object, "victim", pair->victim);
    pxl_json_text(json, object, "baseline", pair->baseline.digits);
    pxl_json_text(json, object, "test", pair->test.digits);
}

static const char *text_in(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
    return text ? text : "";
}

static const char *read_path(const char *text, char path[PATH_MAX])
{
    size_t length = 0;
    for (; *text && length < PATH_MAX - 1; length++) {
        const bool is_escape =
            *text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        path[length] = *text;
        if (is_escape)
            path[length] = (char)strtol((const char[]){text[1], text[2], '\0'}, NULL, 16);
        text += is_escape ? 3 : 1;
    }
    path[length] = '\0';
    return path;
}

static struct pxl_digest read_digest(const char *text)
{
    struct pxl_digest digest;
    pxl_format(digest.digits, sizeof digest.digits, "%.*s", (int)strspn(text, "0123456789abcdef"),
               text);
    return digest;
}

static bool same_digest(const struct pxl_digest *a, const struct pxl_digest *b)
{
    return strcmp(a->digits, b->digits) == 0;
}

/* It is empty if there is no such file. */
static pixcl_status digest_file(const char *path, struct pxl_digest *digest, pixcl_error *err)
{
    struct pxl_blob file;
    *digest = (struct pxl_digest){0};
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return PIXCL_OK;
    TRY(pxl_read_file(path, &file, err));
    *digest = pxl_digest_of(file.bytes, file.size);
    pxl_blob_clear(&file);
    return PIXCL_OK;
}

static bool stays_below(const char *path)
{
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length <= 2 && strncmp(path, "..", length) == 0)
            return false;
    }
    return true;
}

/* On another machine than the one that compared it, there is no test file to have changed. */
static pixcl_status check_source(const struct pxl_reviewed *pair, pixcl_error *err)
{
    struct pxl_digest now = {0};
    if (access(pair->source, R_OK) == 0)
        TRY(digest_file(pair->source, &now, err));
    if (*now.digits && !same_digest(&now, &pair->test))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s has changed since the report was written",
                        pair->source);
    return PIXCL_OK;
}

static pixcl_status replace(const char *report, const struct pxl_reviewed *pair, const char *path,
                            pixcl_error *err)
{
    if (!*pair->test.digits) {
        if (unlink(path) == 0)
            return PIXCL_OK;
        const pixcl_status status = pxl_fail_errno(err, "delete");
        pxl_error_prefix(err, "%s", path);
        return status;
    }
    struct pxl_blob file = {0};
    pixcl_status status = pxl_store_read_test(report, &pair->test, &file, err);
    if (status == PIXCL_OK)
        status = pxl_place_file(path, file.bytes, file.size, err);
    pxl_blob_clear(&file);
    return status;
}

static pixcl_status accept_pair(const char *report, const struct pxl_reviewed *pair,
                                const char *path, const char **outcome, pixcl_error *err)
{
    struct pxl_digest now;
    if (!*pair->file || !stays_below(pair->file))
        return pxl_fail(err, PIXCL_ERR_FORMAT, "%s is not below the folder of baselines", path);
    TRY(check_source(pair, err));
    TRY(digest_file(path, &now, err));
    *outcome = "unchanged";
    if (same_digest(&now, &pair->test))
        return PIXCL_OK;
    if (!same_digest(&now, &pair->baseline))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s %s", path,
                        *now.digits ? "has changed since the report was written"
                                    : "is not there, though the report has it as a baseline");
    if (!pxl_is_picture(path))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s is not named as a picture", path);
    if (*pair->victim)
        return pxl_refuse_shared(path, pair->victim, err);
    *outcome = *pair->test.digits ? "updated" : "removed";
    return replace(report, pair, path, err);
}

static void accept_entry(struct pxl_json *json, cJSON *result, const cJSON *entry,
                         const char *report, const char *baselines)
{
    char file[PATH_MAX], source[PATH_MAX];
    const cJSON *object = cJSON_GetObjectItem(entry, "review");
    const struct pxl_reviewed pair = {
        read_path(text_in(object, "file"), file), read_path(text_in(object, "source"), source),
        text_in(object, "victim"), read_digest(text_in(object, "baseline")),
        read_digest(text_in(object, "test"))};
    char *path = pxl_path_in(baselines, pair.file);
    const char *outcome = NULL;
    pixcl_error err;
    const pixcl_status status =
        path ? accept_pair(report, &pair, path, &outcome, &err) : pxl_out_of_memory(&err);
    pxl_json_printable(json, result, "name", text_in(entry, "name"));
    pxl_json_printable(json, result, "path", path);
    pxl_json_text(json, result, "outcome", status == PIXCL_OK ? outcome : "refused");
    if (status != PIXCL_OK)
        pxl_json_printable(json, result, "error", err.message);
    json->failed |= status == PIXCL_ERR_MEMORY;
    free(path);
}

/* Reads a number from 1 to `most`, or returns 0. */
static long read_place(const char **cursor, long most)
{
    char *end = NULL;
    const long place = isdigit((unsigned char)**cursor) ? strtol(*cursor, &end, 10) : 0;
    *cursor = end ? end : *cursor;
    return place <= most ? place : 0;
}

/* Reads rising places in the page's list, such as "1-3,7". */
static bool read_ranges(const char *cursor, bool *chosen, long count)
{
    for (long last = 0;; cursor++) {
        const long previous = last, first = read_place(&cursor, count);
        last = first;
        if (*cursor == '-') {
            cursor++;
            last = read_place(&cursor, count);
        }
        if (first <= previous || last < first)
            return false;
        for (long place = first; place <= last; place++)
            chosen[place - 1] = true;
        if (*cursor != ',')
            return !*cursor;
    }
}

static pixcl_status choose(const char *review, const cJSON *results, bool *chosen, pixcl_error *err)
{
    const char *id = text_in(cJSON_GetObjectItem(results, "review"), "id");
    const char *colon = strchr(review, ':');
    const cJSON *pairs = cJSON_GetObjectItem(results, "pairs"), *entry;
    if (colon && (review + strlen(id) != colon || !pxl_starts_with(review, id)))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "the review is of another report, or its pairs have changed since; reload "
                        "the page, which keeps the decisions that still hold, and copy it again");
    if (!colon || !read_ranges(colon + 1, chosen, cJSON_GetArraySize(pairs)))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "'%.80s' is not a review as the page gives it",
                        review);
    cJSON_ArrayForEach (entry, pairs) {
        if (*chosen++ && !cJSON_GetObjectItem(entry, "review"))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                            "the review has a pair with nothing to accept");
    }
    return PIXCL_OK;
}

static pixcl_status accept_chosen(const cJSON *pairs, const bool *chosen, const char *report,
                                  const char *baselines, char **text, pixcl_error *err)
{
    struct pxl_json json = pxl_json_new();
    cJSON *list = pxl_json_array(&json, json.root, "pairs");
    for (const cJSON *entry = pairs->child; entry && !json.failed; entry = entry->next) {
        if (pxl_is_cancelled()) {
            cJSON_Delete(json.root);
            return pxl_cancelled(err);
        }
        if (*chosen++)
            accept_entry(&json, pxl_json_object(&json, list, NULL), entry, report, baselines);
    }
    return pxl_json_finish(&json, text, err);
}

pixcl_status pxl_review_apply(const char *review, const char *report, const char *baselines,
                              char **json, pixcl_error *err)
{
    cJSON *results;
    TRY(pxl_report_read(report, &results, err));
    const cJSON *pairs = cJSON_GetObjectItem(results, "pairs");
    bool *chosen = calloc((size_t)cJSON_GetArraySize(pairs) + 1, sizeof *chosen);
    pixcl_status status = chosen ? choose(review, results, chosen, err) : pxl_out_of_memory(err);
    if (status == PIXCL_OK)
        status = accept_chosen(pairs, chosen, report, baselines, json, err);
    free(chosen);
    cJSON_Delete(results);
    return status;
}
