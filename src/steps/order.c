#include "steps/order.h"

#include <stdlib.h>

#include "steps/selection.h"

static const char *argument(const struct pxl_script *s, const char *const *words,
                            const char *otherwise)
{
    return *s->word == '+' ? otherwise : *words;
}

struct copying {
    struct pxl_script *script;
    int start; /* of the list to copy from */
};

static void copy(void *user, int index)
{
    const struct copying *c = user;
    pxl_entries_add(&c->script->b, &c->script->entries, c->script->entries.items[c->start + index]);
}

void pxl_script_clone(struct pxl_script *s, const char *const *words)
{
    const int start = s->depth ? s->levels[s->depth - 1].start : 0;
    const int end = s->depth ? s->levels[s->depth].start : s->entries.count;
    if (start == end)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "there is no image to copy");
    pxl_select(&s->b, argument(s, words, "-1"), end - start, copy, &(struct copying){s, start});
}

void pxl_script_duplicate(struct pxl_script *s, const char *const *words)
{
    char *end;
    const char *text = argument(s, words, "1");
    const long times = strtol(text, &end, 10);
    if (end == text || times < 0 || (*end && *end != ','))
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "'%.80s' is not a count", text);
    const int length = pxl_script_length(s);
    for (long i = 0; i < times && pxl_script_has_images(s); i++)
        pxl_select(&s->b, *end ? end + 1 : "-1", length, copy,
                   &(struct copying){s, s->levels[s->depth].start});
}

static void mark(void *marks, int index)
{
    ((bool *)marks)[index] = true;
}

void pxl_script_delete(struct pxl_script *s, const char *const *words)
{
    const int length = pxl_script_length(s);
    bool *marks = pxl_script_has_images(s) ? PXL_SCRATCH(&s->b, bool, length) : NULL;
    if (!marks)
        return;
    /* "-delete 1--1" is the idiom for keeping only the first, even of one. */
    const char *text = argument(s, words, "-1");
    if (!(pxl_is_selection(text) && strtol(text, NULL, 10) == length && strstr(text, "--1") &&
          !strchr(text, ',')))
        pxl_select(&s->b, text, length, mark, marks);
    struct pxl_entries left = {0};
    for (int i = 0; i < length; i++)
        if (!marks[i])
            pxl_entries_add(&s->b, &left, pxl_script_list(s)[i]);
    pxl_script_replace_list(s, &left);
}

struct places {
    int items[2], count;
};

static void add_place(void *user, int index)
{
    struct places *places = user;
    places->items[places->count++ % 2] = index;
}

static bool scan_places(struct pxl_script *s, const char *text, int count, struct places *places)
{
    if (pxl_script_has_images(s))
        pxl_select(&s->b, text, pxl_script_length(s), add_place, places);
    if (places->count != count)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "'%.80s' is not %s", text,
                   count == 1 ? "one number" : "two numbers");
    return !pxl_failed(&s->b);
}

static void exchange(const struct pxl_script *s, int a, int b)
{
    struct pxl_entry *list = pxl_script_list(s);
    const struct pxl_entry first = list[a];
    list[a] = list[b];
    list[b] = first;
}

void pxl_script_swap(struct pxl_script *s, const char *const *words)
{
    struct places places = {0};
    if (scan_places(s, argument(s, words, "-2,-1"), 2, &places))
        exchange(s, places.items[0], places.items[1]);
}

void pxl_script_insert(struct pxl_script *s, const char *const *words)
{
    struct places places = {0};
    if (scan_places(s, argument(s, words, "0"), 1, &places))
        for (int i = pxl_script_length(s) - 1; i > *places.items; i--)
            exchange(s, i - 1, i);
}

void pxl_script_reverse(struct pxl_script *s, const char *const *words)
{
    (void)words;
    for (int i = 0; i < pxl_script_length(s) / 2; i++)
        exchange(s, i, pxl_script_length(s) - 1 - i);
}
