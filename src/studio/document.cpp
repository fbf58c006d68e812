#include "studio/document.h"

#include "training/stopwatch.h"

namespace epochscope::studio {

class Document::EditCommand : public QUndoCommand {
public:
    EditCommand(Document& document, const QString& name, Design after)
        : QUndoCommand(name), m_document(document), m_before(document.design()), m_after(std::move(after)) {}

    void undo() override { m_document.apply(m_before); }
    void redo() override { m_document.apply(m_after); }
    [[nodiscard]] int id() const override { return 1; }

    bool mergeWith(const QUndoCommand* next) override {
        constexpr double sameGesture = 0.7;
        const Design& after = static_cast<const EditCommand*>(next)->m_after;
        if (next->text() != text() || m_sinceChange.seconds() > sameGesture ||
            after.hidden.size() != m_before.hidden.size()) {
            return false;
        }
        m_after = after;
        m_sinceChange.restart();
        setObsolete(m_after == m_before);
        return true;
    }

private:
    Document& m_document;
    Design m_before;
    Design m_after;
    Stopwatch m_sinceChange;
};

void Document::replace(Design design, Path file) {
    m_undoStack.clear();
    m_design = std::move(design);
    m_file = std::move(file);
}

void Document::edit(const QString& name, const Design& edited) {
    if (edited != m_design) {
        m_undoStack.push(new EditCommand(*this, name, edited));
    }
}

void Document::apply(const Design& design) {
    const Design before = std::exchange(m_design, design);
    m_design.pace = before.pace;
    emit edited(before);
}

void Document::save(const Path& file) {
    saveDesign(m_design, file);
    m_file = file;
    m_undoStack.setClean();
}

} // namespace epochscope::studio
