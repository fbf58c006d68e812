# Writes OUTPUT, a C++ file that defines kernelFile() for every file under FOLDER.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*.cl" "${FOLDER}/*.h")
set(cases "")
foreach(name IN LISTS names)
    file(READ "${FOLDER}/${name}" text)
    string(APPEND cases "    if (name == \"${name}\") return R\"kernel(${text})kernel\";\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"engine/kernel_files.h\"
#include <stdexcept>
std::string_view epochscope::kernelFile(std::string_view name) {
${cases}    throw std::invalid_argument(\"There is no such kernel file.\");
}
")
