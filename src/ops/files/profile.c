/* Giving a picture a profile from a file. */
#include "color/profile.h"

#include <stdlib.h>
#include <unistd.h>

#include "color/cmyk.h"
#include "ops/core/op.h"
#include "ops/files/metadata.h"
#include "ops/files/reopen.h"

struct profile_args {
    const char *file;
    enum pxl_intent intent;
};

/* Without a prefix such as "icc:", unless that is part of the name. */
static const char *bare_path(const char *path)
{
    for (int block = 0; block < PXL_BLOCKS; block++) {
        const char *name = pxl_block_names[block];
        if (pxl_starts_with(path, name) && path[strlen(name)] == ':' && access(path, F_OK) != 0)
            return path + strlen(name) + 1;
    }
    return path;
}

static pixcl_status read_whole(const struct pxl_input *input, struct pxl_blob *bytes,
                               pixcl_error *err)
{
    const uint64_t size = pxl_input_size(input);
    if (size == 0)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "the file is empty");
    if (size > PXL_MAX_TAG_BYTES)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "it is past the limit of %d bytes",
                        PXL_MAX_TAG_BYTES);
    *bytes = (struct pxl_blob){malloc(size), size};
    return bytes->bytes ? pxl_input_read(input, 0, bytes->bytes, size, err)
                        : pxl_out_of_memory(err);
}

static pixcl_status read_profile(const char *path, struct pxl_blob *bytes, pixcl_error *err)
{
    TRY(pxl_standard_profile(path, bytes, err));
    if (bytes->size)
        return PIXCL_OK;
    struct pxl_input *input;
    TRY(pxl_input_open(bare_path(path), &input, err));
    const pixcl_status status = read_whole(input, bytes, err);
    pxl_input_release(input);
    return status;
}

/* Whatever is nothing else is taken for a colour profile. */
static enum pxl_block block_of(struct pxl_blob bytes)
{
    static const struct {
        const char *start;
        enum pxl_block block;
    } starts[] = {{"8BIM", PXL_8BIM},       {"Exif", PXL_EXIF}, {"II*", PXL_EXIF},
                  {"MM", PXL_EXIF},         {"\x1c", PXL_IPTC}, {"<", PXL_XMP},
                  {"\xef\xbb\xbf", PXL_XMP}};
    for (int i = 0; i < COUNT(starts); i++)
        if (pxl_blob_starts(bytes, starts[i].start, strlen(starts[i].start)))
            return starts[i].block;
    return PXL_ICC;
}

/* Inks become RGB as they are decoded, so their profile must go to the decoder. */
static pxl_picture with_ink_profile(struct pxl_builder *b, pxl_picture in, struct pxl_blob icc)
{
    const struct pxl_file *file = pxl_file_behind(&in);
    const struct pxl_blob own = file ? file->cmyk_profile : (struct pxl_blob){0};
    if (own.size == icc.size && pxl_blob_starts(own, icc.bytes, icc.size))
        return in;
    if (!file || !file->header.inks || own.size) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "pixcl cannot convert to CMYK; such a profile can only be assigned to a CMYK "
                   "file that has none, before any step changes it");
        return in;
    }
    if (!pxl_cmyk_can_use(icc))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "it is not a usable ICC profile");
    struct pxl_file *copy = pxl_failed(b) ? NULL : pxl_file_copy(b, file);
    if (!copy || pxl_blob_set(&copy->cmyk_profile, icc.bytes, icc.size, &b->error) != PIXCL_OK)
        return in;
    return pxl_reopened(b, in, copy);
}

static pxl_picture with_profile(struct pxl_builder *b, pxl_picture in, struct pxl_blob icc,
                                enum pxl_intent intent)
{
    if (pxl_profile_channels(icc) == 4)
        return with_ink_profile(b, in, icc);
    const struct pxl_tags *tags = pxl_tags_of(&in);
    const struct pxl_file *file = pxl_file_behind(&in);
    const bool is_srgb = tags->cicp[0] || (file && (file->header.inks || file->header.lab));
    return tags->icc.size || is_srgb ? pxl_convert_to_profile(b, in, icc, intent)
                                     : pxl_assign_profile(b, in, icc);
}

static pxl_picture lower_profile(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct profile_args *args = given;
    struct pxl_blob bytes = {0};
    if (read_profile(args->file, &bytes, &b->error) == PIXCL_OK)
        in = block_of(bytes) == PXL_ICC ? with_profile(b, in, bytes, args->intent)
                                        : pxl_with_block(b, in, block_of(bytes), bytes);
    pxl_blob_clear(&bytes);
    return in;
}

static const struct pxl_keyword intents[] = {{"Perceptual", PXL_PERCEPTUAL},
                                             {"Relative", PXL_RELATIVE},
                                             {"Saturation", PXL_SATURATION},
                                             {"Absolute", PXL_ABSOLUTE},
                                             {0}};

static const struct pxl_param profile_params[] = {
    {"file", &pxl_string, offsetof(struct profile_args, file), .required = true,
     .help = "An ICC profile's path, or sRGB or P3; or the path of EXIF, XMP or IPTC to attach"},
    {"intent", &pxl_choice, offsetof(struct profile_args, intent), .keywords = intents,
     .initial = "Perceptual", .setting = "-intent",
     .help = "What becomes of colours that the new profile lacks"},
};

const struct pxl_op pxl_op_profile = {
    .name = "profile",
    .help = "Convert to a colour profile, or assign it to a picture that has none",
    .departures = "The black point is always compensated. Converting to CMYK is an error.",
    PXL_PARAMS(struct profile_args, profile_params),
    .lower = lower_profile,
    PXL_STEP("-profile", "FILE", .gives = {"file"}, .example = "-profile sRGB -profile P3"),
};
