#include "loader/kernels.h"

#include "base/cancel.h"
#include "base/lanes.h"

/* Neighbouring outputs have different weights, so eight rows are turned on their side. */
PXL_INLINE void across_eight(struct pxl_loader_rows from, struct pxl_loader_rows to, int channels,
                             const struct pxl_pillow_axis *axis, pxl_ints *columns)
{
    const int taps = axis->taps;
    for (ptrdiff_t x = 0; x < (ptrdiff_t)from.width * channels; x += 8) {
        pxl_ints v[8];
        EACH (y, 8)
            v[y] = load_bytes(from.bytes + (size_t)PXL_MIN(y, from.height - 1) * from.stride + x);
        transpose(v);
        memcpy(columns + x, v, sizeof v);
    }
    for (int x = 0; x < to.width; x += 8) {
        pxl_ints sums[3 * 8];
        for (int i = 0; i < 8; i++) {
            const ptrdiff_t output = PXL_MIN(x + i, to.width - 1);
            const pxl_ints *in = columns + (ptrdiff_t)axis->starts[output] * channels;
            const int *weights = axis->weights + output * taps;
            pxl_ints sum[3];
            EACH (c, channels)
                sum[c] = PXL_LOADER_HALF + in[c] * weights[0];
            for (ptrdiff_t k = 1; k < taps; k++) {
                EACH (c, channels)
                    sum[c] += in[k * channels + c] * weights[k];
            }
            EACH (c, channels)
                sums[i * channels + c] = PXL_LOADER_CODE(sum[c]);
        }
        uint8_t part[8][3 * 8], *corner = to.bytes + (ptrdiff_t)x * channels;
        const bool is_whole = x + 8 <= to.width && to.height == 8;
        EACH (c, channels)
            store_columns(sums + 8 * c, 8, (is_whole ? corner : *part) + 8 * c,
                          is_whole ? to.stride : sizeof *part);
        for (int y = 0; !is_whole && y < to.height; y++)
            memcpy(corner + (size_t)y * to.stride, part[y],
                   (size_t)PXL_MIN(to.width - x, 8) * (size_t)channels);
    }
}

static void across(struct pxl_loader_rows from, struct pxl_loader_rows to, int channels,
                   const struct pxl_pillow_axis *axis, void *scratch)
{
    for (int left = to.height; left > 0 && !pxl_is_cancelled(); left -= 8) {
        from.height = to.height = PXL_MIN(left, 8);
        if (channels == 3)
            across_eight(from, to, 3, axis, scratch);
        else
            across_eight(from, to, 1, axis, scratch);
        from.bytes += (size_t)from.height * from.stride;
        to.bytes += (size_t)to.height * to.stride;
    }
}

static void down(struct pxl_loader_rows from, struct pxl_loader_rows to, int channels,
                 const struct pxl_pillow_axis *axis, void *scratch)
{
    (void)scratch;
    const ptrdiff_t size = (ptrdiff_t)to.width * channels, taps = axis->taps;
    for (ptrdiff_t y = 0; y < to.height && !pxl_is_cancelled(); y++, to.bytes += to.stride) {
        const uint8_t *top = from.bytes + (size_t)axis->starts[y] * from.stride;
        const int *weights = axis->weights + y * taps;
        for (ptrdiff_t x = 0; x < size; x += sizeof(bytes32)) {
            pxl_ints sums[4] = {0};
            const uint8_t *in = top + x;
            for (ptrdiff_t k = 0; k < taps; k++, in += from.stride) {
                EACH (i, 4)
                    sums[i] += load_bytes(in + 8 * i) * weights[k];
            }
            EACH (i, 4)
                sums[i] = PXL_LOADER_CODE(sums[i] + PXL_LOADER_HALF);
            const pxl_ints mixed = (pxl_ints)clamp_four(sums[0], sums[1], sums[2], sums[3]);
            const pxl_ints ordered = PICK(mixed, mixed, 0, 4, 1, 5, 2, 6, 3, 7);
            if (size - x >= (ptrdiff_t)sizeof ordered)
                *(bytes32 *)(to.bytes + x) = (bytes32)ordered;
            else
                memcpy(to.bytes + x, &ordered, (size_t)(size - x));
        }
    }
}

/* Samples are stored so many at a time, which is whole pixels and whole vectors. */
enum { RUN = 3 * 128 };

struct run {
    float samples[RUN], gains[RUN], scales[RUN], offsets[RUN];
};

PXL_INLINE void store_as(enum pxl_tensor_type type, const struct run *restrict run, int count,
                         void *restrict to, size_t first)
{
    for (int i = 0; i < count; i++) {
        const float number =
            pxl_loader_number(run->samples[i], run->gains[i], run->scales[i], run->offsets[i]);
        if (type == PXL_TENSOR_F32)
            ((float *)to + first)[i] = number;
        else if (type == PXL_TENSOR_U8)
            ((uint8_t *)to + first)[i] = (uint8_t)pxl_loader_bits(type, number);
        else
            ((uint16_t *)to + first)[i] = (uint16_t)pxl_loader_bits(type, number);
    }
}

static void store_run(const struct pxl_loader_store *store, const struct run *run, int count,
                      size_t first)
{
    if (store->type == PXL_TENSOR_F32)
        store_as(PXL_TENSOR_F32, run, count, store->to, first);
    else if (store->type == PXL_TENSOR_F16)
        store_as(PXL_TENSOR_F16, run, count, store->to, first);
    else if (store->type == PXL_TENSOR_BF16)
        store_as(PXL_TENSOR_BF16, run, count, store->to, first);
    else
        store_as(PXL_TENSOR_U8, run, count, store->to, first);
}

/* Deals `count` groups of samples out to as many runs as there are `planes`. */
PXL_INLINE void load_runs(const struct pxl_loader_store *store, size_t first, int count, int planes,
                          struct run *restrict runs)
{
    const float *floats =
        (const float *)store->from + (store->has_floats ? first * (size_t)planes : 0);
    const uint8_t *codes = (const uint8_t *)store->from + first * (size_t)planes;
    if (store->has_floats) {
        for (ptrdiff_t i = 0; i < count; i++) {
            EACH (p, planes)
                runs[p].samples[i] = floats[i * planes + p];
        }
        return;
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        EACH (p, planes)
            runs[p].samples[i] = codes[i * planes + p];
    }
}

static void store(const struct pxl_loader_store *store)
{
    _Alignas(64) struct run runs[3];
    const int planes = store->is_planar ? store->channels : 1,
              interleaved = store->channels / planes;
    const size_t length = store->pixels * (size_t)interleaved;
    for (int p = 0; p < planes; p++) {
        for (int i = 0, c = 0; i < RUN; i++, c = c + 1 < interleaved ? c + 1 : 0) {
            runs[p].gains[i] = store->scalings[p + c].gain;
            runs[p].scales[i] = store->scalings[p + c].scale;
            runs[p].offsets[i] = store->scalings[p + c].offset;
        }
    }
    for (size_t first = 0; first < length; first += RUN) {
        const int count = (int)PXL_MIN(length - first, RUN);
        if (planes == 3)
            load_runs(store, first, count, 3, runs);
        else
            load_runs(store, first, count, 1, runs);
        for (int p = 0; p < planes; p++)
            store_run(store, &runs[p], count, (size_t)p * length + first);
    }
}

const struct pxl_loader_kernels KERNEL(loader_kernels) = {across, down, store};
