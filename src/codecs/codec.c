#include "codecs/codec.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define CODEC(name) extern const struct pxl_codec pxl_codec_##name;
#include "codecs/registry.def"
#undef CODEC

#define CODEC(name) &pxl_codec_##name,
const struct pxl_codec *const pxl_codecs[] = {
#include "codecs/registry.def"
    NULL};
#undef CODEC

const struct pxl_keyword pxl_compressions[] = {
    {"Undefined", PXL_COMPRESS_DEFAULT},
    {"None", PXL_COMPRESS_NONE},
    {"Zip", PXL_COMPRESS_ZIP},
    {"LZW", PXL_COMPRESS_LZW},
    {"RLE", PXL_COMPRESS_RLE},
    {"JPEG", PXL_COMPRESS_JPEG},
    {"Zstd", PXL_COMPRESS_ZSTD},
    {"Lossless", PXL_COMPRESS_LOSSLESS},
    {"Fax", PXL_COMPRESS_FAX},
    {"Group4", PXL_COMPRESS_GROUP4},
    {"LZMA", PXL_COMPRESS_LZMA},
    {"WebP", PXL_COMPRESS_WEBP},
    {NULL},
};

/* Formats that pixcl knows only by name, so that it can say what a file is. Those without a list of
 * extensions are no pictures, as far as their start shows. */
static const struct lacking {
    const char *name, *extensions;
    struct pxl_signature signatures[5];
} lacking[] = {
    {"Camera raw",
     "3fr arw cr2 cr3 crw dng nef nrw orf pef raf rw2 srw x3f",
     {PXL_STARTS("II*\0????CR\2"), PXL_STARTS("????ftypcrx"), PXL_STARTS("IIRO"),
      PXL_STARTS("IIU\0"), PXL_STARTS("FUJIFILMCCD-RAW")}},
    {"JPEG XR", "jxr wdp", {PXL_STARTS("II\xbc\1")}},
    {"FITS", "fits", {PXL_STARTS("SIMPLE  = ")}},
    {"Photoshop", "psd psb", {PXL_STARTS("8BPS")}},
    {"XCF", "xcf", {PXL_STARTS("gimp xcf")}},
    {"OpenEXR", "exr", {PXL_STARTS("v/1\1")}},
    {"Radiance HDR", "", {PXL_STARTS("#?RADIANCE")}},
    {"PFM", "pfm", {PXL_STARTS("PF\n"), PXL_STARTS("Pf\n")}},
    {"QOI", "qoi", {PXL_STARTS("qoif")}},
    {"DDS", "dds", {PXL_STARTS("DDS ")}},
    {"DPX or Cineon",
     "dpx cin",
     {PXL_STARTS("SDPX"), PXL_STARTS("XPDS"), PXL_STARTS("\x80\x2a\x5f\xd7")}},
    {"SGI", "sgi", {PXL_STARTS("\1\xda\0"), PXL_STARTS("\1\xda\1")}},
    {"Sun raster", "ras", {PXL_STARTS("\x59\xa6\x6a\x95")}},
    {"XPM", "xpm", {PXL_STARTS("/* XPM */")}},
    {"MIFF", "miff", {PXL_STARTS("id=ImageMagick")}},
    {"MNG or JNG",
     "mng jng",
     {PXL_STARTS("??NG\r\n\x1a\n"
                 "????MHDR"),
      PXL_STARTS("\x8bJNG")}},
    {"Other", "dcm dib icns ktx ktx2 pcx pict tga wbmp xbm xwd"},
    {"MP4 or QuickTime video", NULL, {PXL_STARTS("????ftyp")}},
    {"PDF", NULL, {PXL_STARTS("%PDF")}},
    {"PostScript", NULL, {PXL_STARTS("%!PS")}},
    {"XML", NULL, {PXL_STARTS("<?xml")}},
    {"Git LFS pointer", NULL, {PXL_STARTS("version https://git-lfs")}},
};

/* Adds "; pixcl reads JPEG, PNG and so on" to a failure. A codec that no content picks is only a
 * variant of another. */
static pixcl_status list_formats(pixcl_status status, bool writes, pixcl_error *err)
{
    const char *before = writes ? "; pixcl writes" : "; pixcl reads";
    for (const struct pxl_codec *const *codec = pxl_codecs; err && *codec; codec++) {
        if ((!(*codec)->signatures->size && !(*codec)->recognizes) || (writes && !(*codec)->encode))
            continue;
        const size_t length = strlen(err->message);
        pxl_format(err->message + length, sizeof err->message - length, "%s %s", before,
                   (*codec)->name);
        before = ",";
    }
    return status;
}

#define cannot_read(err, ...) list_formats(pxl_fail(err, PIXCL_ERR_FORMAT, __VA_ARGS__), false, err)

static pixcl_status cannot_write(const char *format, pixcl_error *err)
{
    return list_formats(
        pxl_fail(err, PIXCL_ERR_ARGUMENT, "cannot write the format '%.40s'", format), true, err);
}

static bool starts_as_any(const struct pxl_signature *signatures, int count, struct pxl_blob start)
{
    for (const struct pxl_signature *s = signatures; s < signatures + count && s->size; s++) {
        size_t same = 0;
        while (same < PXL_MIN(s->size, start.size) &&
               (s->bytes[same] == '?' || (uint8_t)s->bytes[same] == start.bytes[same]))
            same++;
        if (same == s->size)
            return true;
    }
    return false;
}

/* Sets at most one of the two. Camera raw is built on formats that pixcl has, so it comes first. */
static pixcl_status identify(const struct pxl_input *input, const struct pxl_codec **codec,
                             const struct lacking **other, pixcl_error *err)
{
    char bytes[4097] = "";
    const struct pxl_blob start = {(uint8_t *)bytes,
                                   PXL_MIN(pxl_input_size(input), sizeof bytes - 1)};
    TRY(pxl_input_read(input, 0, bytes, start.size, err));
    const bool is_raw = starts_as_any(lacking->signatures, COUNT(lacking->signatures), start);
    for (const struct pxl_codec *const *c = pxl_codecs; !is_raw && !*codec && *c; c++)
        if (starts_as_any((*c)->signatures, COUNT((*c)->signatures), start) ||
            ((*c)->recognizes && (*c)->recognizes(bytes, start.size)))
            *codec = *c;
    for (int i = 0; !*codec && !*other && i < COUNT(lacking); i++)
        if (starts_as_any(lacking[i].signatures, COUNT(lacking[i].signatures), start))
            *other = &lacking[i];
    return PIXCL_OK;
}

pixcl_status pxl_lacking(const char *format, pixcl_error *err)
{
    return cannot_read(err, "%s files are not supported", format);
}

pixcl_status pxl_codec_for_content(const struct pxl_input *input, const struct pxl_codec **codec,
                                   pixcl_error *err)
{
    if (pxl_input_size(input) == 0)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "the file is empty");
    const struct lacking *other = NULL;
    *codec = NULL;
    TRY(identify(input, codec, &other, err));
    for (const struct pxl_codec *const *c = pxl_codecs; !*codec && *c; c++) {
        bool is_own = false;
        if ((*c)->recognizes_late)
            TRY((*c)->recognizes_late(input, &is_own, err));
        *codec = is_own ? *c : NULL;
    }
    return *codec  ? PIXCL_OK
           : other ? pxl_lacking(other->name, err)
                   : cannot_read(err, "not a picture in a known format");
}

pixcl_status pxl_check_rows(pxl_decode_fn *decode, const struct pxl_input *input, pixcl_error *err)
{
    struct pxl_header header = {0};
    struct pxl_reader *reader = NULL;
    pixcl_status status = decode(&(struct pxl_decoding){input, .shrink = 1}, &header, &reader, err);
    uint8_t *row =
        status == PIXCL_OK ? calloc((size_t)header.width, pxl_pixel_size(header.layout)) : NULL;
    if (status == PIXCL_OK)
        status =
            row ? reader->read(reader, row, 0, (int)header.height, err) : pxl_out_of_memory(err);
    free(row);
    if (reader)
        reader->close(reader);
    return status;
}

static const struct pxl_codec *find(const char *extension)
{
    for (const struct pxl_codec *const *codec = pxl_codecs; *codec; codec++)
        for (const char *const *known = (*codec)->extensions; *known; known++)
            if (pxl_same_keyword(extension, *known))
                return *codec;
    return NULL;
}

/* Whether a list of words with spaces between them has the first `length` letters of `text`. */
static bool lists(const char *words, const char *text, size_t length)
{
    for (size_t own; words && *words; words += own + (words[own] == ' '))
        if ((own = strcspn(words, " ")) == length && strncasecmp(words, text, length) == 0)
            return true;
    return false;
}

static bool is_lacking(const char *extension, size_t length)
{
    for (int i = 0; i < COUNT(lacking); i++)
        if (lists(lacking[i].extensions, extension, length))
            return true;
    return false;
}

bool pxl_is_picture(const char *path)
{
    const char *name = path + pxl_folder_length(path), *dot = strrchr(name, '.');
    const bool holds_attributes = pxl_starts_with(name, "._"); /* as macOS leaves them */
    if (dot && dot != name && !holds_attributes &&
        (find(dot + 1) || is_lacking(dot + 1, strlen(dot + 1))))
        return true;
    struct pxl_input *input;
    const struct pxl_codec *codec = NULL;
    const struct lacking *other = NULL;
    pixcl_error err = {0};
    if (pxl_input_open_start(path, &input, &err) == PIXCL_OK)
        identify(input, &codec, &other, &err);
    pxl_input_release(input);
    return err.status == PIXCL_OK ? codec || (other && other->extensions)
                                  : err.system_error != ENOENT;
}

pixcl_status pxl_codec_for_extension(const char *extension, const struct pxl_codec **codec,
                                     pixcl_error *err)
{
    *codec = find(extension);
    return *codec && (*codec)->encode ? PIXCL_OK : cannot_write(extension, err);
}

/* What else ImageMagick writes */
static const char others[] =
    "ptif pdf ps eps rgb rgba gray yuv txt json html hdr mp4 mov webm avi mpg histogram";

bool pxl_names_format(const char *extension)
{
    const size_t length = strlen(extension);
    return find(extension) || is_lacking(extension, length) || lists(others, extension, length);
}

const struct pxl_codec *pxl_book_codec(const struct pxl_codec *codec)
{
    return codec->open_book ? codec : codec == &pxl_codec_jpeg ? find("mpo") : NULL;
}

pixcl_status pxl_check_prefix(const char *path, pixcl_error *err)
{
    const size_t length = strcspn(path, ":");
    char prefix[16];
    if (!path[length] || !(lists(others, path, length) || is_lacking(path, length)))
        return PIXCL_OK;
    pxl_format(prefix, sizeof prefix, "%.*s:", (int)length, path);
    return cannot_write(prefix, err);
}

const struct pxl_codec *pxl_codec_for_prefix(const char **path)
{
    char prefix[8] = "";
    const size_t length = strcspn(*path, ":-_");
    if (length >= sizeof prefix || (*path)[length] != ':')
        return NULL;
    const struct pxl_codec *codec = find(memcpy(prefix, *path, length));
    if (codec)
        *path += length + 1;
    return codec;
}
