/* A module that is loaded through the driver, as JAX loads its own, and that holds nothing but a variable. */
#ifndef KERNELS_CHECKS_VARIABLE_H
#define KERNELS_CHECKS_VARIABLE_H

#define VARIABLE_NAME "greeting"
#define VARIABLE_TEXT "the first contents of a module's variable"

extern const unsigned char variable_machine_code[];

#endif
