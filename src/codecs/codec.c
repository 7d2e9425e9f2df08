#include "codecs/codec.h"

#include <stdlib.h>
#include <string.h>

#include "codecs/files/new_file.h"

enum { JPEG, PNG, WEBP, TIFF, PNM };

/* clang-format off */
static const struct pxl_codec codecs[] = {
    [JPEG] = {"JPEG", {"jpg", "jpeg", "jpe", "jfif"}, pxl_list_jpeg, pxl_decode_jpeg,
              pxl_encode_jpeg, PXL_U8, .gray = true, .color = true, .profile = true,
              .longest_side = 65500, .shrinks = true},
    [PNG] = {"PNG", {"png"}, pxl_list_png, pxl_decode_png, pxl_encode_png, PXL_U16,
             .gray = true, .color = true, .alpha = true, .profile = true},
    [WEBP] = {"WebP", {"webp"}, pxl_list_webp, pxl_decode_webp, pxl_encode_webp, PXL_U8,
              .color = true, .alpha = true, .profile = true, .longest_side = 16383},
    [TIFF] = {"TIFF", {"tif", "tiff"}, pxl_list_tiff, pxl_decode_tiff, pxl_encode_tiff, PXL_F32,
              .gray = true, .color = true, .alpha = true, .profile = true, .patches = true},
    [PNM] = {"PNM", {"pnm"}, pxl_list_pnm, pxl_decode_pnm, pxl_encode_pnm, PXL_U16,
             .gray = true, .color = true},
    {"PBM", {"pbm"}, pxl_list_pnm, pxl_decode_pnm, pxl_encode_pbm, PXL_U8, .gray = true},
    {"PGM", {"pgm"}, pxl_list_pnm, pxl_decode_pnm, pxl_encode_pnm, PXL_U16, .gray = true},
    {"PPM", {"ppm"}, pxl_list_pnm, pxl_decode_pnm, pxl_encode_pnm, PXL_U16, .color = true},
    {"PAM", {"pam"}, pxl_list_pnm, pxl_decode_pnm, pxl_encode_pam, PXL_U16,
     .gray = true, .color = true, .alpha = true},
};
/* clang-format on */

static const char supported[] = "JPEG, PNG, WebP, TIFF, PNM and PAM";

/* How files start. A '?' stands for any byte. */
struct signature {
    const char *bytes;
    size_t size;
    const struct pxl_codec *codec;
    const char *lacking; /* the name of a format that has no codec */
    bool is_document;    /* and not a picture, as far as its start shows */
};

#define STARTS(text) (text), sizeof(text) - 1

static const struct signature signatures[] = {
    {STARTS("\xff\xd8\xff"), &codecs[JPEG]},
    {STARTS("\x89PNG\r\n\x1a\n"), &codecs[PNG]},
    {STARTS("RIFF????WEBP"), &codecs[WEBP]},
    {STARTS("II*\0????CR\2"), .lacking = "Camera raw"},
    {STARTS("II*\0"), &codecs[TIFF]},
    {STARTS("MM\0*"), &codecs[TIFF]},
    {STARTS("II+\0"), &codecs[TIFF]},
    {STARTS("MM\0+"), &codecs[TIFF]},
    {STARTS("GIF8"), .lacking = "GIF"},
    {STARTS("????ftypavi"), .lacking = "AVIF"},
    {STARTS("????ftyphe"), .lacking = "HEIC"},
    {STARTS("????ftypm?f1"), .lacking = "HEIF"},
    {STARTS("????ftypcrx"), .lacking = "Camera raw"},
    {STARTS("????ftyp"), .lacking = "MP4 or QuickTime video", true},
    {STARTS("\xff\x0a"), .lacking = "JPEG XL"},
    {STARTS("\0\0\0\x0cJXL "), .lacking = "JPEG XL"},
    {STARTS("\0\0\0\x0cjP  "), .lacking = "JPEG 2000"},
    {STARTS("\xff\x4f\xff\x51"), .lacking = "JPEG 2000"},
    {STARTS("BM????\0\0\0\0"), .lacking = "BMP"},
    {STARTS("\0\0\1\0?\0???\0"), .lacking = "ICO"},
    {STARTS("IIRO"), .lacking = "Camera raw"},
    {STARTS("IIU\0"), .lacking = "Camera raw"},
    {STARTS("FUJIFILMCCD-RAW"), .lacking = "Camera raw"},
    {STARTS("II\xbc\1"), .lacking = "JPEG XR"},
    {STARTS("SIMPLE  = "), .lacking = "FITS"},
    {STARTS("8BPS"), .lacking = "Photoshop"},
    {STARTS("gimp xcf"), .lacking = "XCF"},
    {STARTS("v/1\1"), .lacking = "OpenEXR"},
    {STARTS("#?RADIANCE"), .lacking = "Radiance HDR"},
    {STARTS("PF\n"), .lacking = "PFM"},
    {STARTS("Pf\n"), .lacking = "PFM"},
    {STARTS("qoif"), .lacking = "QOI"},
    {STARTS("DDS "), .lacking = "DDS"},
    {STARTS("%PDF"), .lacking = "PDF", true},
    {STARTS("%!PS"), .lacking = "PostScript", true},
    {STARTS("<svg"), .lacking = "SVG"},
    {STARTS("<?xml"), .lacking = "SVG or other XML", true},
    {STARTS("version https://git-lfs"), .lacking = "Git LFS pointer", true},
};

static bool matches(const struct signature *signature, const char *start, size_t size)
{
    for (size_t i = 0; i < signature->size; i++)
        if (i == size || (signature->bytes[i] != '?' && signature->bytes[i] != start[i]))
            return false;
    return true;
}

/* A note may start with "P1 " too, so what follows must be a header's. */
static bool is_pnm(const char *start, size_t size)
{
    const char *field = start + 2 + strspn(start + 2, " \t\r\n");
    return size > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '7' &&
           (*field == '#' ||
            (field > start + 2 && (start[1] == '7' || strchr("0123456789", *field))));
}

/* Gives NULL for a file that is of no known kind. */
static pixcl_status find_signature(const struct pxl_input *input, const struct signature **found,
                                   pixcl_error *err)
{
    static const struct signature pnm = {.codec = &codecs[PNM]};
    char start[33] = "";
    const size_t size = PXL_MIN(pxl_input_size(input), sizeof start - 1);
    TRY(pxl_input_read(input, 0, start, size, err));
    *found = is_pnm(start, size) ? &pnm : NULL;
    for (int i = 0; !*found && i < COUNT(signatures); i++)
        *found = matches(&signatures[i], start, size) ? &signatures[i] : NULL;
    return PIXCL_OK;
}

pixcl_status pxl_lacking(const char *format, pixcl_error *err)
{
    return pxl_fail(err, PIXCL_ERR_FORMAT, "%s files are not supported; pixcl reads %s", format,
                    supported);
}

pixcl_status pxl_codec_for_content(const struct pxl_input *input, const struct pxl_codec **codec,
                                   pixcl_error *err)
{
    if (pxl_input_size(input) == 0)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "the file is empty");
    const struct signature *found;
    TRY(find_signature(input, &found, err));
    if (!found)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "not a picture in a known format; pixcl reads %s",
                        supported);
    *codec = found->codec;
    return found->codec ? PIXCL_OK : pxl_lacking(found->lacking, err);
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
    for (const struct pxl_codec *codec = codecs; codec < codecs + COUNT(codecs); codec++)
        for (const char *const *known = codec->extensions; *known; known++)
            if (pxl_same_keyword(extension, *known))
                return codec;
    return NULL;
}

static bool has_picture_name(const char *path)
{
    static const char *const lacking[] = {
        "apng", "arw",  "avif", "bmp", "cr2", "cr3", "dds", "dng",  "exr", "fits", "gif",
        "heic", "heif", "hif",  "ico", "j2k", "jp2", "jxl", "jxr",  "mpo", "nef",  "orf",
        "pcx",  "pfm",  "psd",  "qoi", "raf", "rw2", "svg", "svgz", "tga", "xcf"};
    const char *name = path + pxl_folder_length(path), *dot = strrchr(name, '.');
    if (!dot || dot == name || pxl_starts_with(name, "._")) /* where macOS keeps attributes */
        return false;
    for (int i = 0; i < COUNT(lacking); i++)
        if (pxl_same_keyword(dot + 1, lacking[i]))
            return true;
    return find(dot + 1) != NULL;
}

int pixcl_is_picture(const char *path)
{
    if (has_picture_name(path))
        return 1;
    struct pxl_input *input;
    const struct signature *found = NULL;
    pixcl_error err = {0};
    if (pxl_input_open_start(path, &input, &err) == PIXCL_OK)
        err.status = find_signature(input, &found, &err);
    pxl_input_release(input);
    return err.status == PIXCL_OK ? found && !found->is_document : err.system_error != ENOENT;
}

pixcl_status pxl_codec_for_extension(const char *extension, const struct pxl_codec **codec,
                                     pixcl_error *err)
{
    *codec = find(extension);
    return *codec
               ? PIXCL_OK
               : pxl_fail(err, PIXCL_ERR_ARGUMENT,
                          "cannot write the format '%.40s'; pixcl writes %s", extension, supported);
}

pixcl_status pxl_check_prefix(const char *path, pixcl_error *err)
{
    static const char *const lacking[] = {
        "png8:",   "png00:", "png24:", "png32:", "png48:", "png64:", "pjpeg:", "ptif:",
        "tiff64:", "gif:",   "bmp:",   "ico:",   "avif:",  "heic:",  "jxl:",   "pdf:",
        "rgb:",    "rgba:",  "gray:",  "txt:",   "info:",  "null:"};
    char prefix[8] = "";
    memcpy(prefix, path, strnlen(path, PXL_MIN(strcspn(path, ":") + 1, sizeof prefix - 1)));
    for (int i = 0; i < COUNT(lacking); i++)
        if (pxl_same_keyword(prefix, lacking[i]))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                            "cannot write the format '%s'; pixcl writes %s", prefix, supported);
    return PIXCL_OK;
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
