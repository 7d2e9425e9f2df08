/* Building and reading text, whatever the process's locale. */
#ifndef PXL_BASE_TEXT_H
#define PXL_BASE_TEXT_H

#include <stdarg.h>

#include "base/common.h"

/* snprintf() and vsnprintf() with a decimal point. */
void pxl_format(char *buffer, size_t size, const char *format, ...) PXL_PRINTF(3);
int pxl_vformat(char *buffer, size_t size, const char *format, va_list args);

/* A growing string that starts as {0}. Once memory runs out, `failed` is set and nothing more is
 * added, so the caller checks once at the end. The caller frees `chars`. */
struct pxl_text {
    char *chars;
    size_t length, capacity;
    bool failed;
};

void pxl_text_append(struct pxl_text *text, const char *chars, size_t length);
void pxl_text_printf(struct pxl_text *text, const char *format, ...) PXL_PRINTF(2);

/* Reads a finite decimal number at `*cursor` and moves past it. "0x2" is 0 followed by "x2". */
bool pxl_scan_number(const char **cursor, double *number);

const char *pxl_skip_spaces(const char *text);

/* Cuts `line` in place into at most `most` words, at spaces outside 'quotes'. Returns how many. */
int pxl_split_words(char *line, const char **words, int most);

/* How much of a path is its folder, with the slash. */
int pxl_folder_length(const char *path);

/* Ignores letter case. */
bool pxl_starts_with(const char *text, const char *prefix);

/* Compares keywords, ignoring letter case, '-' and '_'. */
bool pxl_same_keyword(const char *a, const char *b);

/* Finds what a mistyped word meant: offer every candidate, then read `best`, which stays NULL if
 * none is close. Starts as {.word = mistyped}. */
struct pxl_nearest {
    const char *word, *best;
    int distance;
};

void pxl_nearest_offer(struct pxl_nearest *nearest, const char *candidate);

#endif
