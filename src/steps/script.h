/* The state of a command line's steps: its lists of images and its settings.
 *
 * A file may have thousands of pages. So an entry need not be an image yet, but may be a page's
 * number and the steps that it is to get. Entries that got the same steps share them. */
#ifndef PXL_STEPS_SCRIPT_H
#define PXL_STEPS_SCRIPT_H

#include "engine/image.h"
#include "params/geometry.h"
#include "steps/registry.h"

/* A step that has yet to be applied. */
struct pxl_deferred {
    const struct pxl_deferred *earlier;
    const struct pxl_op *op;
    const pixcl_arg *args;
    int arg_count;
    const char *const *words; /* to blame */
    int word_count;
};

/* A list of names and texts, latest first. */
struct pxl_note {
    const struct pxl_note *earlier;
    const char *name, *text; /* a text that is NULL undoes an earlier one */
};

enum { PXL_NO_PAGE = -1 };

struct pxl_entry {
    pixcl_image *image; /* NULL for "null:", which only divides a list */
    int page;           /* of that */
    const struct pxl_deferred *deferred;

    const char *geometry; /* from -geometry, for -composite */

    /* As it was read: see struct pxl_subject. */
    const char *name, *word, *kind;
    uint64_t file_size;
    int file_width, file_height, scene;
    const struct pxl_note *properties; /* from -set */
};

struct pxl_entries {
    struct pxl_entry *items;
    int count, capacity;
};

/* The entries from `first` up to `end` of the current list, or up to its end. */
struct pxl_range {
    int first, end;
};

#define PXL_FROM(first) ((struct pxl_range){(first), INT32_MAX})
#define PXL_WHOLE_LIST PXL_FROM(0)

/* A list that -write has put aside. */
struct pxl_register {
    struct pxl_register *earlier;
    const char *name;
    struct pxl_entries entries;
};

/* See confine.h. */
struct pxl_confinement {
    struct pxl_entries before; /* the list when it began; empty if there is none */
    int start;                 /* of that list among the script's entries */
    struct pxl_entries mask;   /* one image; without it, the region counts */
    struct pxl_geometry region;
    enum pxl_gravity gravity;
};

/* What a script is run with. */
struct pxl_steps {
    const char *const *words;
    size_t word_count;
    const pixcl_arg *images; /* that the words may name */
    size_t image_count;
    bool takes_every_page; /* of the image that it starts with */
    bool as_magick;        /* ImageMagick's ways count even where they surprise */
    /* If it is not NULL, it may refuse a file that is about to be written. */
    pixcl_status (*permit)(void *user, const char *path, pixcl_error *err);
    void *user;
    bool (*leaves)(void *user, const char *path); /* as it is, unwritten; or NULL */
};

enum { PXL_DEEPEST_NESTING = 256 };

struct pxl_script {
    pixcl_context *context;
    struct pxl_builder b; /* for scratch memory and the first failure */
    struct pxl_steps steps;
    const char *const *words; /* of the step that is running */
    int word_count;
    const char *word; /* the first, in its usual spelling, if it is the script's own */

    /* The lists lie one after another, and the current one starts at levels[depth].start. */
    struct pxl_entries entries;
    struct {
        int start;
        const struct pxl_note *settings; /* as they were when it was opened */
    } levels[PXL_DEEPEST_NESTING + 1];
    int depth;

    const struct pxl_note *settings;
    struct pxl_register *registers;
    struct pxl_confinement confinement;
    struct pxl_entries textures; /* of each -tile so far, since deferred steps only borrow them */
};

/* The current list */

static inline struct pxl_entry *pxl_script_list(const struct pxl_script *s)
{
    return s->entries.items + s->levels[s->depth].start;
}

static inline int pxl_script_length(const struct pxl_script *s)
{
    return s->entries.count - s->levels[s->depth].start;
}

/* Refuses an empty one. */
bool pxl_script_has_images(struct pxl_script *s);

/* Adds a copy, with its own reference to the image. */
void pxl_entries_add(struct pxl_builder *b, struct pxl_entries *entries, struct pxl_entry entry);
void pxl_entries_cut(struct pxl_entries *entries, int count);
void pxl_entries_free(struct pxl_entries *entries);

/* Takes over `made` in place of the current list. */
void pxl_script_replace_list(struct pxl_script *s, struct pxl_entries *made);

/* A new reference to an entry's image, with its steps applied; or NULL after a failure. */
pixcl_image *pxl_entry_image(struct pxl_script *s, const struct pxl_entry *entry);

/* Makes that the entry's own. */
bool pxl_entry_settle(struct pxl_script *s, struct pxl_entry *entry);

/* Releases `image`, which may be NULL. Under ImageMagick's ways, a crop is written with its page.
 */
pixcl_image *pxl_script_on_page(struct pxl_script *s, pixcl_image *image);

/* Notes */

const char *pxl_note_text(const struct pxl_note *notes, const char *name);
void pxl_note_add(struct pxl_builder *b, const struct pxl_note **notes, const char *name,
                  const char *text);

static inline const char *pxl_setting(const struct pxl_script *s, const char *name)
{
    return pxl_note_text(s->settings, name);
}

/* A copy of `length` characters that lasts as long as the script; "" after a failure. */
const char *pxl_script_copy(struct pxl_script *s, const char *text, size_t length);

/* Puts a step's words before the message of the failure. */
void pxl_script_blame(struct pxl_script *s, const char *const *words, int count);

#endif
