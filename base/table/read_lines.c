#include "base/table/read_lines.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "base/support/utf8.h"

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

/* NULL unless the file starts with UTF-16's byte-order mark, or with ASCII in UTF-16. */
static const char *utf16_form(const char *start, size_t length)
{
    if (length < 2)
        return NULL;
    if (memcmp(start, "\xFF\xFE", 2) == 0 || (start[0] && !start[1]))
        return "UTF-16LE";
    return memcmp(start, "\xFE\xFF", 2) == 0 || (!start[0] && start[1]) ? "UTF-16BE" : NULL;
}

static int open_converter(struct lines *lines, const char *encoding, struct error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);

    if ((intptr_t)converter == -1)
        return error_at(error, lines->path, lines->number + 1, "the C library cannot convert from %s", encoding);
    lines->converter = converter;
    return 0;
}

/* Appends as UTF-8, and returns how many bytes are left: the start of a character. Half a pair becomes U+FFFD. */
static size_t convert(iconv_t converter, char *bytes, size_t length, struct text *out)
{
    for (int problem = 0; length && problem != EINVAL;) {
        char converted[4 * KIB], *end = converted;
        size_t room = sizeof converted;

        problem = iconv(converter, &bytes, &length, &end, &room) == (size_t)-1 ? errno : 0;
        text_append_bytes(out, converted, (size_t)(end - converted));
        if (problem == EILSEQ) {
            text_append(out, "\xEF\xBF\xBD");
            bytes += 2;
            length -= 2;
        }
    }
    return length;
}

/* 1 with a new block, 0 at the end of the file, -1 for an error. */
static int next_block(struct lines *lines, struct error *error)
{
    char bytes[32 * KIB];
    size_t carried = lines->carried_count, line = lines->number + 1;
    size_t length = fread(bytes + carried, 1, sizeof bytes - carried, lines->file);
    const char *utf16 = lines->total_bytes ? NULL : utf16_form(bytes, length);

    if (ferror(lines->file))
        return error_at(error, lines->path, line, "cannot read: %s", strerror(errno));
    lines->total_bytes += length;
    if (lines->total_bytes > READ_FILE_MOST)
        return error_at(error, lines->path, line, "the file is over the limit of %zu GiB", READ_FILE_MOST / GIB);
    if (utf16 && open_converter(lines, utf16, error) != 0)
        return -1;
    lines->is_utf16 |= utf16 != NULL;
    text_clear(&lines->block);
    lines->position = 0;
    if (lines->is_utf16) {
        memcpy(bytes, lines->carried, carried);
        lines->carried_count = convert(lines->converter, bytes, carried + length, &lines->block);
        memcpy(lines->carried, bytes + carried + length - lines->carried_count, lines->carried_count);
    } else {
        text_append_bytes(&lines->block, bytes, length);
    }
    if (lines->block.failed)
        return error_no_memory(error);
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
static int make_utf8(struct lines *lines, struct error *error)
{
    struct text raw = lines->line;
    char *cursor = raw.data + (starts_with(raw.data, "\xEF\xBB\xBF") ? 3 : 0);

    lines->line = lines->spare;
    lines->spare = raw;
    text_clear(&lines->line);
    text_append(&lines->line, "");
    while (*cursor) {
        size_t length = utf8_length((const unsigned char *)cursor);

        if (length)
            text_append_bytes(&lines->line, cursor, length);
        else if (lines->converter || open_converter(lines, "ISO-8859-1", error) == 0)
            convert(lines->converter, cursor, 1, &lines->line);
        else
            return -1;
        cursor += length ? length : 1;
    }
    return 0;
}

static bool is_at_end(FILE *file)
{
    return ungetc(getc(file), file) == EOF;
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

    size_t length = strcspn(start, "\r\n"), most = lines->line_most ? lines->line_most : READ_ROW_MOST;

    text_append_bytes(&lines->line, start, length);
    lines->position += length;
    if (lines->line.length > most)
        return error_at(error, lines->path, lines->number + 1, "the line is over the limit of %zu MiB", most / MIB);
    if (lines->position == lines->block.length)
        return 0;
    if (!start[length] &&
        !(lines->may_end_in_nul && lines->position + 1 == lines->block.length && is_at_end(lines->file)))
        return error_at(error, lines->path, lines->number + 1, "a NUL byte: the file is damaged or is not text%s",
                        lines->may_end_in_nul ? "" : " (unpack an archive, save a workbook as CSV)");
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
    if (!is_ascii(&lines->line) && make_utf8(lines, error) != 0)
        return -1;
    return lines->line.failed ? error_no_memory(error) : 1;
}

void lines_free(struct lines *lines)
{
    text_free(&lines->line);
    text_free(&lines->block);
    text_free(&lines->spare);
    if (lines->converter)
        iconv_close(lines->converter);
}
