#include "message.h"

static pixcl_status read_bytes(FILE *from, void *bytes, size_t size, pixcl_error *err)
{
    if (fread(bytes, 1, size, from) == size)
        return PIXCL_OK;
    return ferror(from) ? pxl_fail_errno(err, "read a request")
                        : pxl_fail(err, PIXCL_ERR_FORMAT, "a request is cut short");
}

static pixcl_status read_number(FILE *from, size_t *number, pixcl_error *err)
{
    unsigned char bytes[4];
    TRY(read_bytes(from, bytes, sizeof bytes, err));
    *number = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
    return PIXCL_OK;
}

static pixcl_status read_part(FILE *from, struct serve_part *part, pixcl_error *err)
{
    TRY(read_number(from, &part->size, err));
    if (part->size > SERVE_LARGEST_PART)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "a part of a request is larger than 1 GiB");
    if (!(part->bytes = malloc(part->size + 1)))
        return pxl_out_of_memory(err);
    return read_bytes(from, part->bytes, part->size, err);
}

pixcl_status serve_read(FILE *from, struct serve_message *message, pixcl_error *err)
{
    if (ungetc(getc(from), from) == EOF && !ferror(from))
        return PIXCL_OK;
    size_t count;
    TRY(read_number(from, &count, err));
    if (count < 1 || count > SERVE_MOST_PARTS)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "a request has 1 to %d parts, not %zu",
                        SERVE_MOST_PARTS, count);
    while (count--)
        TRY(read_part(from, &message->parts[message->count++], err));
    return PIXCL_OK;
}

static void write_number(FILE *to, size_t number)
{
    for (int shift = 0; shift < 32; shift += 8)
        putc((int)(number >> shift & 0xff), to);
}

pixcl_status serve_write(FILE *to, const struct serve_message *message, pixcl_error *err)
{
    write_number(to, (size_t)message->count);
    for (int i = 0; i < message->count; i++) {
        write_number(to, message->parts[i].size);
        fwrite(message->parts[i].bytes, 1, message->parts[i].size, to);
    }
    return fflush(to) == 0 && !ferror(to) ? PIXCL_OK : pxl_fail_errno(err, "write an answer");
}

void serve_drop_parts(struct serve_message *message, int first)
{
    while (message->count > first) {
        struct serve_part *part = &message->parts[--message->count];
        free(part->bytes);
        *part = (struct serve_part){0};
    }
}
