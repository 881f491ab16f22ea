/* Text in HTML and XML. */
#ifndef SUPPORT_MARKUP_H
#define SUPPORT_MARKUP_H

#include "base/support/text.h"

/* Appends the string so that it is only text, in an element or an attribute. What XML forbids becomes '?'. */
void markup_append(struct text *out, const char *string);
/* Appends ` name="value"`. */
void markup_attribute(struct text *out, const char *name, const char *value);

#endif
