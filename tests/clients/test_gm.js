// npm's gm, as its manual uses it.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { buffer } = require("node:stream/consumers");
const { test } = require("node:test");
const { promisify } = require("node:util");

const PHOTO = path.join(__dirname, "../../examples/coffee.jpg"); // 600x400
const [RED, BLUE, WHITE] = ["ff0000", "0000ff", "ffffff"];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pixcl-gm-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const call = (image, method, ...args) => promisify(image[method]).call(image, ...args);

// `true` runs convert, identify and so on by their own names, and "7+" runs magick.
for (const imageMagick of [true, "7+"]) {
  const gm = require("gm").subClass({ imageMagick });
  const check = (name, body) => test(`${name}, with imageMagick: ${imageMagick}`, body);

  const written = async (image, name) => {
    await call(image, "write", path.join(folder, name));
    return path.join(folder, name);
  };
  const sizeOf = async (source) => Object.values(await call(gm(source), "size"));
  const colors = async (source) =>
    (await call(gm(source).bitdepth(8), "toBuffer", "ppm"))
      .toString("hex")
      .replace(/^.*?0a3235350a/, "") // the header, up to "255"
      .match(/.{6}/g);
  // 60x40: red on the left, and blue on the right.
  const flag = () => gm(60, 40, "blue").fill("red").drawRectangle(0, 0, 29, 39);

  check("getters", async () => {
    assert.deepEqual(await sizeOf(PHOTO), [600, 400]);
    assert.equal(await call(gm(PHOTO), "format"), "JPEG");
    assert.equal(await call(gm(PHOTO), "filesize"), `${fs.statSync(PHOTO).size}B`);
    assert.equal(await call(gm(await written(flag(), "flag.png")), "color"), 2);
    assert.equal(await call(gm(PHOTO), "identify", "%m %w"), "JPEG 600");
  });

  check("identify", async () => {
    const data = await call(gm(PHOTO), "identify");
    assert.deepEqual([data.format, data.size], ["JPEG", { width: 600, height: 400 }]);
    assert.equal(data.Colorspace, "sRGB");
    assert.ok(parseFloat(data["Channel statistics"].Red.mean) > 100);
    await assert.rejects(call(gm(__filename), "identify"));
  });

  check("orientation", async () => {
    const tiff = "49492a00 08000000 0100 1201 0300 01000000 06000000 00000000"; // RightTop
    const exif = Buffer.from(`ffe1 0022 457869660000 ${tiff}`.replaceAll(" ", ""), "hex");
    const plain = fs.readFileSync(await written(flag(), "plain.jpg"));
    const turned = Buffer.concat([plain.subarray(0, 2), exif, plain.subarray(2)]);
    assert.equal(await call(gm(turned), "orientation"), "RightTop");
    assert.deepEqual(await sizeOf(turned), [60, 40]);
    assert.deepEqual(await sizeOf(await written(gm(turned).autoOrient(), "up.jpg")), [40, 60]);
  });

  check("resize and crop", async () => {
    const after = async (image) => sizeOf(await written(image, "out.jpg"));
    assert.deepEqual(await after(gm(PHOTO).resize(240, 240).noProfile()), [240, 160]);
    assert.deepEqual(await after(gm(PHOTO).resizeExact(50, 70).quality(60).strip()), [50, 70]);
    assert.deepEqual(await after(gm(PHOTO).resize(null, 100)), [150, 100]);
    assert.deepEqual(await after(gm(PHOTO).gravity("Center").extent(700, 100)), [700, 100]);
    assert.deepEqual(await after(gm(PHOTO).thumbnail(90, 90)), [90, 60]);
    const source = await written(flag(), "flag.png");
    assert.deepEqual(await colors(await written(gm(source).crop(2, 1, 29, 0), "cut.png")), [RED, BLUE]);
  });

  check("thumb", async () => {
    await call(gm(PHOTO), "thumb", 80, 80, path.join(folder, "thumb.jpg"), 70);
    assert.deepEqual(await sizeOf(path.join(folder, "thumb.jpg")), [80, 80]);
  });

  check("the manual's chain of effects", async () => {
    const image = gm(PHOTO).flip().magnify().rotate("green", 45).blur(7, 3).crop(300, 300, 150, 130);
    assert.deepEqual(await sizeOf(await written(image.edge(3), "crazy.jpg")), [300, 300]);
  });

  check("other effects", async () => {
    const framed = gm(PHOTO).sepia().borderColor("white").border(5, 5).interlace("Line");
    assert.deepEqual(await sizeOf(await written(framed, "sepia.jpg")), [610, 410]);
  });

  check("streams and buffers", async () => {
    const streamed = await buffer(gm(fs.createReadStream(PHOTO)).resize(30).stream("png"));
    assert.equal(streamed.toString("latin1", 1, 4), "PNG");
    assert.deepEqual(await sizeOf(streamed), [30, 20]);
    const same = await call(gm(fs.readFileSync(PHOTO), "photo.jpg").resize(60), "toBuffer");
    assert.equal(await call(gm(same), "format"), "JPEG");
    const webp = await call(gm(same).setFormat("webp"), "toBuffer");
    assert.equal(webp.toString("latin1", 8, 12), "WEBP");
  });

  check("compare", async () => {
    const [first, second] = [await written(flag(), "a.png"), await written(gm(60, 40, "red"), "b.png")];
    const compare = (...args) =>
      new Promise((resolve, reject) =>
        gm().compare(...args, (error, ...found) => (error ? reject(error) : resolve(found))),
      );
    assert.deepEqual((await compare(first, first)).slice(0, 2), [true, 0]);
    const options = { file: path.join(folder, "marks.png"), tolerance: 0.1 };
    assert.deepEqual((await compare(first, second, options)).slice(0, 2), [false, 0.333333]);
    assert.deepEqual(await sizeOf(options.file), [60, 40]);
  });

  check("text and shapes", async () => {
    const image = gm(120, 60, "white").font("DejaVu-Sans", 30).fill("red").drawText(5, 40, "Hi");
    const found = await colors(await written(image.fill("blue").drawCircle(90, 30, 100, 30), "hi.png"));
    assert.deepEqual([found[0], found[30 * 120 + 90]], [WHITE, BLUE]);
    assert.ok(found.filter((color) => color === RED).length > 50);
  });

  check("several pictures", async () => {
    const [source, patch] = [await written(flag(), "a.png"), await written(gm(5, 5, "white"), "b.png")];
    const placed = await colors(await written(gm(source).composite(patch).geometry("+1+0"), "c.png"));
    assert.deepEqual(placed.slice(0, 2), [RED, WHITE]);
    assert.deepEqual(await sizeOf(await written(gm(source).append(patch, true), "d.png")), [65, 40]);
    const sheet = gm(source).montage(patch).geometry("+2+2");
    assert.deepEqual(await sizeOf(await written(sheet, "e.png")), [73, 44]);
  });
}
