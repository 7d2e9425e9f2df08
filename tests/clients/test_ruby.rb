# mini_magick and image_processing, as their manuals and Rails's variants use them.
require "image_processing/mini_magick"
require "minitest/autorun"
require "tmpdir"

EXAMPLES = File.expand_path("../../examples", __dir__)
PHOTO = "#{EXAMPLES}/coffee.jpg" # 600x400
LOGO = "#{EXAMPLES}/logo.png" # 96x36
RED, BLUE, WHITE = [255, 0, 0], [0, 0, 255], [255, 255, 255]

class ClientTest < Minitest::Test
  def setup
    @folder = Dir.mktmpdir
  end

  def teardown
    FileUtils.remove_entry(@folder)
  end

  def made(name, *words)
    "#{@folder}/#{name}".tap { |path| MiniMagick::Tool::Convert.new { _1.merge!([*words, path]) } }
  end

  # 60x40: red on the left, and blue on the right.
  def flag(name = "flag.png", *words)
    made(name, "-size", "60x40", "xc:blue", "-size", "30x40", "xc:red", "-composite", *words)
  end

  def turned
    flag("turned.tif", "-orient", "RightTop")
  end

  def animation
    made("frames.gif", "-size", "20x10", "-delay", "7", "xc:red", "xc:blue", "xc:white")
  end

  def opened(file)
    MiniMagick::Image.open(file.respond_to?(:path) ? file.path : file)
  end

  # Rows of [red, green, blue].
  def pixels_of(file)
    image = opened(file)
    bytes = File.binread(made("pixels.ppm", image.path, "-depth", "8")).bytes
    bytes.last(3 * image.width * image.height).each_slice(3).each_slice(image.width).to_a
  end
end

class MiniMagickTest < ClientTest
  def test_it_is_talking_to_pixcl
    assert_includes MiniMagick::Tool::Identify.new(&:version), "pixcl"
    assert_match(/\A7\.1\./, MiniMagick.cli_version)
  end

  def test_attributes
    image = opened(PHOTO)
    assert_equal ["JPEG", "image/jpeg", [600, 400]], [image.type, image.mime_type, image.dimensions]
    assert_equal "#{File.size(PHOTO)}B", image.human_size
    assert_equal "DirectClass sRGB", image.colorspace.strip
    assert_equal "1.5", image["%[fx:w/h]"]
    assert_match(/\A\h{64}\z/, image.signature)
    assert image.landscape?
  end

  def test_resolution
    image = opened(flag("dense.jpg", "-units", "PixelsPerInch", "-density", "254"))
    assert_equal [254, 254], image.resolution
    assert_equal [100, 100], image.resolution("PixelsPerCentimeter")
  end

  def test_exif
    tiff = ["II*\0", 8, 1, 0x10f, 2, 4, "Acm\0", 0].pack("a4VvvvVa4V")
    segment = ["\xff\xe1".b, tiff.size + 8, "Exif\0\0", tiff].pack("a2na6a*")
    image = MiniMagick::Image.read(File.binread(flag("plain.jpg")).insert(2, segment))
    assert_equal "Acm", image.exif["Make"]
    assert_equal "Acm", image["EXIF:Make"]
    assert_empty image.strip.exif
  end

  def test_details
    details = nil
    capture_io { details = opened(PHOTO).details }
    assert_equal ["600x400+0+0", "sRGB"], details.values_at("Geometry", "Colorspace")
  end

  def test_data
    data = opened(PHOTO).data
    assert_equal ["JPEG", 600], [data["format"], data["geometry"]["width"]]
  end

  def test_validity
    File.write("#{@folder}/text.jpg", "no picture")
    assert MiniMagick::Image.new(PHOTO).valid?
    refute MiniMagick::Image.new("#{@folder}/text.jpg").valid?
  end

  def test_changes_in_place
    image = opened(PHOTO).resize("100x100")
    assert_equal [100, 67], image.dimensions
    image.combine_options do |b|
      b.resize "50x50>"
      b.rotate "-90"
      b.flip
      b.auto_orient
      b.quality 80
    end
    assert_equal [34, 50], image.dimensions
    assert_equal [20, 30], image.crop("20x30+5+5").dimensions
  end

  def test_format
    %w[png webp gif tiff].each do |format|
      image = opened(flag("flag.bmp")).format(format)
      assert_equal [format.upcase, [60, 40]], [image.type, image.dimensions]
    end
  end

  def test_pixels_out_and_in
    pixels = opened(flag).get_pixels
    assert_equal [40, 60, RED, BLUE], [pixels.size, pixels[0].size, pixels[0][0], pixels[39][59]]
    again = MiniMagick::Image.get_image_from_pixels(pixels, [60, 40], "rgb", 8, "png")
    assert_equal pixels, again.get_pixels
  end

  def test_composite
    patch = opened(made("patch.png", "-size", "5x5", "xc:white"))
    result = opened(flag).composite(patch) do |c|
      c.compose "Over"
      c.geometry "+20+10"
    end
    assert_equal [RED, WHITE], pixels_of(result)[10][19, 2]
  end

  def test_layers
    image = opened(animation)
    assert_equal 3, image.layers.size
    assert_equal "7", image.layers[1]["%T"]
    assert_equal 1, image.collapse!.layers.size
  end

  def test_text
    image = opened(made("blank.png", "-size", "80x30", "xc:white")).combine_options do |c|
      c.gravity "Center"
      c.pointsize 24
      c.fill "red"
      c.draw "text 0,0 'Hi'"
    end
    assert_includes pixels_of(image).flatten(1), RED
  end

  def test_tools_and_streams
    output = MiniMagick::Tool::Convert.new do |convert|
      convert.stdin
      convert.stack { |stack| stack.clone.+.flop }
      convert.append.+
      convert << "png:-"
      break convert.call(stdin: File.binread(flag))
    end
    assert_equal [120, 40], MiniMagick::Image.read("#{output}\n").dimensions
    sheet = "#{@folder}/sheet.png"
    MiniMagick::Tool::Montage.new { |m| m.merge!([flag, flag]).geometry("+1+2") << sheet }
    assert_equal [124, 44], opened(sheet).dimensions
  end
end

class ImageProcessingTest < ClientTest
  def from(source)
    ImageProcessing::MiniMagick.source(source)
  end

  def test_resizing
    assert_equal [300, 200], opened(from(PHOTO).resize_to_limit!(300, 300)).dimensions
    assert_equal [600, 400], opened(from(PHOTO).resize_to_limit!(900, nil)).dimensions
    assert_equal [900, 600], opened(from(PHOTO).resize_to_fit!(900, 900)).dimensions
    assert_equal [150, 100], opened(from(PHOTO).resize_to_fit!(nil, 100, sharpen: false)).dimensions
  end

  def test_filling
    pixels = pixels_of(from(flag).resize_to_fill!(10, 40, gravity: "East"))
    assert_equal [[BLUE] * 10] * 40, pixels
  end

  def test_padding
    pixels = pixels_of(from(flag).resize_and_pad!(60, 60, background: WHITE))
    assert_equal [WHITE, RED, WHITE], pixels.values_at(9, 10, 50).map(&:first)
    clear = opened(from(PHOTO).convert("png").resize_and_pad!(60, 60))
    assert_equal "0 1", clear["%[fx:p{0,0}.a] %[fx:p{30,30}.a]"]
  end

  def test_cropping_and_turning
    assert_equal [[RED, BLUE]], pixels_of(from(flag).crop!("2x1+29+0"))
    pixels = pixels_of(from(flag).rotate!(90))
    assert_equal [60, RED, BLUE], [pixels.size, pixels[0][0], pixels[59][0]]
    assert_equal WHITE, pixels_of(from(flag).rotate!(45, background: "white"))[0][0]
  end

  def test_composite
    patch = made("patch.png", "-size", "5x5", "xc:white")
    placed = from(flag).composite!(patch, mode: "over", gravity: "south-east", offset: [1, 0])
    assert_equal [WHITE, BLUE], pixels_of(placed)[39][58, 2]
    faded = pixels_of(from(flag).composite!(patch, mode: "dissolve", args: "40"))
    assert_equal [255, 102, 102], faded[0][0]
    mask = made("mask.png", "-size", "60x40", "xc:black", "-size", "2x2", "xc:white", "-composite")
    assert_equal [WHITE, RED], pixels_of(from(flag).composite!(patch, mask: mask))[0][1, 2]
  end

  def test_formats
    %w[png webp gif tiff].each do |format|
      assert_equal format.upcase, opened(from(LOGO).convert!(format)).type
    end
  end

  def test_saver
    plain = from(PHOTO).saver!(quality: 95)
    small = from(PHOTO).saver!(quality: 40, strip: true, interlace: "Plane",
                               sampling_factor: "4:2:0", define: { jpeg: { optimize_coding: true } })
    assert_operator small.size, :<, plain.size / 3
    assert_equal "40 JPEG", opened(small)["%Q %[interlace]"]
    lossless = from(flag).convert("webp").saver!(define: { webp: { lossless: true } })
    assert_equal pixels_of(flag), pixels_of(lossless)
  end

  def test_loader
    assert_equal [40, 60], opened(from(turned).call).dimensions
    assert_equal [60, 40], opened(from(turned).loader!(auto_orient: false)).dimensions
    assert_equal [30, 20], opened(from(PHOTO).loader!(geometry: "30x30")).dimensions
    assert_equal BLUE, pixels_of(from(animation).loader(page: 1).convert!("png"))[0][0]
    hinted = from(PHOTO).loader(loader: "jpg", define: { jpeg: { size: "200x200" } })
    assert_equal [90, 60], opened(hinted.resize_to_limit!(90, 90)).dimensions
  end

  def test_animations
    smaller = opened(from(animation).coalesce.resize_to_limit(10, 10).layers!("Optimize"))
    assert_equal [3, [10, 5]], [smaller.layers.size, smaller.dimensions]
    assert_raises(ImageProcessing::Error) { from(animation).convert!("jpg") }
  end

  def test_any_option_and_limits
    gray = from(PHOTO).limits(memory: "50MiB", time: 30).strip.colorspace("Gray").append("-flip")
    assert_equal "Gray", opened(gray.call)["%[colorspace]"]
    assert_raises(MiniMagick::Error) { from(PHOTO).limits!(width: 100) }
  end

  def test_validity
    File.write("#{@folder}/text.jpg", "no picture")
    assert File.open(PHOTO) { ImageProcessing::MiniMagick.valid_image?(_1) }
    refute File.open("#{@folder}/text.jpg") { ImageProcessing::MiniMagick.valid_image?(_1) }
  end
end
