/* The parts of the help that come from the catalogue and the suite. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

void print_selection_help(void);
/* What each name means. */
void print_glossary(void);

#endif
