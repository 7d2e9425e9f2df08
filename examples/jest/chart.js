const { PNG } = require("pngjs");

const BAR = { width: 20, gap: 4, color: [47, 95, 224, 255] };
const HEIGHT = 100;

/** A bar for each percentage, as the bytes of a PNG file. */
exports.chart = (percentages) => {
  const png = new PNG({ width: BAR.width * percentages.length, height: HEIGHT });
  png.data.fill(255);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < png.width; x++) {
      const inBar =
        x % BAR.width >= BAR.gap && HEIGHT - y <= percentages[Math.floor(x / BAR.width)];
      if (inBar) png.data.set(BAR.color, 4 * (y * png.width + x));
    }
  }
  return PNG.sync.write(png);
};
