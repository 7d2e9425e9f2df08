/* ImageMagick's JSON has the fields of `identify -verbose`, so it is made from that text. */
#include "steps/escapes_json.h"

#include <stdlib.h>

#include "base/json.h"

enum { DEEPEST = 3, LONGEST_KEY = 40 };

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* "Print size" becomes "printSize". */
static void name_key(const char *label, char key[LONGEST_KEY])
{
    int length = 0;
    for (const char *c = label; *c && length < LONGEST_KEY - 1; c++) {
        const bool is_letter = (*c | 0x20) >= 'a' && (*c | 0x20) <= 'z';
        if (is_letter)
            key[length++] = (char)(c > label && c[-1] == ' ' ? *c & ~0x20 : *c | 0x20);
        else if (*c != ' ')
            key[length++] = *c;
    }
    key[length] = '\0';
    if (is(key, "overall"))
        *key = 'O';
}

/* Numbers with one character between them, as in "640x480+0+0" or "(0.64,0.33)". */
static void add_numbers(struct pxl_json *json, cJSON *parent, const char *key, const char *value,
                        const char *const *names, int count)
{
    cJSON *object = pxl_json_object(json, parent, key);
    double number;
    for (int i = 0; i < count; i++) {
        value += *value && strchr("(,x", *value);
        if (pxl_scan_number(&value, &number))
            pxl_json_number(json, object, names[i], number);
    }
}

static void add_value(struct pxl_json *json, cJSON *parent, const char *key, char *value)
{
    static const char *const box[] = {"width", "height", "x", "y"};
    const char *rest = value;
    char *aside = strstr(value, " (");
    double number;
    if (is(key, "geometry") || is(key, "pageGeometry")) {
        add_numbers(json, parent, key, value, box, 4);
    } else if (is(key, "resolution") || is(key, "printSize") || *value == '(') {
        add_numbers(json, parent, key, value, box + 2, 2);
    } else if (is(key, "format") && aside) {
        *aside = aside[2 + strlen(aside + 2) - 1] = '\0';
        pxl_json_text(json, parent, key, value);
        pxl_json_text(json, parent, "formatDescription", aside + 2);
    } else if (is(key, "tainted")) {
        pxl_json_bool(json, parent, key, is(value, "True"));
    } else if (pxl_starts_with(key, "profile-") && pxl_scan_number(&rest, &number)) {
        pxl_json_number(json, pxl_json_object(json, parent, strchr(key, '-') + 1), "length",
                        number);
    } else if (!is(key, "numberPixels") && pxl_scan_number(&rest, &number) &&
               strchr(" -/", *rest)) {
        pxl_json_number(json, parent, key, number);
    } else {
        pxl_json_text(json, parent, key, value);
    }
}

/* Lines of "Label: value", indented under lines of "Label:". Tables of colours are left out. */
static void add_fields(struct pxl_json *json, cJSON *image, char *lines)
{
    cJSON *parents[DEEPEST + 1] = {image};
    char *place;
    for (char *line = strtok_r(lines, "\n", &place); line; line = strtok_r(NULL, "\n", &place)) {
        const int indent = (int)strspn(line, " "), level = indent / 2 - 1;
        char *colon = strchr(line, ':'), key[LONGEST_KEY];
        if (!colon || level < 0 || level >= DEEPEST || !parents[level] || line[indent] <= '9')
            continue;
        *colon = '\0';
        name_key(line + indent, key);
        const bool is_table = is(key, "histogram") || is(key, "colormap") || is(key, "artifacts");
        for (int below = level + 1; below <= DEEPEST; below++)
            parents[below] = NULL;
        if (colon[1])
            add_value(json, is(key, "pixels") ? image : parents[level], key, colon + 2);
        else if (!is_table)
            parents[level + 1] = pxl_json_object(json, parents[level], key);
    }
}

/* Their names are kept as they are, and their values are texts, which may have several lines. */
static void add_properties(struct pxl_json *json, cJSON *image, char *lines)
{
    static const char start[] = "\n    ";
    cJSON *properties = pxl_json_object(json, image, "properties");
    for (char *next = strstr(lines, start); next;) {
        char *name = next + strlen(start);
        if ((next = strstr(name, start)))
            *next = '\0';
        char *colon = strstr(name, ": ");
        if (colon) {
            *colon = '\0';
            pxl_json_text(json, properties, name, colon + 2);
        }
    }
}

/* A file's name and its properties may hold any text, so they are cut out before the rest is read.
 */
static void add_image(struct pxl_json *json, const char *path, char *text)
{
    cJSON *image = pxl_json_object(json, json->root, "image");
    pxl_json_text(json, image, "name", path);
    pxl_json_text(json, image, "baseName", path + pxl_folder_length(path));
    char *fields = strstr(text + strnlen(text, strlen(path)), "\n  Format: ");
    char *properties = fields ? strstr(fields, "\n  Properties:\n") : NULL, *tail = properties;
    for (char *next; tail && (next = strstr(tail + 1, "\n  Artifacts:\n"));)
        tail = next;
    if (tail == properties)
        return;
    *properties = *tail = '\0';
    add_fields(json, image, fields);
    add_properties(json, image, properties + 1);
    add_fields(json, image, tail + 1);
}

pixcl_status pxl_identify_as_json(const struct pxl_subject *subject, const char *unused,
                                  struct pxl_text *text, pixcl_error *err)
{
    (void)unused;
    struct pxl_text verbose = {0};
    char *item = NULL;
    pixcl_status status = pxl_identify_verbosely(subject, &verbose, err);
    if (status == PIXCL_OK) {
        struct pxl_json json = pxl_json_new();
        pxl_json_text(&json, json.root, "version", "1.0");
        add_image(&json, subject->path ? subject->path : "", verbose.chars);
        status = pxl_json_finish(&json, &item, err);
    }
    if (status == PIXCL_OK)
        pxl_text_printf(text, "%s%s%s\n", subject->index ? "" : "[", item,
                        subject->index + 1 < subject->count ? "," : "]");
    free(item);
    free(verbose.chars);
    return status == PIXCL_OK && text->failed ? pxl_fail(err, PIXCL_ERR_MEMORY, "out of memory")
                                              : status;
}
