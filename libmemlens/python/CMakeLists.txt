# The wheel's part of the build: libmemlens goes beside the modules that load it.
if(NOT TARGET memlens_shared)
    message(FATAL_ERROR "The Python package needs nvcc 12.4 or later to build. Put it on the PATH, or set CUDACXX.")
endif()
# A wheel cannot hold the links of a versioned library.
set_property(TARGET memlens_shared PROPERTY VERSION)
set_property(TARGET memlens_shared PROPERTY SOVERSION)
install(TARGETS memlens_shared LIBRARY DESTINATION memlens)
