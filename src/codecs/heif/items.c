#include "codecs/heif/items.h"

#include <stdlib.h>

#include "base/bytes.h"

enum { IN_FILE, IN_META }; /* an item's methods */
enum { VERSION_BYTES = 4, LEAST_BOX_BYTES = 8 };

static int by_id(const void *a, const void *b)
{
    const struct pxl_heif_item *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static struct pxl_heif_item *item_of(const struct pxl_heif *file, uint64_t id)
{
    return bsearch(&(struct pxl_heif_item){(uint32_t)id}, file->items, file->item_count,
                   sizeof *file->items, by_id);
}

const struct pxl_heif_item *pxl_heif_item(const struct pxl_heif *file, uint64_t id)
{
    return item_of(file, id);
}

/* From a list of numbers of one size; 0 past its end. */
static uint64_t entry(struct pxl_blob list, size_t index, int size)
{
    return pxl_take_field(&(struct pxl_fields){pxl_blob_after(list, index * (size_t)size)}, size);
}

const struct pxl_heif_item *pxl_heif_input(const struct pxl_heif *file,
                                           const struct pxl_heif_item *item, size_t index)
{
    return index * (size_t)file->id_size < item->inputs.size
               ? item_of(file, entry(item->inputs, index, file->id_size))
               : NULL;
}

const struct pxl_box *pxl_heif_property(const struct pxl_heif *file,
                                        const struct pxl_heif_item *item, size_t index)
{
    static const struct pxl_box blank;
    if (index * (size_t)item->property_size >= item->properties.size)
        return NULL;
    const uint64_t essential = 1u << (8 * item->property_size - 1);
    const uint64_t number = entry(item->properties, index, item->property_size) & ~essential;
    return number && number <= file->property_count ? &file->properties[number - 1] : &blank;
}

struct pxl_blob pxl_heif_find(const struct pxl_heif *file, const struct pxl_heif_item *item,
                              const char *type, const char *start)
{
    const struct pxl_box *box;
    for (size_t i = 0; (box = pxl_heif_property(file, item, i)); i++)
        if (pxl_box_is(box, type) && box->body.size &&
            pxl_blob_starts(box->body, start, strlen(start)))
            return box->body;
    return (struct pxl_blob){0};
}

static struct pxl_blob in_meta(const struct pxl_heif *file, const char *path)
{
    return pxl_find_box(pxl_blob_after(file->meta, VERSION_BYTES), path);
}

/* Copies an item's bytes to `to`, unless that is NULL, and counts them. */
static pixcl_status gather(const struct pxl_heif *file, const struct pxl_heif_item *item,
                           uint8_t *to, uint64_t *size, pixcl_error *err)
{
    const struct pxl_blob own = item->method == IN_META ? in_meta(file, "idat") : file->meta;
    const uint64_t end = item->method == IN_META ? own.size : pxl_input_size(file->input);
    *size = 0;
    for (struct pxl_fields fields = {item->extents}; fields.rest.size;) {
        pxl_take_field(&fields, file->index_size);
        const uint64_t offset = item->base + pxl_take_field(&fields, file->offset_size);
        const uint64_t given = pxl_take_field(&fields, file->length_size);
        const uint64_t length = given ? given : end - offset;
        if (offset > end || length > end - offset || length > end - *size)
            return pxl_truncated(err);
        if (to && length && item->method == IN_META)
            memcpy(to + *size, own.bytes + offset, length);
        else if (to)
            TRY(pxl_input_read(file->input, offset, to + *size, length, err));
        *size += length;
    }
    return PIXCL_OK;
}

pixcl_status pxl_heif_read(const struct pxl_heif *file, const struct pxl_heif_item *item,
                           struct pxl_blob *data, pixcl_error *err)
{
    uint64_t size;
    if (item->method > IN_META)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "items that lie in others are not supported");
    TRY(gather(file, item, NULL, &size, err));
    pxl_blob_clear(data);
    *data = (struct pxl_blob){malloc(size + 1), size};
    return data->bytes ? gather(file, item, data->bytes, &size, err) : pxl_out_of_memory(err);
}

static pixcl_status parse_items(struct pxl_heif *file, pixcl_error *err)
{
    enum { HIDDEN = 1, LEAST_ENTRY_BYTES = 20 };
    struct pxl_fields list = {in_meta(file, "iinf")};
    pxl_take_field(&list, pxl_take_version(&list) ? 4 : 2);
    const size_t most = list.rest.size / LEAST_ENTRY_BYTES;
    file->items = PXL_NEW(&file->arena, struct pxl_heif_item, most + 1);
    if (!file->items)
        return pxl_out_of_memory(err);
    for (struct pxl_box box; file->item_count < most && pxl_take_box(&list, &box);) {
        struct pxl_heif_item *item = &file->items[file->item_count++];
        struct pxl_fields fields = {box.body};
        const uint64_t version_and_flags = pxl_take_field(&fields, VERSION_BYTES);
        item->id = (uint32_t)pxl_take_field(&fields, version_and_flags >> 24 > 2 ? 4 : 2);
        pxl_take_field(&fields, 2); /* its protection */
        pxl_put_be32((uint8_t *)item->type, (uint32_t)pxl_take_field(&fields, 4));
        item->is_helper = version_and_flags & HIDDEN;
        item->is_xmp = pxl_heif_is(item, "mime") && pxl_blob_holds(fields.rest, "rdf+xml");
    }
    qsort(file->items, file->item_count, sizeof *file->items, by_id);
    return list.overran ? pxl_bad_heif(err, "it has no list of items") : PIXCL_OK;
}

static pixcl_status parse_locations(struct pxl_heif *file, pixcl_error *err)
{
    struct pxl_fields fields = {in_meta(file, "iloc")};
    const int version = pxl_take_version(&fields), id_size = version < 2 ? 2 : 4;
    const int sizes = (int)pxl_take_field(&fields, 2), base_size = sizes >> 4 & 15;
    file->offset_size = sizes >> 12;
    file->length_size = sizes >> 8 & 15;
    file->index_size = version ? sizes & 15 : 0;
    const int extent_size = file->index_size + file->offset_size + file->length_size;
    for (uint64_t left = pxl_take_field(&fields, id_size); left && !fields.overran; left--) {
        struct pxl_heif_item unlisted, *item = item_of(file, pxl_take_field(&fields, id_size));
        item = item ? item : &unlisted;
        item->method = version ? (int)pxl_take_field(&fields, 2) & 15 : IN_FILE;
        pxl_take_field(&fields, 2); /* the file that it is in */
        item->base = pxl_take_field(&fields, base_size);
        item->extents = pxl_take_bytes(&fields, pxl_take_field(&fields, 2) * (size_t)extent_size);
        if (item->method == IN_FILE)
            TRY(gather(file, item, NULL, &(uint64_t){0}, err));
    }
    return fields.overran ? pxl_bad_heif(err, "it does not say where its items are") : PIXCL_OK;
}

static bool associate(struct pxl_heif *file, struct pxl_fields fields)
{
    enum { WIDE_ENTRIES = 1 };
    const uint64_t version_and_flags = pxl_take_field(&fields, VERSION_BYTES);
    const int id_size = version_and_flags >> 24 ? 4 : 2;
    const int size = version_and_flags & WIDE_ENTRIES ? 2 : 1;
    for (uint64_t left = pxl_take_field(&fields, 4); left && !fields.overran; left--) {
        struct pxl_heif_item *item = item_of(file, pxl_take_field(&fields, id_size));
        const struct pxl_blob list =
            pxl_take_bytes(&fields, pxl_take_field(&fields, 1) * (size_t)size);
        if (item) {
            item->properties = list;
            item->property_size = size;
        }
    }
    return !fields.overran;
}

static pixcl_status parse_properties(struct pxl_heif *file, pixcl_error *err)
{
    enum { MOST_PROPERTIES = 1 << 15 };
    struct pxl_fields boxes = {in_meta(file, "iprp")}, list = {in_meta(file, "iprp/ipco")};
    const size_t most = PXL_MIN(list.rest.size / LEAST_BOX_BYTES, MOST_PROPERTIES);
    file->properties = PXL_NEW(&file->arena, struct pxl_box, most + 1);
    if (!file->properties)
        return pxl_out_of_memory(err);
    while (file->property_count < most &&
           pxl_take_box(&list, &file->properties[file->property_count]))
        file->property_count++;
    bool is_sound = !list.overran;
    for (struct pxl_box box; pxl_take_box(&boxes, &box);)
        is_sound &= !pxl_box_is(&box, "ipma") || associate(file, (struct pxl_fields){box.body});
    return is_sound && !boxes.overran ? PIXCL_OK
                                      : pxl_bad_heif(err, "its properties are cut short");
}

static bool is_alpha(const struct pxl_heif *file, const struct pxl_heif_item *item)
{
    const struct pxl_blob kind = pxl_heif_find(file, item, "auxC", "");
    return pxl_blob_holds(kind, ":2015:auxid:1") || pxl_blob_holds(kind, ":auxiliary:alpha");
}

static void link_items(const struct pxl_heif *file, const struct pxl_box *box,
                       struct pxl_heif_item *from, struct pxl_blob targets)
{
    const bool describes = pxl_box_is(box, "cdsc"), derives = pxl_box_is(box, "dimg");
    const bool gives_alpha = pxl_box_is(box, "auxl") && is_alpha(file, from);
    from->is_helper |= pxl_box_is(box, "auxl") || pxl_box_is(box, "thmb");
    from->is_premultiplied |= pxl_box_is(box, "prem");
    if (derives)
        from->inputs = targets;
    for (size_t i = 0; i < targets.size / (size_t)file->id_size; i++) {
        struct pxl_heif_item *to = item_of(file, entry(targets, i, file->id_size));
        if (!to)
            continue;
        /* A tone map's inputs are a picture and its gain map. */
        to->is_helper |= derives && (pxl_heif_is(from, "grid") || (pxl_heif_is(from, "tmap") && i));
        if (gives_alpha && !to->alpha)
            to->alpha = from;
        if (describes && pxl_heif_is(from, "Exif") && !to->exif)
            to->exif = from;
        if (describes && from->is_xmp && !to->xmp)
            to->xmp = from;
    }
}

static pixcl_status parse_references(struct pxl_heif *file, pixcl_error *err)
{
    struct pxl_fields list = {in_meta(file, "iref")};
    file->id_size = list.rest.size && pxl_take_version(&list) ? 4 : 2;
    for (struct pxl_box box; pxl_take_box(&list, &box);) {
        struct pxl_fields fields = {box.body};
        struct pxl_heif_item *from = item_of(file, pxl_take_field(&fields, file->id_size));
        const struct pxl_blob targets =
            pxl_take_bytes(&fields, pxl_take_field(&fields, 2) * (size_t)file->id_size);
        list.overran |= fields.overran;
        if (from)
            link_items(file, &box, from, targets);
    }
    return list.overran ? pxl_bad_heif(err, "its references are cut short") : PIXCL_OK;
}

static pixcl_status find_primary(struct pxl_heif *file, pixcl_error *err)
{
    struct pxl_fields fields = {in_meta(file, "pitm")};
    const int size = pxl_take_version(&fields) ? 4 : 2;
    file->primary_id = pxl_take_bytes(&fields, (size_t)size);
    file->primary = fields.overran ? NULL : item_of(file, entry(file->primary_id, 0, size));
    if (file->primary && pxl_heif_is(file->primary, "tmap"))
        file->primary = pxl_heif_input(file, file->primary, 0);
    return file->primary ? PIXCL_OK : pxl_bad_heif(err, "it has no primary picture");
}

pixcl_status pxl_heif_open(struct pxl_heif *file, const struct pxl_input *input, pixcl_error *err)
{
    uint64_t end = 0;
    file->input = input;
    TRY(pxl_read_box(input, &end, "meta", &file->meta, err));
    file->meta_offset = end - file->meta.size;
    TRY(parse_items(file, err));
    TRY(parse_locations(file, err));
    TRY(parse_properties(file, err));
    TRY(parse_references(file, err));
    return find_primary(file, err);
}

void pxl_heif_free(struct pxl_heif *file)
{
    pxl_arena_free(&file->arena);
    pxl_blob_clear(&file->meta);
}

pixcl_status pxl_heif_list(const struct pxl_heif *file, struct pxl_pages *pages, pixcl_error *err)
{
    TRY(pxl_pages_add(pages, (struct pxl_page){file->primary->id}, err));
    for (size_t i = 0; i < file->item_count; i++) {
        const struct pxl_heif_item *item = &file->items[i];
        const bool is_picture = pxl_heif_find(file, item, "ispe", "").size;
        if (is_picture && item != file->primary && !item->is_helper && !pxl_heif_is(item, "tmap"))
            TRY(pxl_pages_add(pages, (struct pxl_page){item->id}, err));
    }
    return PIXCL_OK;
}
