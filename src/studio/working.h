#pragma once

#include <QString>

#include <vector>

namespace epochscope::studio {

/// Arithmetic that writes itself down as it is done, so that the text cannot differ from the result.
struct Working {
    enum class Binding : std::uint8_t { Sum, Product, Single };

    Working(double number);
    Working(QString written, double result, Binding tightness = Binding::Single)
        : text(std::move(written)), value(result), binding(tightness) {}

    QString text;
    double value;
    Binding binding = Binding::Single;
};

Working operator+(const Working& left, const Working& right);
Working operator-(const Working& left, const Working& right);
Working operator*(const Working& left, const Working& right);
Working operator/(const Working& left, const Working& right);
Working negated(const Working& working);
Working squared(const Working& working);
/// Such as "ln(0.5)".
Working called(const QString& function, const Working& argument, double result);

/// Of many terms, only the largest are written out.
Working sumOf(std::vector<Working> terms);

} // namespace epochscope::studio
