#include "codecs/avif/track.h"

#include <math.h>

#include "base/bytes.h"
#include "codecs/heif/items.h"

enum { REPEATS = 1 }; /* a flag of an edit list */

/* The field of a header that follows its two dates and `skipped` more bytes. */
static struct pxl_blob after_dates(struct pxl_blob header, size_t skipped, bool is_time)
{
    struct pxl_fields fields = {header};
    const size_t time_size = pxl_take_version(&fields) ? 8 : 4;
    pxl_take_bytes(&fields, 2 * time_size + skipped);
    return pxl_take_bytes(&fields, is_time ? time_size : 4);
}

static struct pxl_blob duration_of(const char *type, struct pxl_blob header)
{
    return after_dates(header, strcmp(type, "tkhd") == 0 ? 8 : 4, true);
}

static double number_in(struct pxl_blob field)
{
    return (double)pxl_get_wide(field.bytes, (int)field.size, true);
}

/* A track repeats its edit list for as long as it lasts. With no list, browsers play it for ever.
 */
static int plays_of(struct pxl_blob track)
{
    struct pxl_fields list = {pxl_find_box(track, "edts/elst")};
    const uint64_t version_and_flags = pxl_take_field(&list, 4);
    pxl_take_field(&list, 4); /* its entries */
    const double once = (double)pxl_take_field(&list, version_and_flags >> 24 ? 8 : 4);
    if (list.overran)
        return 0;
    if (!(version_and_flags & REPEATS))
        return 1;
    const struct pxl_blob duration = duration_of("tkhd", pxl_find_box(track, "tkhd"));
    const double plays = once ? ceil(number_in(duration) / once) : 0;
    const bool is_endless = duration.size == 4 && number_in(duration) == UINT32_MAX;
    return is_endless || plays > INT32_MAX ? 0 : (int)plays;
}

static bool shows_pictures(const struct pxl_box *box)
{
    const struct pxl_blob handler = pxl_blob_after(pxl_find_box(box->body, "mdia/hdlr"), 8);
    return pxl_box_is(box, "trak") && !pxl_find_box(box->body, "tref/auxl").bytes &&
           (pxl_blob_starts(handler, "pict", 4) || pxl_blob_starts(handler, "vide", 4));
}

static pixcl_status list_frames(struct pxl_blob track, struct pxl_pages *pages, pixcl_error *err)
{
    const double rate = number_in(after_dates(pxl_find_box(track, "mdia/mdhd"), 0, false));
    struct pxl_fields runs = {pxl_find_box(track, "mdia/minf/stbl/stts")};
    pxl_take_version(&runs);
    for (uint64_t left = pxl_take_field(&runs, 4); left && !runs.overran; left--) {
        uint64_t frames = pxl_take_field(&runs, 4);
        const double ticks = (double)pxl_take_field(&runs, 4), delay = rate ? ticks / rate : 0;
        for (; frames; frames--)
            TRY(pxl_pages_add(pages, (struct pxl_page){(uint64_t)pages->count, .delay = delay},
                              err));
    }
    pages->is_sequence = true;
    pages->plays = plays_of(track);
    return runs.overran || !pages->count ? pxl_bad_heif(err, "its frames have no times") : PIXCL_OK;
}

pixcl_status pxl_list_track(struct pxl_blob movie, struct pxl_pages *pages, pixcl_error *err)
{
    struct pxl_fields boxes = {movie};
    for (struct pxl_box box; pxl_take_box(&boxes, &box);)
        if (shows_pictures(&box))
            return list_frames(box.body, pages, err);
    return boxes.overran ? pxl_bad_heif(err, "its tracks are cut short") : PIXCL_OK;
}

static void put_edit_list(struct pxl_text *out, uint64_t ticks, int plays)
{
    enum { VERSION = 1 << 24, FULL_SPEED = 1 << 16 };
    const size_t edts = pxl_begin_box(out, "edts"), elst = pxl_begin_box(out, "elst");
    pxl_put_field(out, 4, VERSION | (plays > 1 ? REPEATS : 0));
    pxl_put_field(out, 4, 1); /* entry */
    pxl_put_field(out, 8, ticks);
    pxl_put_field(out, 8, 0); /* its start */
    pxl_put_field(out, 4, FULL_SPEED);
    pxl_end_box(out, elst);
    pxl_end_box(out, edts);
}

static void copy_box(struct pxl_text *out, const struct pxl_box *box, uint64_t ticks, int plays)
{
    if (pxl_box_is(box, "mvhd") || pxl_box_is(box, "tkhd")) {
        const struct pxl_blob duration = duration_of(box->type, box->body);
        pxl_put_number(duration.bytes, (int)duration.size, true, ticks * (uint64_t)plays);
    }
    pxl_put_box(out, box->type, box->body.bytes, box->body.size);
    if (pxl_box_is(box, "tkhd"))
        put_edit_list(out, ticks, plays);
}

static void copy_track(struct pxl_text *out, struct pxl_fields boxes, uint64_t ticks, int plays)
{
    const size_t mark = pxl_begin_box(out, "trak");
    for (struct pxl_box box; pxl_take_box(&boxes, &box);)
        copy_box(out, &box, ticks, plays);
    pxl_end_box(out, mark);
}

void pxl_set_plays(struct pxl_blob file, uint64_t ticks, int plays, struct pxl_text *tail)
{
    const struct pxl_blob movie = pxl_find_box(file, "moov");
    if (!movie.size)
        return;
    const size_t mark = pxl_begin_box(tail, "moov");
    struct pxl_fields boxes = {movie};
    for (struct pxl_box box; pxl_take_box(&boxes, &box);) {
        if (pxl_box_is(&box, "trak"))
            copy_track(tail, (struct pxl_fields){box.body}, ticks, plays);
        else
            copy_box(tail, &box, ticks, plays);
    }
    pxl_end_box(tail, mark);
    memset(movie.bytes, 0, movie.size);
    memcpy(movie.bytes - 4, (const char[]){'f', 'r', 'e', 'e'}, 4);
}
