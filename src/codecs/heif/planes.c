/* libheif could convert too, but only a whole picture, on one thread. Each chroma sample covers its
 * pixels evenly, as in ImageMagick and libvips. */
#include "codecs/heif/planes.h"

enum { YCGCO = 8, FROM_PRIMARIES = 12 }; /* matrices */
enum { BLOCK = 256 };

/* The shares of red and blue in luma */
struct shares {
    float red, blue;
};

/* They are 0 if the matrix has none, or is not supported. */
static struct shares shares_of(struct pxl_video_colors colors)
{
    static const struct shares by_matrix[] = {
        [1] = {0.2126f, 0.0722f}, [2] = {0.299f, 0.114f},  [3] = {0.299f, 0.114f},
        [4] = {0.3f, 0.11f},      [5] = {0.299f, 0.114f},  [6] = {0.299f, 0.114f},
        [7] = {0.212f, 0.087f},   [9] = {0.2627f, 0.0593f}};
    static const struct shares by_primaries[] = {
        [1] = {0.2126f, 0.0722f}, [4] = {0.299f, 0.1146f},  [5] = {0.222f, 0.0713f},
        [6] = {0.2124f, 0.0866f}, [7] = {0.2124f, 0.0866f}, [9] = {0.2627f, 0.0593f},
        [12] = {0.229f, 0.0793f}};
    if (colors.matrix == FROM_PRIMARIES && colors.points.primaries < COUNT(by_primaries))
        return by_primaries[colors.points.primaries];
    return colors.matrix < COUNT(by_matrix) ? by_matrix[colors.matrix] : (struct shares){0};
}

pixcl_status pxl_check_matrix(struct pxl_video_colors colors, pixcl_error *err)
{
    if (colors.matrix == PXL_NO_MATRIX || colors.matrix == YCGCO || shares_of(colors).red)
        return PIXCL_OK;
    return pxl_fail(err, PIXCL_ERR_FORMAT, "the colour matrix %d is not supported", colors.matrix);
}

/* For luma from 0 to 1, and chroma within a half of 0. */
static void take_matrix(struct pxl_planes *planes)
{
    static const float none[3][4] = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    static const float ycgco[3][4] = {{1, -1, 1}, {1, 1, 0}, {1, -1, -1}};
    const struct shares k = shares_of(planes->colors);
    const float red = 2 * (1 - k.red), blue = 2 * (1 - k.blue), green = 1 - k.red - k.blue;
    const float usual[3][4] = {
        {1, 0, red}, {1, -blue * k.blue / green, -red * k.red / green}, {1, blue, 0}};
    const int matrix = planes->count == 1 ? PXL_BT601_MATRIX : planes->colors.matrix;
    memcpy(planes->weights,
           matrix == PXL_NO_MATRIX ? none
           : matrix == YCGCO       ? ycgco
                                   : usual,
           sizeof planes->weights);
}

pixcl_status pxl_planes_prepare(struct pxl_planes *planes, int count, pixcl_error *err)
{
    const struct pxl_video_colors colors = planes->colors;
    TRY(count == 1 ? PIXCL_OK : pxl_check_matrix(colors, err));
    planes->count = count;
    take_matrix(planes);
    const int unit = 1 << (planes->of->bits - 8);
    for (int p = 0; p < count; p++) {
        const bool is_chroma = p > 0 && colors.matrix != PXL_NO_MATRIX;
        const int zero = (is_chroma ? 128 : colors.is_full_range ? 0 : 16) * unit;
        const int span = colors.is_full_range ? 256 * unit - 1 : (is_chroma ? 224 : 219) * unit;
        for (int c = 0; c < count; c++) {
            planes->weights[c][p] /= (float)span;
            planes->weights[c][3] -= planes->weights[c][p] * (float)zero;
        }
    }
    return PIXCL_OK;
}

static void load(const struct pxl_plane *plane, const struct pxl_plane *luma, int x, int y,
                 int width, float *restrict to)
{
    const int across = plane->width < luma->width, down = plane->height < luma->height;
    const uint8_t *row = plane->samples + (size_t)(y >> down) * (size_t)plane->stride;
    const int first = x >> across, count = ((x + width - 1) >> across) + 1 - first;
    float halved[BLOCK], doubled[2 * BLOCK], *samples = across ? halved : to;
    if (plane->bits == 8)
        for (int i = 0; i < count; i++)
            samples[i] = row[first + i];
    else
        for (int i = 0; i < count; i++)
            samples[i] = ((const uint16_t *)row)[first + i];
    if (!across)
        return;
    for (ptrdiff_t i = 0; i < count; i++)
        doubled[2 * i] = doubled[2 * i + 1] = halved[i];
    memcpy(to, doubled + x % 2, (size_t)width * sizeof *to);
}

static void store(const float weights[4], float from[3][BLOCK], int width, uint8_t *to,
                  struct pxl_layout layout)
{
    const float top = layout.sample == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    const float w[] = {weights[0] * top, weights[1] * top, weights[2] * top,
                       weights[3] * top + 0.5f};
    int values[BLOCK];
    for (int i = 0; i < width; i++) {
        const float value = w[0] * from[0][i] + w[1] * from[1][i] + w[2] * from[2][i] + w[3];
        values[i] = (int)PXL_CLAMP(value, 0, top);
    }
    if (layout.sample == PXL_U8)
        for (ptrdiff_t i = 0; i < width; i++)
            to[i * layout.channels] = (uint8_t)values[i];
    else
        for (ptrdiff_t i = 0; i < width; i++)
            ((uint16_t *)to)[i * layout.channels] = (uint16_t)values[i];
}

void pxl_planes_read(const struct pxl_planes *planes, int x, int y, int width, uint8_t *to,
                     struct pxl_layout layout)
{
    float samples[3][BLOCK] = {0};
    for (int done = 0; done < width; done += BLOCK, to += BLOCK * pxl_pixel_size(layout)) {
        const int count = PXL_MIN(width - done, BLOCK);
        for (int p = 0; p < planes->count; p++)
            load(&planes->of[p], planes->of, x + done, y, count, samples[p]);
        for (int c = 0; c < planes->count; c++)
            store(planes->weights[c], samples, count, to + (size_t)c * layout.sample, layout);
    }
}
