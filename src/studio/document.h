#pragma once

#include "project/design.h"
#include "samples/dataset.h"

#include <QObject>
#include <QUndoStack>

namespace epochscope::studio {

/// The design being edited, with its data, its undo history and its file. The history keeps each
/// design's data, so that Undo never waits for a file and cannot fail.
class Document : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const Design& design() const { return m_content.design; }
    /// Null until something is open.
    [[nodiscard]] const std::shared_ptr<const Dataset>& dataset() const { return m_content.dataset; }
    [[nodiscard]] QUndoStack& undoStack() { return m_undoStack; }
    /// Empty until the design is saved, unless it came from a design file.
    [[nodiscard]] const Path& file() const { return m_file; }

    /// Starts afresh, without a signal.
    void replace(Design design, std::shared_ptr<const Dataset> dataset, Path file);

    /// One undoable edit, with new data if the source changed. Edits with the same `name` in quick
    /// succession undo as one.
    void edit(const QString& name, const Design& edited, std::shared_ptr<const Dataset> dataset = nullptr);
    /// An undoable edit that starts another run, even if it changes nothing.
    void startAnew(const QString& name, const Design& edited,
                   std::shared_ptr<const Dataset> dataset = nullptr);
    /// The history remembers which run each design had when it was left.
    void setRun(std::uint64_t run) { m_content.run = run; }
    /// The pace changes no result, so it is not worth an undo step.
    void setPace(double pace) { m_content.design.pace = pace; }

    void save(const Path& file);

signals:
    /// `run` is the one to come back to, or 0.
    void edited(const epochscope::Design& before, bool startsAnew, std::uint64_t run);

private:
    struct Content {
        Design design;
        std::shared_ptr<const Dataset> dataset;
        std::uint64_t run = 0;
    };
    class EditCommand;
    void push(const QString& name, const Design& edited, std::shared_ptr<const Dataset> dataset,
              bool startsAnew);
    void apply(const Content& content, bool startsAnew);

    Content m_content;
    Path m_file;
    QUndoStack m_undoStack;
    std::uint64_t m_bytesInHistory = 0;
};

} // namespace epochscope::studio
