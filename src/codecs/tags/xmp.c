#include "codecs/tags/xmp.h"

#include <stdlib.h>

#include "codecs/tags/previews.h"
#include "codecs/tags/xmp_parse.h"

/* What can make a property untrue, besides the kinds of enum pxl_reframing. */
enum { CHANGED = 0x100, NO_PROFILE = 0x200, ALWAYS = 0x400 };
enum { MOVED = PXL_TURNED | PXL_CUT, REFRAMED = MOVED | PXL_SCALED };

enum action { KEEP, DROP, ORIENTATION, WIDTH, HEIGHT, ACROSS, DOWN, COLOR_MODE };

/* The first that applies counts. A name stands for all that start with it. */
static const struct rule {
    const char *name;
    unsigned when;
    enum action action;
} rules[] = {
    {"tiff:Orientation", ALWAYS, ORIENTATION},
    {"tiff:ImageWidth", ALWAYS, WIDTH},
    {"tiff:ImageLength", ALWAYS, HEIGHT},
    {"exif:PixelXDimension", ALWAYS, WIDTH},
    {"exif:PixelYDimension", ALWAYS, HEIGHT},
    {"photoshop:ColorMode", ALWAYS, COLOR_MODE},
    {"photoshop:ICCProfile", NO_PROFILE, DROP},
    {"exif:ColorSpace", NO_PROFILE, DROP},
    {"tiff:XResolution", PXL_TRANSPOSED, DROP},
    {"tiff:YResolution", PXL_TRANSPOSED, DROP},

    /* How the old file was stored, and what followed its picture: gain maps, depth and video */
    {"tiff:BitsPerSample", ALWAYS, DROP},
    {"tiff:Compression", ALWAYS, DROP},
    {"tiff:PhotometricInterpretation", ALWAYS, DROP},
    {"tiff:SamplesPerPixel", ALWAYS, DROP},
    {"tiff:YCbCrSubSampling", ALWAYS, DROP},
    {"xmpNote:HasExtendedXMP", ALWAYS, DROP},
    {"Container:", ALWAYS, DROP},
    {"Device:", ALWAYS, DROP},
    {"hdrgm:", ALWAYS, DROP},
    {"HDRGainMap:", ALWAYS, DROP},
    {"GCamera:MotionPhoto", ALWAYS, DROP},
    {"GCamera:MicroVideo", ALWAYS, DROP},

    /* Other pictures of the scene */
    {"xmp:Thumbnails", CHANGED, DROP},
    {"xmp:PageInfo", CHANGED, DROP},
    {"xmpGImg:", CHANGED, DROP},
    {"GDepth:", CHANGED, DROP},
    {"GImage:", CHANGED, DROP},
    {"exif:MakerNote", CHANGED, DROP},

    /* Positions. Regions are shares of the picture's sides, and so outlast a resize. */
    {"exif:SubjectArea", REFRAMED, DROP},
    {"exif:SubjectLocation", REFRAMED, DROP},
    {"Iptc4xmpExt:ImageRegion", REFRAMED, DROP},
    {"mwg-rs:Regions", MOVED, DROP},
    {"MP:RegionInfo", MOVED, DROP},
    {"crs:Crop", MOVED, DROP},
    {"crs:HasCrop", MOVED, DROP},
    {"GPano:", MOVED, DROP},
    {"GPano:CroppedAreaImageWidthPixels", PXL_SCALED, ACROSS},
    {"GPano:CroppedAreaLeftPixels", PXL_SCALED, ACROSS},
    {"GPano:FullPanoWidthPixels", PXL_SCALED, ACROSS},
    {"GPano:CroppedAreaImageHeightPixels", PXL_SCALED, DOWN},
    {"GPano:CroppedAreaTopPixels", PXL_SCALED, DOWN},
    {"GPano:FullPanoHeightPixels", PXL_SCALED, DOWN},
};

struct packet {
    struct pxl_blob bytes;
    struct pxl_xmp_properties properties;
};

static struct pxl_blob part(const struct packet *packet, size_t start, size_t end)
{
    return (struct pxl_blob){packet->bytes.bytes + start, end - start};
}

static struct pxl_blob value_of(const struct packet *packet,
                                const struct pxl_xmp_property *property)
{
    return part(packet, property->value_start, property->value_end);
}

static const struct pxl_xmp_property *find(const struct packet *packet, const char *name)
{
    for (size_t i = 0; i < packet->properties.count; i++)
        if (packet->properties.items[i].end && strcmp(packet->properties.items[i].name, name) == 0)
            return &packet->properties.items[i];
    return NULL;
}

/* 0 for NULL, or for a value that is no number. */
static double number_of(const struct packet *packet, const struct pxl_xmp_property *property)
{
    char text[64] = "";
    if (property) {
        const struct pxl_blob value = value_of(packet, property);
        memcpy(text, value.bytes, PXL_MIN(value.size, sizeof text - 1));
    }
    const char *cursor = pxl_skip_spaces(text);
    double number;
    return pxl_scan_number(&cursor, &number) ? number : 0;
}

pixcl_status pxl_xmp_orientation(struct pxl_blob xmp, double *orientation, pixcl_error *err)
{
    struct packet packet = {xmp};
    const pixcl_status status =
        pxl_blob_holds(xmp, "Orientation") ? pxl_xmp_parse(xmp, &packet.properties, err) : PIXCL_OK;
    *orientation = number_of(&packet, find(&packet, "tiff:Orientation"));
    free(packet.properties.items);
    return status;
}

static enum action action_for(const struct packet *packet, const struct pxl_xmp_property *property,
                              const struct pxl_facts *facts)
{
    const unsigned state = ALWAYS | facts->reframing | (facts->unchanged ? 0 : CHANGED) |
                           (facts->has_profile ? 0 : NO_PROFILE);
    for (const struct rule *rule = rules; rule < rules + COUNT(rules); rule++)
        if ((rule->when & state) && strncmp(property->name, rule->name, strlen(rule->name)) == 0)
            return property->value_start < property->value_end ? rule->action : DROP;
    return !facts->unchanged && !property->has_children &&
                   pxl_text_holds_picture(value_of(packet, property))
               ? DROP
               : KEEP;
}

/* `panorama` is the size that a panorama's other numbers go by. */
static double new_value(enum action action, double old, const struct pxl_facts *facts,
                        enum pxl_orientation orientation, const double panorama[2])
{
    enum { GRAY_MODE = 1, RGB_MODE = 3 };
    switch (action) {
    case WIDTH:
        return facts->width;
    case HEIGHT:
        return facts->height;
    case ACROSS:
        return panorama[0] >= 1 ? old * facts->width / panorama[0] : old;
    case DOWN:
        return panorama[1] >= 1 ? old * facts->height / panorama[1] : old;
    case COLOR_MODE:
        return facts->gray ? GRAY_MODE : RGB_MODE;
    default:
        return orientation;
    }
}

static void append(struct pxl_text *text, struct pxl_blob bytes)
{
    pxl_text_append(text, (const char *)bytes.bytes, bytes.size);
}

static void edit(const struct packet *packet, const struct pxl_facts *facts,
                 enum pxl_orientation orientation, struct pxl_text *text)
{
    const double panorama[] = {
        number_of(packet, find(packet, "GPano:CroppedAreaImageWidthPixels")),
        number_of(packet, find(packet, "GPano:CroppedAreaImageHeightPixels"))};
    size_t done = 0;
    for (size_t i = 0; i < packet->properties.count; i++) {
        const struct pxl_xmp_property *property = &packet->properties.items[i];
        const enum action action =
            property->end && property->start >= done ? action_for(packet, property, facts) : KEEP;
        if (action == KEEP)
            continue;
        append(text, part(packet, done, action == DROP ? property->start : property->value_start));
        if (action != DROP)
            pxl_text_printf(
                text, "%.0f",
                new_value(action, number_of(packet, property), facts, orientation, panorama));
        done = action == DROP ? property->end : property->value_end;
    }
    append(text, part(packet, done, packet->bytes.size));
}

/* Takes over the text. */
static pixcl_status replace(struct pxl_blob *xmp, struct pxl_text *text, pixcl_error *err)
{
    pxl_blob_clear(xmp);
    *xmp = (struct pxl_blob){(uint8_t *)text->chars, text->length};
    return text->failed ? pxl_out_of_memory(err) : PIXCL_OK;
}

/* Whether what could not be parsed, and so not edited, may show the scene. UTF-16 hides any sign.
 */
static bool may_leak(struct pxl_blob xmp)
{
    return pxl_text_holds_picture(xmp) || pxl_blob_holds(xmp, "GImg") || pxl_erase_pictures(xmp) ||
           memchr(xmp.bytes, '\0', PXL_MIN(xmp.size, 4));
}

static bool is_malformed(const struct packet *packet)
{
    const struct pxl_blob rest = pxl_blob_after(packet->bytes, packet->properties.understood);
    bool malformed = packet->properties.count == 0 || packet->properties.items[0].end == 0;
    for (size_t i = 0; i < rest.size; i++)
        malformed |= rest.bytes[i] > ' ';
    return malformed;
}

pixcl_status pxl_xmp_check(struct pxl_blob xmp, bool *is_sound, pixcl_error *err)
{
    struct packet packet = {xmp};
    const pixcl_status status = pxl_xmp_parse(xmp, &packet.properties, err);
    *is_sound = !is_malformed(&packet) && find(&packet, "rdf:RDF");
    free(packet.properties.items);
    return status;
}

pixcl_status pxl_xmp_refresh(struct pxl_blob *xmp, const struct pxl_facts *facts,
                             enum pxl_orientation orientation, pixcl_error *err)
{
    if (!xmp->size)
        return PIXCL_OK;
    struct packet packet = {*xmp};
    struct pxl_text text = {0};
    pixcl_status status = pxl_xmp_parse(*xmp, &packet.properties, err);
    const bool malformed = is_malformed(&packet);
    if (status == PIXCL_OK) {
        edit(&packet, facts, orientation, &text);
        status = replace(xmp, &text, err);
    }
    free(packet.properties.items);
    if (status == PIXCL_OK && xmp->size && malformed && !facts->unchanged && may_leak(*xmp))
        pxl_blob_clear(xmp);
    return status;
}

pixcl_status pxl_xmp_remove(struct pxl_blob *xmp, pxl_xmp_test_fn *goes, pixcl_error *err)
{
    struct packet packet = {*xmp};
    pixcl_status status = pxl_xmp_parse(*xmp, &packet.properties, err);
    struct pxl_text text = {0};
    size_t done = 0;
    for (size_t i = 0; status == PIXCL_OK && i < packet.properties.count; i++) {
        const struct pxl_xmp_property *property = &packet.properties.items[i];
        if (property->end && property->start >= done &&
            goes(property->name,
                 property->has_children ? (struct pxl_blob){0} : value_of(&packet, property))) {
            append(&text, part(&packet, done, property->start));
            done = property->end;
        }
    }
    if (done) {
        append(&text, part(&packet, done, xmp->size));
        status = replace(xmp, &text, err);
    }
    free(packet.properties.items);
    return status;
}

/* A packet that only announces another adds nothing to it. */
static bool is_stub(const struct packet *packet)
{
    for (size_t i = 0; i < packet->properties.count; i++) {
        const char *name = packet->properties.items[i].name;
        if (!pxl_starts_with(name, "x:") && !pxl_starts_with(name, "rdf:") &&
            !pxl_starts_with(name, "xmpNote:"))
            return false;
    }
    return true;
}

static pixcl_status splice(struct pxl_blob *xmp, const struct packet *own,
                           const struct packet *other, pixcl_error *err)
{
    const struct pxl_xmp_property *into = find(own, "rdf:RDF"), *from = find(other, "rdf:RDF");
    if (is_stub(own))
        return pxl_blob_set(xmp, other->bytes.bytes, other->bytes.size, err);
    if (!into || !from || !into->has_children)
        return PIXCL_OK;
    struct pxl_text text = {0};
    append(&text, part(own, 0, into->value_end));
    append(&text, value_of(other, from));
    append(&text, part(own, into->value_end, own->bytes.size));
    return replace(xmp, &text, err);
}

pixcl_status pxl_xmp_merge(struct pxl_blob *xmp, struct pxl_blob other, pixcl_error *err)
{
    struct packet packets[] = {{*xmp}, {other}};
    pixcl_status status = PIXCL_OK;
    for (int i = 0; status == PIXCL_OK && i < COUNT(packets); i++)
        status = pxl_xmp_parse(packets[i].bytes, &packets[i].properties, err);
    if (status == PIXCL_OK)
        status = splice(xmp, &packets[0], &packets[1], err);
    free(packets[0].properties.items);
    free(packets[1].properties.items);
    return status;
}
