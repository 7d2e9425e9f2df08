#include "codecs/tags/ifd.h"

#include <tiff.h>

#include "base/bytes.h"

enum { MOST_ENTRIES = 4096 };

bool pxl_ifd_open(const struct pxl_input *input, struct pxl_ifd_file *file)
{
    uint8_t head[16] = {0};
    pxl_input_read(input, 0, head, PXL_MIN(sizeof head, pxl_input_size(input)), NULL);
    const bool big_endian = head[0] == 'M';
    const unsigned version = pxl_get_number(head + 2, 2, big_endian);
    const int word = version == TIFF_VERSION_BIG ? 8 : 4;
    *file =
        (struct pxl_ifd_file){input, big_endian, word, pxl_get_wide(head + word, word, big_endian)};
    return head[0] == head[1] && (big_endian || head[0] == 'I') &&
           (version == TIFF_VERSION_CLASSIC || version == TIFF_VERSION_BIG);
}

static int type_size(unsigned type)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizeof sizes ? sizes[type] : 0;
}

uint64_t pxl_ifd_size(const struct pxl_ifd_entry *entry)
{
    return PXL_MIN(entry->count, UINT32_MAX) * (uint64_t)type_size(entry->type);
}

static struct pxl_ifd_entry parse_entry(const struct pxl_ifd_file *file, uint8_t *bytes,
                                        uint64_t offset)
{
    const int value_at = 4 + file->word;
    struct pxl_ifd_entry entry = {(uint16_t)pxl_get_number(bytes, 2, file->big_endian),
                                  (uint16_t)pxl_get_number(bytes + 2, 2, file->big_endian),
                                  pxl_get_wide(bytes + 4, file->word, file->big_endian),
                                  offset + (uint64_t)value_at};
    if (pxl_ifd_size(&entry) <= (uint64_t)file->word)
        entry.value = bytes + value_at;
    else
        entry.offset = pxl_get_wide(bytes + value_at, file->word, file->big_endian);
    return entry;
}

pixcl_status pxl_ifd_read(const struct pxl_ifd_file *file, uint64_t offset, struct pxl_arena *arena,
                          struct pxl_ifd *ifd, pixcl_error *err)
{
    const size_t word = (size_t)file->word, entry_size = 4 + 2 * word,
                 count_size = word == 8 ? 8 : 2;
    uint8_t number[8];
    *ifd = (struct pxl_ifd){0};
    if (offset < 2 * word || pxl_input_read(file->input, offset, number, count_size, NULL))
        return PIXCL_OK;
    offset += count_size;
    const uint64_t room = pxl_input_size(file->input) - offset;
    const uint64_t stated = pxl_get_wide(number, (int)count_size, file->big_endian);
    const size_t count = stated <= MOST_ENTRIES ? PXL_MIN(stated, room / entry_size) : 0;

    uint8_t *bytes = PXL_NEW(arena, uint8_t, count * entry_size + word);
    ifd->entries = PXL_NEW(arena, struct pxl_ifd_entry, count);
    if (!bytes || !ifd->entries)
        return pxl_out_of_memory(err);
    TRY(pxl_input_read(file->input, offset, bytes, PXL_MIN(count * entry_size + word, room), err));
    for (size_t i = 0; i < count; i++)
        ifd->entries[ifd->count++] =
            parse_entry(file, bytes + i * entry_size, offset + i * entry_size);
    ifd->is_whole = count == stated;
    if (ifd->is_whole)
        ifd->next = pxl_get_wide(bytes + count * entry_size, file->word, file->big_endian);
    return PIXCL_OK;
}

struct pxl_ifd_entry *pxl_ifd_find(const struct pxl_ifd *ifd, unsigned tag)
{
    for (int i = 0; i < ifd->count; i++)
        if (ifd->entries[i].tag == tag)
            return &ifd->entries[i];
    return NULL;
}

double pxl_ifd_number(const struct pxl_ifd_entry *entry, unsigned index, bool big_endian)
{
    if (!entry || !entry->value || index >= entry->count)
        return 0;
    const int size = type_size(entry->type);
    const uint8_t *value = entry->value + (size_t)index * (size_t)size;
    if (entry->type == TIFF_FLOAT || entry->type == TIFF_DOUBLE)
        return 0;
    if (entry->type != TIFF_RATIONAL && entry->type != TIFF_SRATIONAL)
        return (double)pxl_get_wide(value, size, big_endian);
    const uint32_t divisor = pxl_get_number(value + 4, 4, big_endian);
    return divisor ? (double)pxl_get_number(value, 4, big_endian) / divisor : 0;
}
