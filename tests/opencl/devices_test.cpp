#include "opencl/device_error.h"
#include "opencl/driver_advice.h"
#include "opencl/hopper.h"
#include "opencl/program.h"
#include "opencl/queue.h"
#include "support/scratch.h"
#include "support/test_device.h"

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

Device deviceNamed(const std::string& name, DeviceType type, bool builtIn) {
    Device made;
    made.name = name;
    made.vendor = name;
    made.type = type;
    made.sharesHostMemory = builtIn;
    return made;
}

TEST(Hopper, PtxGetsItsTargetAndItsInstructions) {
    EXPECT_EQ(opencl::retargetedToHopper(
                  "// note\n.target sm_90, texmode_independent\n\t//hopper wgmma.fence;\nret;"),
              "// note\n.target sm_90a, texmode_independent\n\twgmma.fence;\nret;");
    EXPECT_EQ(opencl::retargetedToHopper(".target sm_89\n"), std::nullopt);
}

TEST(Devices, AreChosenByKindNumberOrName) {
    const std::vector devices{deviceNamed("AMD Ryzen 7", DeviceType::Cpu, true),
                              deviceNamed("Intel UHD", DeviceType::Gpu, true),
                              deviceNamed("NVIDIA RTX 4090", DeviceType::Gpu, false)};
    for (const auto& [wanted, index] : std::map<std::string, std::size_t>{
             {"auto", 2}, {"GPU", 2}, {"cpu", 0}, {"2", 1}, {"uhd", 1}, {"4090", 2}}) {
        EXPECT_EQ(chooseDevice(devices, wanted), index) << wanted;
    }
    EXPECT_THAT([&] { chooseDevice(devices, "7"); }, isRefused("2 (Intel UHD, gpu)"));
    EXPECT_THROW(chooseDevice({}, "auto"), DeviceError);
}

TEST(Devices, AGpuThatOpenClDoesNotListGetsItsDriverNamed) {
    const Scratch bus;
    for (const auto& [slot, kind, vendor] : {std::tuple("a", "0x030200\n", "0x10de\n"),
                                             {"b", "0x030000\n", "0x8086\n"},
                                             {"audio", "0x040300\n", "0x1002\n"}}) {
        bus.write(std::string(slot) + "/class", kind);
        bus.write(std::string(slot) + "/vendor", vendor);
    }
    EXPECT_THAT(driverAdvice({deviceNamed("Intel(R) Corporation", DeviceType::Cpu, true)}, bus / ""),
                ::testing::ElementsAre(HasSubstr("nvidia-opencl-icd"), HasSubstr("intel-opencl-icd")));
    EXPECT_EQ(driverAdvice({deviceNamed("NVIDIA Corporation", DeviceType::Gpu, false)}, bus / "").size(), 1U);
    EXPECT_TRUE(driverAdvice({}, bus / "missing").empty());
}

TEST(ProgramCache, IsKeyedOnTheSystemAndRebuildsWhatIsDamaged) {
    const Scratch scratch;
    const opencl::Queue queue(device());
    const ProgramCache cache{scratch / "cache", "one"};
    const std::string source = "kernel void set(global int* x) { *x = 1; }";
    EXPECT_FALSE(opencl::isCached(device(), source, cache));
    opencl::buildProgram(queue.context, device(), source, cache);
    EXPECT_TRUE(opencl::isCached(device(), source, cache));
    EXPECT_FALSE(opencl::isCached(device(), source, {cache.folder, "two"}));

    const Path file = std::filesystem::directory_iterator(cache.folder)->path();
    const auto damagedSize = file_size(file) - 100;
    resize_file(file, damagedSize);
    EXPECT_EQ(opencl::buildProgram(queue.context, device(), source, cache).getInfo<CL_PROGRAM_KERNEL_NAMES>(),
              "set");
    EXPECT_GT(file_size(file), damagedSize);
}

} // namespace
} // namespace epochscope::test
