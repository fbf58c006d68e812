#pragma once

#include "studio/assignment.h"

#include <set>

namespace epochscope::studio {

/// How far this user has come in a lesson, remembered between starts. Lessons with the same title,
/// steps and fixed settings count as one, wherever their files lie.
class LessonProgress {
public:
    /// `design` must have a lesson.
    explicit LessonProgress(const Design& design);

    /// For a design as its file has it, before its data has filled in the defaults.
    static std::size_t lastMetCount(const Design& design);

    [[nodiscard]] std::size_t step() const { return m_step; }
    void setStep(std::size_t step);

    [[nodiscard]] bool isMet(std::size_t step) const { return m_met.contains(step); }
    [[nodiscard]] std::size_t metCount() const { return m_met.size(); }
    [[nodiscard]] std::size_t goalCount() const { return m_goals.size(); }
    void setMet(std::size_t step);

    /// Its project holds a run for each moment at which a goal was met.
    [[nodiscard]] Assignment assignment() const;
    /// Copies that project. Throws if it cannot, or if there is nothing in it yet.
    void handIn(const Path& file) const;
    void forget();

private:
    [[nodiscard]] Path project() const;
    void store() const;

    QString m_key;
    QString m_textKey;
    std::map<std::size_t, Goal> m_goals;
    std::size_t m_step = 0;
    std::set<std::size_t> m_met;
};

} // namespace epochscope::studio
