#include "codecs/tiff/file.h"

#include <stdlib.h>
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
    /* Each page is the first as far as libtiff knows. chain.c writes the header and the links.
     * libtiff 4.5's TIFFIsBigTIFF() is wrong for a file that it writes in the other byte order. */
    const bool is_big = (tiff->header[2] | tiff->header[3]) == TIFF_VERSION_BIG;
    const bool is_header = tiff->offset < sizeof tiff->header >> !is_big;
    if (tiff->copy)
        pxl_text_append(tiff->copy, bytes, (size_t)size);
    else if (is_header && tiff->offset + (uint64_t)size <= sizeof tiff->header)
        memcpy(tiff->header + tiff->offset, bytes, (size_t)size);
    else if (!tiff->output || pxl_output_write_at(tiff->output, tiff->offset, bytes, (size_t)size,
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
                          : tiff->offset;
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

/* libtiff tells of these only in words. Returns false for any other. */
static bool note_fax_line(struct pxl_fax_lines *lines, const char *format, va_list args)
{
    char message[256];
    pxl_vformat(message, sizeof message, format, args);
    const char *line = strstr(message, "line "), *got = strstr(message, "(got ");
    const char *expected = strstr(message, "expected "), *cut = strstr(message, "(x ");
    if (!line || !((got && expected) || cut))
        return false;
    const uint32_t length = (uint32_t)strtoul(strchr(got ? got : cut, ' '), NULL, 10);
    if (length == 0 && !lines->first_missing)
        lines->first_missing = (uint32_t)strtoul(strchr(line, ' '), NULL, 10) + 1;
    if (length == 0 || cut)
        return length == 0;
    const uint32_t width = (uint32_t)strtoul(strchr(expected, ' '), NULL, 10);
    lines->longest = PXL_MAX(lines->longest, length);
    lines->worst_miss = PXL_MAX(lines->worst_miss, PXL_MAX(length, width) - PXL_MIN(length, width));
    return true;
}

/* These codecs only warn of damage, and go on with made-up pixels. */
static int on_warning(TIFF *handle, void *user, const char *module, const char *format,
                      va_list args)
{
    struct pxl_tiff *tiff = user;
    const char *name = module ? module : "";
    const bool is_fax = pxl_starts_with(name, "Fax3Decode") || pxl_starts_with(name, "Fax4Decode");
    tiff->jpeg_warned |= strcmp(name, "JPEGLib") == 0;
    va_list again;
    va_copy(again, args);
    if (is_fax ? !note_fax_line(&tiff->fax, format, args) : pxl_starts_with(name, "PackBitsDecode"))
        on_error(handle, user, module, format, again);
    va_end(again);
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

pixcl_status pxl_tiff_open_page(struct pxl_tiff *tiff, uint64_t offset, pixcl_error *err)
{
    TRY(pxl_tiff_open(tiff, "rm", err));
    if (!offset || offset == TIFFCurrentDirOffset(tiff->handle))
        return PIXCL_OK;
    errno = 0;
    if (TIFFSetSubDirectory(tiff->handle, offset))
        tiff->error.status = PIXCL_OK;
    return errno == ENOMEM
               ? pxl_out_of_memory(err)
               : pxl_tiff_check(tiff, TIFFCurrentDirOffset(tiff->handle) == offset, err);
}

pixcl_status pxl_tiff_check(const struct pxl_tiff *tiff, bool succeeded, pixcl_error *err)
{
    TRY(pxl_error_copy(err, &tiff->error));
    return succeeded ? PIXCL_OK : pxl_fail(err, PIXCL_ERR_FORMAT, "bad TIFF: the data is damaged");
}

void pxl_tiff_close(struct pxl_tiff *tiff)
{
    tiff->copy = NULL;
    tiff->output = NULL; /* an unfinished file needs no flushing */
    if (tiff->handle)
        TIFFClose(tiff->handle);
}
