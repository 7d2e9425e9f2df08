/* Applying a review. The first line is the review, and the rest is the results in the page. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pixcl.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* There is no stored picture and no baseline, so nothing else is written. */
static char report[] = "/tmp/pixcl-fuzz-XXXXXX", page[sizeof report + 16];

static void remove_report(void)
{
    unlink(page);
    rmdir(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!*page) {
        if (!mkdtemp(report))
            abort();
        snprintf(page, sizeof page, "%s/index.html", report);
        atexit(remove_report);
    }
    FILE *file = fopen(page, "w");
    char *text = strndup((const char *)data, size), *json;
    if (!file || !text)
        abort();
    char *results = text + strcspn(text, "\n");
    fprintf(file, "<script id=\"results\" type=\"application/json\">%s", results);
    fclose(file);
    *results = '\0';
    pixcl_diff_accept(text, report, report, &json, NULL);
    pixcl_free(json);
    free(text);
    return 0;
}
