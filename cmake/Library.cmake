# libmemlens, shared and static, from the objects that the program itself uses. Both export only memlens_*.
if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()
include(GNUInstallDirs)

set(objects $<TARGET_OBJECTS:memlens_internal> $<TARGET_OBJECTS:memlens_embedded>)
set(exports ${PROJECT_SOURCE_DIR}/cmake/package/exports.map)

add_library(memlens_shared SHARED ${objects})
target_link_options(memlens_shared PRIVATE "-Wl,--version-script=${exports}" -Wl,--no-undefined)
set_target_properties(memlens_shared PROPERTIES EXPORT_NAME memlens LINK_DEPENDS ${exports}
                                                VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# An archive shows every name that its members share. Joined into one member, they can make those names local.
set(joined ${PROJECT_BINARY_DIR}/memlens.o)
add_custom_command(OUTPUT ${joined} DEPENDS memlens_internal memlens_embedded ${objects} VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${joined} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=memlens_* ${joined})
add_library(memlens_static STATIC ${joined})
set_target_properties(memlens_static PROPERTIES EXPORT_NAME static)

foreach(library memlens_shared memlens_static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME memlens LINKER_LANGUAGE C
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libmemlens/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE pthread ${CMAKE_DL_LIBS} m)
endforeach()
add_library(memlens::memlens ALIAS memlens_shared)
add_library(memlens::static ALIAS memlens_static)
