#include "codecs/tags/exif.h"

#include <stdlib.h>
#include <tiff.h>

#include "base/bytes.h"

/* Each directory but the first has an entry in another that points to it. */
static const struct {
    enum pxl_exif_directory parent;
    uint16_t tag;
} pointers[PXL_EXIF_DIRECTORIES] = {
    [PXL_EXIF_CAMERA] = {PXL_EXIF_IMAGE, TIFFTAG_EXIFIFD},
    [PXL_EXIF_GPS] = {PXL_EXIF_IMAGE, TIFFTAG_GPSIFD},
    [PXL_EXIF_INTEROP] = {PXL_EXIF_CAMERA, TIFFTAG_INTEROPERABILITYIFD},
};

/* Tags that say how pixels are stored or where, and those that hold other kinds of metadata. */
static bool is_structural(unsigned tag)
{
    static const uint16_t ranges[][2] = {
        {254, 255},     {258, 266},     {273, 273},     {277, 281},     {284, 284},
        {286, 293},     {297, 297},     {317, 317},     {320, 530},     {532, 559},
        {700, 700},     {32995, 32998}, {33723, 33723}, {34377, 34377}, {34665, 34665},
        {34675, 34675}, {34853, 34853}, {37724, 37724}, {40965, 40965}, {50674, 50843},
        {50845, 52553}};
    for (int i = 0; i < COUNT(ranges); i++)
        if (tag >= ranges[i][0] && tag <= ranges[i][1])
            return true;
    return false;
}

static int by_tag(const void *a, const void *b)
{
    const struct pxl_ifd_entry *first = a, *second = b;
    return first->tag != second->tag
               ? first->tag - second->tag
               : (first->offset > second->offset) - (first->offset < second->offset);
}

/* `budget` keeps entries that share their bytes from multiplying them. Each value is followed by
 * zeros, so that a text ends and any number fits. */
static pixcl_status load_entries(struct pxl_exif *exif, const struct pxl_ifd_file *file,
                                 struct pxl_ifd *ifd, uint64_t *budget, pixcl_error *err)
{
    int kept = 0;
    for (int i = 0; i < ifd->count; i++) {
        struct pxl_ifd_entry entry = ifd->entries[i];
        const uint64_t size = pxl_ifd_size(&entry);
        exif->is_damaged |= size > *budget;
        if (!size || size > *budget || entry.type > TIFF_DOUBLE || is_structural(entry.tag))
            continue;
        *budget -= size;
        entry.value = PXL_NEW(&exif->arena, uint8_t, size + 4);
        if (!entry.value)
            return pxl_out_of_memory(err);
        if (pxl_input_read(file->input, entry.offset, entry.value, size, NULL) == PIXCL_OK)
            ifd->entries[kept++] = entry;
        else
            exif->is_damaged = true;
    }
    ifd->count = kept;
    if (kept)
        qsort(ifd->entries, (size_t)kept, sizeof *ifd->entries, by_tag);
    return PIXCL_OK;
}

pixcl_status pxl_exif_read(struct pxl_exif *exif, const struct pxl_ifd_file *file, uint64_t offset,
                           pixcl_error *err)
{
    exif->big_endian = file->big_endian;
    for (int d = 0; d < PXL_EXIF_DIRECTORIES; d++) {
        const double pointer = pxl_exif_number(exif, pointers[d].parent, pointers[d].tag, 0);
        exif->offsets[d] = d ? (uint64_t)PXL_MIN(pointer, 0x1p62) : offset;
        TRY(pxl_ifd_read(file, exif->offsets[d], &exif->arena, &exif->directories[d], err));
        exif->is_damaged |= exif->offsets[d] && !exif->directories[d].is_whole;
    }
    uint64_t budget = PXL_MIN(2 * pxl_input_size(file->input), PXL_MAX_TAG_BYTES);
    for (int d = 0; d < PXL_EXIF_DIRECTORIES; d++)
        TRY(load_entries(exif, file, &exif->directories[d], &budget, err));
    return PIXCL_OK;
}

pixcl_status pxl_exif_parse(struct pxl_exif *exif, struct pxl_blob bytes, pixcl_error *err)
{
    static const char label[] = "Exif\0";
    while (pxl_blob_starts(bytes, label, sizeof label))
        bytes = pxl_blob_after(bytes, sizeof label);
    if (!bytes.size)
        return PIXCL_OK;
    struct pxl_input *input;
    struct pxl_ifd_file file;
    TRY(pxl_input_copy(bytes.bytes, bytes.size, &input, err));
    exif->is_damaged = !pxl_ifd_open(input, &file);
    const pixcl_status status =
        exif->is_damaged ? PIXCL_OK : pxl_exif_read(exif, &file, file.first, err);
    pxl_input_release(input);
    return status;
}

double pxl_exif_number(const struct pxl_exif *exif, enum pxl_exif_directory directory, unsigned tag,
                       unsigned index)
{
    return pxl_ifd_number(pxl_ifd_find(&exif->directories[directory], tag), index,
                          exif->big_endian);
}

const char *pxl_exif_text(const struct pxl_exif *exif, enum pxl_exif_directory directory,
                          unsigned tag)
{
    const struct pxl_ifd_entry *entry = pxl_ifd_find(&exif->directories[directory], tag);
    return entry && entry->type == TIFF_ASCII ? (const char *)entry->value : "";
}

void pxl_exif_remove(struct pxl_exif *exif, enum pxl_exif_directory directory, unsigned tag)
{
    struct pxl_ifd *ifd = &exif->directories[directory];
    int kept = 0;
    for (int i = 0; i < ifd->count; i++)
        if (ifd->entries[i].tag != tag)
            ifd->entries[kept++] = ifd->entries[i];
    ifd->count = kept;
}

struct pxl_ifd_entry *pxl_exif_add(struct pxl_exif *exif, enum pxl_exif_directory directory,
                                   struct pxl_ifd_entry entry)
{
    struct pxl_ifd *ifd = &exif->directories[directory];
    struct pxl_ifd_entry *entries = PXL_NEW(&exif->arena, struct pxl_ifd_entry, ifd->count + 1);
    entry.value = PXL_NEW(&exif->arena, uint8_t, pxl_ifd_size(&entry) + 4);
    if (!entries || !entry.value)
        return NULL;
    pxl_exif_remove(exif, directory, entry.tag);
    for (int i = 0; i < ifd->count; i++)
        entries[i] = ifd->entries[i];
    entries[ifd->count++] = entry;
    ifd->entries = entries;
    qsort(entries, (size_t)ifd->count, sizeof *entries, by_tag);
    return pxl_ifd_find(ifd, entry.tag);
}

pixcl_status pxl_exif_edit(struct pxl_blob *bytes, pxl_exif_edit_fn *edit, const void *user,
                           pixcl_error *err)
{
    struct pxl_exif exif = {0};
    pixcl_status status = pxl_exif_parse(&exif, *bytes, err);
    if (status == PIXCL_OK)
        status = edit(&exif, user, err);
    if (status == PIXCL_OK)
        status = pxl_exif_write(&exif, 4, bytes, NULL, err);
    pxl_arena_free(&exif.arena);
    return status;
}

/* Writing. The layout is run twice: to measure it, and then with `bytes`. */

struct layout {
    const struct pxl_exif *exif;
    int word;
    uint8_t *bytes;
    uint64_t end;
    uint64_t offsets[PXL_EXIF_DIRECTORIES];
    /* Many makers' notes hold offsets from the TIFF header, so one stays where it was. */
    const struct pxl_ifd_entry *pinned;
};

static void put(const struct layout *l, uint64_t offset, int size, uint64_t number)
{
    if (l->bytes)
        pxl_put_number(l->bytes + offset, size, l->exif->big_endian, number);
}

static uint64_t pinned_end(const struct layout *l)
{
    return l->pinned ? l->pinned->offset + pxl_ifd_size(l->pinned) : 0;
}

static uint64_t allocate(struct layout *l, uint64_t size)
{
    uint64_t offset = l->end + l->end % 2;
    if (l->pinned && offset < pinned_end(l) && offset + size > l->pinned->offset)
        offset = pinned_end(l) + pinned_end(l) % 2;
    l->end = offset + size;
    return offset;
}

static bool is_used(const struct pxl_exif *exif, enum pxl_exif_directory directory)
{
    bool used = exif->directories[directory].count > 0;
    for (int d = (int)directory + 1; d < PXL_EXIF_DIRECTORIES; d++)
        used |= pointers[d].parent == directory && is_used(exif, d);
    return used;
}

/* Returns where the next entry goes. */
static uint64_t put_entry(struct layout *l, uint64_t at, const struct pxl_ifd_entry *entry)
{
    const uint64_t size = pxl_ifd_size(entry), word = (uint64_t)l->word;
    uint64_t value = at + 4 + word;
    put(l, at, 2, entry->tag);
    put(l, at + 2, 2, entry->type);
    put(l, at + 4, l->word, entry->count);
    if (size > word) {
        const uint64_t field = value;
        value = entry == l->pinned ? entry->offset : allocate(l, size);
        put(l, field, l->word, value);
    }
    if (l->bytes)
        memcpy(l->bytes + value, entry->value, size);
    return at + 4 + 2 * word;
}

static uint64_t put_directory(struct layout *l, enum pxl_exif_directory directory);

static uint64_t put_pointer(struct layout *l, uint64_t at, enum pxl_exif_directory directory)
{
    uint8_t value[8];
    pxl_put_number(value, l->word, l->exif->big_endian, put_directory(l, directory));
    const uint16_t type = l->word == 8 ? TIFF_IFD8 : TIFF_LONG;
    return put_entry(l, at, &(struct pxl_ifd_entry){pointers[directory].tag, type, 1, 0, value});
}

static uint64_t put_directory(struct layout *l, enum pxl_exif_directory directory)
{
    const struct pxl_ifd *ifd = &l->exif->directories[directory];
    int children[PXL_EXIF_DIRECTORIES], child_count = 0;
    for (int d = (int)directory + 1; d < PXL_EXIF_DIRECTORIES; d++)
        if (pointers[d].parent == directory && is_used(l->exif, d))
            children[child_count++] = d;
    const int count = ifd->count + child_count, count_size = l->word == 8 ? 8 : 2;
    const uint64_t start =
        allocate(l, (uint64_t)(count_size + count * (4 + 2 * l->word) + l->word));
    put(l, start, count_size, (uint64_t)count);

    uint64_t at = start + (uint64_t)count_size;
    for (int i = 0, child = 0; i < ifd->count || child < child_count;) {
        if (child < child_count &&
            (i == ifd->count || pointers[children[child]].tag < ifd->entries[i].tag))
            at = put_pointer(l, at, children[child++]);
        else
            at = put_entry(l, at, &ifd->entries[i++]);
    }
    return l->offsets[directory] = start;
}

static uint64_t put_all(struct layout *l)
{
    l->end = 2 * (uint64_t)l->word;
    put(l, 0, 2, l->exif->big_endian ? TIFF_BIGENDIAN : TIFF_LITTLEENDIAN);
    put(l, 2, 2, l->word == 8 ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
    put(l, 4, 2, (uint64_t)l->word);
    put(l, (uint64_t)l->word, l->word, put_directory(l, PXL_EXIF_IMAGE));
    return PXL_MAX(l->end, pinned_end(l));
}

pixcl_status pxl_exif_write(const struct pxl_exif *exif, int word, struct pxl_blob *bytes,
                            uint64_t offsets[PXL_EXIF_DIRECTORIES], pixcl_error *err)
{
    const struct pxl_ifd_entry *note =
        pxl_ifd_find(&exif->directories[PXL_EXIF_CAMERA], EXIFTAG_MAKERNOTE);
    const bool pins = note && pxl_ifd_size(note) > (uint64_t)word &&
                      note->offset >= 2 * (uint64_t)word && note->offset <= UINT16_MAX;
    struct layout l = {exif, word, .pinned = pins ? note : NULL};
    pxl_blob_clear(bytes);
    if (is_used(exif, PXL_EXIF_IMAGE)) {
        const size_t size = put_all(&l);
        l.bytes = calloc(PXL_MAX(size, 1), 1);
        if (!l.bytes)
            return pxl_out_of_memory(err);
        put_all(&l);
        *bytes = (struct pxl_blob){l.bytes, size};
    }
    if (offsets)
        memcpy(offsets, l.offsets, sizeof l.offsets);
    return PIXCL_OK;
}
