#include "export/c_names.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <set>

namespace epochscope {
namespace {

/// Signs that may be all that tells two values apart are spelt out, and letters of other scripts numbered.
QString identifierPartOf(const std::string& text, qsizetype mostLetters) {
    static const QRegularExpression signingMinus("^-|-$");
    static const std::map<char32_t, QString> signs{
        {'+', " PLUS "}, {'<', " LESS "}, {'>', " MORE "}, {'=', " EQUAL "}};
    const QString upper = QString::fromStdString(text)
                              .normalized(QString::NormalizationForm_KD)
                              .toUpper()
                              .replace(signingMinus, " MINUS ");
    QString plain;
    for (const char32_t letter : upper.toStdU32String()) {
        if (signs.contains(letter)) {
            plain += signs.at(letter);
        } else if (letter < 128) {
            plain += QChar::isLetterOrNumber(letter) ? QChar(letter) : QChar(' ');
        } else if (!QChar::isMark(letter)) {
            plain += QChar::isLetterOrNumber(letter)
                         ? QString(" U%1 ").arg(QString::number(letter, 16).toUpper())
                         : " ";
        }
    }
    return plain.simplified().left(mostLetters);
}

class Enums {
public:
    void add(const QString& prefix, const std::vector<std::string>& names) {
        // C99 tells identifiers apart by their first 63 letters, which leaves room for a number.
        constexpr qsizetype mostLetters = 56;
        m_text += names.empty() ? "" : "enum {\n";
        for (std::size_t i = 0; i < names.size(); ++i) {
            const std::string wanted = (prefix + ' ' + identifierPartOf(names[i], mostLetters))
                                           .simplified()
                                           .left(mostLetters)
                                           .replace(' ', '_')
                                           .toStdString();
            std::string identifier = wanted;
            for (int copy = 2; !m_taken.insert(identifier).second; ++copy) {
                identifier = fmt::format("{}_{}", wanted, copy);
            }
            m_text += fmt::format("    {} = {}, {}\n", identifier, i, cCommentOf(names[i]));
        }
        m_text += names.empty() ? "" : "};\n";
    }

    [[nodiscard]] const std::string& text() const { return m_text; }

private:
    std::set<std::string> m_taken;
    std::string m_text;
};

} // namespace

std::string cCommentOf(const std::string& text) {
    constexpr std::size_t mostLetters = 100;
    std::u32string letters = QString::fromStdString(text).toStdU32String().substr(0, mostLetters);
    std::ranges::replace_if(
        letters,
        [](char32_t letter) {
            return letter == '*' || letter == '?' || letter == '\\' || !QChar::isPrint(letter);
        },
        '_');
    return "/* " + QString::fromStdU32String(letters).toStdString() + " */";
}

std::string cEnumsOf(const PortableModel& model) {
    const Encoding& encoding = model.encoding;
    Enums enums;
    std::vector<std::string> columns(encoding.imageShape.empty() ? encoding.inputs.size() : 0);
    std::ranges::transform(std::span(encoding.inputs).first(columns.size()), columns.begin(), &Feature::name);
    enums.add("MODEL_INPUT", columns);
    for (const Feature& input : encoding.inputs) {
        enums.add("MODEL_CATEGORY " + identifierPartOf(input.name, 20), input.categories);
    }
    enums.add(encoding.classifies() ? "MODEL_CLASS" : "MODEL_OUTPUT",
              encoding.replicates ? std::vector<std::string>() : model.outputNames());
    return enums.text();
}

} // namespace epochscope
