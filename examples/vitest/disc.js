import { PNG } from "pngjs";

const COLOR = [47, 95, 224];

/** A disc with a smooth edge on a clear square, as the bytes of a PNG file. */
export function disc(radius, side = 64) {
  const png = new PNG({ width: side, height: side });
  for (let i = 0; i < side * side; i++) {
    const depth = radius - Math.hypot((i % side) - side / 2, Math.floor(i / side) - side / 2);
    png.data.set([...COLOR, 255 * Math.min(Math.max(depth, 0), 1)], 4 * i);
  }
  return PNG.sync.write(png);
}
