#include "steps/script.h"

#include <stdlib.h>
#include <strings.h>

#include "ops/files/load.h"

enum { MOST_ENTRIES = 1 << 20 };

bool pxl_script_has_images(struct pxl_script *s)
{
    if (pxl_script_length(s) == 0)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "there is no image yet; put an input before it");
    return !pxl_failed(&s->b);
}

void pxl_entries_add(struct pxl_builder *b, struct pxl_entries *entries, struct pxl_entry entry)
{
    if (entries->count == MOST_ENTRIES)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "past the limit of %d images", MOST_ENTRIES);
    if (pxl_failed(b))
        return;
    if (entries->count == entries->capacity) {
        const int capacity = 2 * entries->capacity + 4;
        struct pxl_entry *grown = realloc(entries->items, (size_t)capacity * sizeof *grown);
        if (!grown) {
            pxl_refuse_memory(b);
            return;
        }
        *entries = (struct pxl_entries){grown, entries->count, capacity};
    }
    pxl_image_retain(entry.image);
    entries->items[entries->count++] = entry;
}

void pxl_entries_cut(struct pxl_entries *entries, int count)
{
    while (entries->count > count)
        pxl_image_release(entries->items[--entries->count].image);
}

void pxl_entries_free(struct pxl_entries *entries)
{
    pxl_entries_cut(entries, 0);
    free(entries->items);
    *entries = (struct pxl_entries){0};
}

void pxl_script_replace_list(struct pxl_script *s, struct pxl_entries *made)
{
    pxl_entries_cut(&s->entries, s->levels[s->depth].start);
    for (int i = 0; i < made->count; i++)
        pxl_entries_add(&s->b, &s->entries, made->items[i]);
    pxl_entries_free(made);
}

/* Releases `image`. */
static pixcl_image *catch_up(struct pxl_script *s, pixcl_image *image,
                             const struct pxl_deferred *last)
{
    int count = 0;
    for (const struct pxl_deferred *step = last; step; step = step->earlier)
        count++;
    struct pxl_deferred *steps = count ? malloc((size_t)count * sizeof *steps) : NULL;
    if (count && !steps)
        pxl_refuse_memory(&s->b);
    for (int i = count; steps && last; last = last->earlier)
        steps[--i] = *last;
    for (int i = 0; i < count && steps && !pxl_failed(&s->b); i++) {
        pixcl_image *in = image;
        if (pxl_apply_op(s->context, steps[i].op, in, steps[i].args, (size_t)steps[i].arg_count,
                         &image, &s->b.error) != PIXCL_OK &&
            steps[i].word_count && steps[i].words != s->words)
            pxl_script_blame(s, steps[i].words, steps[i].word_count);
        pxl_image_release(in);
    }
    free(steps);
    if (!pxl_failed(&s->b))
        return image;
    pxl_image_release(image);
    return NULL;
}

pixcl_image *pxl_entry_image(struct pxl_script *s, const struct pxl_entry *entry)
{
    if (!entry->image)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "null: is no picture");
    if (!entry->image || pxl_failed(&s->b))
        return NULL;
    if (entry->page == PXL_NO_PAGE)
        return catch_up(s, pxl_image_retain(entry->image), entry->deferred);
    pixcl_image *page;
    struct pxl_builder b = pxl_context_builder(s->context);
    pxl_image_finish(s->context, &b, pxl_load_page(&b, entry->image->picture, entry->page), &page,
                     &s->b.error);
    return catch_up(s, page, entry->deferred);
}

bool pxl_entry_settle(struct pxl_script *s, struct pxl_entry *entry)
{
    pixcl_image *image = pxl_entry_image(s, entry);
    if (!image)
        return false;
    pxl_image_release(entry->image);
    entry->image = image;
    entry->page = PXL_NO_PAGE;
    entry->deferred = NULL;
    return true;
}

pixcl_image *pxl_script_on_page(struct pxl_script *s, pixcl_image *image)
{
    if (!image || !s->steps.as_magick ||
        pxl_rect_equal(image->picture.page, pxl_bounds(&image->picture)))
        return image;
    pxl_picture picture = image->picture;
    picture.page_is_stored = true;
    pixcl_image *placed;
    struct pxl_builder b = pxl_context_builder(s->context);
    pxl_image_relabel(image, &b, picture, &placed, &s->b.error);
    pxl_image_release(image);
    return placed;
}

const char *pxl_note_text(const struct pxl_note *notes, const char *name)
{
    while (notes && name && strcasecmp(notes->name, name) != 0)
        notes = notes->earlier;
    return notes && name ? notes->text : NULL;
}

void pxl_note_add(struct pxl_builder *b, const struct pxl_note **notes, const char *name,
                  const char *text)
{
    struct pxl_note *note = PXL_SCRATCH(b, struct pxl_note, 1);
    if (note) {
        *note = (struct pxl_note){*notes, name, text};
        *notes = note;
    }
}

const char *pxl_script_copy(struct pxl_script *s, const char *text, size_t length)
{
    char *copy = PXL_SCRATCH(&s->b, char, length + 1);
    return copy && length ? memcpy(copy, text, length) : "";
}

void pxl_script_blame(struct pxl_script *s, const char *const *words, int count)
{
    pxl_error_prefix(&s->b.error, "%.60s%s%.100s%s%.100s", words[0], count > 1 ? " " : "",
                     count > 1 ? words[1] : "", count > 2 ? " " : "", count > 2 ? words[2] : "");
}
