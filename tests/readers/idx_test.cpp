#include "readers/idx.h"
#include "readers/image_decoding.h"
#include "support/scratch.h"

#include <zlib.h>

namespace epochscope::test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;

class Idx : public ::testing::Test {
protected:
    Idx() { scratch.write("train-labels-idx1-ubyte", idxBytes(0x08, {2}, "\x07\x03")); }

    [[nodiscard]] Images read(const std::string& content) const {
        return readIdxImages(scratch.write("train-images-idx3-ubyte", content), Targets::Wanted,
                             ignoreProgress);
    }

    [[nodiscard]] std::string gzipped(const std::string& content) const {
        gzFile file = gzopen(pathText(scratch / "packed").c_str(), "wb");
        gzfwrite(content.data(), 1, content.size(), file);
        gzclose(file);
        return contentOf(scratch / "packed");
    }

    Scratch scratch;
    std::string plain = idxBytes(0x08, {2, 1, 3}, "abcdef");
};

TEST_F(Idx, ReadsPlainOrGzippedWithTheLabelsBesideIt) {
    for (const std::string& content : {plain, gzipped(plain)}) {
        const Images images = read(content);
        EXPECT_THAT(images.shape, ElementsAre(1, 3));
        EXPECT_THAT(images.pixels.bytes, ::testing::ElementsAreArray("abcdef"s));
        EXPECT_EQ(images.labels.text(0) + images.labels.text(1), "73");
    }
}

TEST_F(Idx, ReadsEveryValueType) {
    EXPECT_THAT(read(idxBytes(0x09, {2, 1}, "\xfe\x02")).pixels.floats, ElementsAre(-2, 2));
    EXPECT_THAT(read(idxBytes(0x0b, {2, 1}, "\xff\xfe\x01\x02")).pixels.floats, ElementsAre(-2, 258));
    EXPECT_THAT(read(idxBytes(0x0c, {2, 1}, "\xff\xff\xff\xfe\0\x01\0\0"s)).pixels.floats,
                ElementsAre(-2, 65536));
    EXPECT_THAT(read(idxBytes(0x0d, {2, 1}, "\xc0\0\0\0\x3f\xc0\0\0"s)).pixels.floats, ElementsAre(-2, 1.5));
    EXPECT_THAT(read(idxBytes(0x0e, {2, 1}, "\xc0\0\0\0\0\0\0\0\x3f\xf8\0\0\0\0\0\0"s)).pixels.floats,
                ElementsAre(-2, 1.5));
}

TEST_F(Idx, RefusesAHeaderThatLiesOrAFileCutShort) {
    const auto reading = [this](const std::string& content) {
        return [this, content] { return read(content); };
    };
    const std::string liar = idxBytes(0x08, {0xffffffff, 0xffffffff, 0xffffffff}, "abc");
    EXPECT_THAT(reading(liar), isRefused("far too small"));
    EXPECT_THAT(reading(gzipped(liar)), isRefused("far too small"));
    EXPECT_THAT(reading(plain + "g"), isRefused("holds more"));
    EXPECT_THAT(reading(idxBytes(0x08, {0, 28, 28}, "")), isRefused("no values"));
    EXPECT_THAT(reading(idxBytes(0x08, {3, 2}, "abcdef")), isRefused("2 labels for 3 images"));
    EXPECT_THAT(reading(idxBytes(0x0d, {2, 1}, "\x7f\xc0\0\0\0\0\0\0"s)), isRefused("not a finite number"));
    for (const std::string& whole : {plain, gzipped(plain)}) {
        for (std::size_t length = 0; length < whole.size(); ++length) {
            EXPECT_THAT(reading(whole.substr(0, length)), isRefused("train-images-idx3-ubyte: ")) << length;
        }
    }
}

TEST_F(Idx, FindsTheSetsInAFolder) {
    EXPECT_FALSE(findIdxFiles(scratch / ""));
    scratch.write("train-images-idx3-ubyte", plain);
    scratch.write("train-images-idx3-ubyte.gz", plain);
    const Path test = scratch.write("t10k-images-idx3-ubyte", plain);
    EXPECT_EQ(findIdxFiles(scratch / "").value().training.filename(), "train-images-idx3-ubyte");
    EXPECT_EQ(findIdxFiles(scratch / "").value().test, test);
    EXPECT_THAT([&] { readIdxImages(test, Targets::Wanted, ignoreProgress); },
                isRefused("Put t10k-labels-idx1-ubyte beside it"));
}

TEST_F(Idx, ScalesImages) {
    Images images = read(idxBytes(0x08, {2, 1, 3}, "aaaddd"));
    reshapeImages(images, {2, 2}, "image-size");
    EXPECT_THAT(images.pixels.bytes, ::testing::ElementsAreArray("aaaadddd"s));
}

} // namespace
} // namespace epochscope::test
