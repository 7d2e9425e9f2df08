#include "io/codec.h"

#include <string.h>

enum { JPEG, PNG, WEBP, TIFF, PNM };

/* clang-format off */
static const struct pxl_codec codecs[] = {
    [JPEG] = {"JPEG", {"jpg", "jpeg", "jpe", "jfif"}, pxl_decode_jpeg, pxl_encode_jpeg, PXL_U8,
              .gray = true, .color = true, .longest_side = 65500, .shrinks = true},
    [PNG] = {"PNG", {"png"}, pxl_decode_png, pxl_encode_png, PXL_U16,
             .gray = true, .color = true, .alpha = true},
    [WEBP] = {"WebP", {"webp"}, pxl_decode_webp, pxl_encode_webp, PXL_U8,
              .color = true, .alpha = true, .longest_side = 16383},
    [TIFF] = {"TIFF", {"tif", "tiff"}, pxl_decode_tiff, pxl_encode_tiff, PXL_F32,
              .gray = true, .color = true, .alpha = true, .patches = true},
    [PNM] = {"PNM", {"pnm"}, pxl_decode_pnm, pxl_encode_pnm, PXL_U16, .gray = true, .color = true},
    {"PBM", {"pbm"}, pxl_decode_pnm, pxl_encode_pbm, PXL_U8, .gray = true},
    {"PGM", {"pgm"}, pxl_decode_pnm, pxl_encode_pnm, PXL_U16, .gray = true},
    {"PPM", {"ppm"}, pxl_decode_pnm, pxl_encode_pnm, PXL_U16, .color = true},
    {"PAM", {"pam"}, pxl_decode_pnm, pxl_encode_pam, PXL_U16,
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
    {STARTS("????ftyp"), .lacking = "MP4 or QuickTime video"},
    {STARTS("\xff\x0a"), .lacking = "JPEG XL"},
    {STARTS("\0\0\0\x0cJXL "), .lacking = "JPEG XL"},
    {STARTS("\0\0\0\x0cjP  "), .lacking = "JPEG 2000"},
    {STARTS("\xff\x4f\xff\x51"), .lacking = "JPEG 2000"},
    {STARTS("BM????\0\0\0\0"), .lacking = "BMP"},
    {STARTS("\0\0\1\0"), .lacking = "ICO"},
    {STARTS("8BPS"), .lacking = "Photoshop"},
    {STARTS("gimp xcf"), .lacking = "XCF"},
    {STARTS("v/1\1"), .lacking = "OpenEXR"},
    {STARTS("#?RADIANCE"), .lacking = "Radiance HDR"},
    {STARTS("PF\n"), .lacking = "PFM"},
    {STARTS("Pf\n"), .lacking = "PFM"},
    {STARTS("qoif"), .lacking = "QOI"},
    {STARTS("DDS "), .lacking = "DDS"},
    {STARTS("%PDF"), .lacking = "PDF"},
    {STARTS("%!PS"), .lacking = "PostScript"},
    {STARTS("<svg"), .lacking = "SVG"},
    {STARTS("<?xml"), .lacking = "SVG or other XML"},
    {STARTS("version https://git-lfs"), .lacking = "Git LFS pointer"},
};

static bool matches(const struct signature *signature, const char *start, size_t size)
{
    for (size_t i = 0; i < signature->size; i++)
        if (i == size || (signature->bytes[i] != '?' && signature->bytes[i] != start[i]))
            return false;
    return true;
}

static bool is_pnm(const char *start, size_t size)
{
    return size > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '7' && start[2] &&
           strchr(" \t\r\n#", start[2]);
}

pixcl_status pxl_lacking(const char *format, pixcl_error *err)
{
    return pxl_fail(err, PIXCL_ERR_FORMAT, "%s files are not supported; pixcl reads %s", format,
                    supported);
}

pixcl_status pxl_codec_for_content(const struct pxl_input *input, const struct pxl_codec **codec,
                                   pixcl_error *err)
{
    char start[32];
    const size_t size = PXL_MIN(pxl_input_size(input), sizeof start);
    if (size == 0)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "the file is empty");
    TRY(pxl_input_read(input, 0, start, size, err));
    for (const struct signature *s = signatures; s < signatures + COUNT(signatures); s++) {
        if (!matches(s, start, size))
            continue;
        *codec = s->codec;
        return s->codec ? PIXCL_OK : pxl_lacking(s->lacking, err);
    }
    *codec = &codecs[PNM];
    if (is_pnm(start, size))
        return PIXCL_OK;
    return pxl_fail(err, PIXCL_ERR_FORMAT, "not a picture in a known format; pixcl reads %s",
                    supported);
}

static const struct pxl_codec *find(const char *extension)
{
    for (const struct pxl_codec *codec = codecs; codec < codecs + COUNT(codecs); codec++)
        for (const char *const *known = codec->extensions; *known; known++)
            if (pxl_same_keyword(extension, *known))
                return codec;
    return NULL;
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
