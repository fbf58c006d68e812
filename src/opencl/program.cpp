#include "opencl/program.h"

#include "opencl/device_error.h"
#include "opencl/hopper.h"

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <optional>
#include <random>
#include <sstream>

namespace epochscope::opencl {
namespace {

// Some processors are a hundred times slower on the denormals that Adam's moments decay to.
constexpr const char* buildOptions = "-cl-std=CL1.2 -cl-denorms-are-zero -w";

std::string digest(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

std::string binaryOf(const cl::Program& program) {
    const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    return binaries.empty() ? "" : std::string(binaries[0].begin(), binaries[0].end());
}

void compile(const cl::Program& program, const cl::Device& device) {
    const cl_int status = program.build({device}, buildOptions);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw DeviceError(fmt::format("The driver could not compile the kernels: {:.2000}",
                                      program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
    }
    check(status, "compiling the kernels");
}

/// A cached file is its whole key, the binary's digest, then the binary. Drivers crash on a damaged one.
std::optional<cl::Program> loadCached(const cl::Context& context, const cl::Device& device,
                                      const std::filesystem::path& file, const std::string& key) {
    std::ostringstream stream;
    stream << std::ifstream(file, std::ios::binary).rdbuf();
    const std::string content = std::move(stream).str();
    const std::size_t header = key.size() + digest({}).size();
    if (content.size() <= header ||
        !content.starts_with(key + digest(std::string_view(content).substr(header)))) {
        return std::nullopt;
    }
    cl_int status = CL_SUCCESS;
    const cl::Program::Binaries binaries{
        {content.begin() + static_cast<std::ptrdiff_t>(header), content.end()}};
    cl::Program program(context, {device}, binaries, nullptr, &status);
    if (status != CL_SUCCESS || program.build({device}, buildOptions) != CL_SUCCESS) {
        return std::nullopt;
    }
    std::error_code ignored;
    last_write_time(file, std::filesystem::file_time_type::clock::now(), ignored);
    return program;
}

/// A cache that cannot be written only costs time, so failures pass in silence.
void storeCached(const cl::Program& program, const std::filesystem::path& file, const std::string& key) {
    const std::string binary = binaryOf(program);
    if (binary.empty()) {
        return;
    }
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    const auto draft =
        std::filesystem::path(file).replace_extension(fmt::format("{:x}", std::random_device{}()));
    std::ofstream(draft, std::ios::binary) << key << digest(binary) << binary;
    std::filesystem::rename(draft, file, ignored);
    std::filesystem::remove(draft, ignored);
}

std::string keyOf(const Device& device, const std::string& source, const ProgramCache& cache) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", device.name, device.platform, device.driver, cache.system,
                       buildOptions, source);
}

std::filesystem::path fileFor(const std::string& key, const ProgramCache& cache) {
    return cache.folder / (digest(key) + ".bin");
}

/// Every network that trains for long leaves a program, so the oldest make way.
void trim(const std::filesystem::path& folder) {
    constexpr std::size_t maxPrograms = 200;
    std::error_code ignored;
    std::multimap<std::filesystem::file_time_type, std::filesystem::path> byAge;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        byAge.emplace(entry.last_write_time(ignored), entry.path());
    }
    for (; byAge.size() > maxPrograms; byAge.erase(byAge.begin())) {
        std::filesystem::remove(byAge.begin()->second, ignored);
    }
}

} // namespace

bool isCached(const Device& device, const std::string& source, const ProgramCache& cache) {
    std::error_code ignored;
    return !cache.folder.empty() && exists(fileFor(keyOf(device, source, cache), cache), ignored);
}

cl::Program buildProgram(const cl::Context& context, const Device& device, const std::string& source,
                         const ProgramCache& cache) {
    const cl::Device handle(device.id, true);
    const std::string key = keyOf(device, source, cache);
    const auto file = fileFor(key, cache);
    if (!cache.folder.empty()) {
        if (auto cached = loadCached(context, handle, file, key)) {
            return *cached;
        }
    }

    cl_int status = CL_SUCCESS;
    cl::Program program(context, source, false, &status);
    check(status, "loading the kernels");
    compile(program, handle);
    if (source.find(hopperDefinition) != std::string::npos) {
        const auto retargeted = retargetedToHopper(binaryOf(program));
        if (!retargeted) {
            throw DeviceError("The driver's programs are not PTX for Hopper.");
        }
        program =
            cl::Program(context, {handle}, {{retargeted->begin(), retargeted->end()}}, nullptr, &status);
        check(status, "loading the kernels");
        compile(program, handle);
    }
    if (!cache.folder.empty()) {
        storeCached(program, file, key);
        trim(cache.folder);
    }
    return program;
}

} // namespace epochscope::opencl
