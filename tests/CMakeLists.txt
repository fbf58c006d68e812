find_package(GTest REQUIRED)

epochscope_library(test_support support PUBLIC epochscope_reference GTest::gtest GTest::gmock)
target_include_directories(epochscope_test_support PUBLIC .)

function(epochscope_test name)
    cmake_parse_arguments(TEST "" "" "FOLDERS;LINK" ${ARGN})
    list(TRANSFORM TEST_FOLDERS APPEND "/*.cpp")
    file(GLOB sources CONFIGURE_DEPENDS ${TEST_FOLDERS})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE epochscope_test_support ${TEST_LINK})
    epochscope_set_options(${name})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

epochscope_test(engine_tests FOLDERS engine reference LINK GTest::gtest_main)
