#include "diff/run/report.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "codecs/folders/path.h"
#include "codecs/folders/whole_file.h"
#include "diff/run/store.h"

static const char before_results[] = "<script id=\"results\" type=\"application/json\">";

pixcl_status pxl_report_start(const char *report, pixcl_error *err)
{
    char *path = pxl_join(report, PXL_REPORT_PAGE);
    if (!path)
        return pxl_out_of_memory(err);
    const pixcl_status status =
        access(path, F_OK) == 0 ? pxl_place_file(path, "", 0, err) : pxl_make_parents(path, err);
    free(path);
    if (status == PIXCL_OK)
        return pxl_store_clear(report, err);
    pxl_error_prefix(err, "cannot write the report");
    return status;
}

/* `name` need not end after the file's. NULL if there is none. */
static const char *file_text(const char *name)
{
    const struct pxl_embedded_file *file = pxl_report_files;
    while (file->path && !pxl_starts_with(name, file->path))
        file++;
    return file->text;
}

/* Without a '<', no file name can end the script element that holds it. */
static void append_results(struct pxl_text *page, const char *results)
{
    for (size_t length; *results; results += length) {
        length = PXL_MAX(strcspn(results, "<"), 1);
        if (*results == '<')
            pxl_text_printf(page, "\\u003c");
        else
            pxl_text_append(page, results, length);
    }
}

/* "{{NAME}}" stands for another of the page's files, and "{{results}}" for those. */
static void fill_in(struct pxl_text *page, const char *results)
{
    const char *rest = file_text(PXL_REPORT_PAGE);
    for (const char *gap; (gap = strstr(rest, "{{")); rest = strstr(gap, "}}") + 2) {
        const char *text = file_text(gap + 2);
        pxl_text_append(page, rest, (size_t)(gap - rest));
        if (text)
            pxl_text_append(page, text, strlen(text));
        else
            append_results(page, results);
    }
    pxl_text_append(page, rest, strlen(rest));
}

pixcl_status pxl_report_finish(const char *report, struct pxl_json *results, pixcl_error *err)
{
    char *text = results->failed ? NULL : cJSON_PrintUnformatted(results->root);
    char *path = pxl_join(report, PXL_REPORT_PAGE);
    cJSON_Delete(results->root);
    struct pxl_text page = {.failed = !text || !path};
    if (!page.failed)
        fill_in(&page, text);
    const pixcl_status status =
        page.failed ? pxl_out_of_memory(err) : pxl_place_file(path, page.chars, page.length, err);
    free(page.chars);
    free(path);
    cJSON_free(text);
    return status;
}

pixcl_status pxl_report_read(const char *report, cJSON **results, pixcl_error *err)
{
    struct pxl_blob page = {0};
    char *path = pxl_join(report, PXL_REPORT_PAGE);
    pixcl_status status = path ? pxl_read_file(path, &page, err) : pxl_out_of_memory(err);
    const char *start = page.bytes ? strstr((const char *)page.bytes, before_results) : NULL;
    *results = start ? cJSON_Parse(start + strlen(before_results)) : NULL;
    if (status == PIXCL_OK && !*results)
        status = pxl_fail(err, PIXCL_ERR_FORMAT, "%s is not a finished report of pixcl's", path);
    pxl_blob_clear(&page);
    free(path);
    return status;
}
