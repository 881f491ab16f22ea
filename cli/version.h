/* The version of this build. cmake/Version.cmake writes the definition. */
#ifndef CLI_VERSION_H
#define CLI_VERSION_H

/* The release. Where git knows the commit, "+COMMIT" follows, and then ".modified" if files differ from it. */
extern const char program_version[];

#endif
