#include "sheet.h"

#include <math.h>
#include <stdio.h>

#include "cli.h"
#include "steps/interpreter.h"

pixcl_image *montage_run(struct pxl_script *s, pixcl_image *first, pixcl_image *second,
                         const char *const *words)
{
    pixcl_image *const given[] = {first, second};
    for (int i = 0; i < COUNT(given); i++) {
        if (given[i])
            pxl_entries_add(&s->b, &s->entries, (struct pxl_entry){given[i], PXL_NO_PAGE});
        pixcl_image_release(given[i]);
    }
    int count = 0;
    while (words[count])
        count++;
    const struct pxl_note *settings = s->settings;
    pixcl_image *made = pxl_script_go_on(s, words, count) == PIXCL_OK && pxl_script_has_images(s)
                            ? pxl_entry_image(s, s->entries.items)
                            : NULL;
    s->settings = settings;
    pxl_entries_cut(&s->entries, 0);
    return made;
}

const char *montage_word(struct pxl_script *s, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    const char *word = pxl_script_copy(s, cli_must(length < 0 ? NULL : text), (size_t)length);
    free(text);
    return word;
}

static size_t row_size(const struct montage_sheet *sheet, struct pxl_rect rect)
{
    return (size_t)pxl_rect_width(rect) * sheet->pixel_size;
}

static uint8_t *pixel_at(const struct montage_sheet *sheet, int x, int y)
{
    return sheet->pixels + (size_t)y * row_size(sheet, sheet->bounds) +
           (size_t)x * sheet->pixel_size;
}

static uint8_t *room_for(const struct montage_sheet *sheet, struct pxl_rect rect)
{
    uint8_t *pixels = pxl_failed(&sheet->script->b)
                          ? NULL
                          : malloc(row_size(sheet, rect) * (size_t)pxl_rect_height(rect));
    if (!pixels)
        pxl_refuse_memory(&sheet->script->b);
    return pixels;
}

/* Takes over `pixels`. */
static pixcl_image *wrap(const struct montage_sheet *sheet, uint8_t *pixels, struct pxl_rect rect)
{
    struct pxl_script *s = sheet->script;
    pixcl_image *image = NULL;
    if (pxl_failed(&s->b) ||
        pixcl_image_wrap(s->context, pixels, pxl_rect_width(rect), pxl_rect_height(rect), 0,
                         sheet->format, free, pixels, &image, &s->b.error) != PIXCL_OK)
        free(pixels);
    return image;
}

static pixcl_image *copy_part(const struct montage_sheet *sheet, struct pxl_rect rect)
{
    uint8_t *copy = room_for(sheet, rect);
    for (int y = rect.y0; copy && y < rect.y1; y++)
        memcpy(copy + (size_t)(y - rect.y0) * row_size(sheet, rect), pixel_at(sheet, rect.x0, y),
               row_size(sheet, rect));
    return wrap(sheet, copy, rect);
}

/* Releases `image`. */
static void replace_part(const struct montage_sheet *sheet, struct pxl_rect rect,
                         pixcl_image *image)
{
    if (!pxl_failed(&sheet->script->b))
        pixcl_image_read(image, pixel_at(sheet, rect.x0, rect.y0), row_size(sheet, sheet->bounds),
                         sheet->format, &sheet->script->b.error);
    pixcl_image_release(image);
}

struct montage_sheet montage_new_sheet(struct pxl_script *s, struct pxl_size size,
                                       const char *ground, bool is_deep)
{
    struct montage_sheet sheet = {s};
    if (!pxl_check_size(&s->b, size.width, size.height))
        return sheet;
    sheet.bounds = pxl_rect_sized((int)size.width, (int)size.height);
    pixcl_image *image = MONTAGE_RUN(s, NULL, NULL, "-size",
                                     montage_word(s, "%.0fx%.0f", size.width, size.height), ground);
    const unsigned channels = image && image->picture.has_alpha ? PIXCL_RGBA : PIXCL_RGB;
    sheet.format = channels | (is_deep ? PIXCL_U16 : PIXCL_U8);
    sheet.pixel_size = (size_t)channels * (is_deep ? 2 : 1);
    sheet.pixels = room_for(&sheet, sheet.bounds);
    replace_part(&sheet, sheet.bounds, image);
    return sheet;
}

static struct pxl_rect part_of(const struct montage_sheet *sheet, double x0, double y0, double x1,
                               double y1)
{
    const struct pxl_rect all = sheet->bounds;
    return (struct pxl_rect){(int)PXL_CLAMP(x0, 0, all.x1), (int)PXL_CLAMP(y0, 0, all.y1),
                             (int)PXL_CLAMP(x1, 0, all.x1), (int)PXL_CLAMP(y1, 0, all.y1)};
}

void montage_paint(const struct montage_sheet *sheet, pixcl_image *image, double x, double y)
{
    struct pxl_script *s = sheet->script;
    const struct pxl_rect rect =
        image ? part_of(sheet, x, y, x + image->picture.width, y + image->picture.height)
              : (struct pxl_rect){0};
    if (pxl_rect_empty(rect))
        pixcl_image_release(image);
    else
        replace_part(sheet, rect,
                     MONTAGE_RUN(s, copy_part(sheet, rect), image, "+gravity", "-geometry",
                                 montage_word(s, "%+.0f%+.0f", x - rect.x0, y - rect.y0),
                                 "-composite"));
}

/* A label's escapes have been replaced already, and what they gave is not to be read again. */
static const char *quoted(struct pxl_script *s, const char *text)
{
    char *copy = PXL_SCRATCH(&s->b, char, 2 * strlen(text) + 1), *end = copy;
    for (; copy && *text; text++) {
        if (*text == '%' || *text == '\\')
            *end++ = *text;
        *end++ = *text;
    }
    return copy ? copy : "";
}

void montage_write(const struct montage_sheet *sheet, const char *text, double points, double x,
                   double y, double reach)
{
    struct pxl_script *s = sheet->script;
    const struct pxl_rect rect = part_of(sheet, 0, y - reach, sheet->bounds.x1, y + reach);
    if (!*text || pxl_rect_empty(rect))
        return;
    const char *offset =
        montage_word(s, "%+.1f%+.1f", x - rect.x1 / 2.0, y - (rect.y0 + rect.y1) / 2.0);
    replace_part(sheet, rect,
                 MONTAGE_RUN(s, copy_part(sheet, rect), NULL, "-gravity", "Center", "-pointsize",
                             montage_word(s, "%g", points), "-annotate", offset, quoted(s, text)));
}

pixcl_image *montage_finish(struct montage_sheet *sheet)
{
    pixcl_image *image = wrap(sheet, sheet->pixels, sheet->bounds);
    sheet->pixels = NULL;
    return image;
}
