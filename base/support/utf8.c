#include "base/support/utf8.h"

size_t utf8_length(const unsigned char *bytes)
{
    unsigned lead = bytes[0];

    if (lead < 0x80)
        return 1;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;

    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;

    if (bytes[1] < least || bytes[1] > most)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

void utf8_append_valid(struct text *out, const char *string, size_t length)
{
    for (const char *end = string + length; string < end;) {
        size_t sequence = utf8_length((const unsigned char *)string);

        if (sequence)
            text_append_bytes(out, string, sequence);
        else
            text_append(out, "\xEF\xBF\xBD");
        string += sequence ? sequence : 1;
    }
}

void utf8_make_printable(char *string)
{
    for (unsigned char *bytes = (unsigned char *)string; *bytes;) {
        size_t length = utf8_length(bytes);

        if (length == 2 && bytes[0] == 0xC2 && bytes[1] < 0xA0)
            bytes[0] = bytes[1] = '?';
        else if (length == 3 && bytes[0] == 0xEF && bytes[1] == 0xBF && bytes[2] >= 0xBE) /* U+FFFE and U+FFFF */
            bytes[0] = bytes[1] = bytes[2] = '?';
        else if (*bytes == '\n' || *bytes == '\t')
            *bytes = ' ';
        else if (!length || *bytes < ' ' || *bytes == 0x7F)
            *bytes = '?';
        bytes += length ? length : 1;
    }
}
