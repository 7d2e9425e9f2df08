#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, LONGEST_KEYWORD = 64 };

/* The C locale is built in, so asking for it allocates nothing. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

int pxl_vformat(char *buffer, size_t size, const char *format, va_list args)
{
    const locale_t previous = enter_c_locale();
    const int length = vsnprintf(buffer, size, format, args);
    leave_c_locale(previous);
    return length;
}

void pxl_format(char *buffer, size_t size, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    pxl_vformat(buffer, size, format, args);
    va_end(args);
}

static bool make_room(struct pxl_text *text, size_t extra)
{
    if (!text->failed && text->length + extra >= text->capacity) {
        const size_t capacity = 2 * (text->length + extra) + 64;
        char *chars = realloc(text->chars, capacity);
        text->failed = !chars;
        if (chars) {
            text->chars = chars;
            text->capacity = capacity;
        }
    }
    return !text->failed;
}

void pxl_text_append(struct pxl_text *text, const char *chars, size_t length)
{
    if (!make_room(text, length))
        return;
    memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void pxl_text_printf(struct pxl_text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const size_t length = (size_t)pxl_vformat(NULL, 0, format, args);
    va_end(args);
    if (!make_room(text, length))
        return;
    va_start(args, format);
    pxl_vformat(text->chars + text->length, length + 1, format, args);
    va_end(args);
    text->length += length;
}

bool pxl_scan_number(const char **cursor, double *number)
{
    /* strtod() sees a copy without letters, or it would take "0x2" for hexadecimal. */
    char digits[LONGEST_NUMBER + 1];
    size_t length = 0;
    for (const char *c = *cursor; *c && length < LONGEST_NUMBER && strchr("0123456789+-.eE", *c);
         c++)
        digits[length++] = *c;
    digits[length] = '\0';

    char *end;
    const locale_t previous = enter_c_locale();
    const double value = strtod(digits, &end);
    leave_c_locale(previous);
    if (end == digits || end == digits + LONGEST_NUMBER || !isfinite(value))
        return false;
    *cursor += end - digits;
    *number = value;
    return true;
}

const char *pxl_skip_spaces(const char *text)
{
    return text + strspn(text, " \t\n\r\f");
}

int pxl_split_words(char *line, const char **words, int most)
{
    int count = 0;
    while (count < most && *(line += strspn(line, " "))) {
        const bool quoted = *line == '\'';
        line += quoted;
        words[count++] = line;
        line += strcspn(line, quoted ? "'" : " ");
        if (*line)
            *line++ = '\0';
    }
    return count;
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool pxl_starts_with(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (lower(*text) != lower(*prefix))
            return false;
    return true;
}

bool pxl_same_keyword(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (lower(*a) != lower(*b))
            return false;
        if (!*a)
            return true;
    }
}

/* Levenshtein's distance, over words of at most LONGEST_KEYWORD letters. */
static int edit_distance(const char *a, const char *b)
{
    const int columns = (int)strnlen(b, LONGEST_KEYWORD);
    int row[LONGEST_KEYWORD + 1];
    for (int j = 0; j <= columns; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < LONGEST_KEYWORD; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            const int replaced = diagonal + (lower(a[i]) != lower(b[j - 1]));
            diagonal = row[j];
            row[j] = PXL_MIN(replaced, PXL_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

void pxl_nearest_offer(struct pxl_nearest *nearest, const char *candidate)
{
    const int distance = edit_distance(nearest->word, candidate);
    const bool close = distance <= 1 + (int)strlen(candidate) / 4;
    if (close && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

int pxl_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}
