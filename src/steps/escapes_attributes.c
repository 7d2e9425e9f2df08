#include "steps/escapes_attributes.h"

#include <math.h>

#include "codecs/tags/edit.h"
#include "codecs/tags/texts.h"
#include "ops/files/upright.h"
#include "steps/escapes_properties.h"

/* An attribute is known by its letter, or else by one of these. */
enum {
    CHANNELS = 256,
    COLORSPACE,
    INTERLACE,
    MIME_TYPE,
    ORIENTATION,
    PROFILES,
    QUALITY,
    VERSION,
    RESOLUTION_X,
    RESOLUTION_Y,
    PRINT_WIDTH,
    PRINT_HEIGHT,
    GAMMA,
    COMPOSE
};

static const struct pxl_keyword long_names[] = {{"base", 't'},
                                                {"basename", 't'},
                                                {"channels", CHANNELS},
                                                {"colorspace", COLORSPACE},
                                                {"compose", COMPOSE},
                                                {"compression", 'C'},
                                                {"depth", 'z'},
                                                {"directory", 'd'},
                                                {"extension", 'e'},
                                                {"gamma", GAMMA},
                                                {"height", 'h'},
                                                {"input", 'i'},
                                                {"interlace", INTERLACE},
                                                {"magick", 'm'},
                                                {"mime:type", MIME_TYPE},
                                                {"orientation", ORIENTATION},
                                                {"page", 'P'},
                                                {"printsize.x", PRINT_WIDTH},
                                                {"printsize.y", PRINT_HEIGHT},
                                                {"profiles", PROFILES},
                                                {"quality", QUALITY},
                                                {"resolution.x", RESOLUTION_X},
                                                {"resolution.y", RESOLUTION_Y},
                                                {"scene", 's'},
                                                {"scenes", 'n'},
                                                {"size", 'b'},
                                                {"units", 'U'},
                                                {"version", VERSION},
                                                {"width", 'w'},
                                                {"xresolution", 'x'},
                                                {"yresolution", 'y'}};

/* Each of these returns false for an attribute that is not of its kind. */

static bool said(struct pxl_inquiry *q, const char *text)
{
    pxl_say(q, "%s", text ? text : "");
    return true;
}

static bool said_number(struct pxl_inquiry *q, double number)
{
    pxl_say_number(q, number);
    return true;
}

#define SAID(q, ...) (pxl_say(q, __VA_ARGS__), true)

void pxl_say_size(struct pxl_inquiry *q, double count, bool is_binary, const char *unit)
{
    const bool fits = count < pow(10, q->subject.precision);
    const double step = is_binary ? 1024 : 1000;
    int power = 0;
    for (; !fits && count >= step && power < 5; power++)
        count /= step;
    pxl_say_number(q, count);
    pxl_say(q, "%.*s%s%s", power > 0, &" KMGTP"[power], power && is_binary ? "i" : "", unit);
}

static bool say_of_file(struct pxl_inquiry *q, int code)
{
    const struct pxl_subject *s = &q->subject;
    const int folder = pxl_folder_length(s->path);
    const char *name = s->path + folder, *dot = strrchr(name, '.');
    switch (code) {
    case 'b':
        pxl_say_size(q, (double)s->file_size, false, "B");
        return true;
    case 'B':
        return SAID(q, "%.0f", (double)s->file_size);
    case 'd':
        return SAID(q, "%.*s", folder - (folder > 1), s->path);
    case 'e':
        return said(q, dot ? dot + 1 : "");
    case 'f':
        return said(q, name);
    case 'i':
        return said(q, s->path);
    case 'M':
        return said(q, s->input);
    case 't':
        return SAID(q, "%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    case 'm':
        return said(q, q->format.name);
    case MIME_TYPE:
        return said(q, q->format.mime_type);
    case 'n':
    case 'N':
    case 'S':
        return SAID(q, "%d", s->count);
    case 'p':
        return SAID(q, "%d", s->index);
    case 's':
        return SAID(q, "%d", s->scene);
    default:
        return false;
    }
}

static bool say_of_geometry(struct pxl_inquiry *q, int code)
{
    const int width = pxl_rect_width(q->page), height = pxl_rect_height(q->page);
    switch (code) {
    case 'w':
    case 'h':
        return SAID(q, "%d", code == 'w' ? q->width : q->height);
    case 'W':
    case 'H':
        return SAID(q, "%d", code == 'W' ? width : height);
    case 'X':
    case 'Y':
        return SAID(q, "%+d", code == 'X' ? -q->page.x0 : -q->page.y0);
    case 'g':
        return SAID(q, "%dx%d%+d%+d", width, height, -q->page.x0, -q->page.y0);
    case 'O':
        return SAID(q, "%+d%+d", -q->page.x0, -q->page.y0);
    case 'P':
        return SAID(q, "%dx%d", width, height);
    case 'G':
        return SAID(q, "%dx%d", q->subject.file_width, q->subject.file_height);
    default:
        return false;
    }
}

/* PNG and BMP count whole pixels to a metre, so any other density was set since. */
static bool counts_centimetres(const struct pxl_inquiry *q)
{
    const char *units = pxl_texts_find(q->subject.properties, "units");
    const double per_metre = q->tags->x_dpi / 0.0254;
    if (units)
        return pxl_same_keyword(units, "PixelsPerCentimeter");
    return (pxl_is_format(q, "PNG") || pxl_starts_with(q->format.name, "BMP")) && per_metre > 0 &&
           fabs(per_metre - round(per_metre)) < 1e-6;
}

static bool say_of_density(struct pxl_inquiry *q, int code)
{
    const bool is_across = code == 'x' || code == RESOLUTION_X || code == PRINT_WIDTH;
    const bool swaps = q->picture->reframing & PXL_TRANSPOSED, is_metric = counts_centimetres(q);
    const double dpi = is_across != swaps ? q->tags->x_dpi : q->tags->y_dpi;
    const double density = is_metric ? dpi / 2.54 : dpi;
    switch (code) {
    case 'x':
    case 'y':
        return SAID(q, "%.15g", density > 0 ? density : 72);
    case RESOLUTION_X:
    case RESOLUTION_Y:
        return said_number(q, density);
    case PRINT_WIDTH:
    case PRINT_HEIGHT:
        return said_number(q, (is_across ? q->width : q->height) / (density > 0 ? density : 72));
    case 'U':
        return said(q, is_metric                             ? "PixelsPerCentimeter"
                       : dpi > 0 || pxl_is_format(q, "TIFF") ? "PixelsPerInch"
                                                             : "Undefined");
    default:
        return false;
    }
}

static const char *compression_name(const struct pxl_inquiry *q)
{
    static const char *const names[] = {
        [PXL_COMPRESS_NONE] = "None", [PXL_COMPRESS_ZIP] = "Zip",
        [PXL_COMPRESS_LZW] = "LZW",   [PXL_COMPRESS_RLE] = "RLE",
        [PXL_COMPRESS_JPEG] = "JPEG", [PXL_COMPRESS_ZSTD] = "Zstd",
        [PXL_COMPRESS_FAX] = "Fax",   [PXL_COMPRESS_GROUP4] = "Group4",
        [PXL_COMPRESS_LZMA] = "LZMA", [PXL_COMPRESS_WEBP] = "WebP"};
    const char *name =
        (int)q->tags->compression < COUNT(names) ? names[q->tags->compression] : NULL;
    return name ? name : q->format.compression ? q->format.compression : "Undefined";
}

static const char *orientation_name(struct pxl_inquiry *q)
{
    const enum pxl_orientation orientation = pxl_tags_orientation(q->tags);
    const bool is_stated = orientation || pxl_is_format(q, "TIFF") || pxl_is_format(q, "HEIC") ||
                           pxl_find_property(q, "exif:Orientation");
    return pxl_orientation_names[PXL_MAX((int)orientation, is_stated)].name;
}

static bool say_profiles(struct pxl_inquiry *q)
{
    for (int block = 0, count = 0; block < PXL_BLOCKS; block++)
        if (pxl_tags_block(q->tags, block).size)
            pxl_say(q, "%s%s", count++ ? "," : "", pxl_block_names[block]);
    return true;
}

static bool say_of_tags(struct pxl_inquiry *q, int code)
{
    static const char *const disposals[] = {"Undefined", "Background", "Previous"};
    const struct pxl_tags *tags = q->tags;
    switch (code) {
    case 'c':
    case 'l':
        return said(q, pxl_find_property(q, code == 'c' ? "comment" : "label"));
    case 'C':
        return said(q, compression_name(q));
    case 'D':
        return said(q, disposals[tags->timing.disposal]);
    case 'T':
        return SAID(q, "%.0f", tags->timing.delay * 100);
    case 'Q':
    case QUALITY:
        return SAID(q, "%d", tags->jpeg_quality || code == QUALITY ? tags->jpeg_quality : 92);
    case INTERLACE:
        return said(q, tags->interlaced ? q->format.name : "None");
    case ORIENTATION:
        return said(q, orientation_name(q));
    case PROFILES:
        return say_profiles(q);
    default:
        return false;
    }
}

static bool say_of_samples(struct pxl_inquiry *q, int code)
{
    const bool is_linear = q->picture->linear;
    const char *space = pxl_inquiry_space(q).name;
    char channels[8];
    pxl_format(channels, sizeof channels, "%s%s",
               q->is_cmyk ? "cmyk" : pxl_inquiry_space(q).function, q->has_alpha ? "a" : "");
    switch (code) {
    case 'A':
        return said(q, q->has_alpha ? "Blend" : "Undefined");
    case 'q':
        return said(q, "16");
    case 'z':
        return SAID(q, "%d", q->depth);
    case 'r':
        return SAID(q, "%sClass %s %s", q->palette_size ? "Pseudo" : "Direct", space,
                    q->has_alpha ? "Alpha" : "");
    case CHANNELS: /* an index counts as one */
        return SAID(q, "%-5s %d.0", channels, q->channels + q->is_cmyk + (q->palette_size > 0));
    case COLORSPACE:
        return said(q, space);
    case GAMMA:
        return said_number(q, is_linear ? 1 : 1 / 2.2);
    case COMPOSE:
        return said(q, "Over");
    case VERSION:
        return SAID(q, "pixcl %s", pixcl_version());
    default:
        return false;
    }
}

bool pxl_say_attribute(struct pxl_inquiry *q, const char *name)
{
    int code = *name && !name[1] ? *name : 0;
    for (int i = 0; !code && i < COUNT(long_names); i++)
        code = pxl_same_keyword(name, long_names[i].name) ? long_names[i].value : 0;
    /* These name ImageMagick's password, and its output's and temporary files. */
    const bool is_empty = code == 'a' || code == 'o' || code == 'u' || code == 'Z';
    return is_empty || say_of_file(q, code) || say_of_geometry(q, code) ||
           say_of_density(q, code) || say_of_tags(q, code) || say_of_samples(q, code);
}
