#include "codecs/tags/photoshop.h"

#include "base/bytes.h"

enum { CAPTION = 0x3f0, IPTC = 0x404, COPYRIGHTED = 0x40a, URL = 0x40b, IPTC_DIGEST = 0x425 };
enum { FIRST_PATH = 0x7d0, CLIPPING_PATH = 0xbb7 };
enum { SIGNATURE_BYTES = 4, NAME_AT = 6, DATASET = 0x1c, DATASET_HEAD_BYTES = 5 };

struct resource {
    unsigned id;
    struct pxl_blob name; /* its length, its letters, and a byte to make them even */
    struct pxl_blob data;
};

static bool next_resource(struct pxl_blob *rest, struct resource *resource)
{
    if (rest->size <= NAME_AT || !pxl_blob_starts(*rest, "8BIM", SIGNATURE_BYTES))
        return false;
    const size_t name_size = (rest->bytes[NAME_AT] + 2u) & ~1u, data_at = NAME_AT + name_size + 4;
    if (data_at > rest->size)
        return false;
    const size_t size = pxl_get_be32(rest->bytes + data_at - 4);
    if (size > rest->size - data_at)
        return false;
    *resource = (struct resource){pxl_get_number(rest->bytes + SIGNATURE_BYTES, 2, true),
                                  {rest->bytes + NAME_AT, name_size},
                                  {rest->bytes + data_at, size}};
    *rest = pxl_blob_after(*rest, data_at + size + size % 2);
    return true;
}

static pixcl_status add_resource(struct pxl_blob *resources, struct resource resource,
                                 pixcl_error *err)
{
    uint8_t head[NAME_AT] = "8BIM", size[4];
    pxl_put_number(head + SIGNATURE_BYTES, 2, true, resource.id);
    pxl_put_be32(size, (uint32_t)resource.data.size);
    TRY(pxl_blob_append(resources, head, sizeof head, err));
    TRY(pxl_blob_append(resources, resource.name.bytes, resource.name.size, err));
    TRY(pxl_blob_append(resources, size, sizeof size, err));
    TRY(pxl_blob_append(resources, resource.data.bytes, resource.data.size, err));
    return pxl_blob_append(resources, "", resource.data.size % 2, err);
}

struct pxl_blob pxl_photoshop_iptc(struct pxl_blob resources)
{
    for (struct resource resource; next_resource(&resources, &resource);)
        if (resource.id == IPTC)
            return resource.data;
    return (struct pxl_blob){0};
}

pixcl_status pxl_photoshop_add(struct pxl_blob *resources, struct pxl_blob more, pixcl_error *err)
{
    const bool has_iptc = pxl_photoshop_iptc(*resources).size > 0;
    if (more.size && more.bytes[0] == DATASET && !has_iptc)
        return add_resource(resources, (struct resource){IPTC, {(uint8_t[2]){0}, 2}, more}, err);
    for (struct resource resource; next_resource(&more, &resource);)
        if (resource.id != IPTC || !has_iptc)
            TRY(add_resource(resources, resource, err));
    return PIXCL_OK;
}

/* The size of the dataset that `rest` starts with, or 0. A long one has its length after the head.
 */
static size_t dataset_size(struct pxl_blob rest)
{
    if (rest.size < DATASET_HEAD_BYTES || rest.bytes[0] != DATASET)
        return 0;
    const size_t field = pxl_get_number(rest.bytes + 3, 2, true),
                 extra = field & 0x8000 ? field - 0x8000 : 0;
    if (extra > 4 || DATASET_HEAD_BYTES + extra > rest.size)
        return 0;
    const size_t length =
        field & 0x8000 ? pxl_get_number(rest.bytes + DATASET_HEAD_BYTES, (int)extra, true) : field;
    return DATASET_HEAD_BYTES + extra + length <= rest.size ? DATASET_HEAD_BYTES + extra + length
                                                            : 0;
}

bool pxl_iptc_next(struct pxl_blob *rest, struct pxl_dataset *dataset)
{
    const struct pxl_blob whole = {rest->bytes, dataset_size(*rest)};
    if (!whole.size)
        return false;
    const size_t head = DATASET_HEAD_BYTES + (whole.bytes[3] & 0x80 ? whole.bytes[4] : 0);
    *dataset = (struct pxl_dataset){whole.bytes[1], whole.bytes[2], pxl_blob_after(whole, head)};
    *rest = pxl_blob_after(*rest, whole.size);
    return true;
}

pixcl_status pxl_photoshop_set_iptc(struct pxl_blob *resources, struct pxl_blob iptc,
                                    pixcl_error *err)
{
    struct pxl_blob old = *resources, rest = old;
    *resources = (struct pxl_blob){0};
    pixcl_status status = pxl_photoshop_add(resources, iptc, err);
    for (struct resource resource; status == PIXCL_OK && next_resource(&rest, &resource);)
        if (resource.id != IPTC && resource.id != IPTC_DIGEST)
            status = add_resource(resources, resource, err);
    pxl_blob_clear(&old);
    return status;
}

static bool is_padding(struct pxl_blob rest)
{
    while (rest.size && !*rest.bytes)
        rest = pxl_blob_after(rest, 1);
    return rest.size == 0;
}

bool pxl_photoshop_is_sound(struct pxl_blob resources)
{
    bool has_any = false;
    for (struct resource resource; next_resource(&resources, &resource);)
        has_any = true;
    return has_any && is_padding(resources);
}

bool pxl_iptc_is_sound(struct pxl_blob iptc)
{
    const bool has_any = dataset_size(iptc) > 0;
    for (size_t size; (size = dataset_size(iptc));)
        iptc = pxl_blob_after(iptc, size);
    return has_any && is_padding(iptc);
}

struct pxl_blob pxl_iptc_filter(struct pxl_blob iptc,
                                bool (*stays)(unsigned record, unsigned number))
{
    struct pxl_blob kept = {iptc.bytes};
    for (size_t size; (size = dataset_size(iptc)); iptc = pxl_blob_after(iptc, size)) {
        if (stays(iptc.bytes[1], iptc.bytes[2])) {
            memmove(kept.bytes + kept.size, iptc.bytes, size);
            kept.size += size;
        }
    }
    return kept;
}

/* Records 1 and 2 are text, but for a rasterised caption and a preview. The others describe and
 * hold a picture. */
static bool is_text(unsigned record, unsigned number)
{
    enum { RASTERISED_CAPTION = 125, FIRST_PREVIEW = 200, LAST_PREVIEW = 202 };
    return record == 1 || (record == 2 && number != RASTERISED_CAPTION &&
                           (number < FIRST_PREVIEW || number > LAST_PREVIEW));
}

pixcl_status pxl_photoshop_refresh(struct pxl_blob *resources, const struct pxl_facts *facts,
                                   pixcl_error *err)
{
    const bool paths_fit = !(facts->reframing & (PXL_TURNED | PXL_CUT));
    struct pxl_blob old = *resources, rest = old;
    *resources = (struct pxl_blob){0};
    pixcl_status status = PIXCL_OK;
    for (struct resource resource; status == PIXCL_OK && next_resource(&rest, &resource);) {
        const unsigned id = resource.id;
        if (id == IPTC)
            resource.data = pxl_iptc_filter(resource.data, is_text);
        if (id == CAPTION || id == IPTC || id == COPYRIGHTED || id == URL || id == IPTC_DIGEST ||
            (id >= FIRST_PATH && id <= CLIPPING_PATH && paths_fit))
            status = add_resource(resources, resource, err);
    }
    pxl_blob_clear(&old);
    return status;
}
