#include "window/run_notice.h"

#include "common/number_text.h"

namespace epochscope::ui {
namespace {

using Kind = Notice::Kind;
using State = studio::Snapshot::State;

QString scoreText(const Metrics& metrics) {
    return metrics.accuracy ? percentText(100 * *metrics.accuracy)
                            : valueText(metrics.meanAbsoluteError.value_or(0));
}

Notice finished(const studio::Snapshot& snapshot, const Results& results,
                const std::function<void()>& saveRun) {
    QStringList scores{QObject::tr("%1 on training").arg(scoreText(results.training))};
    if (results.validation) {
        scores << QObject::tr("%1 on validation").arg(scoreText(*results.validation));
    }
    if (results.test) {
        scores << QObject::tr("%1 on test").arg(scoreText(*results.test));
    }
    const QString sentence =
        results.training.accuracy
            ? QObject::tr("Finished after %1 of training. Accuracy: %2 samples.")
            : QObject::tr("Finished after %1 of training. On average it is off by %2 samples.");
    const QString kept = results.keptEpoch
                             ? QObject::tr(" It has gone back to its best weights, from epoch %1.")
                                   .arg(valueText(*results.keptEpoch))
                             : QString();
    return {Kind::Done, sentence.arg(durationText(snapshot.seconds), scores.join(", ")) + kept,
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
    if (snapshot.state == State::Diverged) {
        return {Kind::Problem, message,
                snapshot.step > 0 && studio.helps() && studio.accessTo("rate") == Access::Open
                    ? QObject::tr("Try a tenth of the rate")
                    : QString(),
                [&studio] {
                    TrainingSettings settings = studio.design().training;
                    settings.rate = QString::number(settings.rate / 10).toDouble();
                    studio.changeTraining(QObject::tr("Lower Rate"), settings);
                    studio.setTraining(true);
                }};
    }
    if (snapshot.results) {
        return finished(snapshot, *snapshot.results, saveRun);
    }
    if (!snapshot.notes.empty()) {
        return {Kind::Hint, QString::fromStdString(snapshot.notes.front()).left(240)};
    }
    if (studio.design().lesson || studio.design().hopfield) {
        return {Kind::Hint, QString::fromStdString(studio.design().about.empty() ? studio.design().title
                                                                                 : studio.design().about)
                                .left(400)};
    }
    const QString about = QString::fromStdString(studio.design().about).left(400);
    const QString hint =
        studio.isTraining()
            ? QObject::tr("Change the rate while it trains, or add a layer and see what happens.")
            : QObject::tr("Press Train, or Step to take one step at a time.");
    return {Kind::Hint, about.isEmpty() ? hint : about + ' ' + hint};
}

} // namespace epochscope::ui
