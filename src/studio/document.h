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
    /// The pace changes no result, so it is not worth an undo step.
    void setPace(double pace) { m_content.design.pace = pace; }

    void save(const Path& file);

signals:
    void edited(const epochscope::Design& before);

private:
    struct Content {
        Design design;
        std::shared_ptr<const Dataset> dataset;
    };
    class EditCommand;
    void apply(const Content& content);

    Content m_content;
    Path m_file;
    QUndoStack m_undoStack;
    std::uint64_t m_bytesInHistory = 0;
};

} // namespace epochscope::studio
