# The device code of the conformance checks. Included, not a subdirectory, so that it is part of the kernels layer.
target_sources(memlens_kernels PRIVATE checks/layout.cu checks/managed_variable.cu checks/multicast.cu
               checks/producer.cu checks/spaces.cu checks/work.cu)
# A kernel reports how it sees the public structs. Their header depends on nothing, so this makes no circle.
set_source_files_properties(checks/layout.cu PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/libmemlens/include)

# Host code only, so one architecture is enough.
add_library(memlens_properties OBJECT checks/properties.cu)
memlens_layer(memlens_properties)
set_target_properties(memlens_properties PROPERTIES CUDA_ARCHITECTURES 80-virtual)
target_sources(memlens_kernels PRIVATE $<TARGET_OBJECTS:memlens_properties>)

# memlens_image(NAME SOURCE ARCHITECTURES option...): a target whose one object is an image of device code.
function(memlens_image name source architectures)
    add_library(memlens_${name} OBJECT ${source})
    memlens_layer(memlens_${name})
    set_target_properties(memlens_${name} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
    target_link_libraries(memlens_${name} PRIVATE memlens_kernel_headers)
    target_compile_options(memlens_${name} PRIVATE ${ARGN})
endfunction()

memlens_image(hinted_machine_code checks/hinted.cu "${CMAKE_CUDA_ARCHITECTURES}" -fatbin)
memlens_image(hinted_ptx checks/hinted.cu 80-virtual -ptx)
memlens_image(hinted_ptx_90 checks/hinted.cu 90-virtual -ptx)
memlens_image(shapes_ptx checks/shapes.cu 80-virtual -ptx -rdc=true)
memlens_image(variable_machine_code checks/variable.cu "${CMAKE_CUDA_ARCHITECTURES}" -fatbin)
foreach(image hinted_machine_code hinted_ptx hinted_ptx_90 shapes_ptx variable_machine_code)
    memlens_embed(memlens_kernels ${image} $<TARGET_OBJECTS:memlens_${image}> memlens_${image})
endforeach()

# Only nvlink gives the PTX that results from link-time optimisation. It loads libnvvm from a folder named lib64.
file(REAL_PATH ${CMAKE_CUDA_COMPILER} nvcc)
cmake_path(GET nvcc PARENT_PATH nvcc_folder)
find_program(MEMLENS_NVLINK nvlink HINTS ${nvcc_folder} ${CUDAToolkit_BIN_DIR} NO_CMAKE_FIND_ROOT_PATH)
find_path(MEMLENS_NVVM_ROOT lib64/libnvvm.so HINTS ${nvcc_folder}/.. ${CUDAToolkit_LIBRARY_ROOT} PATH_SUFFIXES nvvm
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
set(linked ${CMAKE_CURRENT_BINARY_DIR}/shapes_linked)
if(MEMLENS_NVLINK AND MEMLENS_NVVM_ROOT)
    set(intermediate -fatbin -rdc=true --generate-code=arch=compute_80,code=lto_80)
    memlens_image(shapes_caller checks/shapes.cu OFF ${intermediate})
    memlens_image(shapes_callee checks/shapes_callee.cu OFF ${intermediate})
    add_custom_command(OUTPUT ${linked}.ptx VERBATIM
        DEPENDS memlens_shapes_caller memlens_shapes_callee
                $<TARGET_OBJECTS:memlens_shapes_caller> $<TARGET_OBJECTS:memlens_shapes_callee>
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:memlens_shapes_caller> ${linked}_caller.fatbin
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:memlens_shapes_callee> ${linked}_callee.fatbin
        COMMAND ${MEMLENS_NVLINK} -arch=sm_80 -lto -emit-ptx -nvvmpath=${MEMLENS_NVVM_ROOT}
                ${linked}_caller.fatbin ${linked}_callee.fatbin -o ${linked}.ptx)
else()
    message(STATUS "memlens: nvlink or libnvvm not found, so hints under link-time optimisation are not recorded")
    file(CONFIGURE OUTPUT ${linked}.ptx CONTENT "")
endif()
memlens_embed(memlens_kernels shapes_linked_ptx ${linked}.ptx)
