# Builds a program, and compiles its kernel to SPIR-V again whenever the kernel or a header changes.
cmake_minimum_required(VERSION 3.21)
project(scale C)

find_package(OpenCL REQUIRED)
find_program(CL_OFFLINE_COMPILER cl_offline_compiler REQUIRED)

# add_kernel(TARGET NAME.cl [OPTION...]) makes NAME.spv in the build folder before TARGET is built.
function(add_kernel target source)
    cmake_path(GET source STEM name)
    set(module "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
    list(TRANSFORM ARGN PREPEND "--option=" OUTPUT_VARIABLE options)
    add_custom_command(
        OUTPUT "${module}"
        COMMAND "${CL_OFFLINE_COMPILER}" --device opencl-1.2 --mode spir-v
                --source "${CMAKE_CURRENT_SOURCE_DIR}/${source}" --output "${module}"
                --depfile "${module}.d" ${options}
        DEPENDS "${source}" "${CL_OFFLINE_COMPILER}"
        DEPFILE "${module}.d"
        COMMENT "Compiling ${source}"
        VERBATIM)
    target_sources(${target} PRIVATE "${module}")
endfunction()

add_executable(host host.c)
target_link_libraries(host PRIVATE OpenCL::OpenCL)
add_kernel(host scale.cl -cl-mad-enable -DOFFSET=7)
