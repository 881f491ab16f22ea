#ifndef SUITE_HINT_SHAPES_H
#define SUITE_HINT_SHAPES_H

enum hint_fate { HINT_NO_FUNCTION, HINT_LOST, HINT_KEPT };

/* Whether the body of the named kernel or function in this PTX has an access with a cache hint. */
enum hint_fate hint_fate_in(const char *ptx, const char *function);

#endif
