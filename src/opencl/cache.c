#include "opencl/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"

enum { LARGEST_ENTRY = PXL_CACHE_LIMIT / 2, NAME_DIGITS = 16 };

struct header {
    uint64_t check, size, checksum;
};

struct pxl_cache_key pxl_cache_key(const struct pxl_cl_device *device, const char *options,
                                   const char *text)
{
    const char *parts[] = {
        PXL_VERSION, device->platform_name, device->name, device->version, device->driver, options,
        text};
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (int i = 0; i < COUNT(parts); i++)
        XXH3_128bits_update(&state, parts[i], strlen(parts[i]) + 1);
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return (struct pxl_cache_key){hash.low64, hash.high64};
}

static bool find_path(struct pxl_cache_key key, char path[PATH_MAX])
{
    const char *base = getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || *base != '/') {
        base = getenv("HOME");
        below = "/.cache";
    }
    return base && *base &&
           snprintf(path, PATH_MAX, "%s%s/pixcl/%s%0*" PRIx64, base, below,
                    key.lasting ? "lasting-" : "", NAME_DIGITS, key.name) < PATH_MAX;
}

void *pxl_cache_read(struct pxl_cache_key key, size_t *size)
{
    char path[PATH_MAX];
    FILE *file = find_path(key, path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    struct header header;
    void *bytes = NULL;
    if (fread(&header, sizeof header, 1, file) == 1 && header.check == key.check &&
        header.size > 0 && header.size < LARGEST_ENTRY)
        bytes = malloc(header.size);
    if (bytes && fread(bytes, header.size, 1, file) == 1 &&
        XXH3_64bits(bytes, header.size) == header.checksum) {
        *size = header.size;
        futimens(fileno(file), NULL); /* marks its use, which many mounts leave out of the atime */
    } else {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    return bytes;
}

static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

bool pxl_cache_is_writable(void)
{
    char path[PATH_MAX];
    if (!find_path((struct pxl_cache_key){0}, path))
        return false;
    make_parents(path);
    return access(dirname(path), W_OK | X_OK) == 0;
}

struct entry {
    char name[32];
    struct timespec used;
    int64_t size;
};

static int newest_first(const void *first, const void *second)
{
    const struct timespec *a = &((const struct entry *)first)->used,
                          *b = &((const struct entry *)second)->used;
    if (a->tv_sec != b->tv_sec)
        return a->tv_sec > b->tv_sec ? -1 : 1;
    return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

/* Adds a file to the list if it is an entry, or the temporary of a writer that may have died. */
static void list_file(struct pxl_text *entries, DIR *folder, const char *name)
{
    struct entry entry = {0};
    struct stat status;
    if (strspn(name, "0123456789abcdef") != NAME_DIGITS || strlen(name) >= sizeof entry.name ||
        fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    memcpy(entry.name, name, strlen(name));
    entry.used = status.st_mtim;
    entry.size = PXL_MAX(status.st_size, (int64_t)status.st_blocks * S_BLKSIZE);
    pxl_text_append(entries, (const char *)&entry, sizeof entry);
}

/* Keeps the latest entries that fit. Racing processes pick the same ones, and a reader keeps a file
 * that it has opened. */
static void trim(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    struct pxl_text list = {0};
    for (const struct dirent *file; (file = readdir(folder));)
        list_file(&list, folder, file->d_name);
    struct entry *entries = (void *)list.chars;
    const size_t count = list.failed ? 0 : list.length / sizeof *entries;
    if (count)
        qsort(entries, count, sizeof *entries, newest_first);
    int64_t room = PXL_CACHE_LIMIT;
    for (size_t i = 0; i < count; i++) {
        room = entries[i].size <= room ? room - entries[i].size : -1;
        if (room < 0)
            unlinkat(dirfd(folder), entries[i].name, 0);
    }
    free(entries);
    closedir(folder);
}

/* By rename, so that a reader or a racing writer never meets half an entry. */
void pxl_cache_write(struct pxl_cache_key key, const void *bytes, size_t size)
{
    char path[PATH_MAX], temporary[PATH_MAX + 8];
    if (size >= LARGEST_ENTRY || !pxl_cache_is_writable() || !find_path(key, path))
        return;
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return;
    const struct header header = {key.check, size, XXH3_64bits(bytes, size)};
    const bool written = write(file, &header, sizeof header) == sizeof header &&
                         write(file, bytes, size) == (ssize_t)size;
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        unlink(temporary);
    trim(dirname(path)); /* only now, when a compile has taken far longer */
}
