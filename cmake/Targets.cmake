function(epochscope_set_options target)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        # Without contraction, first weights and encodings are the same on every processor.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # GCC 12 sees an overlap in every "text" + std::string.
        target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
endfunction()

# Makes the sources under `folder` the static library epochscope_<name>.
# Further arguments go to target_link_libraries.
function(epochscope_library name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(epochscope_${name} STATIC ${sources})
    target_link_libraries(epochscope_${name} ${ARGN})
    epochscope_set_options(epochscope_${name})
endfunction()

function(epochscope_program name main library)
    add_executable(${name} ${main})
    target_link_libraries(${name} PRIVATE ${library})
    target_compile_definitions(${name} PRIVATE EPOCHSCOPE_VERSION="${PROJECT_VERSION}")
    epochscope_set_options(${name})
endfunction()

# Builds the files under resources/ that match the patterns into `target`, as ":/<path>".
function(epochscope_resources target name)
    set(base "${PROJECT_SOURCE_DIR}/resources")
    list(TRANSFORM ARGN PREPEND "${base}/")
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    qt_add_resources(${target} ${name} PREFIX / BASE "${base}" FILES ${files})
endfunction()
