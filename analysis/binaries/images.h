/* An image is one cubin, or the PTX of one source file, inside a binary. The toolkit's programs get them out. */
#ifndef BINARIES_IMAGES_H
#define BINARIES_IMAGES_H

#include "analysis/binaries/inventory.h"

/* Adds the kernels of every image. A binary may have none. */
int images_read(struct inventory *inventory, const char *path, struct error *error);

#endif
