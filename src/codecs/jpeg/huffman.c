#include "codecs/jpeg/huffman.h"

#include <string.h>

#include "codecs/jpeg/frame.h"

enum { LONGEST_CODE = 16, MOST_CODES = 256 };

struct code {
    int symbol, length;
    uint32_t bits;
};

/* Codes count upwards, from the shortest. Returns how many there are, or -1 if they do not fit
 * below all ones. */
static int list_table(const JHUFF_TBL *table, struct code codes[MOST_CODES])
{
    int count = 0;
    uint32_t bits = 0;
    for (int length = 1; length <= LONGEST_CODE; length++, bits *= 2) {
        if (count + table->bits[length] > MOST_CODES || (bits + table->bits[length]) >> length)
            return -1;
        for (int i = 0; i < table->bits[length]; i++, count++)
            codes[count] = (struct code){table->huffval[count], length, bits++};
    }
    return count;
}

/* Decoding */

static void fill(uint32_t *entries, int count, uint32_t entry)
{
    for (int i = 0; i < count; i++)
        entries[i] = entry;
}

static int add_tail(struct pxl_jpeg_tables *tables)
{
    fill(tables->entries + tables->entry_count, PXL_JPEG_TAIL, 0);
    tables->entry_count += PXL_JPEG_TAIL;
    return tables->entry_count - PXL_JPEG_TAIL;
}

static uint32_t entry_of(struct code code, bool is_dc)
{
    const int size = code.symbol % 16;
    const bool ends_block = !is_dc && size == 0 && code.symbol != PXL_JPEG_SIXTEEN_ZEROS;
    return PXL_JPEG_ENTRY(code.length + size, ends_block ? PXL_JPEG_BLOCK : code.symbol / 16 + 1,
                          size);
}

static bool add_table(struct pxl_jpeg_tables *tables, int number, const JHUFF_TBL *given,
                      bool is_dc)
{
    struct code codes[MOST_CODES];
    const int count = list_table(given, codes);
    if (count < 0)
        return false;
    const uint32_t no_code = PXL_JPEG_TAIL_ENTRY(tables->table_count * PXL_JPEG_TABLE);
    uint32_t *table = tables->entries + number * PXL_JPEG_TABLE;
    fill(table, PXL_JPEG_TABLE, no_code);
    for (const struct code *code = codes; code < codes + count; code++) {
        if (is_dc && code->symbol >= 16)
            return false;
        const int spare = LONGEST_CODE - code->length;
        const uint32_t first = code->bits << spare;
        uint32_t *head = &table[first / PXL_JPEG_TAIL];
        if (code->length <= PXL_JPEG_TABLE_BITS) {
            fill(head, (1 << spare) / PXL_JPEG_TAIL, entry_of(*code, is_dc));
            continue;
        }
        if (*head == no_code)
            *head = PXL_JPEG_TAIL_ENTRY(add_tail(tables));
        fill(tables->entries + *head / 256 + first % PXL_JPEG_TAIL, 1 << spare,
             entry_of(*code, is_dc));
    }
    return true;
}

static void list_places(struct pxl_jpeg_tables *tables)
{
    const struct pxl_jpeg_scan *scan = &tables->scan;
    for (uint32_t place = 1; place < (uint32_t)scan->blocks * PXL_JPEG_PLACES; place++) {
        const uint32_t next = pxl_jpeg_next_place(scan, place);
        tables->next[place] = next << 16 | pxl_jpeg_table_at(scan, next);
        tables->offsets[place] =
            (uint16_t)(place / PXL_JPEG_PLACES * PXL_JPEG_BLOCK +
                       pxl_jpeg_zigzag[pxl_jpeg_coefficient(place) % PXL_JPEG_BLOCK]);
    }
    /* What is no coefficient lands on the next MCU's DC, which is yet to be written. */
    tables->offsets[0] = tables->offsets[PXL_JPEG_NO_PLACE] =
        (uint16_t)(scan->blocks * PXL_JPEG_BLOCK);
}

bool pxl_jpeg_is_one_scan(const struct jpeg_decompress_struct *jpeg)
{
    bool is =
        !jpeg->progressive_mode && !jpeg->arith_code && jpeg->comps_in_scan == jpeg->num_components;
    for (int c = 0; is && c < jpeg->num_components; c++)
        is = jpeg->cur_comp_info[c] == &jpeg->comp_info[c];
    return is;
}

/* `kind` is twice the component, plus 1 for AC. */
static const JHUFF_TBL *table_to_read(const struct jpeg_decompress_struct *jpeg, int kind)
{
    const jpeg_component_info *component = &jpeg->comp_info[kind / 2];
    const unsigned number = (unsigned)(kind % 2 ? component->ac_tbl_no : component->dc_tbl_no);
    return number < NUM_HUFF_TBLS
               ? (kind % 2 ? jpeg->ac_huff_tbl_ptrs : jpeg->dc_huff_tbl_ptrs)[number]
               : NULL;
}

bool pxl_jpeg_read_tables(const struct jpeg_decompress_struct *jpeg,
                          const struct pxl_jpeg_frame *frame, struct pxl_jpeg_tables *tables)
{
    tables->scan = (struct pxl_jpeg_scan){frame->across * frame->down, frame->blocks,
                                          .interval = jpeg->restart_interval,
                                          .mcus = (uint32_t)(frame->columns * frame->rows)};
    int kinds[PXL_JPEG_MOST_TABLES], count = 0; /* the first to use each table */
    for (int kind = 0; kind < 2 * frame->channels; kind++) {
        if (!table_to_read(jpeg, kind))
            return false;
        int number = 0;
        while (number < count && table_to_read(jpeg, kinds[number]) != table_to_read(jpeg, kind))
            number++;
        if (number == count)
            kinds[count++] = kind;
        tables->scan.tables |= (uint32_t)number << 4 * kind;
    }
    tables->table_count = count;
    tables->entry_count = count * PXL_JPEG_TABLE;
    add_tail(tables);
    list_places(tables);
    for (int number = 0; number < count; number++)
        if (!add_table(tables, number, table_to_read(jpeg, kinds[number]), kinds[number] % 2 == 0))
            return false;
    return true;
}

/* Encoding, by section K.2 of the standard */

struct subtree {
    uint64_t count;
    int leaf; /* that stands for it */
};

/* Of several, the last, since libjpeg's tables depend on that. */
static int rarest(const struct subtree *trees, int count, int except)
{
    int found = -1;
    for (int i = 0; i < count; i++)
        if (i != except && (found < 0 || trees[i].count <= trees[found].count))
            found = i;
    return found;
}

/* Joins the subtrees, which start as single leaves, and gives each leaf's depth. */
static void grow_tree(struct subtree *trees, int leaves, int *depths)
{
    int roots[MOST_CODES + 1];
    for (int i = 0; i < leaves; i++)
        roots[i] = i;
    for (int count = leaves; count > 1; count--) {
        const int kept = rarest(trees, count, -1), joined = rarest(trees, count, kept);
        const int root = trees[kept].leaf, other = trees[joined].leaf;
        for (int i = 0; i < leaves; i++) {
            roots[i] = roots[i] == other ? root : roots[i];
            depths[i] += roots[i] == root;
        }
        trees[kept].count += trees[joined].count;
        memmove(trees + joined, trees + joined + 1, (size_t)(count - joined - 1) * sizeof *trees);
    }
}

/* Two codes that are too long take the place of their parent, and half that of a shorter code. */
static void limit_lengths(int *codes_of_length, int longest)
{
    for (int length = longest; length > LONGEST_CODE; length--) {
        while (codes_of_length[length]) {
            int shorter = length - 2;
            while (!codes_of_length[shorter])
                shorter--;
            codes_of_length[length] -= 2;
            codes_of_length[length - 1]++;
            codes_of_length[shorter]--;
            codes_of_length[shorter + 1] += 2;
        }
    }
}

static void optimize_table(JHUFF_TBL *table, const uint64_t *counts, int symbol_count)
{
    struct subtree trees[MOST_CODES + 1];
    int symbols[MOST_CODES], depths[MOST_CODES + 1] = {0}, codes_of_length[MOST_CODES + 1] = {0};
    int used = 0, longest = 0;
    for (int symbol = 0; symbol < symbol_count; symbol++) {
        symbols[used] = symbol;
        trees[used] = (struct subtree){counts[symbol], used};
        used += counts[symbol] != 0;
    }
    trees[used] = (struct subtree){1, used}; /* takes the code of all ones, and is dropped */
    grow_tree(trees, used + 1, depths);
    for (int i = 0; i <= used; i++) {
        codes_of_length[depths[i]]++;
        longest = PXL_MAX(longest, depths[i]);
    }
    for (int length = 1, count = 0; length <= longest; length++)
        for (int i = 0; i < used; i++)
            if (depths[i] == length)
                table->huffval[count++] = (UINT8)symbols[i];

    limit_lengths(codes_of_length, longest);
    while (!codes_of_length[longest])
        longest--;
    codes_of_length[longest]--;
    for (int length = 1; length <= LONGEST_CODE; length++)
        table->bits[length] = (UINT8)codes_of_length[length];
}

void pxl_jpeg_optimize_tables(struct jpeg_compress_struct *jpeg,
                              const uint64_t counts[PXL_JPEG_SYMBOLS])
{
    for (int i = 0; i < PXL_MIN(jpeg->num_components, 2); i++, counts += PXL_JPEG_CHROMA_SYMBOLS) {
        optimize_table(jpeg->ac_huff_tbl_ptrs[i], counts, PXL_JPEG_DC_SYMBOLS);
        optimize_table(jpeg->dc_huff_tbl_ptrs[i], counts + PXL_JPEG_DC_SYMBOLS, 16);
    }
}

static void list_codes(const JHUFF_TBL *table, uint32_t *codes)
{
    struct code listed[MOST_CODES];
    const int count = list_table(table, listed);
    for (const struct code *code = listed; code < listed + count; code++) {
        const int size = code->symbol % 16;
        codes[code->symbol] =
            code->bits << size << PXL_JPEG_LENGTH_BITS | (uint32_t)(code->length + size);
    }
}

void pxl_jpeg_list_codes(const struct jpeg_compress_struct *jpeg, uint32_t codes[PXL_JPEG_SYMBOLS])
{
    memset(codes, 0, PXL_JPEG_SYMBOLS * sizeof *codes);
    for (int i = 0; i < 2; i++, codes += PXL_JPEG_CHROMA_SYMBOLS) {
        list_codes(jpeg->ac_huff_tbl_ptrs[i], codes);
        list_codes(jpeg->dc_huff_tbl_ptrs[i], codes + PXL_JPEG_DC_SYMBOLS);
    }
}

uint64_t pxl_jpeg_coded_bits(const uint32_t codes[PXL_JPEG_SYMBOLS],
                             const uint32_t counts[PXL_JPEG_SYMBOLS])
{
    uint64_t bits = 0;
    for (int symbol = 0; symbol < PXL_JPEG_SYMBOLS; symbol++)
        bits += (uint64_t)counts[symbol] * PXL_JPEG_CODE_LENGTH(codes[symbol]);
    return bits;
}
