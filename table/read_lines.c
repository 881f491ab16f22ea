#include "table/read_lines.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "support/utf8.h"

int error_at(struct error *error, const char *path, size_t line, const char *format, ...)
{
    struct error cause;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    error_set(error, "%s:%zu: %s", path, line, cause.message);
    utf8_make_printable(error->message);
    return -1;
}

static enum encoding encoding_of(const unsigned char *start, size_t length)
{
    if (length < 2)
        return ENCODING_BYTES;
    if ((start[0] == 0xFF && start[1] == 0xFE) || (start[0] && !start[1]))
        return ENCODING_UTF16_LITTLE;
    if ((start[0] == 0xFE && start[1] == 0xFF) || (!start[0] && start[1]))
        return ENCODING_UTF16_BIG;
    return ENCODING_BYTES;
}

static void decode_utf16(struct lines *lines, const unsigned char *bytes, size_t length)
{
    size_t high_byte = lines->encoding == ENCODING_UTF16_LITTLE;

    for (size_t i = 0; i + 1 < length; i += 2) {
        unsigned unit = (unsigned)bytes[i + high_byte] << 8 | bytes[i + 1 - high_byte];
        unsigned high = lines->high_surrogate;
        bool is_low = (unit & 0xFC00) == 0xDC00;

        lines->high_surrogate = (unit & 0xFC00) == 0xD800 ? unit : 0;
        if (high && is_low)
            utf8_append(&lines->block, 0x10000 + ((high & 0x3FF) << 10) + (unit & 0x3FF));
        else if (high || is_low)
            utf8_append(&lines->block, 0xFFFD);
        if (!is_low && !lines->high_surrogate)
            utf8_append(&lines->block, unit);
    }
}

/* 1 with a new block, 0 at the end of the file, -1 for an error. */
static int next_block(struct lines *lines, struct error *error)
{
    unsigned char bytes[32 * KIB];
    size_t length = fread(bytes, 1, sizeof bytes, lines->file), line = lines->number + 1;

    if (ferror(lines->file))
        return error_at(error, lines->path, line, "cannot read: %s", strerror(errno));
    lines->total_bytes += length;
    if (lines->total_bytes > READ_FILE_MOST)
        return error_at(error, lines->path, line, "the file is over the limit of %zu GiB", READ_FILE_MOST / GIB);
    if (lines->encoding == ENCODING_UNKNOWN)
        lines->encoding = encoding_of(bytes, length);
    text_clear(&lines->block);
    lines->position = 0;
    if (lines->encoding == ENCODING_BYTES)
        text_append_bytes(&lines->block, bytes, length);
    else
        decode_utf16(lines, bytes, length);
    if (lines->block.failed)
        return error_at(error, lines->path, line, "out of memory");
    return length > 0;
}

static bool is_ascii(const struct text *text)
{
    unsigned char seen = 0;

    for (size_t i = 0; i < text->length; i++)
        seen |= (unsigned char)text->data[i];
    return seen < 0x80;
}

/* Drops a byte-order mark, which concatenation leaves on any line, and takes bytes that are not UTF-8 as Latin-1. */
static void make_utf8(struct lines *lines)
{
    struct text raw = lines->line;
    const char *cursor = raw.data + (starts_with(raw.data, "\xEF\xBB\xBF") ? 3 : 0);

    lines->line = lines->spare;
    lines->spare = raw;
    text_clear(&lines->line);
    text_append(&lines->line, "");
    while (*cursor) {
        size_t length = utf8_length((const unsigned char *)cursor);

        if (length)
            text_append_bytes(&lines->line, cursor, length);
        else
            utf8_append(&lines->line, (unsigned char)*cursor);
        cursor += length ? length : 1;
    }
}

/* Moves the block's bytes, up to its first line end, to the line. */
static int take_from_block(struct lines *lines, struct error *error)
{
    const char *start = lines->block.data + lines->position;
    bool second_half_of_line_end = lines->after_return && *start == '\n';

    lines->after_return = false;
    if (second_half_of_line_end) {
        lines->position++;
        return 0;
    }

    size_t length = strcspn(start, "\r\n");

    text_append_bytes(&lines->line, start, length);
    lines->position += length;
    if (lines->line.length > READ_ROW_MOST)
        return error_at(error, lines->path, lines->number + 1, "the line is over the limit of %zu MiB",
                        READ_ROW_MOST >> 20);
    if (lines->position == lines->block.length)
        return 0;
    if (!start[length])
        return error_at(error, lines->path, lines->number + 1,
                        "a NUL byte: the file is damaged or is not text (unpack an archive, save a workbook as CSV)");
    lines->after_return = start[length] == '\r';
    lines->ended = true;
    lines->position++;
    return 0;
}

int lines_next(struct lines *lines, struct error *error)
{
    text_clear(&lines->line);
    lines->ended = false;
    while (!lines->ended) {
        if (lines->position < lines->block.length) {
            if (take_from_block(lines, error) != 0)
                return -1;
            continue;
        }

        int more = next_block(lines, error);

        if (more < 0 || (!more && !lines->line.length))
            return more;
        if (!more)
            break;
    }
    lines->number++;
    if (!is_ascii(&lines->line))
        make_utf8(lines);
    return lines->line.failed ? error_at(error, lines->path, lines->number, "out of memory") : 1;
}

void lines_free(struct lines *lines)
{
    text_free(&lines->line);
    text_free(&lines->block);
    text_free(&lines->spare);
}
