#include "network/choice.h"

#include "network/input_error.h"
#include "network/text.h"

namespace epochscope {

std::string listNames(Choices choices) {
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        list += i == 0 ? "" : (i + 1 == choices.size() ? " or " : ", ");
        list += choices[i].name;
    }
    return list;
}

std::size_t findChoice(Choices choices, std::string_view name, const std::string& field) {
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (lowerCase(name) == choices[i].name) {
            return i;
        }
    }
    throw InputError(field + " cannot be " + quoted(name) + ". Use " + listNames(choices) + ".", field);
}

} // namespace epochscope
