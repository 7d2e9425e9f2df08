#include "io/codec.h"

#include <string.h>

enum { JPEG, PNG };

static const struct pxl_codec codecs[] = {
    [JPEG] = {"JPEG",
              {"jpg", "jpeg", "jpe", "jfif"},
              pxl_decode_jpeg,
              pxl_encode_jpeg,
              .shrinks = true,
              .deepest = PXL_U8,
              .gray = true,
              .color = true,
              .longest_side = 65500},
    [PNG] = {"PNG",
             {"png"},
             pxl_decode_png,
             pxl_encode_png,
             .deepest = PXL_U16,
             .gray = true,
             .color = true,
             .alpha = true},
};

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
    {STARTS("GIF8"), .lacking = "GIF"},
    {STARTS("????ftypavi"), .lacking = "AVIF"},
    {STARTS("????ftyphe"), .lacking = "HEIC"},
    {STARTS("????ftypm?f1"), .lacking = "HEIF"},
    {STARTS("????ftypcrx"), .lacking = "Canon raw"},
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
        return s->codec
                   ? PIXCL_OK
                   : pxl_fail(err, PIXCL_ERR_FORMAT, "%s files are not supported; pixcl reads %s",
                              s->lacking, supported);
    }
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
