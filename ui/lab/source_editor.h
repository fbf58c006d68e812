#pragma once

#include <QPlainTextEdit>

#include <map>

namespace epochscope::ui {

/// OpenCL C in colour, with the compiler's errors at their lines.
class SourceEditor : public QPlainTextEdit {
public:
    SourceEditor();

    /// By line, from 1. They go with the next edit.
    void showErrors(const std::map<int, std::string>& errors);

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    std::map<int, std::string> m_errors;
};

} // namespace epochscope::ui
