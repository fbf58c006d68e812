#include "studio/lesson_progress.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace epochscope::studio {

namespace {

QString keyFor(const Design& design, const std::string& more = {}) {
    const QByteArray identity =
        QByteArray::fromStdString(design.title + jsonText(lessonJson(design.lesson.value())) + more);
    return "lessons/" + QCryptographicHash::hash(identity, QCryptographicHash::Sha256).toHex().left(24);
}

} // namespace

std::size_t LessonProgress::lastMetCount(const Design& design) {
    return QSettings().value(keyFor(design) + "/count").toUInt();
}

LessonProgress::LessonProgress(const Design& design)
    : m_key(keyFor(design, jsonText(fixedControlsOf(design)))), m_textKey(keyFor(design)) {
    const Lesson& lesson = design.lesson.value();
    const QSettings settings;
    // A tick whose proof is gone could not be handed in.
    const QStringList met = exists(project()) ? settings.value(m_key + "/met").toStringList() : QStringList();
    for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
        if (const auto& goal = lesson.steps[step].goal) {
            m_goals.emplace(step, *goal);
        }
        if (met.contains(QString::number(step))) {
            m_met.insert(step);
        }
    }
    m_step = std::min<std::size_t>(settings.value(m_key + "/step").toUInt(), lesson.steps.size() - 1);
}

Path LessonProgress::project() const {
    return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/epochscope/" +
                  m_key + projectExtension);
}

void LessonProgress::store() const {
    QStringList met;
    for (const std::size_t step : m_met) {
        met << QString::number(step);
    }
    QSettings settings;
    settings.setValue(m_key + "/met", met);
    settings.setValue(m_textKey + "/count", met.size());
    settings.setValue(m_key + "/step", static_cast<uint>(m_step));
}

void LessonProgress::setStep(std::size_t step) {
    m_step = step;
    store();
}

void LessonProgress::setMet(std::size_t step) {
    m_met.insert(step);
    store();
}

Assignment LessonProgress::assignment() const {
    QDir().mkpath(qString(project().parent_path()));
    Assignment assignment{m_goals, project()};
    std::erase_if(assignment.goals, [&](const auto& goal) { return isMet(goal.first); });
    return assignment;
}

void LessonProgress::handIn(const Path& file) const {
    if (m_met.empty()) {
        throw InputError("No goal is met yet, so there is nothing to hand in.");
    }
    writeFile(file, viewOf(aboutFile(project(), [&] { return readBytes(project(), UINT32_MAX); })));
}

void LessonProgress::forget() {
    QFile::remove(project());
    m_met.clear();
    setStep(0);
}

} // namespace epochscope::studio
