find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

epochscope_library(test_support support PUBLIC epochscope_experiments epochscope_reference GTest::gtest GTest::gmock)
target_include_directories(epochscope_test_support PUBLIC .)
target_compile_definitions(epochscope_test_support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

function(epochscope_test name)
    cmake_parse_arguments(TEST "" "" "FOLDERS;LINK" ${ARGN})
    list(TRANSFORM TEST_FOLDERS APPEND "/*.cpp")
    file(GLOB sources CONFIGURE_DEPENDS ${TEST_FOLDERS})
    add_executable(${name} ${sources} support/main.cpp)
    target_link_libraries(${name} PRIVATE epochscope_test_support ${TEST_LINK})
    epochscope_set_options(${name})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

epochscope_test(engine_tests FOLDERS engine reference)
epochscope_test(core_tests FOLDERS network samples opencl training lab readers project workflow experiments cli LINK ZLIB::ZLIB Qt6::Gui)
# Loaded into a program under test, it makes the device fail after so many launches.
add_library(failing_driver MODULE driver/failing_driver.cpp)
target_link_libraries(failing_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(failing_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(core_tests epochscope-cli epochscope failing_driver)
epochscope_test(window_tests FOLDERS studio ui LINK epochscope_ui Qt6::Test Qt6::Charts)
target_sources(window_tests PRIVATE driver/failing_driver.cpp)
set_source_files_properties(driver/failing_driver.cpp PROPERTIES
    COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=120 SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    target_sources(epochscope PRIVATE support/qt_handovers.cpp)
endif()
add_dependencies(window_tests epochscope-cli epochscope)
# It measures how much processor a paused run uses.
set_tests_properties(window_tests PROPERTIES RUN_SERIAL ON)

# Oclgrind has a GPU's limits and finds races, but exits with 0 after one, so its words are read.
find_program(OCLGRIND oclgrind)
if(OCLGRIND)
    function(epochscope_oclgrind_test body local_memory)
        add_test(NAME oclgrind_${body} COMMAND "${OCLGRIND}" --data-races --local-mem-size ${local_memory} --max-wgsize 256
            $<TARGET_FILE:engine_tests> "--gtest_filter=*EveryKindOf*Op/${body}")
        set_tests_properties(oclgrind_${body} PROPERTIES
            PASS_REGULAR_EXPRESSION "Testing on Oclgrind.*PASSED  . 2 tests"
            FAIL_REGULAR_EXPRESSION "data race|Invalid |divergence|OCLGRIND|Unaligned|FAILED")
    endfunction()
    epochscope_oclgrind_test(Portable256 32768)
    epochscope_oclgrind_test(TensorCores 49152)
else()
    message(WARNING "Oclgrind is missing, so the GPU kernels are not checked for races.")
endif()

epochscope_program(window_timing bench/window_timing.cpp epochscope_ui)
epochscope_program(feature_timing bench/feature_timing.cpp epochscope_ui)
target_link_libraries(feature_timing PRIVATE epochscope_test_support)
epochscope_program(trajectory interop/trajectory.cpp epochscope_test_support)

# Only Clang can link it. Elsewhere it is still compiled, so that it cannot rot.
add_library(fuzz_entry OBJECT fuzz/fuzz_readers.cpp)
target_link_libraries(fuzz_entry PUBLIC epochscope_export PkgConfig::READERS)
epochscope_set_options(fuzz_entry)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzz_readers)
    target_link_libraries(fuzz_readers PRIVATE fuzz_entry -fsanitize=fuzzer)
endif()

add_test(NAME exports COMMAND "${PROJECT_SOURCE_DIR}/build/consumers/bin/python"
    "${CMAKE_CURRENT_SOURCE_DIR}/interop/exports_test.py" $<TARGET_FILE:epochscope-cli>)
add_test(NAME package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/package_test.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME scripts COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/scripts_test.sh")
