/* Tags in a JPEG's segments, across which a large one is split. */
#include <lcms2_plugin.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/jpeg/markers.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tags/xmp.h"

enum { SEGMENT_BYTES = 65533, MOST_PROFILE_PARTS = 255, DIGEST_DIGITS = 32 };

static const char exif_label[] = "Exif\0";
static const char xmp_label[] = "http://ns.adobe.com/xap/1.0/";
static const char photoshop_label[] = "Photoshop 3.0";
/* The part's number and how many there are follow. */
static const char icc_label[] = "ICC_PROFILE";
/* The whole's digest and size, and the part's offset, follow. */
static const char extension_label[] = "http://ns.adobe.com/xmp/extension/";
enum { EXTENSION_HEAD_BYTES = DIGEST_DIGITS + 8 };

struct parts {
    struct pxl_tags *tags;
    struct pxl_blob photoshop, extension, icc[MOST_PROFILE_PARTS + 1];
    int icc_count;
    size_t seen; /* bytes */
};

/* Moves `*data` past the label, if it starts with that. */
static bool has_label(struct pxl_blob *data, const char *label, size_t size)
{
    const bool found = pxl_blob_starts(*data, label, size);
    *data = pxl_blob_after(*data, found ? size : 0);
    return found;
}

/* A second EXIF with a header of its own is a stale copy, and one without goes on from the first.
 */
static pixcl_status take_exif(struct pxl_blob *exif, struct pxl_blob data, pixcl_error *err)
{
    const bool starts = pxl_blob_starts(data, "II*", 4) || pxl_blob_starts(data, "MM\0*", 4);
    return exif->size && starts ? PIXCL_OK : pxl_blob_append(exif, data.bytes, data.size, err);
}

static pixcl_status take_extension(struct pxl_blob *extension, struct pxl_blob data,
                                   pixcl_error *err)
{
    if (data.size <= EXTENSION_HEAD_BYTES ||
        pxl_get_be32(data.bytes + DIGEST_DIGITS + 4) != extension->size)
        return PIXCL_OK;
    data = pxl_blob_after(data, EXTENSION_HEAD_BYTES);
    return pxl_blob_append(extension, data.bytes, data.size, err);
}

static pixcl_status take_segment(void *user, const struct pxl_segment *segment, pixcl_error *err)
{
    struct parts *parts = user;
    struct pxl_tags *tags = parts->tags;
    struct pxl_blob data = segment->data;
    parts->seen += data.size;
    const int code = parts->seen <= PXL_MAX_TAG_BYTES ? segment->code : 0;
    if (code == PXL_JPEG_COMMENT)
        return pxl_list_add(&tags->texts, "Comment", data, err);
    if (code == PXL_JPEG_APP1 && has_label(&data, exif_label, sizeof exif_label))
        return take_exif(&tags->exif, data, err);
    if (code == PXL_JPEG_APP1 && !tags->xmp.size && has_label(&data, xmp_label, sizeof xmp_label))
        return pxl_blob_set(&tags->xmp, data.bytes, data.size, err);
    if (code == PXL_JPEG_APP1 && has_label(&data, extension_label, sizeof extension_label))
        return take_extension(&parts->extension, data, err);
    if (code == PXL_JPEG_APP13 && has_label(&data, photoshop_label, sizeof photoshop_label))
        return pxl_blob_append(&parts->photoshop, data.bytes, data.size, err);
    if (code != PXL_JPEG_APP2 || !has_label(&data, icc_label, sizeof icc_label) || data.size <= 2)
        return PIXCL_OK;
    parts->icc_count = PXL_MAX(parts->icc_count, PXL_MAX(data.bytes[1], 1));
    struct pxl_blob *part = &parts->icc[data.bytes[0]];
    return part->size ? PIXCL_OK : pxl_blob_set(part, data.bytes + 2, data.size - 2, err);
}

static pixcl_status join_parts(const struct parts *parts, struct pxl_header *header,
                               pixcl_error *err)
{
    struct pxl_tags *tags = parts->tags;
    for (int i = 1; i <= parts->icc_count && !header->warning; i++) {
        TRY(pxl_blob_append(&tags->icc, parts->icc[i].bytes, parts->icc[i].size, err));
        if (!parts->icc[i].size) {
            header->warning = "a part of its colour profile is missing, so that is ignored";
            pxl_blob_clear(&tags->icc);
        }
    }
    if (parts->extension.size && pxl_blob_holds(tags->xmp, "HasExtendedXMP"))
        TRY(pxl_xmp_merge(&tags->xmp, parts->extension, err));
    return pxl_photoshop_add(&tags->photoshop, parts->photoshop, err);
}

pixcl_status pxl_jpeg_read_tags(const struct pxl_input *input, uint64_t offset,
                                struct pxl_header *header, pixcl_error *err)
{
    struct parts parts = {&header->tags};
    pixcl_status status = pxl_jpeg_each_segment(input, offset, take_segment, &parts, err);
    if (status == PIXCL_OK)
        status = join_parts(&parts, header, err);
    pxl_blob_clear(&parts.photoshop);
    pxl_blob_clear(&parts.extension);
    for (int i = 0; i < COUNT(parts.icc); i++)
        pxl_blob_clear(&parts.icc[i]);
    return status;
}

/* Writing */

struct label {
    uint8_t bytes[128];
    size_t size;
    /* Completes the label of the part at `offset`, or is NULL. */
    void (*number)(struct label *label, size_t offset, size_t total);
};

static struct label label_of(const char *text, size_t size, size_t extra)
{
    struct label label = {.size = size + extra};
    memcpy(label.bytes, text, size);
    return label;
}

static pixcl_status write_split(struct pxl_marker_writer writer, int code, struct label label,
                                struct pxl_blob data, pixcl_error *err)
{
    const size_t room = SEGMENT_BYTES - label.size;
    for (size_t at = 0; at < data.size; at += room) {
        if (label.number)
            label.number(&label, at, data.size);
        TRY(writer.write(writer.user, code, (struct pxl_blob){label.bytes, label.size},
                         (struct pxl_blob){data.bytes + at, PXL_MIN(room, data.size - at)}, err));
    }
    return PIXCL_OK;
}

static void number_profile(struct label *label, size_t offset, size_t total)
{
    const size_t room = SEGMENT_BYTES - label->size;
    label->bytes[label->size - 2] = (uint8_t)(offset / room + 1);
    label->bytes[label->size - 1] = (uint8_t)((total + room - 1) / room);
}

static void number_extension(struct label *label, size_t offset, size_t total)
{
    pxl_put_be32(label->bytes + label->size - 8, (uint32_t)total);
    pxl_put_be32(label->bytes + label->size - 4, (uint32_t)offset);
}

/* A packet too large for a segment becomes the extension of one that only names its MD5 digest. */
static pixcl_status write_xmp(struct pxl_marker_writer writer, struct pxl_blob xmp,
                              pixcl_error *err)
{
    const struct label label = label_of(xmp_label, sizeof xmp_label, 0);
    if (xmp.size <= SEGMENT_BYTES - label.size)
        return write_split(writer, PXL_JPEG_APP1, label, xmp, err);
    cmsHANDLE md5 = cmsMD5alloc(NULL);
    if (!md5)
        return pxl_out_of_memory(err);
    cmsProfileID digest;
    cmsMD5add(md5, xmp.bytes, (cmsUInt32Number)xmp.size);
    cmsMD5finish(&digest, md5);
    struct label extension =
        label_of(extension_label, sizeof extension_label, EXTENSION_HEAD_BYTES);
    char *digits = (char *)extension.bytes + sizeof extension_label, stub[512];
    for (size_t i = 0; i < sizeof digest.ID8; i++)
        snprintf(digits + 2 * i, 3, "%02X", digest.ID8[i]);
    snprintf(
        stub, sizeof stub,
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
        "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description rdf:about='' "
        "xmlns:xmpNote='http://ns.adobe.com/xmp/note/' xmpNote:HasExtendedXMP=\"%.32s\"/>"
        "</rdf:RDF></x:xmpmeta>",
        digits);
    extension.number = number_extension;
    TRY(write_split(writer, PXL_JPEG_APP1, label, (struct pxl_blob){(uint8_t *)stub, strlen(stub)},
                    err));
    return write_split(writer, PXL_JPEG_APP1, extension, xmp, err);
}

pixcl_status pxl_jpeg_write_tags(const struct pxl_tags *tags, struct pxl_marker_writer writer,
                                 pixcl_error *err)
{
    struct label profile = label_of(icc_label, sizeof icc_label, 2);
    profile.number = number_profile;
    if (tags->icc.size > MOST_PROFILE_PARTS * (SEGMENT_BYTES - profile.size))
        return pxl_fail(err, PIXCL_ERR_LIMIT,
                        "its colour profile is too large for a JPEG; -strip converts to sRGB");
    TRY(write_split(writer, PXL_JPEG_APP1, label_of(exif_label, sizeof exif_label, 0), tags->exif,
                    err));
    TRY(write_xmp(writer, tags->xmp, err));
    TRY(write_split(writer, PXL_JPEG_APP2, profile, tags->icc, err));
    TRY(write_split(writer, PXL_JPEG_APP13, label_of(photoshop_label, sizeof photoshop_label, 0),
                    tags->photoshop, err));
    struct pxl_blob texts = tags->texts;
    for (struct pxl_item text; pxl_list_next(&texts, &text);)
        if (pxl_same_keyword(text.name, "Comment"))
            TRY(write_split(writer, PXL_JPEG_COMMENT, (struct label){0},
                            (struct pxl_blob){(uint8_t *)text.value, strlen(text.value)}, err));
    return PIXCL_OK;
}
