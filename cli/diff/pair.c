/* One pair: comparing it, writing its pictures, and updating its baseline. */
#include <limits.h>
#include <string.h>

#include "codecs/files/output.h"
#include "diff.h"
#include "walk.h"
#include "whole_file.h"

/* Each step returns false after leaving the reason in `err`. */
struct work {
    const struct diff_run *run;
    struct diff_pair *pair;
    pixcl_image *images[DIFF_SIDES];
    pixcl_comparison *result;
    pixcl_error err;
};

static bool load(struct work *w, enum diff_side side)
{
    struct diff_pair *pair = w->pair;
    pixcl_image **image = &w->images[side];
    /* Identical files are one image, which is still decoded, once, to find any damage. */
    if (side == DIFF_TEST && w->images[DIFF_BASELINE] &&
        cli_same_bytes(pair->paths[DIFF_BASELINE], pair->paths[DIFF_TEST]))
        *image = pixcl_image_retain(w->images[DIFF_BASELINE]);
    else if (pixcl_image_load(w->run->context, pair->paths[side], image, &w->err) != PIXCL_OK)
        return false;
    pair->sizes[side] = (struct diff_size){pixcl_image_width(*image), pixcl_image_height(*image)};
    return true;
}

/* Of a file with several pictures, the one that the result is about is shown. */
static bool turn_to_page(struct work *w, enum diff_side side)
{
    pixcl_image *whole = w->images[side], **page = &w->images[side];
    *page = NULL;
    const bool turned = w->result->page >= w->result->page_counts[side] ||
                        pixcl_image_page(whole, w->result->page, page, &w->err) == PIXCL_OK;
    pixcl_image_release(whole);
    w->pair->sizes[side] =
        *page ? (struct diff_size){pixcl_image_width(*page), pixcl_image_height(*page)}
              : (struct diff_size){0};
    return turned;
}

static bool compare_sides(struct work *w)
{
    struct diff_pair *pair = w->pair;
    if (!load(w, DIFF_BASELINE) || !load(w, DIFF_TEST) ||
        pixcl_compare(w->images[DIFF_BASELINE], w->images[DIFF_TEST], w->run->options,
                      w->run->option_count, &w->result, &w->err) != PIXCL_OK ||
        !turn_to_page(w, DIFF_BASELINE) || !turn_to_page(w, DIFF_TEST))
        return false;
    pair->result = *w->result;
    pair->result.mask = pair->result.overlay = NULL;
    const struct diff_size old = pair->sizes[DIFF_BASELINE], new = pair->sizes[DIFF_TEST];
    pair->status = old.width != new.width || old.height != new.height ? DIFF_RESIZED
                   : pair->result.different                           ? DIFF_CHANGED
                                                                      : DIFF_SAME;
    return true;
}

/* Comparing the picture with itself decodes all of it, and so finds any damage. */
static bool check_lone_side(struct work *w)
{
    const enum diff_side side = w->pair->present[DIFF_TEST] ? DIFF_TEST : DIFF_BASELINE;
    w->pair->status = side == DIFF_TEST ? DIFF_ADDED : DIFF_REMOVED;
    pixcl_comparison *result = NULL;
    pixcl_image *first = NULL;
    const bool sound =
        load(w, side) &&
        pixcl_compare(w->images[side], w->images[side], NULL, 0, &result, &w->err) == PIXCL_OK &&
        pixcl_image_page(w->images[side], 0, &first, &w->err) == PIXCL_OK;
    pixcl_comparison_release(result);
    pixcl_image_release(w->images[side]);
    w->images[side] = first;
    return sound;
}

static bool make_parents(struct work *w, const char *path)
{
    return cli_make_parents(path, &w->err) == PIXCL_OK;
}

static bool save(struct work *w, pixcl_image *image, const char *path)
{
    return pixcl_image_save(image, path, NULL, 0, &w->err) == PIXCL_OK;
}

/* For --mask and --output. In a folder the picture takes the pair's name, as a PNG file. */
static bool save_drawing(struct work *w, pixcl_image *image, const char *place)
{
    if (!place || (w->run->folders && w->pair->status == DIFF_SAME))
        return true;
    char *path = diff_drawing_path(w->run, w->pair, place);
    const bool saved = (!w->run->folders || make_parents(w, path)) && save(w, image, path);
    free(path);
    return saved;
}

/* Whether browsers show these bytes as pixcl reads them. They disagree about a PNG's orientation.
 */
static bool suits_browsers(const char *bytes, size_t size)
{
    return size > 4 && memcmp(bytes, "\x89PNG", 4) == 0 && !memmem(bytes, size, "eXIf", 4) &&
           !memmem(bytes, size, "acTL", 4) && !memmem(bytes, size, "orNT", 4) &&
           !memmem(bytes, size, "Orientation", 11) && !memmem(bytes, size, "Raw profile", 11);
}

static bool show(struct work *w, int picture, pixcl_image *image)
{
    char name[DIFF_PICTURE_NAME_SIZE], *bytes = NULL;
    size_t size = 0;
    diff_picture_name(w->run, w->pair, picture, name);
    char *path = cli_path_in(w->run->report, name);
    const bool copies = picture != DIFF_OVERLAY &&
                        cli_read_file(w->pair->paths[picture], &bytes, &size) &&
                        suits_browsers(bytes, size);
    w->pair->shown[picture] =
        make_parents(w, path) &&
        (copies ? pxl_write_file(path, bytes, size, &w->err) == PIXCL_OK : save(w, image, path));
    free(bytes);
    free(path);
    return w->pair->shown[picture];
}

static bool write_pictures(struct work *w)
{
    const struct diff_run *run = w->run;
    const pixcl_comparison *result = w->result;
    if (result && (!save_drawing(w, result->mask, run->mask) ||
                   !save_drawing(w, result->overlay, run->output)))
        return false;
    if (!run->report || (run->folders && w->pair->status == DIFF_SAME))
        return true;
    for (int side = 0; side < DIFF_SIDES; side++)
        if (w->images[side] && !show(w, side, w->images[side]))
            return false;
    return !result || show(w, DIFF_OVERLAY, result->overlay);
}

static bool update_baseline(struct work *w)
{
    struct diff_pair *pair = w->pair;
    if (!w->run->update || pair->status == DIFF_SAME || pair->status == DIFF_REMOVED)
        return true;
    const char *from = pair->paths[DIFF_TEST], *to = pair->paths[DIFF_BASELINE];
    if (pair->victim) {
        pxl_error_set(
            &w->err, PIXCL_ERR_IO,
            "%.400s: cannot update: it is the same file as %.400s, which would change too", to,
            pair->victim);
        return false;
    }
    char *bytes;
    size_t size;
    if (!cli_read_file(from, &bytes, &size)) {
        pxl_fail_errno(&w->err, "copy");
        pxl_error_prefix(&w->err, "%s", from);
        return false;
    }
    pair->updated = make_parents(w, to) && pxl_write_file(to, bytes, size, &w->err) == PIXCL_OK;
    free(bytes);
    return pair->updated;
}

static void record_trouble(struct work *w, bool while_reading)
{
    const pixcl_status cause = w->err.status;
    const bool unreadable = while_reading && (cause == PIXCL_ERR_IO || cause == PIXCL_ERR_FORMAT ||
                                              cause == PIXCL_ERR_LIMIT);
    w->pair->status = unreadable ? DIFF_UNREADABLE : DIFF_FAILED;
    /* The library names a file that it could not read or write, but knows of no pair. */
    const bool named = unreadable || cause == PIXCL_ERR_IO;
    char message[PATH_MAX + sizeof w->err.message];
    snprintf(message, sizeof message, "%s%s%s", named ? "" : w->pair->name, named ? "" : ": ",
             w->err.message);
    w->pair->error = cli_printable(message);
}

void diff_examine(const struct diff_run *run, struct diff_pair *pair)
{
    struct work w = {run, pair};
    const bool paired = pair->present[DIFF_BASELINE] && pair->present[DIFF_TEST];
    const bool read = paired ? compare_sides(&w) : check_lone_side(&w);
    if (!read || !write_pictures(&w) || !update_baseline(&w))
        record_trouble(&w, !read);
    pixcl_comparison_release(w.result);
    for (int side = 0; side < DIFF_SIDES; side++)
        pixcl_image_release(w.images[side]);
}
