# The libraries that every build needs.
find_package(Threads REQUIRED)
find_package(benchmark 1.7.1 REQUIRED)
find_package(ZLIB REQUIRED)

# These two are found by their files, because not every distribution ships CMake files for them.
foreach(name hwloc jansson)
    string(TOUPPER ${name} variable)
    find_path(${variable}_INCLUDE_DIR ${name}.h REQUIRED)
    find_library(${variable}_LIBRARY ${name} REQUIRED)
    add_library(${name}::${name} UNKNOWN IMPORTED)
    set_target_properties(${name}::${name} PROPERTIES IMPORTED_LOCATION ${${variable}_LIBRARY}
                                                      INTERFACE_INCLUDE_DIRECTORIES ${${variable}_INCLUDE_DIR})
endforeach()

# iconv is part of glibc, but a conda environment puts the header of GNU's libiconv before glibc's.
find_library(ICONV_LIBRARY iconv)
