#include "training/baselines.h"

#include <Eigen/Eigenvalues>

namespace epochscope {

std::optional<Baseline> principalComponents(const Dataset& dataset, unsigned size) {
    constexpr unsigned mostValues = 2048;
    constexpr std::size_t mostRows = 16'000;
    const Samples& samples = *dataset.samples;
    if (samples.targetWidth > mostValues) {
        return std::nullopt;
    }
    const auto columnsOf = [&](const Rows& rows) {
        Eigen::MatrixXf columns(samples.targetWidth, rows.size());
        for (Eigen::Index i = 0; i < columns.cols(); ++i) {
            std::ranges::copy(samples.targetsOf(rows[i]), columns.col(i).data());
        }
        return columns;
    };
    Eigen::MatrixXf training = columnsOf(spreadOf(dataset.split.training, mostRows));
    const Eigen::VectorXf mean = training.rowwise().mean();
    training.colwise() -= mean;
    Eigen::MatrixXf covariance = Eigen::MatrixXf::Zero(training.rows(), training.rows());
    covariance.selfadjointView<Eigen::Lower>().rankUpdate(training);
    const Eigen::MatrixXf axes = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf>(covariance)
                                     .eigenvectors()
                                     .rightCols(std::min(size, samples.targetWidth));

    Tally tally(dataset.encoding);
    for (const std::uint32_t row : judgedRows(dataset)) {
        const Eigen::VectorXf centred = columnsOf({row}) - mean;
        const Eigen::VectorXf restored = axes * (axes.transpose() * centred) + mean;
        tally.add(samples, row, {restored.data(), samples.targetWidth});
    }
    return Baseline{"PCA with " + std::to_string(axes.cols()) + " components", tally.metrics()};
}

} // namespace epochscope
