#include "studio/insight/looks.h"

#include <cmath>
#include <numeric>

namespace epochscope::studio {
namespace {

using Direction = std::vector<double>;

/// Rows of values whose columns each have a mean of 0.
class Cloud {
public:
    Cloud(std::vector<float> values, std::size_t rows)
        : m_values(std::move(values)), m_width(m_values.size() / rows) {
        Direction mean(m_width);
        for (std::size_t i = 0; i < m_values.size(); ++i) {
            mean[i % m_width] += m_values[i] / static_cast<double>(rows);
        }
        for (std::size_t i = 0; i < m_values.size(); ++i) {
            m_values[i] -= static_cast<float>(mean[i % m_width]);
        }
    }

    [[nodiscard]] std::size_t width() const { return m_width; }
    [[nodiscard]] double squares() const {
        return std::inner_product(m_values.begin(), m_values.end(), m_values.begin(), 0.0);
    }
    [[nodiscard]] double along(const Direction& axis, std::size_t row) const {
        return std::transform_reduce(axis.begin(), axis.end(), &m_values[row * m_width], 0.0);
    }

    /// One power iteration: turns `axis` towards the greatest spread that is square to `other`.
    void turn(Direction& axis, const Direction& other) const {
        Direction next(m_width);
        for (std::size_t row = 0; row < m_values.size() / m_width; ++row) {
            const double place = along(axis, row);
            for (std::size_t i = 0; i < m_width; ++i) {
                next[i] += place * m_values[row * m_width + i];
            }
        }
        const double before = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
        const double shared = std::inner_product(other.begin(), other.end(), next.begin(), 0.0);
        for (std::size_t i = 0; i < other.size(); ++i) {
            next[i] -= shared * other[i];
        }
        // If the samples lie on a line, what is left over is only rounding.
        const double length = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
        std::ranges::transform(next, axis.begin(),
                               [&](double value) { return length > 1e-7 * before ? value / length : 0; });
    }

private:
    std::vector<float> m_values;
    std::size_t m_width;
};

} // namespace

Projection project(const Run& run, std::size_t layer, const Projection* before) {
    const DeviceSamples samples = affordableSamples(run, 400, true);
    const Cloud cloud(std::move(run.model().activations(samples).at(layer)), samples.count());
    const bool goesOn = before != nullptr && before->layer == layer;
    Projection projection{layer, {}, 0, goesOn ? before->axes : decltype(Projection::axes){}};
    for (unsigned which = 0; which < 2; ++which) {
        Direction& axis = projection.axes.at(which);
        axis.resize(cloud.width());
        // A small push, since an axis of zeros would stay so.
        for (unsigned i = 0; i < axis.size(); ++i) {
            axis[i] += 1e-6 * (counter::random_unit(which, i) - 0.5);
        }
        for (int turn = 0; turn < (goesOn ? 6 : 24); ++turn) {
            cloud.turn(axis, which == 0 ? Direction() : projection.axes[0]);
        }
    }
    double inPlane = 0;
    for (std::size_t row = 0; row < samples.count(); ++row) {
        const double x = cloud.along(projection.axes[0], row);
        const double y = cloud.along(projection.axes[1], row);
        inPlane += x * x + y * y;
        projection.points.push_back(
            {static_cast<float>(x), static_cast<float>(y), samples.samples().target(samples.rows()[row])});
    }
    projection.explained = inPlane > 0 ? inPlane / cloud.squares() : 0;
    return projection;
}

} // namespace epochscope::studio
