#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace epochscope {

/// Something that the user gave is wrong. The message names the cause and the way out.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message, std::string field = {})
        : std::runtime_error(message), m_field(std::move(field)) {}

    /// The key of the setting at fault, if there is one, so that a form can point at it.
    [[nodiscard]] const std::string& field() const { return m_field; }

private:
    std::string m_field;
};

/// What to tell the user about any failure.
inline std::string messageOf(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr
               ? "The computer ran out of memory. Use less data or a smaller network, or close other "
                 "programs."
               : error.what();
}

} // namespace epochscope
