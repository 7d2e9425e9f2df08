/* What `identify` prints. Programs parse it, so even its constant lines are ImageMagick's. */
#include <math.h>

#include "codecs/tags/edit.h"
#include "codecs/tags/texts.h"
#include "steps/escapes_attributes.h"
#include "steps/escapes_colors.h"
#include "steps/escapes_expand.h"
#include "steps/escapes_measures.h"
#include "steps/escapes_properties.h"

static void say_name(struct pxl_inquiry *q)
{
    const struct pxl_subject *s = &q->subject;
    if (!q->tags->format) {
        pxl_say(q, "%s", s->input);
        return;
    }
    if (strcmp(s->input, s->path) != 0)
        pxl_say(q, "%s=>", s->input);
    pxl_say(q, "%s", s->path);
    if (s->scene || q->tags->origin_pages > 1 ||
        (s->count > 1 && q->file && q->file->pages->count > 1))
        pxl_say(q, "[%d]", s->scene);
}

/* One picture of a file has its size: a GIF's last, and any other's first. */
static bool shows_size(const struct pxl_inquiry *q)
{
    const struct pxl_subject *s = &q->subject;
    const int pages = q->file ? q->file->pages->count : 1;
    return s->file_size && (s->count == 1 || s->scene == (pxl_is_format(q, "GIF") ? pages - 1 : 0));
}

pixcl_status pxl_identify(const struct pxl_subject *subject, struct pxl_text *text,
                          pixcl_error *err)
{
    struct pxl_inquiry q;
    pxl_inquiry_start(&q, subject, text);
    q.depth = pxl_is_format(&q, "PNG") ? PXL_MAX(q.depth, 8) : q.depth; /* only on this line */
    say_name(&q);
    pxl_say_expanded(&q, " %m %wx%h %g %z-bit ");
    if (q.is_gray)
        pxl_say(&q, "%s ", q.depth == 1 ? "Bilevel" : "Grayscale");
    else if (!subject->is_pinged && pxl_stated_type(&q))
        pxl_say(&q, "%s ", pxl_stated_type(&q));
    pxl_say_expanded(&q, "%[colorspace] ");
    if (q.palette_size)
        pxl_say(&q, "%dc ", q.palette_size);
    if (shows_size(&q))
        pxl_say_size(&q, (double)q.subject.file_size, true, "B ");
    pxl_say(&q, "0.000u 0:00.000\n");
    return pxl_inquiry_finish(&q, err);
}

static void say_form(struct pxl_inquiry *q)
{
    const char *found = pxl_found_type(q), *stated = pxl_stated_type(q);
    pxl_say_expanded(q, "Image:\n  Filename: %i\n  Format: %m");
    if (q->format.description)
        pxl_say(q, " (%s)", q->format.description);
    if (q->format.mime_type)
        pxl_say(q, "\n  Mime type: %s", q->format.mime_type);
    pxl_say(q, "\n  Class: %sClass\n", q->palette_size ? "Pseudo" : "Direct");
    pxl_say_expanded(q, "  Geometry: %wx%h+0+0\n");
    if (q->tags->x_dpi > 0)
        pxl_say_expanded(q, "  Resolution: %[resolution.x]x%[resolution.y]\n"
                            "  Print size: %[printsize.x]x%[printsize.y]\n");
    pxl_say_expanded(q, "  Units: %U\n  Colorspace: %[colorspace]\n  Type: %[type]\n");
    if (!stated || strcmp(stated, found) != 0)
        pxl_say(q, "  Base type: %s\n", stated ? stated : "Undefined");
    const char *order = pxl_find_property(q, "tiff:endian");
    pxl_say(q, "  Endianness: %s\n  Depth: %d",
            !order          ? "Undefined"
            : *order == 'm' ? "MSB"
                            : "LSB",
            q->depth);
    if (q->census.overall.bits != q->depth)
        pxl_say(q, "/%d", q->census.overall.bits);
    pxl_say(q, "-bit\n  Channels: %d.0\n", q->channels + q->is_cmyk + (q->palette_size > 0));
}

static void say_level(struct pxl_inquiry *q, const char *name, double value)
{
    const int digits = q->subject.precision;
    pxl_say(q, "      %s: %.*g %s(%.*g)\n", name, digits,
            value * (ldexp(1, PXL_MIN(q->depth, 16)) - 1), strcmp(name, "min") == 0 ? " " : "",
            digits, value);
}

static void say_channel(struct pxl_inquiry *q, const char *name,
                        const struct pxl_channel_census *channel)
{
    const int digits = q->subject.precision;
    pxl_say(q, "    %s:\n", name);
    say_level(q, "min", channel->minimum);
    say_level(q, "max", channel->maximum);
    say_level(q, "mean", channel->mean);
    say_level(q, "median", channel->median);
    say_level(q, "standard deviation", channel->deviation);
    pxl_say(q, "      kurtosis: %.*g\n      skewness: %.*g\n      entropy: %.*g\n", digits,
            channel->kurtosis, digits, channel->skewness, digits, channel->entropy);
}

static void say_channels(struct pxl_inquiry *q)
{
    const char *const *names = q->is_gray ? (const char *const[]){"Gray", "Alpha"}
                                          : (const char *const[]){"Red", "Green", "Blue", "Alpha"};
    pxl_say(q, "  Channel depth:\n");
    for (int c = 0; c < q->channels; c++)
        pxl_say(q, "    %s: %d-bit\n", names[c], q->census.channels[c].bits);
    pxl_say(q, "  Channel statistics:\n    Pixels: %.0f\n", (double)q->width * q->height);
    for (int c = 0; c < q->channels; c++)
        say_channel(q, names[c], &q->census.channels[c]);
    if (!q->is_gray) {
        pxl_say(q, "  Image statistics:\n");
        say_channel(q, "Overall", &q->census.overall);
    }
}

/* A GIF's first frame is taken to use the file's palette, if it is of that size. */
static bool read_gif_palette(const struct pxl_inquiry *q, uint8_t *colors)
{
    enum { FLAGS_AT = 10, HEAD_BYTES = 13, HAS_TABLE = 0x80 };
    uint8_t head[HEAD_BYTES];
    return q->file && q->file->page == 0 && pxl_is_format(q, "GIF") &&
           pxl_input_read(q->file->input, 0, head, sizeof head, NULL) == PIXCL_OK &&
           (head[FLAGS_AT] & HAS_TABLE) && 2 << (head[FLAGS_AT] & 7) == q->palette_size &&
           pxl_input_read(q->file->input, sizeof head, colors, 3 * (size_t)q->palette_size, NULL) ==
               PIXCL_OK;
}

/* Where the entries are known: in a PNG or a GIF, and as steps of grey. */
static void say_palette(struct pxl_inquiry *q)
{
    uint8_t colors[256][3], alphas[256];
    memset(alphas, UINT8_MAX, sizeof alphas);
    pxl_say(q, "  Colormap entries: %d\n", q->palette_size);
    const bool is_stored = pxl_inquiry_chunk(q, "PLTE", *colors, sizeof colors) ||
                           read_gif_palette(q, *colors),
               had_alpha = q->has_alpha;
    if (!is_stored && !q->is_gray)
        return;
    if (is_stored)
        pxl_inquiry_chunk(q, "tRNS", alphas, sizeof alphas);
    pxl_say(q, "  Colormap:\n");
    q->has_alpha = true;
    for (int i = 0; i < q->palette_size; i++) {
        double rgba[4] = {[PXL_A] = alphas[i] / 255.0};
        for (int c = 0; c < 3; c++)
            rgba[c] = is_stored ? colors[i][c] / 255.0 : i / (q->palette_size - 1.0);
        pxl_say(q, "    %d: (%g,%g,%g,%g) #", i, 255 * rgba[0], 255 * rgba[1], 255 * rgba[2],
                rgba[3]);
        pxl_say_hex(q, rgba);
        pxl_say(q, " ");
        pxl_say_color_name(q, rgba);
        pxl_say(q, "\n");
    }
    q->has_alpha = had_alpha;
}

static void say_colors(struct pxl_inquiry *q)
{
    const struct pxl_census *census = &q->census;
    if (census->has_clear) {
        double rgba[4];
        pxl_unpack_color(census->first_clear, rgba);
        pxl_say(q, "  Alpha: ");
        pxl_say_color_name(q, rgba);
        pxl_say(q, "   #");
        pxl_say_hex(q, rgba);
        pxl_say(q, "\n");
    }
    if (census->colors) {
        pxl_say(q, "  Colors: %zu\n  Histogram:\n", census->color_count);
        pxl_say_histogram(q, census);
    }
    if (q->palette_size)
        say_palette(q);
    pxl_say(q, "  Rendering intent: %s\n", q->is_gray ? "Undefined" : "Perceptual");
    pxl_say_expanded(q, "  Gamma: %[gamma]\n");
    if (!q->is_gray)
        pxl_say(q, "  Chromaticity:\n"
                   "    red primary: (0.64,0.33,0.03)\n    green primary: (0.3,0.6,0.1)\n"
                   "    blue primary: (0.15,0.06,0.79)\n    white point: (0.3127,0.329,0.3583)\n");
    pxl_say(q, "  Matte color: grey74\n  Background color: white\n"
               "  Border color: srgb(223,223,223)\n  Transparent color: black\n");
}

static void say_storage(struct pxl_inquiry *q)
{
    const struct pxl_subject *s = &q->subject;
    pxl_say_expanded(q, "  Interlace: %[interlace]\n  Intensity: Undefined\n  Compose: Over\n"
                        "  Page geometry: %g\n");
    if (q->page.x0 || q->page.y0)
        pxl_say_expanded(q, "  Origin geometry: %O\n");
    pxl_say_expanded(q, q->tags->timing.delay > 0 ? "  Dispose: %D\n  Delay: %Tx100\n"
                                                  : "  Dispose: %D\n");
    const bool is_still_gif = pxl_is_format(q, "GIF") && q->file && q->file->pages->count == 1;
    if (q->tags->timing.plays != 1 && !is_still_gif)
        pxl_say(q, "  Iterations: %d\n", q->tags->timing.plays);
    if (s->count > 1 || s->scene)
        pxl_say_expanded(q, s->count > 1 ? "  Scene: %s of %n\n" : "  Scene: %s\n");
    pxl_say_expanded(q, q->tags->jpeg_quality ? "  Compression: %C\n  Quality: %Q\n"
                                              : "  Compression: %C\n");
    pxl_say_expanded(q, "  Orientation: %[orientation]\n");
}

static void say_profiles(struct pxl_inquiry *q)
{
    for (int block = 0, count = 0; block < PXL_BLOCKS; block++) {
        const size_t size = pxl_tags_block(q->tags, block).size;
        const size_t label = block == PXL_EXIF && pxl_is_format(q, "JPEG") ? sizeof "Exif\0" : 0;
        if (size)
            pxl_say(q, "%s    Profile-%s: %zu bytes\n", count++ ? "" : "  Profiles:\n",
                    pxl_block_names[block], size + label);
    }
}

/* Those fields that have lines of their own are left out. */
static void say_property(struct pxl_inquiry *q, struct pxl_item property)
{
    const char *name = property.name;
    if (!pxl_same_name(name, "exif:Orientation") && !pxl_same_name(name, "signature") &&
        !pxl_name_matches("exif:[xy]resolution", name) &&
        !pxl_same_name(name, "exif:ResolutionUnit"))
        pxl_say(q, "    %s: %s\n", name, property.value);
}

static void say_properties(struct pxl_inquiry *q)
{
    const struct pxl_items found = pxl_find_properties(q, "*");
    size_t i = 0;
    pxl_say(q, "  Properties:\n");
    while (i < found.count && pxl_compare_names(found.items[i].name, "signature") < 0)
        say_property(q, found.items[i++]);
    pxl_say_expanded(q, "    signature: %#\n");
    while (i < found.count)
        say_property(q, found.items[i++]);
    pxl_say(q, "  Artifacts:\n    verbose: true\n");
}

pixcl_status pxl_identify_verbosely(const struct pxl_subject *subject, struct pxl_text *text,
                                    pixcl_error *err)
{
    struct pxl_inquiry q;
    pxl_inquiry_start(&q, subject, text);
    pxl_inquiry_census(&q, PXL_FEW_COLORS | PXL_SIGNATURE);
    say_form(&q);
    say_channels(&q);
    say_colors(&q);
    say_storage(&q);
    say_profiles(&q);
    say_properties(&q);
    pxl_say(&q, "  Tainted: %s\n  Filesize: ", q.file ? "False" : "True");
    pxl_say_size(&q, (double)q.subject.file_size, true, "B\n  Number pixels: ");
    pxl_say_size(&q, (double)q.width * q.height, false, "\n");
    pxl_say_expanded(&q, "  Version: %[version]\n");
    return pxl_inquiry_finish(&q, err);
}
