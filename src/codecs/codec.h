/* File formats. Each describes itself as `const struct pxl_codec pxl_codec_NAME`, and is listed in
 * registry.def. Its decoder and encoder work by rows, from the top. */
#ifndef PXL_CODECS_CODEC_H
#define PXL_CODECS_CODEC_H

#include "base/pool.h"
#include "codecs/encoding.h"
#include "codecs/pages.h"
#include "codecs/tags/colorimetry.h"
#include "engine/pipe.h"
#include "graph/tags.h"
#include "params/param.h"

/* What a file says before its pixels. */
struct pxl_header {
    int64_t width, height;        /* not yet checked against any limit */
    struct pxl_layout layout;     /* of the rows that the decoder delivers */
    struct pxl_datatype datatype; /* of their samples, in place of the layout's floats */
    bool premultiplied;
    enum pxl_inks { PXL_NO_INKS, PXL_CMYK, PXL_INVERTED_CMYK } inks;
    bool lab;                 /* its colours are CIELAB */
    struct pxl_coding coding; /* may be left out */

    /* The rest is set only when tags are read. */
    struct pxl_tags tags;
    struct pxl_colorimetry colors;
    int orientation; /* as EXIF numbers it, if the format has a field of its own for that */
    struct {
        int64_t x, y;
        int64_t width, height; /* 0 for the picture's own */
    } canvas;                  /* on which the picture lies, at (x, y) */
    bool has_movie;      /* which is not read, and counts as one more picture that could be lost */
    const char *warning; /* of a tag that is damaged, and so ignored */
};

struct pxl_decoding {
    const struct pxl_input *input;
    const struct pxl_page
        *page;  /* of an animation, the frame alone is decoded; NULL for the first */
    int shrink; /* 1, or for a codec that `shrinks`, 2, 4 or 8: sizes are divided and rounded up */
    bool only_header; /* no rows will be read; otherwise, no tags will be */
    const struct pxl_port_request
        *request;            /* for a job's rows; otherwise NULL. It need not last. */
    struct pxl_pages *pages; /* that `page` is among, or NULL */
    double density;          /* of a drawing, in pixels an inch; 0 for its usual one */
};

/* Reads the header, and allocates nothing that grows with the picture until rows are asked for.
 * Even after a failure, the caller frees the header's tags and closes any reader. */
typedef pixcl_status pxl_decode_fn(const struct pxl_decoding *decoding, struct pxl_header *header,
                                   struct pxl_reader **reader, pixcl_error *err);

/* Adds each of the file's pictures, but for previews and other helpers of one. */
typedef pixcl_status pxl_list_fn(const struct pxl_input *input, struct pxl_pages *pages,
                                 pixcl_error *err);

/* How a file starts. A '?' stands for any byte. */
struct pxl_signature {
    const char *bytes;
    size_t size;
};

#define PXL_STARTS(text)         \
    {                            \
        (text), sizeof(text) - 1 \
    }

struct pxl_codec {
    const char *name;
    const char *extensions[6];
    struct pxl_signature signatures[4];
    bool (*recognizes)(const char *start, size_t size); /* where those cannot tell */
    /* For a file whose first bytes no format has claimed; or NULL. */
    pixcl_status (*recognizes_late)(const struct pxl_input *input, bool *is_own, pixcl_error *err);
    const char *reads, *writes, *carries; /* for users: kinds of file, and tags */

    pxl_list_fn *list; /* or NULL */
    pxl_decode_fn *decode;
    bool shrinks;          /* while it decodes */
    bool is_shown_upright; /* by every reader, so that there is no other way to ask for */

    pxl_encode_fn *encode;       /* or NULL */
    pxl_open_book_fn *open_book; /* or NULL, if a file holds one picture */
    bool animates;               /* the pictures of a book are frames */
    bool layers; /* and the command draws each over the last even if it fills the screen, as
                    ImageMagick does */
    const struct pxl_param *params; /* its settings; see PXL_PARAMS */
    int param_count;
    size_t args_size;

    /* What it can write */
    enum pxl_sample deepest;
    enum pxl_sample (*deepest_with)(const void *settings); /* if those matter */
    bool gray, color, alpha, profile, palette, inks;
    int longest_side; /* 0 if there is no limit */
    bool patches;     /* it goes back over what it wrote */
};

/* The list ends with NULL. */
extern const struct pxl_codec *const pxl_codecs[];

/* Whether a file's extension or its first bytes are a picture's, in any format and whether or not
 * pixcl can read it, or the file is there but cannot be looked at. */
bool pxl_is_picture(const char *path);

/* The codec for the input's content, or an error that names its format if that is known. */
pixcl_status pxl_codec_for_content(const struct pxl_input *input, const struct pxl_codec **codec,
                                   pixcl_error *err);

/* Decodes every row and keeps none, to find any damage. */
pixcl_status pxl_check_rows(pxl_decode_fn *decode, const struct pxl_input *input, pixcl_error *err);

/* Refuses a format that pixcl knows only by name. */
pixcl_status pxl_lacking(const char *format, pixcl_error *err);

/* The codec that writes files with `extension`, such as "jpg", in any letter case. */
pixcl_status pxl_codec_for_extension(const char *extension, const struct pxl_codec **codec,
                                     pixcl_error *err);

/* Whether an extension is that of any format of pictures or documents, even one that pixcl lacks.
 */
bool pxl_names_format(const char *extension);

/* The codec for several pictures in one file of a format, or NULL. */
const struct pxl_codec *pxl_book_codec(const struct pxl_codec *codec);

/* Moves `*path` past a prefix such as "png:" and returns its codec, or returns NULL. */
const struct pxl_codec *pxl_codec_for_prefix(const char **path);

/* Refuses an output with another of ImageMagick's prefixes, rather than take it for a name. */
pixcl_status pxl_check_prefix(const char *path, pixcl_error *err);

#endif
