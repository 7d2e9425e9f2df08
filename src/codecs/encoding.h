/* What an encoder is given, and what it gives. */
#ifndef PXL_CODECS_ENCODING_H
#define PXL_CODECS_ENCODING_H

#include "base/pool.h"
#include "codecs/files/output.h"
#include "codecs/settings.h"
#include "engine/pipe.h"
#include "graph/tags.h"
#include "params/param.h"

extern const struct pxl_keyword pxl_compressions[];

/* The settings that many formats have, for the fields `int quality`, which is 0 unless it is given,
 * and `enum pxl_compression compress`. */
/* clang-format off */
#define PXL_QUALITY_PARAM(type, meaning) \
    {"quality", &pxl_quality, offsetof(type, quality), .max = 100, .setting = "-quality", .help = (meaning)}
#define PXL_COMPRESS_PARAM(type, meaning)                                             \
    {"compress", &pxl_choice, offsetof(type, compress), .keywords = pxl_compressions, \
     .setting = "-compress", .help = (meaning)}
/* clang-format on */

/* For a field `int interlace`, which is 0 or 1. */
extern const struct pxl_keyword pxl_interlacings[];
/* clang-format off */
#define PXL_INTERLACE_PARAM(type, meaning)                                              \
    {"interlace", &pxl_choice, offsetof(type, interlace), .keywords = pxl_interlacings, \
     .setting = "-interlace", .help = (meaning)}
/* clang-format on */

/* What a picture is asked to be stored as, where its encoder would otherwise choose. A codec's
 * setting "color_type" is an int of these, and decides whether the picture comes as grey. */
enum pxl_storage {
    PXL_STORE_GRAY = 1,
    PXL_STORE_RGB = 2,
    PXL_STORE_PALETTE = 4,
    PXL_STORE_ALPHA = 8,      /* a channel of it */
    PXL_STORE_CUT_ALPHA = 16, /* each pixel is opaque or clear */
    PXL_STORE_8_BITS = 32,
    PXL_STORE_16_BITS = 64
};

struct pxl_encoding {
    struct pxl_output *output;
    int width, height;
    struct pxl_layout layout;
    struct pxl_datatype datatype;     /* for TIFF: what the layout's floats are to be stored as */
    bool rows_are_stored;             /* they come in that type already */
    enum pxl_orientation orientation; /* of such rows; otherwise 0 */
    struct pxl_rect page;             /* as a picture's; empty unless it is to be stored */
    const uint8_t *palette;           /* for PNG: 256 RGB triples that the samples index, or NULL */
    bool inks;                        /* the layout's four channels are CMYK, with 0 for no ink */
    int bits; /* to which the samples have been rounded, if fewer than the layout's; else 0 */
    const struct pxl_tags *tags;
    const void *settings; /* the struct that the codec's parameters fill */
    struct pxl_pool *pool;
    int threads; /* of those, that it should take memory for */
    enum pxl_isa isa;
    bool true_color; /* it is not to be stored as grey or with a palette */
};

/* Whether its settings ask for no loss, or else leave a lossless input as it was. */
static inline bool pxl_wants_lossless(const struct pxl_encoding *encoding, int quality,
                                      enum pxl_compression compress)
{
    return quality == 100 || compress == PXL_COMPRESS_LOSSLESS ||
           (encoding->tags->lossless && !quality);
}

/* A writer that completes its file when it has been given the last row. */
struct pxl_encoder {
    struct pxl_writer writer;
    void (*close)(struct pxl_encoder *encoder);
};

/* `encoding` outlives the encoder. Even after a failure, the caller closes any encoder. */
typedef pixcl_status pxl_encode_fn(const struct pxl_encoding *encoding,
                                   struct pxl_encoder **encoder, pixcl_error *err);

/* A file of two or more pictures, which come one after another. An animation's are all whole, and
 * of one size; their tags give their delays. */
struct pxl_book {
    /* As a pxl_encode_fn, for the next picture. Each encoder is closed before the next is opened.
     */
    pixcl_status (*add)(struct pxl_book *book, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err);
    pixcl_status (*finish)(struct pxl_book *book, pixcl_error *err);
    void (*close)(struct pxl_book *book);
};

/* The output accepts pxl_output_write_at(). Even after a failure, the caller closes any book. */
typedef pixcl_status pxl_open_book_fn(struct pxl_output *output, struct pxl_book **book,
                                      pixcl_error *err);

#endif
