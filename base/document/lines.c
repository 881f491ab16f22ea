#include "base/document/lines.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_WIDTH = 120, WIDTH_LEAST = 40 };

size_t line_width(void)
{
    const char *columns = getenv("COLUMNS");
    long width = columns ? strtol(columns, NULL, 10) : 0;

    return width >= WIDTH_LEAST ? (size_t)width : USUAL_WIDTH;
}

static size_t characters_among(const char *bytes, size_t length)
{
    size_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += ((unsigned char)bytes[i] & 0xC0) != 0x80;
    return count;
}

size_t characters_in(const char *string)
{
    return characters_among(string, strlen(string));
}

size_t longest_word_in(const char *string)
{
    size_t longest = 0;

    for (size_t length; *string; string += length + (string[length] == ' ')) {
        length = strcspn(string, " ");
        if (characters_among(string, length) > longest)
            longest = characters_among(string, length);
    }
    return longest;
}

size_t current_column(const struct text *out)
{
    const char *line_end = memrchr(text_string(out), '\n', out->length);

    return characters_in(line_end ? line_end + 1 : text_string(out));
}

void append_wrapped(struct text *out, const char *words, size_t indent, size_t width)
{
    size_t column = current_column(out);

    for (const char *start = words; *words;) {
        size_t spaces = strspn(words, " "), length = strcspn(words + spaces, " ");
        size_t part = strcspn(words + spaces, "/") + 1;

        if (part < length && ((words != start && !spaces) || indent + characters_among(words + spaces, length) > width))
            length = part;

        size_t characters = characters_among(words + spaces, length);

        if (words != start && length && column + spaces + characters > width) {
            text_printf(out, "\n%*s", (int)indent, "");
            words += spaces;
            spaces = 0;
            column = indent;
        }
        text_append_bytes(out, words, spaces + length);
        words += spaces + length;
        column += spaces + characters;
    }
}

void append_wrapped_command(struct text *out, const char *command, size_t indent, size_t width)
{
    const size_t ending = strlen("'\\");
    bool quoted = false, within_word = false;

    for (const char *start = command; *command;) {
        size_t length = strcspn(command, " "), column = current_column(out);

        if (within_word || indent + length + ending > width)
            length = strcspn(command, " /|");
        length += command[length] != '\0';
        /* An indent would part a word, so the rest of one begins its line. */
        if (command != start && column + characters_among(command, length) + ending > width)
            text_printf(out, quoted ? "'\\\n%*s'" : "\\\n%*s", within_word ? 0 : (int)indent, "");
        text_append_bytes(out, command, length);
        for (const char *end = command + length; command < end; command++)
            quoted ^= *command == '\'' && (quoted || command == start || command[-1] != '\\');
        within_word = quoted || command[-1] != ' ';
    }
}
