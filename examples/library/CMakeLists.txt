cmake_minimum_required(VERSION 3.25)
project(Xor CXX)

# With EPOCHSCOPE_GIT set to a repository's URL, it builds the library instead of finding an installed one.
if(EPOCHSCOPE_GIT)
    include(FetchContent)
    FetchContent_Declare(EpochScope GIT_REPOSITORY "${EPOCHSCOPE_GIT}" GIT_TAG main)
    FetchContent_MakeAvailable(EpochScope)
else()
    find_package(EpochScope REQUIRED)
endif()

add_executable(xor main.cpp)
target_link_libraries(xor PRIVATE EpochScope::EpochScope)
