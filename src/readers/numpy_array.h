#pragma once

#include <QByteArray>

#include <string>
#include <vector>

namespace epochscope {

/// The array in a .npy file, of numbers, truth values or text.
class NumpyArray {
public:
    static constexpr std::string_view magic = "\x93NUMPY";

    /// Throws an InputError if it is damaged, or holds objects or records.
    explicit NumpyArray(QByteArray file);

    [[nodiscard]] const std::vector<std::size_t>& shape() const { return m_shape; }
    [[nodiscard]] std::size_t rows() const { return m_shape.front(); }
    [[nodiscard]] std::size_t width() const { return m_count / rows(); }
    [[nodiscard]] bool holdsBytes() const { return m_kind == 'u' && m_size == 1; }
    [[nodiscard]] bool holdsText() const { return m_kind == 'U' || m_kind == 'S'; }

    /// Indices count with the last axis fastest, whatever the order in the file.
    [[nodiscard]] double number(std::size_t index) const { return m_read(itemAt(index)); }
    [[nodiscard]] std::string text(std::size_t index) const;

private:
    [[nodiscard]] const char* itemAt(std::size_t index) const;

    QByteArray m_file;
    std::vector<std::size_t> m_shape;
    std::size_t m_count = 1;
    std::size_t m_start = 0;
    std::size_t m_size = 0;
    char m_kind = 0;
    bool m_isBigEndian = false;
    bool m_isFortran = false;
    double (*m_read)(const char*) = nullptr;
};

} // namespace epochscope
