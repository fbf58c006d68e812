#include "studio/document.h"

#include "training/stopwatch.h"

namespace epochscope::studio {

class Document::EditCommand : public QUndoCommand {
public:
    EditCommand(Document& document, const QString& name, Content after, bool startsAnew)
        : QUndoCommand(name), m_document(document), m_before(document.m_content), m_after(std::move(after)),
          m_startsAnew(startsAnew) {}

    void undo() override { go(m_after, m_before); }
    void redo() override { go(m_before, m_after); }
    [[nodiscard]] int id() const override { return m_startsAnew ? -1 : 1; }

    bool mergeWith(const QUndoCommand* next) override {
        constexpr double sameGesture = 0.7;
        const Content& after = static_cast<const EditCommand*>(next)->m_after;
        if (next->text() != text() || m_sinceChange.seconds() > sameGesture ||
            after.design.hidden.size() != m_before.design.hidden.size()) {
            return false;
        }
        m_after = after;
        m_sinceChange.restart();
        setObsolete(m_after.design == m_before.design);
        return true;
    }

private:
    void go(Content& from, const Content& to) {
        from.run = m_document.m_content.run;
        m_document.apply(to, m_startsAnew);
    }

    Document& m_document;
    Content m_before;
    Content m_after;
    bool m_startsAnew;
    Stopwatch m_sinceChange;
};

void Document::replace(Design design, std::shared_ptr<const Dataset> dataset, Path file) {
    m_undoStack.clear();
    m_bytesInHistory = 0;
    m_content = {std::move(design), std::move(dataset)};
    m_file = std::move(file);
}

void Document::edit(const QString& name, const Design& edited, std::shared_ptr<const Dataset> dataset) {
    if (edited != design()) {
        push(name, edited, std::move(dataset), false);
    }
}

void Document::startAnew(const QString& name, const Design& edited, std::shared_ptr<const Dataset> dataset) {
    push(name, edited, std::move(dataset), true);
}

void Document::push(const QString& name, const Design& edited, std::shared_ptr<const Dataset> dataset,
                    bool startsAnew) {
    if (dataset && m_content.dataset) {
        constexpr std::uint64_t budget = 1ULL << 30U;
        const Samples& left = *m_content.dataset->samples;
        m_bytesInHistory += left.bytes.size() + sizeof(float) * (left.floats.size() + left.targets.size());
        if (m_bytesInHistory > budget) {
            m_undoStack.clear();
            m_undoStack.resetClean();
            m_bytesInHistory = 0;
        }
    }
    m_undoStack.push(
        new EditCommand(*this, name, {edited, dataset ? std::move(dataset) : m_content.dataset}, startsAnew));
}

void Document::apply(const Content& content, bool startsAnew) {
    const Content before = std::exchange(m_content, content);
    m_content.design.pace = before.design.pace;
    m_content.run = before.run;
    emit edited(before.design, startsAnew, content.run);
}

void Document::save(const Path& file) {
    saveDesign(design(), file);
    m_file = file;
    m_undoStack.setClean();
}

} // namespace epochscope::studio
