#pragma once

#include "project/design.h"

#include <QObject>
#include <QUndoStack>

namespace epochscope::studio {

/// The design being edited, with its undo history and its file.
class Document : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const Design& design() const { return m_design; }
    [[nodiscard]] QUndoStack& undoStack() { return m_undoStack; }
    /// Empty until the design is saved, unless it came from a design file.
    [[nodiscard]] const Path& file() const { return m_file; }

    /// Starts afresh, without a signal.
    void replace(Design design, Path file);

    /// One undoable edit. Edits with the same `name` in quick succession undo as one.
    void edit(const QString& name, const Design& edited);
    /// The pace changes no result, so it is not worth an undo step.
    void setPace(double pace) { m_design.pace = pace; }

    void save(const Path& file);

signals:
    void edited(const epochscope::Design& before);

private:
    class EditCommand;
    void apply(const Design& design);

    Design m_design;
    Path m_file;
    QUndoStack m_undoStack;
};

} // namespace epochscope::studio
