/* Netpbm's formats: PBM, PGM and PPM, each plain or raw, and PAM. */
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/pnm/read.h"

/* Plain lines stay under 70 characters. */
enum { SAMPLES_A_LINE = 9, PLAIN_SAMPLE_BYTES = sizeof "65535" };

struct encoder {
    struct pxl_encoder base;
    const struct pxl_encoding *encoding;
    bool plain, bitmap;
    size_t row_samples;
    uint8_t line[];
};

static size_t format_plain(struct encoder *e, const uint8_t *row)
{
    const bool wide = e->encoding->layout.sample == PXL_U16;
    size_t size = 0;
    for (size_t i = 0; i < e->row_samples; i++) {
        const int value = e->bitmap ? row[i] < 128 : wide ? ((const uint16_t *)row)[i] : row[i];
        size += (size_t)snprintf((char *)e->line + size, PLAIN_SAMPLE_BYTES, "%d", value);
        e->line[size++] = (i + 1) % SAMPLES_A_LINE && i + 1 < e->row_samples ? ' ' : '\n';
    }
    return size;
}

static size_t format_raw(struct encoder *e, const uint8_t *row)
{
    const enum pxl_sample sample = e->encoding->layout.sample;
    if (!e->bitmap) {
        pxl_copy_big_endian(e->line, row, e->row_samples * sample, sample);
        return e->row_samples * sample;
    }
    const size_t size = (e->row_samples + 7) / 8;
    memset(e->line, 0, size);
    for (size_t i = 0; i < e->row_samples; i++)
        e->line[i / 8] |= (uint8_t)((row[i] < 128) << (7 - i % 8));
    return size;
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    for (int y = 0; y < count; y++, rows += stride)
        TRY(pxl_output_write(e->encoding->output, e->line,
                             e->plain ? format_plain(e, rows) : format_raw(e, rows), err));
    return PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    free(encoder);
}

/* `kind` is the digit after the 'P'. */
static pixcl_status start(const struct pxl_encoding *encoding, int kind,
                          struct pxl_encoder **encoder, pixcl_error *err)
{
    static const char *const tuples[] = {"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
    const int channels = encoding->layout.channels;
    const int maxval = encoding->layout.sample == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    const size_t samples = (size_t)encoding->width * (size_t)channels;
    struct encoder *e = malloc(sizeof *e + samples * PLAIN_SAMPLE_BYTES);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){
        {{write_rows}, close_encoder}, encoding, kind <= 3, kind == 1 || kind == 4, samples};
    *encoder = &e->base;

    char header[128];
    if (kind == 7)
        snprintf(header, sizeof header,
                 "P7\nWIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %d\nTUPLTYPE %s\nENDHDR\n",
                 encoding->width, encoding->height, channels, maxval, tuples[channels - 1]);
    else if (e->bitmap)
        snprintf(header, sizeof header, "P%d\n%d %d\n", kind, encoding->width, encoding->height);
    else
        snprintf(header, sizeof header, "P%d\n%d %d\n%d\n", kind, encoding->width, encoding->height,
                 maxval);
    return pxl_output_write(encoding->output, header, strlen(header), err);
}

struct settings {
    enum pxl_compression compress;
};

static pixcl_status encode_pbm(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                               pixcl_error *err)
{
    const struct settings *settings = encoding->settings;
    return start(encoding, settings->compress == PXL_COMPRESS_NONE ? 1 : 4, encoder, err);
}

static pixcl_status encode_pnm(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                               pixcl_error *err)
{
    const struct settings *settings = encoding->settings;
    const int gray_kind = settings->compress == PXL_COMPRESS_NONE ? 2 : 5;
    return start(encoding, gray_kind + (encoding->layout.channels == 3), encoder, err);
}

static pixcl_status encode_pam(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                               pixcl_error *err)
{
    return start(encoding, 7, encoder, err);
}

/* Pictures simply follow one another. */
struct book {
    struct pxl_book book;
    pxl_encode_fn *encode;
};

static pixcl_status add(struct pxl_book *book, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err)
{
    return ((const struct book *)book)->encode(encoding, encoder, err);
}

static pixcl_status finish(struct pxl_book *book, pixcl_error *err)
{
    (void)book, (void)err;
    return PIXCL_OK;
}

static void close_book(struct pxl_book *book)
{
    (void)book;
}

/* A book has no state, so one serves every file of its kind. */
#define BOOK(kind)                                                                     \
    static pixcl_status open_##kind(struct pxl_output *output, struct pxl_book **book, \
                                    pixcl_error *err)                                  \
    {                                                                                  \
        static struct book shared = {{add, finish, close_book}, encode_##kind};        \
        (void)output, (void)err;                                                       \
        *book = &shared.book;                                                          \
        return PIXCL_OK;                                                               \
    }

BOOK(pbm)
BOOK(pnm)
BOOK(pam)

/* A note may start with "P1 " too, so what follows must be a header's. */
static bool recognizes(const char *start, size_t size)
{
    const char *field = start + 2 + strspn(start + 2, " \t\r\n");
    return size > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '7' &&
           (*field == '#' ||
            (field > start + 2 && (start[1] == '7' || strchr("0123456789", *field))));
}

static const struct pxl_param params[] = {
    PXL_COMPRESS_PARAM(struct settings, "None writes the plain form"),
};

/* clang-format off */
#define READS(what) .recognizes = recognizes, .reads = (what), .list = pxl_list_pnm, .decode = pxl_decode_pnm
#define WRITES(kind) .encode = encode_##kind, .open_book = open_##kind
#define PLAIN_OR_RAW READS("Plain and raw, with any maximum value"), PXL_PARAMS(struct settings, params)

const struct pxl_codec
    pxl_codec_pnm = {"PNM", {"pnm"}, PLAIN_OR_RAW, .writes = "PGM or PPM", WRITES(pnm),
                     .deepest = PXL_U16, .gray = true, .color = true},
    pxl_codec_pbm = {"PBM", {"pbm"}, PLAIN_OR_RAW, .writes = "One bit, cut at half brightness",
                     WRITES(pbm), .deepest = PXL_U8, .gray = true},
    pxl_codec_pgm = {"PGM", {"pgm"}, PLAIN_OR_RAW, .writes = "Grey of up to 16 bits, plain or raw",
                     WRITES(pnm), .deepest = PXL_U16, .gray = true},
    pxl_codec_ppm = {"PPM", {"ppm"}, PLAIN_OR_RAW, .writes = "RGB of up to 16 bits, plain or raw",
                     WRITES(pnm), .deepest = PXL_U16, .color = true},
    pxl_codec_pam = {"PAM", {"pam"}, READS("Grey, RGB or CMYK"),
                     .writes = "Grey or RGB, and alpha, in up to 16 bits", WRITES(pam),
                     .deepest = PXL_U16, .gray = true, .color = true, .alpha = true};
/* clang-format on */
