/* pixcl: photo filters, compositing, SVG and CSS filters and image comparison, on the CPU and on
 * OpenCL devices, with the same bytes on all of them.
 *
 * Images are immutable, lazy and reference-counted: an operation only describes a new image, and
 * pixels are computed when they are read, saved, kept or compared. Every function may be called
 * from any thread. The library never prints, exits or reads the locale.
 *
 * A function that can fail returns a status and, unless `err` is NULL, explains itself there. On
 * failure, whatever it would have returned through a pointer is NULL. */
#ifndef PIXCL_H
#define PIXCL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PIXCL_API __attribute__((visibility("default")))

/* The library's version, such as "1.0.0". The text is static. */
PIXCL_API const char *pixcl_version(void);

/* Frees text or bytes that the library returned. Accepts NULL. */
PIXCL_API void pixcl_free(void *memory);

typedef struct pixcl_context pixcl_context;
typedef struct pixcl_image pixcl_image;

/* Errors */

typedef enum pixcl_status {
    PIXCL_OK = 0,
    PIXCL_ERR_ARGUMENT = 1, /* an unknown name, or a malformed or out-of-range value */
    PIXCL_ERR_IO = 2,       /* a file could not be opened, read or written */
    PIXCL_ERR_FORMAT = 3,   /* a file is damaged, or in a format that pixcl lacks */
    PIXCL_ERR_LIMIT = 4,    /* the job is past a stated limit */
    PIXCL_ERR_MEMORY = 5,
    PIXCL_ERR_DEVICE = 6, /* the chosen device is missing, failed or was lost */
    PIXCL_ERR_CANCELLED = 7
} pixcl_status;

typedef struct pixcl_error {
    pixcl_status status;
    char message[1016];
    int system_error; /* the errno behind a PIXCL_ERR_IO, or 0 */
} pixcl_error;

/* Named arguments */

typedef enum pixcl_arg_type {
    PIXCL_ARG_NUMBER = 0,
    PIXCL_ARG_TEXT = 1, /* any parameter but an image may be given as its command-line text */
    PIXCL_ARG_NUMBERS = 2,
    PIXCL_ARG_IMAGE = 3 /* repeat the name to give a list of images */
} pixcl_arg_type;

typedef struct pixcl_arg {
    const char *name;
    pixcl_arg_type type;
    double number;
    const void *pointer; /* the text, the doubles or the image */
    size_t count;        /* of the doubles */
} pixcl_arg;

/* Initialisers, as in: pixcl_arg args[] = {PIXCL_NUMBER("sigma", 2)}; */
/* clang-format off */
#define PIXCL_NUMBER(name, value) {(name), PIXCL_ARG_NUMBER, (double)(value), NULL, 0}
#define PIXCL_TEXT(name, text) {(name), PIXCL_ARG_TEXT, 0, (text), 0}
#define PIXCL_NUMBERS(name, values, count) {(name), PIXCL_ARG_NUMBERS, 0, (values), (count)}
#define PIXCL_IMAGE(name, image) {(name), PIXCL_ARG_IMAGE, 0, (image), 0}
/* clang-format on */

/* Contexts */

/* Makes a context: the threads, the device and the compiled kernels that its images share. This is
 * cheap, since none of them is started before a job needs it. The options are:
 *
 * - device: "auto", "cpu", "gpu", "opencl" or "opencl:N"; by default $PIXCL_DEVICE, or "auto".
 * - threads: by default $PIXCL_THREADS, or the processors that this process may use.
 * - device_memory: the most bytes to hold on the device, as a number or as text like "64M".
 * - max_pixels: the largest image to accept; by default 2^30. */
PIXCL_API pixcl_status pixcl_context_new(const pixcl_arg *options, size_t option_count,
                                         pixcl_context **out, pixcl_error *err);

/* Gives up the caller's reference. Images keep their context alive. Accepts NULL. */
PIXCL_API void pixcl_context_release(pixcl_context *context);

/* The number of threads that the context shares a job among. */
PIXCL_API int pixcl_context_threads(const pixcl_context *context);

typedef enum pixcl_topic {
    PIXCL_LOG_WARNING = 1, /* the job goes on, but its user should know */
    PIXCL_LOG_EXPLAIN = 2, /* the passes, what each fused, the device and why */
    PIXCL_LOG_PROFILE = 4  /* `message` names a phase, and `seconds` is the time that it took */
} pixcl_topic;

typedef void pixcl_log_fn(void *user, pixcl_topic topic, const char *message, double seconds);

/* Sends messages on `topics`, which are pixcl_topic values joined by |, to `log`. It may be called
 * from several threads at once. Jobs that are already running may still call the previous one. */
PIXCL_API void pixcl_context_set_log(pixcl_context *context, unsigned topics, pixcl_log_fn *log,
                                     void *user);

/* Receives the share of a job that is done, from 0 to 1, on the thread that started the job. To
 * cancel the job with PIXCL_ERR_CANCELLED, return anything but 0. */
typedef int pixcl_progress_fn(void *user, double done);

PIXCL_API void pixcl_context_set_progress(pixcl_context *context, pixcl_progress_fn *progress,
                                          void *user);

/* From now on, the calling thread's jobs end with PIXCL_ERR_CANCELLED once `*flag` is not 0, and
 * write no file. Another thread or a signal handler may set it. NULL ends that. */
PIXCL_API void pixcl_cancel_when(const volatile int *flag);

/* Describes the devices as JSON, which the caller frees with pixcl_free(). This loads OpenCL. */
PIXCL_API pixcl_status pixcl_list_devices(pixcl_context *context, char **json, pixcl_error *err);

/* Checks the context's device against known answers, and gives the results as JSON, which the
 * caller frees with pixcl_free(). For "auto" that is the GPU that it would use, or else the best
 * one, or else the CPU. A failed check is in the results and is no error. It runs in this process,
 * so call it in a child to survive a crash. */
PIXCL_API pixcl_status pixcl_selftest(pixcl_context *context, char **json, pixcl_error *err);

/* Describes every operation, parameter, step, setting and format as JSON. Free it with
 * pixcl_free(). */
PIXCL_API pixcl_status pixcl_list_operations(char **json, pixcl_error *err);

/* Pixel formats */

/* One layout and one sample type joined by |, such as PIXCL_RGBA | PIXCL_U8. Colour is straight
 * unless PIXCL_PREMULTIPLIED is added. Samples are in the machine's byte order and aligned to their
 * size. Floats have 1 as full scale, and are not clamped to it; but a file of signed or 32-bit
 * integers gives its own numbers. NaN and infinity pass through all but weighted sums. */
typedef uint32_t pixcl_format;

enum {
    PIXCL_GRAY = 1,
    PIXCL_GRAY_ALPHA = 2,
    PIXCL_RGB = 3,
    PIXCL_RGBA = 4,
    PIXCL_BGR = 0x13,
    PIXCL_BGRA = 0x14,

    PIXCL_U8 = 0x100,
    PIXCL_U16 = 0x200,
    PIXCL_F32 = 0x400,

    PIXCL_PREMULTIPLIED = 0x1000
};

/* Images. Release each one that a function returns with pixcl_image_release(). */

/* Opens the picture in the file `path`; "-" is standard input. The content decides the format. Only
 * the header is read now, so damage further on is reported when pixels are needed.
 *
 * A file of several pictures gives its first, and a path like "scan.tif[2]" the third. Unless one
 * was named, saving the result over that file is refused. */
PIXCL_API pixcl_status pixcl_image_load(pixcl_context *context, const char *path, pixcl_image **out,
                                        pixcl_error *err);

/* As pixcl_image_load(), from the bytes of a file, which are copied. */
PIXCL_API pixcl_status pixcl_image_decode(pixcl_context *context, const void *bytes, size_t size,
                                          pixcl_image **out, pixcl_error *err);

/* The same two with options:
 *
 * - density: the pixels an inch at which an SVG file is drawn.
 * - upright: 0 to leave the pixels as they are stored. Their orientation is then written with them,
 *   and the operation "auto_orient" applies it. */
PIXCL_API pixcl_status pixcl_image_load_with(pixcl_context *context, const char *path,
                                             const pixcl_arg *options, size_t option_count,
                                             pixcl_image **out, pixcl_error *err);
PIXCL_API pixcl_status pixcl_image_decode_with(pixcl_context *context, const void *bytes,
                                               size_t size, const pixcl_arg *options,
                                               size_t option_count, pixcl_image **out,
                                               pixcl_error *err);

/* How many pages or frames the file has that `image` was opened from. It is 1 if one of them was
 * named, or once an operation has changed the image. */
PIXCL_API int pixcl_image_page_count(const pixcl_image *image);

/* One of those, counting from 0, or from -1 for the last. A frame is as a player shows it. */
PIXCL_API pixcl_status pixcl_image_page(pixcl_image *image, int index, pixcl_image **out,
                                        pixcl_error *err);

/* Makes an image of the caller's pixels, without copying them. Rows are `stride` bytes apart, and
 * 0 means that they are packed. The pixels must stay unchanged until this image and every image
 * made from it is released; then `done(user)` is called, unless it is NULL. It is not called on
 * failure. */
PIXCL_API pixcl_status pixcl_image_wrap(pixcl_context *context, const void *pixels, int width,
                                        int height, size_t stride, pixcl_format format,
                                        void (*done)(void *user), void *user, pixcl_image **out,
                                        pixcl_error *err);

/* Adds a reference and returns `image`. */
PIXCL_API pixcl_image *pixcl_image_retain(pixcl_image *image);

/* Gives up a reference. Accepts NULL. */
PIXCL_API void pixcl_image_release(pixcl_image *image);

PIXCL_API int pixcl_image_width(const pixcl_image *image);
PIXCL_API int pixcl_image_height(const pixcl_image *image);

/* The straight format that suits the image: the sample type of the first image that it was made
 * from, and the channels that its inputs and operations imply, whatever numbers those were given.
 */
PIXCL_API pixcl_format pixcl_image_format(const pixcl_image *image);

/* Describes all that an image has besides its pixels as JSON, which the caller frees with
 * pixcl_free(). "icc", "exif" and "xmp" are in hexadecimal, as they would be saved, and "dpi" is a
 * pair. "format" is the one to read the pixels in, if they are to be given the rest again. */
PIXCL_API pixcl_status pixcl_image_properties(const pixcl_image *image, char **json,
                                              pixcl_error *err);

/* The same pixels with the properties in `json`, any of which may be left out. It may also give a
 * PNG's "gamma" and "chromaticity". EXIF's orientation is not applied. */
PIXCL_API pixcl_status pixcl_image_with_properties(pixcl_image *image, const char *json,
                                                   pixcl_image **out, pixcl_error *err);

/* Gives one piece of metadata as it would be saved, or NULL if the image has none. A NUL follows
 * its `*size` bytes, and the caller frees it with pixcl_free(). The names, in any case, are:
 *
 * - "icc", "exif", "xmp", "iptc" and "8bim" (Photoshop's resources): the whole block.
 * - "comment": text.
 * - "density": the pixels an inch, as text like "300x300".
 * - "exif:Make", "exif:GPSLatitude" and so on: one field, as the text that ImageMagick prints.
 * - NULL: the names of all that the image has, each on a line. */
PIXCL_API pixcl_status pixcl_image_metadata(const pixcl_image *image, const char *name,
                                            void **bytes, size_t *size, pixcl_error *err);

/* The same pixels with that piece replaced by a copy of `bytes`, or removed if they are NULL. What
 * is malformed gives PIXCL_ERR_ARGUMENT. EXIF's orientation is not applied. A profile is only
 * assigned, but removing one converts to sRGB, so that the colours look the same. */
PIXCL_API pixcl_status pixcl_image_with_metadata(pixcl_image *image, const char *name,
                                                 const void *bytes, size_t size, pixcl_image **out,
                                                 pixcl_error *err);

/* Computes the image into the caller's memory, which is refused if it overlaps pixels that the
 * image reads. `stride` is as in pixcl_image_wrap(). A layout without alpha drops it, and a grey
 * one takes Rec. 709 luma. After a failure the memory's content is undefined. */
PIXCL_API pixcl_status pixcl_image_read(pixcl_image *image, void *pixels, size_t stride,
                                        pixcl_format format, pixcl_error *err);

/* Computes the image now and holds it in `format` where it was computed, so that later calls start
 * from there with no upload. A `format` of 0 rounds nothing, which takes floats for computed
 * pixels. The result no longer refers to the image's inputs. Under "auto" the host has a copy too,
 * so it outlasts a failed device and a fork(). On a forced device it has none, and using it then
 * gives PIXCL_ERR_DEVICE. */
PIXCL_API pixcl_status pixcl_image_keep(pixcl_image *image, pixcl_format format, pixcl_image **out,
                                        pixcl_error *err);

/* Writes the image to the file `path`, which appears whole or not at all. The extension or a prefix
 * such as "png:" gives the format, and "-" is standard output. `options` are the encoder's settings
 * by name, such as "quality". */
PIXCL_API pixcl_status pixcl_image_save(pixcl_image *image, const char *path,
                                        const pixcl_arg *options, size_t option_count,
                                        pixcl_error *err);

/* As pixcl_image_save(), into memory that the caller frees with pixcl_free(). `format` is an
 * extension such as "png". */
PIXCL_API pixcl_status pixcl_image_encode(pixcl_image *image, const char *format,
                                          const pixcl_arg *options, size_t option_count,
                                          void **bytes, size_t *size, pixcl_error *err);

/* Writes a file of pages or frames, which come one at a time and are not held. Use it from one
 * thread at a time. */
typedef struct pixcl_writer pixcl_writer;

/* For the file `path`; or, if that is NULL, for bytes in `format`. The options are those of
 * pixcl_image_save(). */
PIXCL_API pixcl_status pixcl_writer_new(const char *path, const char *format,
                                        const pixcl_arg *options, size_t option_count,
                                        pixcl_writer **out, pixcl_error *err);

/* A frame keeps the delay that it was read with, or that the operation "timing" gave it. The
 * image's pixels are not read after the call. After a
 * failure the writer can only be released. */
PIXCL_API pixcl_status pixcl_writer_add(pixcl_writer *writer, pixcl_image *image, pixcl_error *err);

/* The file appears only now. For bytes, give `bytes` and `size`, and free them with pixcl_free().
 */
PIXCL_API pixcl_status pixcl_writer_finish(pixcl_writer *writer, void **bytes, size_t *size,
                                           pixcl_error *err);
PIXCL_API void pixcl_writer_release(pixcl_writer *writer);

/* Of one channel, with 1 as full scale. Floats that are not finite are left out. */
typedef struct pixcl_statistics {
    double minimum, maximum, mean;
    double deviation;       /* the standard one, of the whole population */
    int64_t histogram[256]; /* in equal steps from 0 to 1, so one for each 8-bit code; floats beyond
                               go to the ends */
} pixcl_statistics;

/* Computes the image in pixcl_image_format(), or after "arithmetic" as floats, and describes each
 * of that format's channels. What has no value, as for the channels that it lacks, is NaN. */
PIXCL_API pixcl_status pixcl_image_statistics(pixcl_image *image, pixcl_statistics statistics[4],
                                              pixcl_error *err);

/* Operations */

/* Adds the operation `name`, such as "blur", after `in`. No pixels are computed yet.
 *
 * `args` sets its parameters by name and may be NULL. Values are copied and images retained, so the
 * caller may release its own. All the images must belong to one context.
 *
 * An unknown name or a value out of range gives PIXCL_ERR_ARGUMENT. */
PIXCL_API pixcl_status pixcl_apply(pixcl_image *in, const char *name, const pixcl_arg *args,
                                   size_t arg_count, pixcl_image **out, pixcl_error *err);

/* How many pixels to each side of its own position a pixel of `image` may read of `input`, which it
 * was made from. A block of the input with that much overlap, put into the whole size by the
 * operation "place", gives the same pixels as the whole does. An image that cannot be computed so,
 * because it has another size or depends on far pixels, gives PIXCL_ERR_ARGUMENT. */
PIXCL_API pixcl_status pixcl_image_halo(const pixcl_image *image, const pixcl_image *input,
                                        int *halo, pixcl_error *err);

/* Runs `words` as `pixcl convert` runs its inputs and steps, such as {"-resize", "50%"}, and
 * returns the one image that they leave. The image list starts with `in`, unless that is NULL. An
 * input is looked up by name among `images`, which may be NULL, and otherwise loaded as a file.
 * Settings for the encoder, such as -quality, stay with the result and all that is made from it. A
 * file of several pictures is refused, unless one of them is named. */
PIXCL_API pixcl_status pixcl_apply_steps(pixcl_context *context, pixcl_image *in,
                                         const char *const *words, size_t word_count,
                                         const pixcl_arg *images, size_t image_count,
                                         pixcl_image **out, pixcl_error *err);

/* Tensors */

/* DLPack's, from any library, so include <dlpack/dlpack.h> to look inside one. It must be
 * contiguous, and on the host, in CUDA's memory, or a cl_mem of the context's OpenCL context.
 *
 * pixcl has finished with a tensor when a call returns. Before it touches CUDA's memory, it waits
 * for all that is queued on that device. Your own OpenCL commands on a cl_mem must be done. */
typedef struct DLManagedTensor pixcl_tensor;

/* Allocates a tensor of up to four axes. `memory` is "cpu", "opencl", "cuda:N", or "cuda" for the
 * context's GPU. `type` is "uint8", "uint16", "float16", "bfloat16" or "float32". Where OpenCL can
 * share memory with CUDA, the context's kernels write such a tensor with no copy. */
PIXCL_API pixcl_status pixcl_tensor_new(pixcl_context *context, const char *memory,
                                        const char *type, int rank, const int64_t *shape,
                                        pixcl_tensor **out, pixcl_error *err);

/* Starts the context's device, and gives its cl_context and cl_device_id, which last as long as it
 * does. */
PIXCL_API pixcl_status pixcl_context_opencl(pixcl_context *context, void **cl_context,
                                            void **cl_device, pixcl_error *err);

/* Makes a tensor of a cl_mem of that cl_context, which it retains. Its size is a multiple of 4
 * bytes. */
PIXCL_API pixcl_status pixcl_tensor_wrap_opencl(pixcl_context *context, void *buffer,
                                                const char *type, int rank, const int64_t *shape,
                                                pixcl_tensor **out, pixcl_error *err);

/* Of a tensor that pixcl made: its address, or its cl_mem. */
PIXCL_API void *pixcl_tensor_data(const pixcl_tensor *tensor);

/* Adds a reference to a tensor that pixcl made, as for a framework to take over, and returns it; or
 * NULL for any other tensor. */
PIXCL_API pixcl_tensor *pixcl_tensor_retain(pixcl_tensor *tensor);

/* Calls its deleter. Accepts NULL. */
PIXCL_API void pixcl_tensor_release(pixcl_tensor *tensor);

/* Makes an image of a tensor of height x width [x 1 to 4 channels], in uint8, uint16 or float32. If
 * it succeeds it takes over the reference, and the numbers must stay unchanged as for
 * pixcl_image_wrap(). They are copied if the context cannot read them where they are; under "auto"
 * the host gets a copy too. */
PIXCL_API pixcl_status pixcl_image_from_tensor(pixcl_context *context, pixcl_tensor *tensor,
                                               pixcl_image **out, pixcl_error *err);

/* As pixcl_image_read(), into such a tensor. */
PIXCL_API pixcl_status pixcl_image_read_tensor(pixcl_image *image, pixcl_tensor *tensor,
                                               pixcl_error *err);

/* Many pictures in one call */

typedef struct pixcl_item {
    const char *path; /* or NULL, for the bytes of a file */
    const void *bytes;
    size_t size;

    /* The call sets these. */
    int width, height; /* of the upright picture */
    int crop[4];       /* the left, top, right and bottom that were taken */
    pixcl_error error; /* if its status is not PIXCL_OK, the picture's numbers are zero */
} pixcl_item;

/* Fills a tensor of uint8, float16, bfloat16 or float32 with the items' pictures, in RGB or grey.
 * Its shape gives their size and channels. Each is put upright, cropped, resized as Pillow does,
 * and flipped. Then come any steps, in `words`, which must work on each pixel alone; the gain; and
 * for floats, which have 1 as full scale, the mean and the deviation. A bad file fails only its own
 * item.
 *
 * These options have one picture's numbers for all, or each one's in turn:
 *
 * - crop: left, top, right and bottom; by default the whole.
 * - window: a crop as a share of the area, a width over a height, and an x and a y from 0 to 1.
 * - box: as for the operation "pillow_resize", within the crop.
 * - flop, flip: 1 to mirror left to right, and top to bottom.
 * - gain: for each channel. The result is clamped.
 *
 * And these are for the whole batch:
 *
 * - short_side: resize to this on the shorter side, keeping the aspect, and then take the middle.
 * - resample: Pillow's filter, by default "bilinear".
 * - mean, deviation: one number, or one for each channel.
 * - layout: "NCHW" (the default) or "NHWC". */
PIXCL_API pixcl_status pixcl_load_batch(pixcl_context *context, pixcl_item *items,
                                        size_t item_count, const char *const *words,
                                        size_t word_count, const pixcl_arg *options,
                                        size_t option_count, pixcl_tensor *tensor,
                                        pixcl_error *err);

/* SVG and CSS filters */

/* A filter that is read once and applied to any number of images, from any threads. */
typedef struct pixcl_filter pixcl_filter;

/* Reads the <filter> with the id `id`, or the first if that is NULL, from the bytes of an SVG
 * document, which the caller may then free. No file is read: an feImage needs a data URI. Warnings
 * go to the context's log, and malformed XML gives PIXCL_ERR_FORMAT with its line. */
PIXCL_API pixcl_status pixcl_filter_parse_svg(pixcl_context *context, const void *bytes,
                                              size_t size, const char *id, pixcl_filter **out,
                                              pixcl_error *err);

/* Reads a value of CSS's filter property, such as "blur(2px) sepia(60%)". A malformed one gives
 * PIXCL_ERR_ARGUMENT with its position. */
PIXCL_API pixcl_status pixcl_filter_parse_css(pixcl_context *context, const char *text,
                                              pixcl_filter **out, pixcl_error *err);

/* Adds `filter` after `in`, its SourceGraphic. No pixels are computed yet, and the result does not
 * need the filter any more. The arguments are:
 *
 * - bbox: x, y, width and height of the bounding box in user units; by default the whole image.
 * - scale: the pixels in a user unit, by default 1.
 * - canvas: "input" (the default) keeps the input's size, and "region" gives the filter region, or
 *   for CSS whatever the blurs and shadows reach.
 *
 * `origin`, unless NULL, receives the x and y of the result's first pixel among those of `in`. */
PIXCL_API pixcl_status pixcl_filter_apply(const pixcl_filter *filter, pixcl_image *in,
                                          const pixcl_arg *args, size_t arg_count, int origin[2],
                                          pixcl_image **out, pixcl_error *err);

/* Frees a filter. Accepts NULL. */
PIXCL_API void pixcl_filter_release(pixcl_filter *filter);

/* Comparing */

/* What pixcl_compare() found. Only the library makes one, and later releases add fields at the end.
 */
typedef struct pixcl_comparison {
    int different; /* the verdict: 1 if the sizes, pages or timing differ, or the change is past
                      what is allowed */
    int64_t different_pixels;
    int64_t antialiased_pixels; /* changed, but excused as anti-aliasing */
    int64_t total_pixels;       /* the larger width times the larger height */
    double similarity;          /* 1 - different_pixels / total_pixels */
    double score;               /* of "psnr" and "ssim", or NaN if there is none */
    double seconds;
    double max_difference[4]; /* in R, G, B and A, with 255 as full scale */
    int x, y, width, height;  /* the box around the different pixels; all 0 if there are none */

    /* With the option "pictures", and otherwise NULL. Retain one to use it after the release. */
    pixcl_image *mask;    /* white where a pixel is different, and black elsewhere */
    pixcl_image *overlay; /* the faded baseline, with those pixels red and excused ones yellow */

    /* Of files with several pictures, the counts are sums and the score is the lowest. */
    int page;           /* that the box and the pictures are of: the first that is different */
    int page_counts[2]; /* of the baseline and the test */
} pixcl_comparison;

/* Computes two images of one context and compares them; a file, page by page. The
 * options are:
 *
 * - metric: "exact" (the default), "pixelmatch", "oklab", "perceptual", "psnr" or "ssim".
 * - threshold: for "pixelmatch" and "oklab", the colour distance that passes, by default 0.1. For
 *   "psnr" and "ssim", the lowest score that passes.
 * - include_aa: 1 to count anti-aliased pixels too.
 * - ignore: x, y, width and height of each area to leave out. The name may be repeated.
 * - allow: how many different pixels pass, as a number or as text like "0.5%".
 * - pictures: 1 to get `mask` and `overlay`, which costs a byte a pixel.
 *
 * A difference is not a failure. Release `*out` with pixcl_comparison_release(). */
PIXCL_API pixcl_status pixcl_compare(pixcl_image *baseline, pixcl_image *test,
                                     const pixcl_arg *options, size_t option_count,
                                     pixcl_comparison **out, pixcl_error *err);

/* Frees a comparison and gives up its images. Accepts NULL. */
PIXCL_API void pixcl_comparison_release(pixcl_comparison *comparison);

/* Pairs of files that are compared together, as by `pixcl diff`. Use it from one thread at a time.
 * After a failure it can only be released. */
typedef struct pixcl_diff pixcl_diff;

/* `report` is the folder in which to write a page for reviewing the results, or NULL. */
PIXCL_API pixcl_status pixcl_diff_new(pixcl_context *context, const char *report, pixcl_diff **out,
                                      pixcl_error *err);

/* Adds two files, or the pictures under two folders, paired by their relative paths. Nothing is
 * compared or written yet. The options are those of pixcl_compare(), and:
 *
 * - match: for folders, a glob that a name or a relative path must match. It may be repeated.
 * - name: for files, what to call the pair; by default the test's path.
 * - mask, output: where to write the mask and the overlay. For folders these are folders too.
 * - update: 1 to copy changed and added pictures over their baselines.
 * - may_add: 1 to take a `baseline` that does not exist as empty, as "update" does. */
PIXCL_API pixcl_status pixcl_diff_add(pixcl_diff *diff, const char *baseline, const char *test,
                                      const pixcl_arg *options, size_t option_count,
                                      pixcl_error *err);

/* Hears that one more pair is done. It may be called from several threads at once. */
typedef void pixcl_pair_fn(void *user, size_t done, size_t total);

/* Compares the pairs in parallel, once. It first refuses outputs that would replace an input or
 * each other. Unless `json` is NULL, it receives what `pixcl diff --json` prints for folders, which
 * the caller frees with pixcl_free(). A pair that differs or cannot be read is in those results,
 * and is no failure. `progress` may be NULL. */
PIXCL_API pixcl_status pixcl_diff_run(pixcl_diff *diff, pixcl_pair_fn *progress, void *user,
                                      char **json, pixcl_error *err);

/* Accepts NULL. */
PIXCL_API void pixcl_diff_release(pixcl_diff *diff);

/* Applies a review, such as "3f9a1c2b7d10:1-3,7", which the page in the folder `report` gave. Each
 * accepted pair's file under `baselines` gets the bytes that were reviewed, or is deleted if the
 * pair was removed. The caller frees `json` with pixcl_free(). Each of its "pairs" has a "name", a
 * "path" and an "outcome": "updated", "removed", "unchanged", or "refused" with an "error". A pair
 * that has changed since the report was written is refused, and the others are still applied. */
PIXCL_API pixcl_status pixcl_diff_accept(const char *review, const char *report,
                                         const char *baselines, char **json, pixcl_error *err);

#ifdef __cplusplus
}
#endif

#endif
