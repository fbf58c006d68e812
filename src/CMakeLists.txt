# Each folder is one library, and links only to those above it.
epochscope_library(network network PUBLIC nlohmann_json::nlohmann_json fmt::fmt)
target_include_directories(epochscope_network PUBLIC . "${PROJECT_SOURCE_DIR}/kernels")

epochscope_library(samples samples PUBLIC epochscope_network Threads::Threads)
epochscope_library(opencl opencl PUBLIC epochscope_network OpenCL::OpenCL OpenCL::HeadersCpp Threads::Threads)
epochscope_library(engine engine PUBLIC epochscope_samples epochscope_opencl)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*")
set(embed "${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake")
add_custom_command(OUTPUT kernel_files.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/kernels" -DOUTPUT=kernel_files.cpp -P "${embed}"
    DEPENDS ${kernels} "${embed}"
    VERBATIM)
target_sources(epochscope_engine PRIVATE kernel_files.cpp)

epochscope_library(training training PUBLIC epochscope_engine PRIVATE Eigen3::Eigen)
# Eigen takes long to compile, so it stays out of the other files' way.
set_source_files_properties(training/principal_components.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What other programs link. It has no Qt, and its one header needs only the standard library.
set_target_properties(epochscope_network epochscope_samples epochscope_opencl epochscope_engine epochscope_training
    PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
add_library(EpochScope SHARED library/neural_network.cpp)
add_library(EpochScope::EpochScope ALIAS EpochScope)
target_sources(EpochScope PUBLIC FILE_SET HEADERS BASE_DIRS library FILES library/epochscope/epochscope.h)
target_link_libraries(EpochScope PRIVATE epochscope_training)
target_compile_features(EpochScope INTERFACE cxx_std_17)
set_target_properties(EpochScope PROPERTIES OUTPUT_NAME epochscope VERSION ${PROJECT_VERSION} SOVERSION 0)
epochscope_set_options(EpochScope)
if(NOT EPOCHSCOPE_STUDIO)
    return()
endif()

epochscope_library(readers readers PUBLIC epochscope_samples Qt6::Core PRIVATE Qt6::Gui libcsv FastFloat::fast_float ZLIB::ZLIB
    PkgConfig::READERS)
epochscope_library(project project PUBLIC epochscope_training epochscope_readers PRIVATE SQLite::SQLite3)
epochscope_library(reference reference PUBLIC epochscope_engine)
epochscope_library(lab lab PUBLIC epochscope_training PRIVATE epochscope_reference)
epochscope_library(workflow workflow PUBLIC epochscope_project epochscope_lab Qt6::Gui PRIVATE libcsv ZLIB::ZLIB)
epochscope_library(experiments experiments PUBLIC epochscope_workflow)
epochscope_library(export export PUBLIC epochscope_workflow PRIVATE onnx_proto)
set_source_files_properties(export/onnx.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
epochscope_resources(epochscope_export templates "export/*.py" "export/*.c")

epochscope_library(cli cli PUBLIC epochscope_experiments epochscope_export CLI11::CLI11 Threads::Threads)
epochscope_program(epochscope-cli cli/main.cpp epochscope_cli)
epochscope_resources(epochscope-cli workloads workloads.json)

epochscope_library(studio studio PUBLIC epochscope_experiments epochscope_export Qt6::Gui)
set_target_properties(epochscope_studio PROPERTIES AUTOMOC ON)
epochscope_resources(epochscope_studio examples "examples/*.json" "classics/*.json" "lessons/*.json" "gpu-lesson.json")
