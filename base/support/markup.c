#include "base/support/markup.h"

#include <stdlib.h>
#include <string.h>

#include "base/support/utf8.h"

void markup_append(struct text *out, const char *string)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    char *plain = strdup(string);

    out->failed |= !plain;
    if (!plain)
        return;
    utf8_make_printable(plain);
    for (const char *at = plain; *at;) {
        size_t length = strcspn(at, special);

        text_append_bytes(out, at, length);
        at += length;
        if (*at)
            text_append(out, entities[strchr(special, *at++) - special]);
    }
    free(plain);
}

void markup_attribute(struct text *out, const char *name, const char *value)
{
    text_printf(out, " %s=\"", name);
    markup_append(out, value);
    text_append(out, "\"");
}
