#include "color/model.h"

#include "color/model.maths.h"
#include "graph/tags.h"

/* clang-format off */
static const struct model_matrix
    complement = {{-1, 0, 0, 1,  0, -1, 0, 1,  0, 0, -1, 1}},
    ycbcr_from_rgb = {{ 0.298839f,   0.586811f,  0.114350f, 0,
                       -0.1687367f, -0.331264f,  0.5f,      0.5f,
                        0.5f,       -0.418688f, -0.081312f, 0.5f}},
    rgb_from_ycbcr = {{ 1.0000000f, -0.0006865f,  1.4020903f, -0.7007019f,
                        0.9999998f, -0.3448209f, -0.7140457f,  0.5294333f,
                        1.0000012f,  1.7713148f,  0.0000929f, -0.8857039f}},
    /* XYZ, as shares of D65's */
    xyz_from_rgb = {{ 0.4339499f,  0.3762098f,  0.1898403f,  0,
                        0.2126729f,  0.7151521f,  0.0721750f,  0,
                        0.0177566f,  0.1094680f,  0.8727755f,  0}},
    rgb_from_xyz = {{ 3.0799551f, -1.5371390f, -0.5428161f,  0,
                       -0.9212586f,  1.8760111f,  0.0452475f,  0,
                        0.0528874f, -0.2040259f,  1.1511385f,  0}},
    /* L out of 100, and a and b out of 255 about the middle */
    lab_from_roots = {{0,             1.16f,          0,             -0.16f,
                       500 / 255.0f, -500 / 255.0f,   0,              0.5f,
                       0,             200 / 255.0f,  -200 / 255.0f,   0.5f}},
    roots_from_lab = {{1 / 1.16f, 0.51f,  0,      0.16f / 1.16f - 0.255f,
                       1 / 1.16f, 0,      0,      0.16f / 1.16f,
                       1 / 1.16f, 0,     -1.275f, 0.16f / 1.16f + 0.6375f}};
/* clang-format on */

enum pxl_model pxl_model_of(const pxl_picture *picture)
{
    return (enum pxl_model)pxl_tags_of(picture)->model;
}

pxl_picture pxl_with_model(struct pxl_builder *b, pxl_picture picture, enum pxl_model model)
{
    if (pxl_model_of(&picture) == model)
        return picture;
    struct pxl_tags tags = *pxl_tags_of(&picture);
    tags.model = (int)model;
    picture = pxl_tagged(b, picture, &tags);
    picture.linear = false;
    return picture;
}

static void multiply(struct pxl_builder *b, const struct model_matrix *matrix, pxl_value *ch)
{
    pxl_point(b, (struct pxl_call){&stage_model_matrix, matrix}, ch, ch);
}

static pxl_picture from_rgb(struct pxl_builder *b, pxl_picture in, enum pxl_model model)
{
    in = model == PXL_MODEL_LAB ? pxl_linear(b, in) : pxl_srgb(b, in);
    if (model == PXL_MODEL_LAB) {
        multiply(b, &xyz_from_rgb, in.ch);
        pxl_point_each(b, PXL_PLAIN(lab_root), in.ch, 3, in.ch);
        multiply(b, &lab_from_roots, in.ch);
    } else if (model == PXL_MODEL_HSL || model == PXL_MODEL_HSB) {
        pxl_point(b, PXL_CALL(to_hue_model, model == PXL_MODEL_HSL), in.ch, in.ch);
    } else if (model == PXL_MODEL_YCBCR || model == PXL_MODEL_CMY) {
        multiply(b, model == PXL_MODEL_CMY ? &complement : &ycbcr_from_rgb, in.ch);
    }
    return pxl_with_model(b, in, model);
}

static pxl_picture to_rgb(struct pxl_builder *b, pxl_picture in, enum pxl_model model)
{
    if (model == PXL_MODEL_RGB)
        return in;
    in = pxl_with_model(b, in, PXL_MODEL_RGB);
    if (model == PXL_MODEL_LAB) {
        multiply(b, &roots_from_lab, in.ch);
        pxl_point_each(b, PXL_PLAIN(lab_cube), in.ch, 3, in.ch);
        multiply(b, &rgb_from_xyz, in.ch);
        in.linear = true;
    } else if (model == PXL_MODEL_HSL || model == PXL_MODEL_HSB) {
        pxl_point(b, PXL_CALL(from_hue_model, model == PXL_MODEL_HSL), in.ch, in.ch);
    } else if (model != PXL_MODEL_CMYK) {
        multiply(b, model == PXL_MODEL_CMY ? &complement : &rgb_from_ycbcr, in.ch);
    }
    return pxl_srgb(b, in);
}

pxl_picture pxl_in_model(struct pxl_builder *b, pxl_picture picture, enum pxl_model model)
{
    const enum pxl_model own = pxl_model_of(&picture);
    return own == model ? picture : from_rgb(b, to_rgb(b, pxl_straight(b, picture), own), model);
}

void pxl_cmyk_of(struct pxl_builder *b, const pxl_value rgb[3], pxl_value inks[4])
{
    pxl_point(b, PXL_PLAIN(to_inks), rgb, inks);
}

void pxl_rgb_of_cmyk(struct pxl_builder *b, const pxl_value inks[4], pxl_value rgb[3])
{
    pxl_point(b, PXL_PLAIN(from_inks), inks, rgb);
}
