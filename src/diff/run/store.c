#include "diff/run/store.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"
#include "codecs/folders/path.h"
#include "codecs/folders/whole_file.h"

static const char *const endings[PXL_STORED_KINDS] = {"-baseline.png", "-test.png", "-overlay.png",
                                                      "-test.original"};

struct pxl_digest pxl_digest_of(const void *bytes, size_t size)
{
    struct pxl_digest digest;
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    pxl_format(digest.digits, sizeof digest.digits, "%016" PRIx64 "%016" PRIx64, hash.high64,
               hash.low64);
    return digest;
}

const char *pxl_stored_name(enum pxl_stored_kind kind, const struct pxl_digest *digest,
                            char name[PXL_STORED_NAME_SIZE])
{
    pxl_format(name, PXL_STORED_NAME_SIZE, PXL_STORE_FOLDER "/%s%s", digest->digits, endings[kind]);
    return name;
}

static char *path_of(const char *report, enum pxl_stored_kind kind, const struct pxl_digest *digest)
{
    char name[PXL_STORED_NAME_SIZE];
    return pxl_join(report, pxl_stored_name(kind, digest, name));
}

pixcl_status pxl_store(const char *report, enum pxl_stored_kind kind, struct pxl_blob file,
                       struct pxl_digest *digest, pixcl_error *err)
{
    const struct pxl_digest own = pxl_digest_of(file.bytes, file.size);
    char *path = path_of(report, kind, &own);
    if (!path)
        return pxl_out_of_memory(err);
    const pixcl_status status =
        access(path, F_OK) == 0 ? PIXCL_OK : pxl_place_file(path, file.bytes, file.size, err);
    free(path);
    if (status == PIXCL_OK)
        *digest = own;
    return status;
}

pixcl_status pxl_store_read_test(const char *report, const struct pxl_digest *digest,
                                 struct pxl_blob *file, pixcl_error *err)
{
    char *path = path_of(report, PXL_STORED_ORIGINAL, digest);
    if (path && access(path, F_OK) != 0) {
        free(path);
        path = path_of(report, PXL_STORED_TEST, digest);
    }
    pixcl_status status = path ? pxl_read_file(path, file, err) : pxl_out_of_memory(err);
    if (status == PIXCL_OK &&
        strcmp(pxl_digest_of(file->bytes, file->size).digits, digest->digits) != 0)
        status = pxl_fail(err, PIXCL_ERR_FORMAT, "%s is not the picture that was compared", path);
    free(path);
    return status;
}

/* Release 1.0 numbered its files. */
static bool is_stored_name(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");
    if (digits != PXL_DIGEST_DIGITS)
        digits = strspn(name, "0123456789");
    for (int kind = 0; digits && kind < PXL_STORED_KINDS; kind++)
        if (strcmp(name + digits, endings[kind]) == 0)
            return true;
    return false;
}

pixcl_status pxl_store_clear(const char *report, pixcl_error *err)
{
    char *path = pxl_join(report, PXL_STORE_FOLDER);
    if (!path)
        return pxl_out_of_memory(err);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (is_stored_name(entry->d_name))
            unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    free(path);
    return PIXCL_OK;
}
