# memlens_view(VARIABLE FOLDER): an include directory that shows that folder of the source tree, and no other.
function(memlens_view variable folder)
    string(REPLACE / - name ${folder})
    set(view ${PROJECT_BINARY_DIR}/layers/${name})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${view}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
    set(${variable} ${view} PARENT_SCOPE)
endfunction()

# memlens_layer(TARGET): gives a target of the current folder the project's warnings, and makes the folder's headers
# visible by their paths to that target and to those that link it. No target sees the source root, so an
# include that points up the layers does not compile.
function(memlens_layer target)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    memlens_view(view ${folder})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${view}>)
    target_compile_definitions(${target} PUBLIC
        $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>>
        $<BUILD_INTERFACE:MEMLENS_HAVE_CUDA=$<BOOL:${MEMLENS_HAVE_CUDA}>>)
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wconversion;-Wno-format-truncation>"
        $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-unknown-warning-option> # format-truncation came with clang 18
        $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-unknown-warning-option>
        # nvcc hands the host compiler one preprocessed file, where clang finds every header's inline functions unused.
        "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-unused-function>")
    if(MEMLENS_HAVE_CUDA AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.9) # the toolkit's own headers would warn
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-unused-parameter>)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${MEMLENS_WERROR})
endfunction()

# memlens_embed(TARGET SYMBOL FILE): compiles FILE into TARGET as `const unsigned char SYMBOL[]`, with a NUL after
# the contents, and `const size_t SYMBOL_size`, which leaves the NUL out.
function(memlens_embed target symbol file)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c)
    set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake)
    add_custom_command(OUTPUT ${source} DEPENDS ${file} ${script} ${ARGN} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DINPUT=${file} -DOUTPUT=${source} -P ${script})
    target_sources(${target} PRIVATE ${source})
endfunction()
