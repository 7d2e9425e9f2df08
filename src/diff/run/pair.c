/* One pair: comparing it, writing its pictures, and updating its baseline. */
#include <stdlib.h>

#include "base/printable.h"
#include "base/text.h"
#include "codecs/folders/whole_file.h"
#include "diff/compare.h"
#include "diff/run/review.h"
#include "diff/run/run.h"
#include "engine/image.h"
#include "ops/files/load.h"
#include "ops/files/save.h"

static struct pxl_pair_size size_of(const pixcl_image *image)
{
    return image ? (struct pxl_pair_size){image->picture.width, image->picture.height}
                 : (struct pxl_pair_size){0};
}

static pixcl_status load(struct pxl_examination *e, enum pxl_diff_side side, pixcl_error *err)
{
    char *const *paths = e->pair->paths;
    pixcl_image **image = &e->images[side];
    if (e->diff->report)
        stat(paths[side], &e->seen[side]);
    /* Identical files are one image, which is still decoded, once, to find any damage. */
    if (side == PXL_TEST && e->images[PXL_BASELINE] &&
        pxl_same_bytes(paths[PXL_BASELINE], paths[PXL_TEST])) {
        *image = pxl_image_retain(e->images[PXL_BASELINE]);
    } else {
        struct pxl_builder b = pxl_context_builder(e->diff->workers);
        TRY(pxl_image_finish(e->diff->workers, &b, pxl_load_path(&b, paths[side]), image, err));
    }
    e->pair->sizes[side] = size_of(*image);
    return PIXCL_OK;
}

/* Of a file with several pictures, the one that the result is about is shown. */
static pixcl_status turn_to_page(struct pxl_examination *e, enum pxl_diff_side side,
                                 pixcl_error *err)
{
    pixcl_image *whole = e->images[side], **page = &e->images[side];
    pixcl_status status = PIXCL_OK;
    *page = NULL;
    if (e->result.page < e->result.page_counts[side]) {
        struct pxl_builder b = pxl_context_builder(whole->context);
        const pxl_picture picture = pxl_load_page(&b, whole->picture, e->result.page);
        status = pxl_image_finish(whole->context, &b, picture, page, err);
    }
    pxl_image_release(whole);
    e->pair->sizes[side] = size_of(*page);
    return status;
}

/* The report must not call pictures equal that differ in the ignored areas. */
static pixcl_status look_where_ignored(struct pxl_examination *e, pixcl_error *err)
{
    const bool looks_equal = !e->result.different && !e->result.different_pixels;
    if (!e->diff->report || !looks_equal || !e->pair->set->options.ignored.count ||
        e->images[PXL_BASELINE] == e->images[PXL_TEST])
        return PIXCL_OK;
    pixcl_comparison whole = {0};
    TRY(pxl_compare(e->images[PXL_BASELINE], e->images[PXL_TEST], &pxl_exact_options, &whole, err));
    e->pair->exhibit.differs_where_ignored = whole.different;
    return PIXCL_OK;
}

pixcl_status pxl_pair_conclude(struct pxl_examination *e, pixcl_error *err)
{
    struct pxl_pair *pair = e->pair;
    TRY(turn_to_page(e, PXL_BASELINE, err));
    TRY(turn_to_page(e, PXL_TEST, err));
    const pixcl_image *baseline = e->images[PXL_BASELINE], *test = e->images[PXL_TEST];
    const int *counts = e->result.page_counts;
    pair->is_retimed = baseline && test && PXL_MIN(counts[PXL_BASELINE], counts[PXL_TEST]) > 1 &&
                       pxl_play_differently(&baseline->picture, &test->picture);
    pair->result = e->result;
    pair->result.mask = pair->result.overlay = NULL;
    const struct pxl_pair_size old = pair->sizes[PXL_BASELINE], new = pair->sizes[PXL_TEST];
    pair->status = old.width != new.width || old.height != new.height ? PXL_PAIR_RESIZED
                   : pair->result.different                           ? PXL_PAIR_CHANGED
                                                                      : PXL_PAIR_SAME;
    return PIXCL_OK;
}

static pixcl_status compare_sides(struct pxl_examination *e, pixcl_error *err)
{
    TRY(load(e, PXL_BASELINE, err));
    TRY(load(e, PXL_TEST, err));
    TRY(pxl_compare(e->images[PXL_BASELINE], e->images[PXL_TEST], &e->pair->set->options,
                    &e->result, err));
    TRY(look_where_ignored(e, err));
    return pxl_pair_conclude(e, err);
}

/* Comparing the picture with itself decodes all of it, and so finds any damage. */
static pixcl_status check_lone_side(struct pxl_examination *e, pixcl_error *err)
{
    const enum pxl_diff_side side = e->pair->present[PXL_TEST] ? PXL_TEST : PXL_BASELINE;
    e->pair->status = side == PXL_TEST ? PXL_PAIR_ADDED : PXL_PAIR_REMOVED;
    TRY(load(e, side, err));
    TRY(pxl_compare(e->images[side], e->images[side], &pxl_exact_options, &e->result, err));
    return turn_to_page(e, side, err);
}

/* In a folder the picture takes the pair's name, as a PNG file. */
static pixcl_status save_drawing(const struct pxl_pair *pair, pixcl_image *image, const char *place,
                                 pixcl_error *err)
{
    const bool folders = pair->set->folders;
    if (!place || !image || (folders && pair->status == PXL_PAIR_SAME))
        return PIXCL_OK;
    char *path = pxl_pair_drawing_path(pair, place);
    if (!path)
        return pxl_out_of_memory(err);
    pixcl_status status = folders ? pxl_make_parents(path, err) : PIXCL_OK;
    if (status == PIXCL_OK)
        status = pxl_save(image, path, NULL, 0, err);
    free(path);
    return status;
}

static pixcl_status update_baseline(struct pxl_pair *pair, pixcl_error *err)
{
    if (!pair->set->update || pair->status == PXL_PAIR_SAME || pair->status == PXL_PAIR_REMOVED)
        return PIXCL_OK;
    if (pair->victim)
        return pxl_refuse_shared(pair->paths[PXL_BASELINE], pair->victim, err);
    struct pxl_blob file;
    TRY(pxl_read_file(pair->paths[PXL_TEST], &file, err));
    const pixcl_status status =
        pxl_place_file(pair->paths[PXL_BASELINE], file.bytes, file.size, err);
    pxl_blob_clear(&file);
    pair->updated = status == PIXCL_OK;
    return status;
}

static pixcl_status write_outputs(struct pxl_examination *e, pixcl_error *err)
{
    struct pxl_pair *pair = e->pair;
    TRY(save_drawing(pair, e->result.mask, pair->set->mask, err));
    TRY(save_drawing(pair, e->result.overlay, pair->set->output, err));
    const bool is_alone = e->diff->pair_count == 1 && !pair->set->folders;
    if (e->diff->report && (pair->status != PXL_PAIR_SAME || is_alone))
        TRY(pxl_pair_exhibit(e, err));
    return update_baseline(pair, err);
}

static void record_trouble(struct pxl_pair *pair, const pixcl_error *err, bool while_reading)
{
    const pixcl_status cause = err->status;
    const bool unreadable = while_reading && (cause == PIXCL_ERR_IO || cause == PIXCL_ERR_FORMAT ||
                                              cause == PIXCL_ERR_LIMIT);
    pair->status = unreadable ? PXL_PAIR_UNREADABLE : PXL_PAIR_FAILED;
    /* A file that could not be read or written is named already, but no pair is. */
    const bool named = unreadable || cause == PIXCL_ERR_IO;
    char message[PATH_MAX + sizeof err->message];
    pxl_format(message, sizeof message, "%s%s%s", named ? "" : pair->name, named ? "" : ": ",
               err->message);
    pair->error = pxl_printable(message);
}

void pxl_examination_end(struct pxl_examination *e)
{
    pxl_image_release(e->result.mask);
    pxl_image_release(e->result.overlay);
    for (int side = 0; side < PXL_SIDES; side++)
        pxl_image_release(e->images[side]);
}

void pxl_pair_examine(const pixcl_diff *diff, struct pxl_pair *pair)
{
    struct pxl_examination e = {diff, pair};
    pixcl_error err;
    const bool paired = pair->present[PXL_BASELINE] && pair->present[PXL_TEST];
    const bool read = (paired ? compare_sides(&e, &err) : check_lone_side(&e, &err)) == PIXCL_OK;
    if (!read || write_outputs(&e, &err) != PIXCL_OK)
        record_trouble(pair, &err, !read);
    pxl_examination_end(&e);
}
