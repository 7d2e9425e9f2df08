#include "steps/inputs.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "codecs/source.h"
#include "ops/files/load.h"
#include "steps/apply.h"
#include "steps/grammar.h"
#include "steps/properties.h"
#include "steps/raw.h"
#include "steps/selection.h"
#include "steps/timing.h"
#include "svg/href.h"

extern const struct pxl_op pxl_op_flatten, pxl_op_tile;

struct choosing {
    struct pxl_script *script;
    struct pxl_entry entry;
};

static void add_page(void *user, int page)
{
    const struct choosing *choosing = user;
    struct pxl_entry entry = choosing->entry;
    entry.page = pxl_page_count(&entry.image->picture) > 1 ? page : PXL_NO_PAGE;
    entry.scene = page;
    pxl_entries_add(&choosing->script->b, &choosing->script->entries, entry);
}

/* `pages` is a selection, or NULL for the image as it is. */
static void add_pages(struct pxl_script *s, pixcl_image *image, const char *name, const char *pages)
{
    const struct pxl_file *file = pxl_file_behind(&image->picture);
    struct choosing choosing = {
        s,
        {image, PXL_NO_PAGE,
         .name = name   ? name
                 : file ? pxl_script_copy(s, file->name, strlen(file->name))
                        : "",
         .file_size = file ? pxl_input_size(file->input) : 0, .file_width = image->picture.width,
         .file_height = image->picture.height, .scene = file ? file->page : 0}};
    if (pages && !(file && file->is_chosen))
        pxl_select(&s->b, pages, pxl_page_count(&image->picture), add_page, &choosing);
    else
        pxl_entries_add(&s->b, &s->entries, choosing.entry);
}

void pxl_script_add(struct pxl_script *s, pixcl_image *image, bool every_page)
{
    add_pages(s, image, NULL, every_page ? "0--1" : NULL);
}

static pixcl_image *load(struct pxl_script *s, const char *path, double density)
{
    pixcl_image *image;
    struct pxl_builder b = pxl_context_builder(s->context);
    const struct pxl_reading reading = {
        density, s->steps.as_magick || pxl_setting(s, "-keep-orientation"), .is_one_of_many = true};
    pxl_image_finish(s->context, &b, pxl_load_path_with(&b, path, reading), &image, &s->b.error);
    return image;
}

/* The one or two numbers of a setting, with NaN for those that it lacks. */
static void scan_setting(struct pxl_script *s, const char *name, double numbers[2])
{
    numbers[0] = numbers[1] = NAN;
    if (pxl_setting(s, name))
        pxl_step_scan(&(struct pxl_step_args){&s->b}, pxl_setting(s, name), numbers, 2, NULL);
}

static bool is_drawing(const pixcl_image *image)
{
    return pxl_same_keyword(pxl_tags_of(&image->picture)->format, "svg");
}

/* A drawing is as large as -density says, or else as fits -size. */
static pixcl_image *load_at_size(struct pxl_script *s, const char *path)
{
    enum { USUAL_DENSITY = 96 };
    double density[2], size[2];
    scan_setting(s, "-density", density);
    pixcl_image *image = pxl_failed(&s->b) ? NULL : load(s, path, *density > 0 ? *density : 0);
    if (!image || !is_drawing(image) || !pxl_setting(s, "-size") || strcmp(path, "-") == 0)
        return image;
    scan_setting(s, "-size", size);
    const double scale = fmin(size[0] / image->picture.width, size[1] / image->picture.height);
    pxl_image_release(image);
    return pxl_failed(&s->b) ? NULL
                             : load(s, path, scale * (*density > 0 ? *density : USUAL_DENSITY));
}

static void check_limit(struct pxl_script *s, const char *path, const char *setting, int length)
{
    const char *text = pxl_setting(s, setting);
    double limit;
    if (text && pxl_scan_number(&text, &limit) &&
        length > limit * (pxl_starts_with(text, "K")   ? 1e3
                          : pxl_starts_with(text, "M") ? 1e6
                                                       : 1))
        pxl_refuse(&s->b, PIXCL_ERR_LIMIT, "%.300s: %d pixels are past %s %s", path, length,
                   setting, pxl_setting(s, setting));
}

/* A background that is not opaque leaves the drawing's alpha. */
static void put_on_background(struct pxl_script *s, int first)
{
    const char *color = pxl_setting(s, "-background");
    pxl_script_each(s, PXL_FROM(first), &pxl_op_flatten,
                    &(pixcl_arg)PIXCL_TEXT("background", color ? color : "white"), 1);
}

static void read_file(struct pxl_script *s, const char *path, const char *pages)
{
    /* One page is opened by its number, since the first may be damaged. */
    char *end;
    const bool is_one = pages && (strtol(pages, &end, 10), !*end);
    struct pxl_text named = {0};
    pxl_text_printf(&named, is_one ? "%s[%s]" : "%s", path, pages);
    if (named.failed)
        pxl_refuse_memory(&s->b);
    pixcl_image *image = named.failed ? NULL : load_at_size(s, named.chars);
    free(named.chars);
    if (!image)
        return;
    check_limit(s, path, "-limit width", image->picture.width);
    check_limit(s, path, "-limit height", image->picture.height);
    const int first = pxl_script_length(s);
    const bool was_fine = !pxl_failed(&s->b);
    add_pages(s, image, path, pages ? pages : "0--1");
    if (was_fine && pxl_failed(&s->b))
        pxl_error_prefix(&s->b.error, "%.300s", path);
    if (is_drawing(image) && (s->steps.as_magick || pxl_setting(s, "-background")))
        put_on_background(s, first);
    pxl_image_release(image);
}

static void read_files(struct pxl_script *s, const char *pattern, const char *pages)
{
    glob_t found = {0};
    if (!strpbrk(pattern, "*?") || access(pattern, F_OK) == 0 ||
        glob(pattern, GLOB_NOESCAPE, NULL, &found) != 0)
        read_file(s, pattern, pages);
    for (size_t i = 0; i < found.gl_pathc && !pxl_failed(&s->b); i++)
        read_file(s, pxl_script_copy(s, found.gl_pathv[i], strlen(found.gl_pathv[i])), pages);
    globfree(&found);
}

struct recalling {
    struct pxl_script *script;
    const struct pxl_entries *entries;
};

static void recall(void *user, int index)
{
    const struct recalling *recalling = user;
    pxl_entries_add(&recalling->script->b, &recalling->script->entries,
                    recalling->entries->items[index]);
}

static void read_register(struct pxl_script *s, const char *name, const char *pages)
{
    const struct pxl_register *found = s->registers;
    while (found && strcmp(found->name, name) != 0)
        found = found->earlier;
    if (found)
        pxl_select(&s->b, pages ? pages : "0--1", found->entries.count, recall,
                   &(struct recalling){s, &found->entries});
    else
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "nothing has been written to mpr:%.80s", name);
}

static void read_data_uri(struct pxl_script *s, const char *uri, const char *pages)
{
    pixcl_image *image;
    struct pxl_builder b = pxl_context_builder(s->context);
    if (pxl_image_finish(s->context, &b, pxl_load_data_uri(&b, uri), &image, &s->b.error) ==
        PIXCL_OK)
        add_pages(s, image, "data:", pages ? pages : "0--1");
    pxl_image_release(image);
}

static bool read_named_image(struct pxl_script *s, const char *name)
{
    const pixcl_arg *named = s->steps.images, *end = named + s->steps.image_count;
    while (named < end && strcmp(named->name, name) != 0)
        named++;
    if (named == end)
        return false;
    pixcl_image *image = (pixcl_image *)named->pointer;
    if (image->context != s->context)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "%s: the image belongs to another context", name);
    add_pages(s, image, name, NULL);
    return true;
}

/* Cuts a last "[...]" off a word that is no file's whole name, and returns what was in it. */
static const char *cut_bracket(struct pxl_script *s, const char **word)
{
    const char *bracket = strrchr(*word, '['), *unprefixed = *word;
    const size_t length = bracket ? strlen(bracket) : 0;
    pxl_codec_for_prefix(&unprefixed);
    if (length < 3 || bracket[length - 1] != ']' ||
        bracket[1 + strspn(bracket + 1, "0123456789-,+x%!<>^@. ")] != ']' ||
        access(*word, F_OK) == 0 || access(unprefixed, F_OK) == 0)
        return NULL;
    *word = pxl_script_copy(s, *word, (size_t)(bracket - *word));
    return pxl_script_copy(s, bracket + 1, length - 2);
}

static void read_word(struct pxl_script *s, const char *word)
{
    const int first = pxl_script_length(s);
    const char *pages = cut_bracket(s, &word), *geometry = NULL;
    if (pages && !pxl_is_selection(pages)) {
        geometry = pages;
        pages = cut_bracket(s, &word);
    }
    geometry = geometry ? geometry : pxl_setting(s, "-extract");
    const bool is_tiled = pxl_starts_with(word, "tile:");
    word += is_tiled ? strlen("tile:") : 0;
    if (pxl_starts_with(word, "mpr:"))
        read_register(s, word + strlen("mpr:"), pages);
    else if (pxl_starts_with(word, "inline:data:"))
        read_data_uri(s, word + strlen("inline:data:"), pages);
    else if (!pxl_script_read_raw(s, word, pages) && !pxl_failed(&s->b))
        read_files(s, word, pages);
    if (is_tiled && pxl_setting(s, "-size"))
        pxl_script_each(s, PXL_FROM(first), &pxl_op_tile,
                        &(pixcl_arg)PIXCL_TEXT("size", pxl_setting(s, "-size")), 1);
    if (geometry && !pxl_failed(&s->b))
        pxl_script_named(s, PXL_FROM(first), strpbrk(geometry, "+-") ? "-crop" : "-resize",
                         geometry);
}

void pxl_script_read(struct pxl_script *s, const char *word)
{
    const int first = pxl_script_length(s);
    if (pxl_same_keyword(word, "null:"))
        pxl_entries_add(&s->b, &s->entries, (struct pxl_entry){.page = PXL_NO_PAGE});
    else if (!read_named_image(s, word))
        read_word(s, word);
    for (int i = first; i < pxl_script_length(s); i++)
        pxl_script_list(s)[i].word = strpbrk(word, "*?") ? NULL : word;
    pxl_script_greet(s, first);
}

void pxl_script_read_aside(struct pxl_script *s, const char *word, struct pxl_entries *aside)
{
    const int first = s->entries.count;
    const struct pxl_op *op;
    const struct pxl_step *step = pxl_find_step(word, &op);
    if (step && pxl_step_is_input(step))
        pxl_script_step(s, PXL_WHOLE_LIST, op, step, (const char *[]){word + strlen(step->name)});
    else
        pxl_script_read(s, word);
    if (s->entries.count > first && pxl_entry_settle(s, &s->entries.items[first]))
        pxl_entries_add(&s->b, aside, s->entries.items[first]);
    pxl_entries_cut(&s->entries, first);
}

void pxl_script_set_texture(struct pxl_script *s, const char *word)
{
    pxl_note_add(&s->b, &s->settings, "-tile", NULL); /* which is not for the input itself */
    if (word)
        pxl_script_read_aside(s, word, &s->textures);
    if (!pxl_failed(&s->b))
        pxl_note_add(&s->b, &s->settings, "-tile", word);
}

void pxl_script_greet(struct pxl_script *s, int first)
{
    static const char *const timings[] = {"-delay", "-dispose", "-loop"};
    for (int i = 0; i < COUNT(timings); i++)
        if (pxl_setting(s, timings[i]))
            pxl_script_time(s, PXL_FROM(first), timings[i], pxl_setting(s, timings[i]));
    if (pxl_setting(s, "-page") && first < pxl_script_length(s))
        pxl_script_named(s, PXL_FROM(first), "-repage", pxl_setting(s, "-page"));
    pxl_script_set_density(s, PXL_FROM(first), pxl_setting(s, "-density"));
    if (pxl_setting(s, "-label"))
        pxl_script_set_property(s, PXL_FROM(first), "label", pxl_setting(s, "-label"));
}
