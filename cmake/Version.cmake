# Runs at every build, with SOURCE (the project's folder), RELEASE and OUTPUT set. It writes the C file that holds the
# version, and leaves the file alone while the version is the same, so that nothing is rebuilt.
set(version ${RELEASE})

# Left to search for it, git would find the repository of any project that an unpacked tarball lies in.
set(git git --no-optional-locks --git-dir=.git --work-tree=.)
execute_process(COMMAND ${git} rev-parse --verify --short=12 HEAD WORKING_DIRECTORY "${SOURCE}"
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT "${commit}" STREQUAL "")
    string(APPEND version +${commit})
    execute_process(COMMAND ${git} status --porcelain --untracked-files=no WORKING_DIRECTORY "${SOURCE}"
                    OUTPUT_VARIABLE changes ERROR_VARIABLE changes)
    if(NOT "${changes}" STREQUAL "")
        string(APPEND version .modified)
    endif()
endif()

file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "cli/version.h"

const char program_version[] = "@version@";
]])
