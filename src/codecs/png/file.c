/* The chunks of a PNG that is being written, through libpng. */
#include <iconv.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/bytes.h"
#include "codecs/png/write.h"
#include "codecs/tags/photoshop.h"

enum { LONGEST_PLAIN_TEXT = 1024, DIGITS_A_LINE = 72 };

struct pxl_png_file {
    png_structp png;
    png_infop info;
    struct pxl_output *output;
    const struct pxl_png_settings *settings; /* while the header is written */
    struct pxl_arena arena;
    pixcl_error error;
};

/* All that libpng is given has been checked, so it can only lack memory. */
static void on_error(png_structp png, const char *message)
{
    struct pxl_png_file *file = png_get_error_ptr(png);
    pxl_error_set(&file->error, PIXCL_ERR_MEMORY, "out of memory: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    if (errno == ENOMEM) /* it would go on without the tag */
        on_error(png, message);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct pxl_png_file *file = png_get_io_ptr(png);
    if (pxl_output_write(file->output, bytes, size, &file->error) != PIXCL_OK)
        png_longjmp(png, 1);
}

static void *allocate(struct pxl_png_file *file, size_t size)
{
    void *memory = pxl_arena_alloc(&file->arena, size, 1);
    if (!memory)
        png_error(file->png, "a tag");
    return memory;
}

/* What a list of chunks' names says of one, unless it says nothing. */
static bool is_listed(const char *list, const char *type, bool otherwise)
{
    bool listed = otherwise;
    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ", ");
        if (pxl_starts_with(list, "all") || pxl_starts_with(list, type))
            listed = true;
        else if (pxl_starts_with(list, "none"))
            listed = false;
    }
    return listed;
}

static bool is_wanted(const struct pxl_png_file *file, const char *type)
{
    const struct pxl_png_settings *settings = file->settings;
    return is_listed(settings->included, type, !is_listed(settings->excluded, type, false));
}

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

static bool is_utf8(struct pxl_png_file *file, const char *text)
{
    size_t left = strlen(text), room = left * sizeof(wchar_t);
    char *from = (char *)text, *to = allocate(file, room);
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        png_error(file->png, "text");
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    return left == 0;
}

static void add_text(struct pxl_png_file *file, const char *keyword, const char *text, int kind)
{
    if (is_wanted(file, kind == PNG_TEXT_COMPRESSION_NONE   ? "tEXt"
                        : kind == PNG_TEXT_COMPRESSION_zTXt ? "zTXt"
                                                            : "iTXt"))
        png_set_text(file->png, file->info,
                     &(png_text){.compression = kind, .key = (char *)keyword, .text = (char *)text},
                     1);
}

/* What is not UTF-8 is taken for Latin-1. A keyword that libpng would refuse is left out. */
static void add_texts(struct pxl_png_file *file, struct pxl_blob texts)
{
    for (struct pxl_item text; pxl_list_next(&texts, &text);) {
        const bool deflates = strlen(text.value) > LONGEST_PLAIN_TEXT;
        const int kind = !is_ascii(text.value) && is_utf8(file, text.value)
                             ? PNG_ITXT_COMPRESSION_NONE + deflates
                             : PNG_TEXT_COMPRESSION_NONE + deflates;
        if (*text.name > ' ' && *text.name <= '~')
            add_text(file, text.name, text.value, kind);
    }
}

/* The form that ImageMagick and ExifTool read. */
static void add_raw_profile(struct pxl_png_file *file, const char *kind, struct pxl_blob bytes)
{
    char keyword[32], *text = allocate(file, 3 * bytes.size + 64), *next = text;
    snprintf(keyword, sizeof keyword, "Raw profile type %s", kind);
    next += snprintf(next, 32, "\n%s\n%8zu", kind, bytes.size);
    for (size_t i = 0; i < bytes.size; i++)
        next += snprintf(next, 4, "%s%02x", 2 * i % DIGITS_A_LINE ? "" : "\n", bytes.bytes[i]);
    *next = '\n';
    add_text(file, keyword, text, PNG_TEXT_COMPRESSION_zTXt);
}

static void add_tags(struct pxl_png_file *file, const struct pxl_tags *tags)
{
    enum { RESOURCE_HEAD_BYTES = 12 };
    const struct pxl_blob iptc = pxl_photoshop_iptc(tags->photoshop);
    if (tags->x_dpi > 0 && is_wanted(file, "pHYs"))
        png_set_pHYs(file->png, file->info, (png_uint_32)lround(tags->x_dpi / 0.0254),
                     (png_uint_32)lround(tags->y_dpi / 0.0254), PNG_RESOLUTION_METER);
    if (tags->xmp.size)
        add_text(file, "XML:com.adobe.xmp",
                 memcpy(allocate(file, tags->xmp.size + 1), tags->xmp.bytes, tags->xmp.size),
                 PNG_ITXT_COMPRESSION_NONE);
    if (iptc.size)
        add_raw_profile(file, "iptc", iptc);
    if (tags->photoshop.size > RESOURCE_HEAD_BYTES + iptc.size + 1)
        add_raw_profile(file, "8bim", tags->photoshop);
    add_texts(file, tags->texts);
}

static void write_chunk(const struct pxl_png_file *file, const char *type, const void *data,
                        size_t size)
{
    png_write_chunk(file->png, (png_const_bytep)type, data, size);
}

/* png_set_iCCP() would drop many a profile that every colour engine accepts. */
static void write_profile(struct pxl_png_file *file, struct pxl_blob icc)
{
    static const char label[] = "ICC profile\0";
    uLongf size = compressBound(icc.size);
    uint8_t *data = memcpy(allocate(file, sizeof label + size), label, sizeof label);
    if (compress(data + sizeof label, &size, icc.bytes, icc.size) != Z_OK)
        png_error(file->png, "the profile");
    write_chunk(file, "iCCP", data, sizeof label + size);
}

static void write_page(const struct pxl_png_file *file, struct pxl_rect page)
{
    const int fields[] = {pxl_rect_width(page), pxl_rect_height(page), -page.x0, -page.y0};
    uint8_t data[sizeof fields];
    for (size_t i = 0; i < 4; i++)
        pxl_put_be32(data + 4 * i, (uint32_t)fields[i]);
    write_chunk(file, "caNv", data, sizeof data);
}

/* Readers take the picture to have alpha if there is a tRNS, so that has at least one entry. */
static void add_palette(const struct pxl_png_file *file, const struct pxl_png_form *form)
{
    png_color colors[PXL_MAX_COLORS];
    uint8_t alphas[PXL_MAX_COLORS];
    int alpha_count = form->has_alpha;
    for (int i = 0; i < form->palette->count; i++) {
        memcpy(&colors[i], &form->palette->colors[i], sizeof *colors);
        alphas[i] = pxl_alpha(form->palette->colors[i]);
        alpha_count = alphas[i] < UINT8_MAX ? i + 1 : alpha_count;
    }
    png_set_PLTE(file->png, file->info, colors, form->palette->count);
    if (alpha_count)
        png_set_tRNS(file->png, file->info, alphas, alpha_count, NULL);
}

static void add_key(const struct pxl_png_file *file, const struct pxl_png_form *form)
{
    uint16_t key[3];
    for (int c = 0; c < 3; c++)
        key[c] = (uint16_t)(pxl_channel(form->key, c) * ((1 << form->bits) - 1) / UINT8_MAX);
    png_set_tRNS(file->png, file->info, NULL, 0,
                 &(png_color_16){0, key[0], key[1], key[2], key[0]});
}

static void write_header(struct pxl_png_file *file, const struct pxl_encoding *encoding,
                         const struct pxl_png_form *form)
{
    static const int types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    const struct pxl_tags *tags = encoding->tags;
    png_set_write_fn(file->png, file, write_bytes, NULL);
    png_set_user_limits(file->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(file->png, file->info, (png_uint_32)encoding->width, (png_uint_32)encoding->height,
                 form->bits, form->palette ? PNG_COLOR_TYPE_PALETTE : types[form->channels],
                 form->is_interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (form->palette)
        add_palette(file, form);
    else if (form->has_alpha && form->channels % 2)
        add_key(file, form);
    add_tags(file, tags);
    png_write_info_before_PLTE(file->png, file->info);
    if (tags->icc.size && tags->cicp[0] && is_wanted(file, "cICP"))
        write_chunk(file, "cICP", tags->cicp, sizeof tags->cicp);
    if (tags->icc.size && is_wanted(file, "iCCP"))
        write_profile(file, tags->icc);
    png_write_info(file->png, file->info);
    if (tags->exif.size && is_wanted(file, "eXIf"))
        write_chunk(file, "eXIf", tags->exif.bytes, tags->exif.size);
    if (!pxl_rect_empty(encoding->page) && is_wanted(file, "caNv"))
        write_page(file, encoding->page);
}

pixcl_status pxl_png_file_open(const struct pxl_encoding *encoding, const struct pxl_png_form *form,
                               struct pxl_png_file **out, pixcl_error *err)
{
    struct pxl_png_file *const file = *out = calloc(1, sizeof *file);
    if (!file)
        return pxl_out_of_memory(err);
    errno = 0;
    file->output = encoding->output;
    file->settings = encoding->settings;
    file->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    file->info = png_create_info_struct(file->png);
    if (!file->info)
        return pxl_out_of_memory(err);
    if (setjmp(png_jmpbuf(file->png)))
        return pxl_error_copy(err, &file->error);
    write_header(file, encoding, form);
    return PIXCL_OK;
}

pixcl_status pxl_png_write_chunk(struct pxl_png_file *file, const char *type, const void *data,
                                 size_t size, pixcl_error *err)
{
    if (setjmp(png_jmpbuf(file->png)))
        return pxl_error_copy(err, &file->error);
    write_chunk(file, type, data, size);
    return PIXCL_OK;
}

void pxl_png_file_close(struct pxl_png_file *file)
{
    if (!file)
        return;
    png_destroy_write_struct(&file->png, &file->info);
    pxl_arena_free(&file->arena);
    free(file);
}
