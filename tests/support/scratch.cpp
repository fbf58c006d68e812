#include "support/scratch.h"

#include <fmt/core.h>

#include <cmath>
#include <fstream>

namespace epochscope::test {

Path Scratch::write(const std::string& name, std::string_view content) const {
    Path file = *this / name;
    create_directories(file.parent_path());
    writeFile(file, content);
    return file;
}

std::string contentOf(const Path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

Path sourceFile(const std::string& name) {
    return Path(SOURCE_FOLDER) / name;
}

std::string idxBytes(char type, const std::vector<std::uint32_t>& shape, std::string_view data) {
    std::string bytes{'\0', '\0', type, static_cast<char>(shape.size())};
    for (const std::uint32_t size : shape) {
        for (const unsigned shift : {24U, 16U, 8U, 0U}) {
            bytes += static_cast<char>(size >> shift);
        }
    }
    return bytes.append(data);
}

Path writeTinyImages(const Scratch& scratch) {
    std::string pixels;
    std::string labels;
    for (int image = 0; image < 60; ++image) {
        labels += static_cast<char>(image % 2);
        for (int pixel = 0; pixel < 36; ++pixel) {
            const bool isBright = (image % 2 == 0 ? pixel / 6 : pixel % 6) == image / 2 % 6;
            pixels += static_cast<char>((isBright ? 100 : 0) + (image * 7 + pixel * 13) % 20);
        }
    }
    scratch.write("train-labels-idx1-ubyte", idxBytes(0x08, {60}, labels));
    return scratch.write("train-images-idx3-ubyte", idxBytes(0x08, {60, 6, 6}, pixels));
}

std::string twoClassCsv(int rows) {
    std::string csv = "a,b,kind\n";
    for (int row = 0; row < rows; ++row) {
        const double a = std::sin(row * 1.7);
        const double b = std::cos(row * 0.9);
        csv += fmt::format("{:.3f},{:.3f},{}\n", a, b, a + b > 0 ? "high" : "low");
    }
    return csv;
}

} // namespace epochscope::test
