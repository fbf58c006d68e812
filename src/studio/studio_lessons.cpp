// The studio's part in a lesson.
#include "studio/studio.h"
#include "workflow/data_loading.h"

namespace epochscope::studio {

void Studio::goToStep(std::size_t step) {
    if (m_progress && step < design().lesson->steps.size()) {
        m_progress->setStep(step);
        emit lessonChanged();
    }
}

void Studio::showSolution() {
    attempt([&] {
        Design solution =
            solved(m_opened.design, design().lesson.value().steps.at(m_progress.value().step()).goal.value());
        const auto data = solution.data == m_opened.design.data
                              ? m_opened.dataset
                              : std::make_shared<const Dataset>(loadDataset(solution.data, [](double) {}));
        m_training = false;
        edit(tr("Show a Solution"), solution, data);
        restart();
    });
}

void Studio::handIn(const Path& project) {
    attempt([&] {
        m_progress.value().handIn(project);
        emit handedIn(qString(project));
    });
}

void Studio::restartLesson(bool forgets) {
    m_training = false;
    edit(tr("Start Again"), m_opened.design, m_opened.dataset);
    if (forgets) {
        m_progress.value().forget();
    }
    restart();
    emit lessonChanged();
}

} // namespace epochscope::studio
