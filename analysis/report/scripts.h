/* The files of plots/ that are compiled into the program, so that it needs none on disk. */
#ifndef REPORT_SCRIPTS_H
#define REPORT_SCRIPTS_H

struct script {
    const char *path; /* within plots/ */
    const unsigned char *text;
};

/* Ends with a NULL path. */
extern const struct script embedded_scripts[];

#endif
