/* What a file says besides its pixels. */
#ifndef PXL_GRAPH_TAGS_H
#define PXL_GRAPH_TAGS_H

#include "base/blob.h"
#include "graph/picture.h"

enum { PXL_TAG_BLOBS = 6, PXL_CICP_BYTES = 4 };

/* Each has the number of the Exif orientation that it puts upright. */
enum pxl_orientation {
    PXL_UPRIGHT = 1,
    PXL_FLOP, /* left to right */
    PXL_TURN_180,
    PXL_FLIP, /* top to bottom */
    PXL_TRANSPOSE,
    PXL_TURN_90, /* clockwise */
    PXL_TRANSVERSE,
    PXL_TURN_270
};

enum pxl_compression {
    PXL_COMPRESS_DEFAULT,
    PXL_COMPRESS_NONE,
    PXL_COMPRESS_ZIP,
    PXL_COMPRESS_LZW,
    PXL_COMPRESS_RLE,
    PXL_COMPRESS_JPEG,
    PXL_COMPRESS_ZSTD,
    PXL_COMPRESS_LOSSLESS,
    PXL_COMPRESS_FAX,
    PXL_COMPRESS_GROUP4,
    PXL_COMPRESS_LZMA,
    PXL_COMPRESS_WEBP
};

/* What becomes of a frame's rectangle before the next is drawn. */
enum pxl_disposal { PXL_LEAVE, PXL_CLEAR, PXL_RESTORE };

/* A picture's part in an animation. */
struct pxl_timing {
    double delay; /* for which it is shown, in seconds */
    int plays;    /* of the whole animation; 0 for ever */
    enum pxl_disposal disposal;
    bool is_whole; /* it is all that is shown, and is not drawn over the frames before it */
    struct pxl_rect stored; /* if so, the part that its file redrew; else empty */
    bool is_unoptimized;    /* it is to be stored whole too */
    bool may_borrow_colors; /* its colours may change a little, to be those of earlier frames */
};

/* Starts as {0}, and owns its blobs. */
struct pxl_tags {
    union {
        struct {
            struct pxl_blob icc, xmp;
            struct pxl_blob exif;      /* from its TIFF header on */
            struct pxl_blob photoshop; /* its resources, with IPTC's records among them */
            struct pxl_blob texts;     /* a list: PNG's text, and JPEG's comments as "Comment" */
            struct pxl_blob
                settings; /* a list: what steps said for the encoder, such as -quality */
        };
        struct pxl_blob blobs[PXL_TAG_BLOBS];
    };
    uint8_t cicp[PXL_CICP_BYTES]; /* the code points that `icc` was made from, or zeros */
    double x_dpi, y_dpi;          /* along the stored rows and columns; 0 if unknown */
    double unitless[2]; /* a TIFF's resolution in a unit that its description names, or 0 */

    /* How the file was compressed, which saving it again repeats; else 0 */
    int jpeg_quality;
    int chroma_x, chroma_y; /* the pixels to a sample of a JPEG's colour */
    bool lossless;
    enum pxl_compression compression; /* of a TIFF */

    /* More of how it was stored */
    const char *format; /* its codec's first extension, or NULL */
    int bits;           /* of a sample or an index, if that is not its layout's; else 0 */
    bool paletted, interlaced;

    /* If it was left as stored: what would put it upright, which is written with it. Else 0. */
    enum pxl_orientation pending;
    struct pxl_timing timing;
    int model; /* of its channels: see color/model.h */

    /* A file of which this is only the first picture, though no one picture was asked for. It is
     * known by its size, which also holds for its bytes and in another process. */
    uint64_t origin_size;
    int origin_pages;
};

/* As TIFF and EXIF number them. */
enum { PXL_PER_INCH = 2, PXL_PER_CENTIMETRE = 3 };

/* Any other unit, or an absurd density, leaves it as it was. */
void pxl_tags_set_density(struct pxl_tags *tags, double x, double y, double unit);

void pxl_tags_free(struct pxl_tags *tags);

/* The picture's tags, which may all be empty. */
const struct pxl_tags *pxl_tags_of(const pxl_picture *picture);

/* The picture with a copy of `tags` in place of its own. */
pxl_picture pxl_tagged(struct pxl_builder *b, pxl_picture picture, const struct pxl_tags *tags);

/* What tags must agree with when they are written. */
struct pxl_facts {
    int width, height;
    bool gray, has_profile;
    unsigned reframing;
    bool unchanged; /* these are the file's own pixels, where it had them */
};

#endif
