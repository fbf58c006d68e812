#include "window/run_notice.h"

#include "common/number_text.h"

namespace epochscope::ui {
namespace {

using Kind = Notice::Kind;
using State = studio::Snapshot::State;

Notice finished(const studio::Studio& studio, const Results& results, const std::function<void()>& saveRun) {
    const bool isRelative = isMeasureRelative(studio.dataset()->encoding) &&
                            results.training.errorOverDeviation &&
                            results.validation.value_or(results.training).errorOverDeviation;
    const auto scoreText = [&](const Metrics& metrics) {
        const auto share = isRelative ? metrics.errorOverDeviation : metrics.accuracy;
        return share ? percentText(100 * *share) : valueText(metrics.meanAbsoluteError.value_or(0));
    };
    QStringList scores{QObject::tr("%1 on training").arg(scoreText(results.training))};
    if (results.validation) {
        scores << QObject::tr("%1 on validation").arg(scoreText(*results.validation));
    }
    const QString sentence =
        results.training.accuracy
            ? QObject::tr("Finished after %1 of training. Accuracy: %2 samples.")
            : (isRelative
                   ? QObject::tr(
                         "Finished after %1 of training. Mean error over standard deviation: %2 samples.")
                   : QObject::tr("Finished after %1 of training. On average it is off by %2 samples."));
    const QString kept = results.keptEpoch
                             ? QObject::tr(" It has gone back to its best weights, from epoch %1.")
                                   .arg(valueText(*results.keptEpoch))
                             : QString();
    return {Kind::Done, sentence.arg(durationText(studio.snapshot().seconds), scores.join(", ")) + kept,
            QObject::tr("Save run…"), saveRun,
            QObject::tr("SHA-256 of the weights: %1").arg(QString::fromStdString(results.weightsSha256))};
}

} // namespace

Notice runNotice(studio::Studio& studio, const std::function<void()>& saveRun) {
    const studio::Snapshot& snapshot = studio.snapshot();
    const QString message = QString::fromStdString(snapshot.message);
    if (snapshot.state == State::Failed) {
        QUndoStack& edits = studio.document().undoStack();
        return {Kind::Problem, message, edits.canUndo() ? QObject::tr("Undo") : QString(),
                [&edits] { edits.undo(); }};
    }
    if (snapshot.future) {
        return {Kind::Hint,
                QObject::tr("This is the network as it was at epoch %1. Change something, or press Train, to "
                            "go on from here as a new run.")
                    .arg(valueText(static_cast<double>(snapshot.step) /
                                   static_cast<double>(snapshot.stepsInEpoch))),
                QObject::tr("Back to the end"), [&studio] { studio.rewind({1e18}); }};
    }
    if (studio.canKeepLearning() && snapshot.step * 4 < snapshot.totalSteps) {
        return {Kind::Hint,
                QObject::tr("The larger network has started from scratch. It could start with what the last "
                            "run had learnt."),
                QObject::tr("Keep what was learnt"), [&studio] { studio.keepLearning(); }};
    }
    Notice ended =
        snapshot.results ? finished(studio, *snapshot.results, saveRun) : Notice{Kind::Problem, message};
    // Going back to the best weights has cured that already.
    if (snapshot.diagnosis && snapshot.diagnosis->ailment == Ailment::Overfitting && snapshot.results &&
        snapshot.results->keptEpoch) {
        ended.text += QObject::tr(" After that it overfit.");
        return ended;
    }
    if (const auto diagnosis = snapshot.diagnosis;
        diagnosis && studio.helps() && studio.accessTo("rate") == Access::Open) {
        return {Kind::Problem,
                snapshot.state == State::Diverged ? message : QString::fromStdString(diagnosis->finding),
                QString::fromStdString(diagnosis->remedy), [&studio, diagnosis] { studio.cure(*diagnosis); },
                ended.text};
    }
    if (snapshot.results || snapshot.state == State::Diverged) {
        return ended;
    }
    if (!snapshot.notes.empty()) {
        return {Kind::Hint, QString::fromStdString(snapshot.notes.front()).left(240)};
    }
    const QString about = QString::fromStdString(studio.design().about).left(400);
    if (studio.design().hopfield || (studio.design().lesson && !about.isEmpty())) {
        return {Kind::Hint,
                about.isEmpty() ? QString::fromStdString(studio.design().title).left(400) : about};
    }
    if (studio.design().lesson) {
        return {Kind::Hint,
                QObject::tr("Follow the steps on the left. A goal ticks itself off when you meet it.")};
    }
    const QString hint =
        studio.isTraining()
            ? QObject::tr("Change the rate while it trains, or add a layer and see what happens.")
            : QObject::tr("Press Train, or Step to take one step at a time.");
    return {Kind::Hint, about.isEmpty() ? hint : about + ' ' + hint};
}

} // namespace epochscope::ui
