#include "io/tiff_file.h"

#include <errno.h>
#include <string.h>

/* Only the first failure is a cause. */
static pixcl_error *free_record(struct pxl_tiff *tiff)
{
    return tiff->error.status == PIXCL_OK ? &tiff->error : NULL;
}

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t size)
{
    struct pxl_tiff *tiff = user;
    if (!tiff->input || pxl_input_read(tiff->input, tiff->offset, bytes, (size_t)size,
                                       free_record(tiff)) != PIXCL_OK)
        return 0;
    tiff->offset += (uint64_t)size;
    return size;
}

static tmsize_t write_bytes(thandle_t user, void *bytes, tmsize_t size)
{
    struct pxl_tiff *tiff = user;
    if (!tiff->output || pxl_output_write_at(tiff->output, tiff->offset, bytes, (size_t)size,
                                             free_record(tiff)) != PIXCL_OK)
        return 0;
    tiff->offset += (uint64_t)size;
    return size;
}

static toff_t size_of(thandle_t user)
{
    const struct pxl_tiff *tiff = user;
    return tiff->input    ? pxl_input_size(tiff->input)
           : tiff->output ? pxl_output_size(tiff->output)
                          : 0;
}

static toff_t seek(thandle_t user, toff_t offset, int whence)
{
    struct pxl_tiff *tiff = user;
    const toff_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tiff->offset : size_of(user);
    return tiff->offset = base + offset;
}

static int leave_open(thandle_t user)
{
    (void)user;
    return 0;
}

static int on_error(TIFF *handle, void *user, const char *module, const char *format, va_list args)
{
    (void)handle, (void)module;
    pixcl_error *error = free_record(user);
    pxl_error_vset(error, PIXCL_ERR_FORMAT, format, args);
    pxl_error_prefix(error, "bad TIFF");
    return 1;
}

/* These codecs only warn of damage, and go on with made-up pixels. */
static int on_warning(TIFF *handle, void *user, const char *module, const char *format,
                      va_list args)
{
    static const char *const lenient[] = {"JPEGLib", "Fax3Decode", "Fax4Decode", "PackBitsDecode"};
    for (int i = 0; module && i < COUNT(lenient); i++)
        if (strncmp(module, lenient[i], strlen(lenient[i])) == 0)
            return on_error(handle, user, module, format, args);
    return 1;
}

pixcl_status pxl_tiff_open(struct pxl_tiff *tiff, const char *mode, pixcl_error *err)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return pxl_out_of_memory(err);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, tiff);
    errno = 0;
    tiff->handle = TIFFClientOpenExt("TIFF", mode, tiff, read_bytes, write_bytes, seek, leave_open,
                                     size_of, NULL, NULL, options);
    const bool out_of_memory = errno == ENOMEM; /* libtiff may only have dropped a tag */
    TIFFOpenOptionsFree(options);
    if (out_of_memory)
        return pxl_out_of_memory(err);
    if (tiff->handle)
        tiff->error.status = PIXCL_OK; /* libtiff passed over a tag that it can do without */
    return pxl_tiff_check(tiff, tiff->handle, err);
}

pixcl_status pxl_tiff_check(const struct pxl_tiff *tiff, bool succeeded, pixcl_error *err)
{
    TRY(pxl_error_copy(err, &tiff->error));
    return succeeded ? PIXCL_OK : pxl_fail(err, PIXCL_ERR_FORMAT, "bad TIFF: the data is damaged");
}

void pxl_tiff_close(struct pxl_tiff *tiff)
{
    tiff->output = NULL; /* an unfinished file needs no flushing */
    if (tiff->handle)
        TIFFClose(tiff->handle);
}
