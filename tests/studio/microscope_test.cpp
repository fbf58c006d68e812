// Every number that the microscope shows, against the reference and against its own formula.
#include "reference/functions.h"
#include "reference/reference_model.h"
#include "studio/stage_table.h"
#include "support/sessions.h"

#include <QAbstractItemModelTester>
#include <fmt/core.h>

namespace epochscope::test {
namespace {

using studio::Figure;
using studio::Microscope;

Microscope scopeOf(StepTrace trace) {
    const auto number = [](std::size_t i) { return QString::number(i); };
    return {std::make_shared<StepTrace>(std::move(trace)), number, number};
}

/// The same step in double precision. The new weights are those of the run's own next step.
class Expected {
public:
    Expected(const StepTrace& trace, const Samples& samples, std::vector<float> newWeights)
        : m_trace(trace), m_model(trace.network, trace.settings, trace.before.weights),
          m_batch(m_model.trace(samples, trace.batch, m_gradient)), m_newWeights(std::move(newWeights)) {}

    [[nodiscard]] double at(const Microscope& scope, studio::Cell cell) const {
        const std::size_t tensor = cell.node + 1;
        const auto own = [&](const std::vector<reference::Values>& all, std::size_t which) {
            const std::size_t width = all[which].size() / m_trace.batch.size();
            return reference::Values(&all[which][m_trace.chosen * width],
                                     &all[which][m_trace.chosen * width] + width);
        };
        const auto afterDropout = [&](std::size_t which) {
            while (m_trace.nodes[which].kind == NodeKind::Dropout) {
                ++which;
            }
            return own(m_batch.values(), which)[cell.index];
        };
        switch (cell.figure) {
        case Figure::Input:
            return afterDropout(0);
        case Figure::Sum:
            return own(m_batch.sums(), tensor)[cell.index];
        case Figure::Activation:
            return own(m_batch.values(), tensor)[cell.index];
        case Figure::AfterDropout:
            return afterDropout(tensor);
        case Figure::Answer:
            return reference::answersOf(m_trace.network.loss, own(m_batch.values(), tensor))[cell.index];
        case Figure::Target:
            return m_trace.targets[cell.index];
        case Figure::Loss:
            return reference::lossOf(m_trace.network.loss, own(m_batch.values(), tensor),
                                     {m_trace.targets.begin(), m_trace.targets.end()})
                .loss;
        case Figure::Slope:
            return own(m_batch.slopes(), tensor)[cell.index];
        case Figure::Delta:
            return own(m_batch.deltas(), tensor)[cell.index] * static_cast<double>(m_trace.batch.size());
        case Figure::Weight:
            return m_trace.before.weights[scope.weightOf(cell)];
        case Figure::NewWeight:
            return m_newWeights[scope.weightOf(cell)];
        default:
            return m_gradient[scope.weightOf(cell)];
        }
    }

private:
    const StepTrace& m_trace;
    reference::ReferenceModel m_model;
    reference::Values m_gradient;
    reference::BatchTrace m_batch;
    std::vector<float> m_newWeights;
};

void forEachCell(const Microscope& scope, const std::function<void(studio::Cell)>& visit) {
    for (const Microscope::Stage& stage : scope.stages()) {
        for (std::size_t i = 0; i < stage.rows * stage.figures.size() && !::testing::Test::HasFailure();
             ++i) {
            const studio::Cell cell{stage.node, stage.figures[i % stage.figures.size()],
                                    i / stage.figures.size()};
            SCOPED_TRACE(
                (stage.title + ": " + scope.figureName(cell) + ", " + scope.rowName(cell)).toStdString());
            visit(cell);
        }
    }
}

void expectFormulasHold(const Microscope& scope) {
    forEachCell(scope, [&](studio::Cell cell) {
        const studio::Formula formula = scope.formula(cell);
        EXPECT_FALSE(formula.rule.isEmpty());
        const double shown = scope.value(cell);
        EXPECT_NEAR(formula.worked.value_or(shown), shown, 2e-5 + 2e-4 * std::abs(shown))
            << formula.working.toStdString();
    });
}

std::string designOf(const char* data, const char* layers, const char* activation, const char* training) {
    return fmt::format(R"({{"data": {{"source": {}, "samples": 20}}, "layers": [{}], "activation": "{}",
                           "training": {{"batch": 3, "rate": 0.05, "schedule": "constant", "precision": "fp32", {}}}}})",
                       data, layers, activation, training);
}

const std::vector<std::string> tracedDesigns{
    designOf(R"("blobs")", "4, 3", "tanh", R"("optimizer": "sgd", "momentum": 0)"),
    designOf(R"("xor")", "14", "sigmoid",
             R"("optimizer": "sgd", "loss": "binary-cross-entropy", "l2": 0.1, "l1": 0.01)"),
    designOf(R"("blobs")", "3", "relu",
             R"("optimizer": "nesterov", "loss": "binary-cross-entropy", "clip": 0.05)"),
    designOf(R"("blobs")", R"("dropout0.2", 5, "dropout0.4", 3)", "gelu",
             R"("optimizer": "adam", "loss": "mse")"),
    designOf(R"("surface")", R"(3, "rbf4")", "sine", R"("optimizer": "rmsprop", "loss": "huber")"),
    designOf(R"("curve")", R"(4, "res4", "res3")", "leaky-relu", R"("optimizer": "adamw", "l2": 0.1)"),
    designOf(R"("moons")", "", "tanh", R"("optimizer": "sgd", "loss": "perceptron", "batch": 1)"),
    designOf(R"("shapes")", R"("conv2x3s3", "pool3s2", "conv3x2", "norm", "avgpool")", "tanh",
             R"("optimizer": "sgd", "shift": 1)"),
};

TEST(Microscope, EveryNumberIsTheReferences) {
    for (const std::string& design : tracedDesigns) {
        SCOPED_TRACE(design);
        Session session = sessionOf(design);
        Probe probe(backend(), session.run());
        const Rows batch = probe.trace().batch;
        std::vector<Microscope> scopes;
        std::ranges::transform(batch, std::back_inserter(scopes),
                               [&](std::uint32_t row) { return scopeOf(probe.trace(row)); });
        session.run().advance(1);
        for (const Microscope& scope : scopes) {
            ASSERT_TRUE(scope.trace().isRunsOwnBatch);
            const Expected expected(scope.trace(), *session.run().dataset().samples,
                                    session.run().model().weights());
            forEachCell(scope, [&](studio::Cell cell) {
                // The shares of all the batch's samples make up the gradient.
                double shown = 0;
                for (const Microscope& each : scopes) {
                    shown += cell.figure == Figure::Share || &each == &scope ? each.value(cell) : 0;
                }
                EXPECT_NEAR(shown, expected.at(scope, cell), 2e-5 + 2e-4 * std::abs(shown));
            });
        }
    }
}

TEST(Microscope, EveryFormulaComesToItsNumberLaterInARun) {
    auto designs = tracedDesigns;
    designs.push_back(designOf(R"("blobs")", "3", "tanh", R"("class-weights": "balanced")"));
    for (const std::string& design : designs) {
        SCOPED_TRACE(design);
        Session session = sessionOf(design);
        advanceBy(session.run(), 8);
        const ModelState before = session.run().model().save();
        const std::uint32_t row = session.run().trainingPart().rows().back();
        const Microscope scope = scopeOf(Probe(backend(), session.run()).trace(row));
        EXPECT_EQ(scope.trace().batch[scope.trace().chosen], row);
        expectFormulasHold(scope);
        EXPECT_TRUE(session.run().model().save() == before) << "looking changed the run";
    }
}

TEST(Microscope, ANudgeConfirmsEachGradient) {
    Session session = sessionOf(
        designOf(R"("blobs")", R"(3, "dropout0.3")", "tanh", R"("class-weights": "balanced", "batch": 7)"));
    Probe probe(backend(), session.run());
    const StepTrace trace = probe.trace();
    EXPECT_GT(std::ranges::max(trace.gradient), 0.02);
    for (std::size_t weight = 0; weight < trace.gradient.size(); ++weight) {
        EXPECT_NEAR(probe.nudge(trace, weight).slope(), trace.gradient[weight], 2e-4) << weight;
    }
}

TEST(Microscope, AgreesWithThePencilOfItsLesson) {
    Session session(backend(),
                    openFile(sourceFile("resources/lessons/3-backprop-by-hand.json"), ignoreProgress));
    const auto scope = std::make_shared<Microscope>(scopeOf(Probe(backend(), session.run()).trace()));
    EXPECT_EQ(scope->formula({0, Figure::Sum, 1}).working.toStdString(), "1 × (−1) + 2 × 1 + 1");
    EXPECT_EQ(scope->value({1, Figure::Answer, 0}), 2);
    EXPECT_EQ(scope->value({1, Figure::Loss, 0}), 1);
    EXPECT_EQ(scope->value({0, Figure::Delta, 0}), 1);
    EXPECT_EQ(scope->formula({0, Figure::Delta, 1}).working.toStdString(), "0.75 × 2 × 1");
    EXPECT_EQ(scope->formula({1, Figure::NewWeight, 1}).working.toStdString(), "0.75 − 0.1 × 4");
    session.run().advance(1);
    EXPECT_NEAR(session.run().model().predict(session.run().trainingPart()).at(0), 0.305, 1e-6);

    studio::StageTable table;
    const QAbstractItemModelTester tester(&table, QAbstractItemModelTester::FailureReportingMode::Fatal);
    for (std::size_t stage = 0; stage < scope->stages().size(); ++stage) {
        table.show(scope, stage);
    }
    EXPECT_EQ(table.data(table.index(3, 2), Qt::DisplayRole).toString().toStdString(), "−1.15");
}

} // namespace
} // namespace epochscope::test
