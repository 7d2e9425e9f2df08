/* The report's page: the files of diff/page/ and the results, all in one. */
#ifndef PXL_DIFF_RUN_REPORT_H
#define PXL_DIFF_RUN_REPORT_H

#include "base/embedded.h"
#include "base/json.h"

#define PXL_REPORT_PAGE "index.html"

/* Ends with a NULL path. */
extern const struct pxl_embedded_file pxl_report_files[];

/* Makes the folder, and clears an earlier run's page and pictures. */
pixcl_status pxl_report_start(const char *report, pixcl_error *err);

/* Writes the page, and frees `results`. */
pixcl_status pxl_report_finish(const char *report, struct pxl_json *results, pixcl_error *err);

/* The results in a page that was written so, which the caller deletes. */
pixcl_status pxl_report_read(const char *report, cJSON **results, pixcl_error *err);

#endif
