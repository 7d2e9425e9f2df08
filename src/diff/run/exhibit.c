/* What the report keeps of a pair: the pixels that were compared, and the file to accept. */
#include "base/bytes.h"
#include "codecs/folders/whole_file.h"
#include "color/profile.h"
#include "diff/run/run.h"
#include "engine/image.h"
#include "ops/files/save.h"

enum { SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12 };

/* Whether the file is a PNG with no chunk that has a browser change its colours, turn it or play
 * it. */
static bool is_bare_png(struct pxl_blob file)
{
    static const char harmless[][5] = {"IHDR", "PLTE", "tRNS", "IDAT", "IEND", "sRGB", "sBIT",
                                       "bKGD", "pHYs", "tIME", "tEXt", "zTXt", "iTXt"};
    if (!pxl_blob_starts(file, "\x89PNG", 4))
        return false;
    for (struct pxl_blob rest = pxl_blob_after(file, SIGNATURE_BYTES); rest.size >= CHUNK_OVERHEAD;
         rest = pxl_blob_after(rest, CHUNK_OVERHEAD + (size_t)pxl_get_be32(rest.bytes))) {
        bool is_harmless = false;
        for (int i = 0; i < COUNT(harmless); i++)
            is_harmless |= memcmp(rest.bytes + 4, harmless[i], 4) == 0;
        if (!is_harmless)
            return false;
    }
    return true;
}

/* Whether what was compared of a side is what its file stores. */
static bool is_as_stored(const struct pxl_examination *e, enum pxl_diff_side side)
{
    for (int each = 0; each < PXL_SIDES; each++)
        if (e->images[each] && pxl_tags_of(&e->images[each]->picture)->icc.size)
            return false;
    const struct pxl_tags *tags = pxl_tags_of(&e->images[side]->picture);
    return !tags->exif.size && !tags->xmp.size;
}

static pixcl_status store_image(const struct pxl_examination *e, enum pxl_stored_kind kind,
                                pixcl_image *image, pixcl_error *err)
{
    struct pxl_blob file = {0};
    pixcl_status status = pxl_encode(image, "png", NULL, 0, &file, err);
    if (status == PIXCL_OK)
        status = pxl_store(e->diff->report, kind, file, &e->pair->exhibit.stored[kind], err);
    pxl_blob_clear(&file);
    return status;
}

/* In the profile that both sides were seen in, with no tag that would have a browser convert it. */
static pixcl_status store_pixels(const struct pxl_examination *e, enum pxl_diff_side side,
                                 pixcl_error *err)
{
    pixcl_context *context = e->diff->workers;
    struct pxl_builder b = pxl_context_builder(context);
    pxl_picture sides[PXL_SIDES];
    for (int each = 0; each < PXL_SIDES; each++)
        sides[each] = e->images[e->images[each] ? each : (int)side]->picture;
    pxl_match_widest_profile(&b, sides);
    pixcl_image *bare;
    TRY(pxl_image_finish(context, &b, pxl_tagged(&b, sides[side], &(struct pxl_tags){0}), &bare,
                         err));
    const pixcl_status status = store_image(e, (enum pxl_stored_kind)side, bare, err);
    pxl_image_release(bare);
    return status;
}

/* Leaves `file` empty for a stream, or for a file that is no longer the one that was compared. */
static pixcl_status read_compared(const struct pxl_examination *e, enum pxl_diff_side side,
                                  struct pxl_blob *file, pixcl_error *err)
{
    const struct stat *then = &e->seen[side];
    struct stat now;
    if (pxl_read_file(e->pair->paths[side], file, NULL) == PIXCL_ERR_MEMORY)
        return pxl_out_of_memory(err);
    if (stat(e->pair->paths[side], &now) != 0 || now.st_ino != then->st_ino ||
        now.st_size != then->st_size ||
        memcmp(&now.st_mtim, &then->st_mtim, sizeof now.st_mtim) != 0)
        pxl_blob_clear(file);
    return PIXCL_OK;
}

static pixcl_status store_side(const struct pxl_examination *e, enum pxl_diff_side side,
                               struct pxl_blob file, pixcl_error *err)
{
    struct pxl_exhibit *exhibit = &e->pair->exhibit;
    const char *report = e->diff->report;
    const bool shows_file = e->images[side] && is_bare_png(file) && is_as_stored(e, side);
    if (shows_file)
        TRY(pxl_store(report, (enum pxl_stored_kind)side, file, &exhibit->stored[side], err));
    else if (e->images[side])
        TRY(store_pixels(e, side, err));

    const struct pxl_diff_set *set = e->pair->set;
    if (!file.size || !set->is_copyable || e->pair->status == PXL_PAIR_SAME)
        return PIXCL_OK;
    exhibit->files[side] = pxl_digest_of(file.bytes, file.size);
    if (side == PXL_BASELINE || shows_file || set->update)
        return PIXCL_OK;
    return pxl_store(report, PXL_STORED_ORIGINAL, file, &exhibit->stored[PXL_STORED_ORIGINAL], err);
}

pixcl_status pxl_pair_exhibit(const struct pxl_examination *e, pixcl_error *err)
{
    for (enum pxl_diff_side side = PXL_BASELINE; side < PXL_SIDES; side++) {
        if (!e->pair->present[side])
            continue;
        struct pxl_blob file;
        TRY(read_compared(e, side, &file, err));
        const pixcl_status status = store_side(e, side, file, err);
        pxl_blob_clear(&file);
        TRY(status);
    }
    if (!e->result.overlay)
        return PIXCL_OK;
    TRY(store_image(e, PXL_STORED_OVERLAY, e->result.overlay, err));
    return pxl_find_changed_areas(&e->result, &e->pair->exhibit.areas, err);
}
