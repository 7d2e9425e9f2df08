/* Pixels to symbols, and those to bits. */
#include "codecs/jpeg/kernels/names.h"

typedef pxl_ints block[8];

/* One channel of four pixels in each half, of which the second starts four bytes early. */
#define CHANNEL(i, c)                                                                        \
    i + i / 4 + c, 32, 32, 32, i + i / 4 + c + 3, 32, 32, 32, i + i / 4 + c + 6, 32, 32, 32, \
        i + i / 4 + c + 9, 32, 32, 32
#define REDS(i) CHANNEL(i, 0)
#define GREENS(i) CHANNEL(i, 1)
#define BLUES(i) CHANNEL(i, 2)

PXL_INLINE void load_colors(const uint8_t *pixels, pxl_ints ycc[3])
{
#ifdef __AVX2__
    const bytes32 v =
        (bytes32)_mm256_loadu2_m128i((const void *)(pixels + 8), (const void *)pixels);
#else
    bytes32 v;
    memcpy(&v, pixels, 16);
    memcpy((uint8_t *)&v + 16, pixels + 8, 16);
#endif
    pxl_jpeg_from_rgb((const pxl_ints[]){(pxl_ints)PICK_BYTES(v, REDS),
                                         (pxl_ints)PICK_BYTES(v, GREENS),
                                         (pxl_ints)PICK_BYTES(v, BLUES)},
                      ycc);
}

/* The samples of an MCU in colour, less 128. */
PXL_INLINE void load_mcu(const uint8_t *pixels, size_t stride, int across, int down, block *blocks)
{
    pxl_ints bias;
    EACH (x, 8)
        bias[x] = pxl_jpeg_shrinking_bias(across - 1, down - 1, x);
    for (int y = 0; y < 8; y++) {
        pxl_ints sums[2][2] = {0}; /* for each chroma, down the left and the right block */
        EACH (i, across * down) {
            const int row = down * y + i / across, right = i % across;
            pxl_ints ycc[3];
            load_colors(pixels + (size_t)row * stride + 24 * right, ycc);
            blocks[row / 8 * across + right][row % 8] = ycc[0];
            sums[0][right] += ycc[1];
            sums[1][right] += ycc[2];
        }
        EACH (c, 2) {
            pxl_ints sum = sums[c][0];
            if (across == 2) {
                sum = PICK(sum, sums[c][1], 0, 2, 8, 10, 4, 6, 12, 14) +
                      PICK(sum, sums[c][1], 1, 3, 9, 11, 5, 7, 13, 15);
                sum = PICK(sum, sum, 0, 1, 4, 5, 2, 3, 6, 7);
            }
            blocks[across * down + c][y] = (sum + bias) >> (across + down - 2);
        }
    }
}

static void load_whole(const struct pxl_jpeg_frame *frame, const uint8_t *pixels, size_t stride,
                       block *blocks)
{
    if (frame->channels == 1) {
        EACH (y, 8)
            blocks[0][y] = load_bytes(pixels + (size_t)y * stride) - 128;
    } else if (frame->across == 2 && frame->down == 2) {
        load_mcu(pixels, stride, 2, 2, blocks);
    } else if (frame->across == 2) {
        load_mcu(pixels, stride, 2, 1, blocks);
    } else if (frame->down == 2) {
        load_mcu(pixels, stride, 1, 2, blocks);
    } else {
        load_mcu(pixels, stride, 1, 1, blocks);
    }
}

/* The last column and row are repeated. For chroma, that is the last row once it has been shrunk.
 */
static void load_part(const struct pxl_jpeg_frame *frame, const uint8_t *pixels, size_t stride,
                      int width, int height, block *blocks)
{
    uint8_t whole[16][16 * 3];
    const size_t size = (size_t)frame->channels;
    for (int y = 0; y < 8 * frame->down; y++) {
        memcpy(whole[y], pixels + (size_t)PXL_MIN(y, height - 1) * stride, (size_t)width * size);
        for (size_t i = (size_t)width * size; i < 8 * (size_t)frame->across * size; i++)
            whole[y][i] = whole[y][i - size];
    }
    load_whole(frame, *whole, sizeof *whole, blocks);
    for (int b = frame->across * frame->down; b < frame->blocks; b++)
        for (int y = pxl_ceil_div(height, frame->down); y < 8; y++)
            blocks[b][y] = blocks[b][y - 1];
}

/* A bit for each lane of four vectors. */
PXL_INLINE uint32_t nonzero_lanes(const pxl_ints v[4])
{
#ifdef __AVX2__
    const pxl_ints narrow =
        (pxl_ints)_mm256_packs_epi16(_mm256_packs_epi32((__m256i)v[0], (__m256i)v[1]),
                                     _mm256_packs_epi32((__m256i)v[2], (__m256i)v[3]));
    return ~(uint32_t)_mm256_movemask_epi8(
        (__m256i)((bytes32)PICK(narrow, narrow, 0, 4, 1, 5, 2, 6, 3, 7) == 0));
#else
    uint8_t flags[32];
    for (int i = 0; i < 32; i++)
        flags[i] = ((const int *)v)[i] != 0;
    uint32_t bits = 0;
    EACH (i, 4) {
        uint64_t eight;
        memcpy(&eight, flags + 8 * i, sizeof eight);
        bits |= (uint32_t)(eight * UINT64_C(0x0102040810204080) >> 56) << 8 * i;
    }
    return bits;
#endif
}

/* Samples become coefficients. Returns a bit for each that is not zero, in the order of coding. */
PXL_INLINE uint64_t transform(const struct pxl_jpeg_quantizer *quantizer, bool is_chroma,
                              block samples)
{
    pxl_ints v[8];
    EACH (y, 8)
        v[y] = samples[y];
    transpose(v);
    pxl_jpeg_forward_line(v, 1, false);
    transpose(v);
    pxl_jpeg_forward_line(v, 1, true);
    EACH (y, 8)
        samples[y] = v[y] =
            pxl_jpeg_quantize(v[y], *(const pxl_floats *)&quantizer->inverses[is_chroma][8 * y]);
    const uint32_t halves[2] = {nonzero_lanes(v), nonzero_lanes(v + 4)};
    uint64_t nonzero = 0;
    EACH (y, 8)
        nonzero |= quantizer->tables->zigzags[y][halves[y / 4] >> y % 4 * 8 & 0xff];
    return nonzero;
}

struct out {
    uint8_t *end;
    uint32_t *counts;
};

PXL_INLINE void put(struct out *out, uint32_t symbol)
{
    memcpy(out->end, &symbol, sizeof symbol);
    out->end += PXL_JPEG_SYMBOL_BYTES;
    out->counts[symbol % (1 << PXL_JPEG_NUMBER_BITS)]++;
}

/* `values` is indexed by a value, of either sign. */
PXL_INLINE void put_block(struct out *out, const uint32_t *values, uint32_t first, int difference,
                          const int *coefficients, uint64_t nonzero)
{
    static const uint8_t zigzag[PXL_JPEG_BLOCK] = PXL_JPEG_ZIGZAG;
    put(out, values[difference] + first + PXL_JPEG_DC_SYMBOLS);
    uint32_t next = 1;
    for (nonzero &= ~UINT64_C(1); nonzero; nonzero &= nonzero - 1) {
        const uint32_t k = (uint32_t)__builtin_ctzll(nonzero);
        uint32_t zeros = k - next;
        for (; __builtin_expect(zeros >= 16, false); zeros -= 16)
            put(out, first + PXL_JPEG_SIXTEEN_ZEROS);
        put(out, values[coefficients[zigzag[k]]] + first + 16 * zeros);
        next = k + 1;
    }
    if (next < PXL_JPEG_BLOCK)
        put(out, first + PXL_JPEG_END_OF_BLOCK);
}

void KERNEL(jpeg_forward)(const struct pxl_jpeg_frame *frame,
                          const struct pxl_jpeg_quantizer *quantizer, const uint8_t *pixels,
                          size_t stride, int row, int column, struct pxl_jpeg_symbols *symbols)
{
    const int width = 8 * frame->across,
              height = PXL_MIN(8 * frame->down, frame->height - 8 * frame->down * row);
    const int luma_blocks = frame->across * frame->down, count = frame->blocks;
    struct out out = {symbols->end, symbols->counts};
    for (; column < frame->columns; column++) {
        _Alignas(32) block blocks[PXL_JPEG_MOST_BLOCKS];
        const uint8_t *corner = pixels + column * width * frame->channels;
        const bool is_whole = (column + 1) * width <= frame->width && height == 8 * frame->down;
        if (is_whole)
            load_whole(frame, corner, stride, blocks);
        else
            load_part(frame, corner, stride, PXL_MIN(width, frame->width - column * width), height,
                      blocks);

        /* All are transformed first, so that the loops over symbols know early when they end. */
        uint64_t nonzero[PXL_JPEG_MOST_BLOCKS];
        for (int b = 0; b < count; b++)
            nonzero[b] = transform(quantizer, b >= luma_blocks, blocks[b]);
        for (int b = 0; b < count; b++) {
            int *previous = &symbols->dc[pxl_jpeg_component(luma_blocks, b)];
            const bool fills = !is_whole && pxl_jpeg_is_filler(frame, column, row, b);
            const int difference = fills ? 0 : blocks[b][0][0] - *previous;
            *previous += difference;
            put_block(&out, quantizer->tables->values + PXL_JPEG_VALUES / 2,
                      b < luma_blocks ? 0 : PXL_JPEG_CHROMA_SYMBOLS, difference,
                      (const int *)blocks[b], fills ? 0 : nonzero[b]);
        }
    }
    symbols->end = out.end;
}

struct bits {
    uint64_t held;
    unsigned count; /* of the lowest that are yet to be written */
};

PXL_INLINE struct bits append(struct bits bits, const uint32_t *codes, const uint8_t *from)
{
    uint32_t symbol;
    memcpy(&symbol, from, sizeof symbol);
    const uint32_t code = codes[symbol % (1 << PXL_JPEG_NUMBER_BITS)],
                   length = PXL_JPEG_CODE_LENGTH(code);
    const uint32_t value = (symbol & 0xffffff) >> PXL_JPEG_NUMBER_BITS;
    return (struct bits){bits.held << length | (code >> PXL_JPEG_LENGTH_BITS | value),
                         bits.count + length};
}

PXL_INLINE uint8_t *flush(struct bits *bits, uint8_t *to)
{
    const uint64_t word = __builtin_bswap64(bits->held << -bits->count % 64);
    memcpy(to, &word, sizeof word);
    to += bits->count / 8;
    bits->count %= 8;
    return to;
}

/* A symbol has at most 27 bits, so a word holds two and what is left of a byte. */
void KERNEL(jpeg_code)(const uint32_t codes[PXL_JPEG_SYMBOLS], const uint8_t *symbols, size_t size,
                       int skipped, uint8_t *bytes)
{
    struct bits bits = {0, (unsigned)skipped};
    const uint8_t *last = symbols + size - PXL_JPEG_SYMBOL_BYTES;
    for (; symbols < last; symbols += 2 * PXL_JPEG_SYMBOL_BYTES) {
        bits = append(append(bits, codes, symbols), codes, symbols + PXL_JPEG_SYMBOL_BYTES);
        bytes = flush(&bits, bytes);
    }
    if (symbols == last) {
        bits = append(bits, codes, symbols);
        flush(&bits, bytes);
    }
}
