"""The metrics in double precision, straight from their definitions. Pictures are 8-bit RGBA."""

import numpy as np

YIQ = np.array(
    [
        [0.29889531, 0.58662247, 0.11448223],
        [0.59597799, -0.27417610, -0.32180189],
        [0.21147017, -0.52261711, 0.31114694],
    ]
)
OKLAB_1 = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
OKLAB_2 = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)
ADOBE = np.array(
    [
        [0.5767, 0.185556, 0.188212],
        [0.297361, 0.627355, 0.0752847],
        [0.0270328, 0.0706879, 0.991248],
    ]
)


def times(matrix, pixels):
    """Not a matrix product, whose rounding may depend on a pixel's place."""
    return (pixels[..., None, :] * matrix).sum(-1)


def over(picture, backdrop):
    return backdrop + (picture[..., :3].astype(float) - backdrop) * picture[..., 3:] / 255


def exact(a, b):
    return (a != b).any(-1) & ((a[..., 3] > 0) | (b[..., 3] > 0))


def yiq_candidates(a, b, threshold):
    delta = times(YIQ, over(a, 255) - over(b, 255))
    return delta**2 @ [0.5053, 0.299, 0.1957] > 35215 * threshold**2


def oklab_candidates(a, b, threshold):
    number = np.arange(a[..., 0].size).reshape(*a.shape[:2], 1)
    backdrop = np.where(number * 0x9E3779B1 >> np.array([31, 30, 29]) & 1, 207, 48)

    def lab(picture):
        v = over(picture, backdrop) / 255
        linear = np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)
        out = times(OKLAB_2, np.cbrt(times(OKLAB_1, linear)))
        scaled = out[..., 0] * 1.206 / 1.03
        out[..., 0] = (scaled - 0.206 + np.sqrt((scaled - 0.206) ** 2 + 0.12 * scaled)) / 2
        return out

    delta = lab(a) - lab(b)
    return abs(delta[..., 0]) + np.hypot(delta[..., 1], delta[..., 2]) > threshold


def antialiased(a, b, candidates, alpha_breaks_ties):
    height, width = candidates.shape

    def around(p):
        near = [(p[0] + dy, p[1] + dx) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
        return [(y, x) for y, x in near if 0 <= y < height and 0 <= x < width]

    def on_edge(p):
        return len(around(p)) < 8

    def flat(picture, p):
        return on_edge(p) + sum((picture[q] == picture[p]).all() for q in around(p)) >= 3

    def smoothed(picture, luma, p):
        steps = np.array([luma[p] - luma[q] for q in around(p)] or [0])
        for i, q in enumerate(around(p)):
            if alpha_breaks_ties and steps[i] == 0:
                steps[i] = (int(picture[p][3]) - int(picture[q][3])) / 2
        if on_edge(p) + (steps == 0).sum() > 2 or not steps.min() < 0 < steps.max():
            return False
        ends = around(p)[steps.argmin()], around(p)[steps.argmax()]
        return any(flat(a, q) and flat(b, q) for q in ends)

    sides = [(picture, times(YIQ, over(picture, 255))[..., 0]) for picture in (a, b)]
    found = np.zeros_like(candidates)
    for p in zip(*np.nonzero(candidates), strict=True):
        found[p] = any(smoothed(picture, luma, p) for picture, luma in sides)
    return found


def perceptual(a, b, strictness=1.0):
    blackish = [(p[..., :3].max(-1) < 64) | (p[..., 3] == 0) for p in (a, b)]
    hidden = blackish[0] & blackish[1] & (a[..., 3] != b[..., 3])
    return visible(a, b, 0, strictness) | (hidden & visible(a, b, 255, strictness))


def visible(a, b, backdrop, strictness):
    def blur(plane):
        for axis, n in enumerate(plane.shape):
            at = np.arange(n)[:, None] + np.arange(-2, 3)
            at = np.where(at < 0, -at, np.where(at >= n, 2 * n - 1 - at, at)).clip(0, n - 1)
            taps = np.moveaxis(np.take(plane, at, axis), axis + 1, -1)
            plane = taps @ [0.05, 0.25, 0.4, 0.25, 0.05]
        return plane

    def analyse(picture):
        xyz = times(ADOBE, (over(picture, backdrop) / 255) ** 2.2)
        t = xyz / ADOBE.sum(1)
        f = np.where(t > 216 / 24389, np.cbrt(t), (24389 / 27 * t + 16) / 116)
        levels = [100 * xyz[..., 1]]
        for _ in range(7):
            levels.append(blur(levels[-1]))
        return levels, [500 * (f[..., 0] - f[..., 1]), 200 * (f[..., 1] - f[..., 2])]

    def sensitivity(f, light):
        d = np.exp(-0.3 * (1 + 100 / light) ** 0.15 * f)
        return 440 * (1 + 0.7 / light) ** -0.2 * f * np.sqrt(d * d + 0.06 * d)

    g, ab = map(np.array, zip(analyse(a), analyse(b), strict=True))
    light = np.maximum(g[:, 6].mean(0), 1e-5)
    f = a.shape[1] / (np.degrees(2 * np.tan(np.pi / 8)) * 2.0 ** np.arange(1, 7))[:, None, None]
    contrast = abs(g[:, :6] - g[:, 1:7]).max(0) / np.maximum(g[:, 2:].max(0), 1e-5)
    masking = (1 + (0.0153 * (392.498 * contrast * sensitivity(f, light)) ** 0.7) ** 4) ** 0.25
    weighted = (contrast * masking * sensitivity(3.248, 100) / sensitivity(f, 100)).sum(0)
    factor = (weighted / np.maximum(contrast.sum(0), 1e-5)).clip(1, 10) / strictness
    x = np.log10(light)
    r = np.select(
        [x < -3.94, x < -1.44, x < -0.0184, x < 1.9],
        [
            -2.86,
            abs(0.405 * x + 1.6) ** 2.18 - 2.86,
            x - 0.395,
            abs(0.249 * x + 0.65) ** 2.7 - 0.72,
        ],
        x - 1.255,
    )
    colour = (light >= 10) & (((ab[0] - ab[1]) ** 2).sum(0) > factor)
    return (abs(g[0, 0] - g[1, 0]) > factor * 10**r) | colour


def psnr(a, b, heeded):
    return -10 * np.log10((((over(a, 255) - over(b, 255)) / 255) ** 2)[heeded].mean())


def ssim(a, b, heeded):
    bell = np.exp(-(np.arange(-5, 6) ** 2) / 4.5)
    weights = np.outer(bell, bell) / bell.sum() ** 2

    def mean(planes):
        windows = np.lib.stride_tricks.sliding_window_view(planes, (11, 11), axis=(0, 1))
        return np.einsum("yxcij,ij->yxc", windows, weights)

    x, y = over(a, 255) / 255, over(b, 255) / 255
    mu, nu = mean(x), mean(y)
    above = (2 * mu * nu + 1e-4) * (2 * (mean(x * y) - mu * nu) + 9e-4)
    below = (mu**2 + nu**2 + 1e-4) * (mean(x * x) - mu**2 + mean(y * y) - nu**2 + 9e-4)
    return (above / below)[heeded[5:-5, 5:-5]].mean()
