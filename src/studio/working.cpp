#include "studio/working.h"

#include "studio/microscope.h"

#include <algorithm>
#include <cmath>

namespace epochscope::studio {
namespace {

using Binding = Working::Binding;

/// In brackets, if it binds less tightly than `least` or would put two signs side by side.
QString operand(const Working& working, Binding least, bool isFirst = false) {
    const bool isLoose = working.binding < least || (!isFirst && working.text.startsWith("−"));
    return isLoose ? '(' + working.text + ')' : working.text;
}

} // namespace

Working::Working(double number) : text(Microscope::numberText(number)), value(number) {}

Working operator+(const Working& left, const Working& right) {
    return {left.text + " + " + operand(right, Binding::Sum), left.value + right.value, Binding::Sum};
}

Working operator-(const Working& left, const Working& right) {
    return {left.text + " − " + operand(right, Binding::Product), left.value - right.value, Binding::Sum};
}

Working operator*(const Working& left, const Working& right) {
    return {operand(left, Binding::Product, left.binding == Binding::Product) + " × " +
                operand(right, Binding::Product),
            left.value * right.value, Binding::Product};
}

Working operator/(const Working& left, const Working& right) {
    return {operand(left, Binding::Product, true) + " ÷ " + operand(right, Binding::Single),
            left.value / right.value, Binding::Product};
}

Working negated(const Working& working) {
    return {"−" + operand(working, Binding::Product), -working.value, Binding::Product};
}

Working squared(const Working& working) {
    return {operand(working, Binding::Single) + "²", working.value * working.value};
}

Working called(const QString& function, const Working& argument, double result) {
    return {function + '(' + argument.text + ')', result};
}

Working sumOf(std::vector<Working> terms) {
    constexpr std::size_t mostWhole = 10;
    constexpr std::size_t shownOfMany = 5;
    if (terms.size() > mostWhole) {
        std::ranges::stable_sort(terms, std::greater{}, [](const Working& term) {
            return std::isnan(term.value) ? HUGE_VAL : std::abs(term.value);
        });
        const std::size_t others = terms.size() - shownOfMany;
        double rest = 0;
        for (; terms.size() > shownOfMany; terms.pop_back()) {
            rest += terms.back().value;
        }
        terms.emplace_back(
            Microscope::tr("[%1 smaller terms: %2]").arg(others).arg(Microscope::numberText(rest)), rest);
    }
    Working sum = terms.empty() ? Working(0) : terms.front();
    for (std::size_t i = 1; i < terms.size(); ++i) {
        sum = sum + terms[i];
    }
    return sum;
}

} // namespace epochscope::studio
