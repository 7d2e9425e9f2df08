#include "codecs/tags/texts.h"

#include <fnmatch.h>

enum { LONGEST_NAME = 255 };

static char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

int pxl_compare_names(const char *a, const char *b)
{
    while (*a && lower_case(*a) == lower_case(*b))
        a++, b++;
    return (uint8_t)lower_case(*a) - (uint8_t)lower_case(*b);
}

/* fnmatch() would fold the case by the locale. */
static const char *lowered(const char *text, char lower[LONGEST_NAME + 1])
{
    for (int i = 0; i < LONGEST_NAME && text[i]; i++)
        lower[i] = lower_case(text[i]);
    return lower;
}

bool pxl_name_matches(const char *pattern, const char *name)
{
    char lower[2][LONGEST_NAME + 1] = {0};
    return fnmatch(lowered(pattern, lower[0]), lowered(name, lower[1]), 0) == 0;
}

const char *pxl_texts_find(struct pxl_blob texts, const char *name)
{
    const char *value = NULL;
    for (struct pxl_item text; pxl_list_next(&texts, &text);)
        if (pxl_same_name(text.name, name))
            value = text.value;
    return value;
}

void pxl_texts_filter(struct pxl_blob *texts, bool (*stays)(struct pxl_item text, const void *user),
                      const void *user)
{
    struct pxl_blob rest = *texts;
    texts->size = 0;
    for (struct pxl_item text; pxl_list_next(&rest, &text);) {
        const size_t size = strlen(text.name) + strlen(text.value) + 2;
        if (stays(text, user)) {
            memmove(texts->bytes + texts->size, text.name, size);
            texts->size += size;
        }
    }
}

static bool has_other_name(struct pxl_item text, const void *name)
{
    return !pxl_same_name(text.name, name);
}

pixcl_status pxl_texts_set(struct pxl_blob *texts, const char *name, const char *value,
                           pixcl_error *err)
{
    pxl_texts_filter(texts, has_other_name, name);
    return value ? pxl_list_add(texts, name, pxl_blob_of_text(value), err) : PIXCL_OK;
}
