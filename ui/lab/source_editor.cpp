#include "lab/source_editor.h"

#include "common/theme.h"
#include "common/view_card.h"

#include <QFontDatabase>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace epochscope::ui {
namespace {

class Colouring : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        static const QRegularExpression parts(
            R"((//.*)|\b(kernel|global|local|barrier|get_\w+)\b|\b(const|for|if|else|while|void|int|float\d*)\b)");
        const std::array colors{theme().muted, theme().negative, theme().positive};
        for (const QRegularExpressionMatch& match : parts.globalMatch(line)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colors.at(match.lastCapturedIndex() - 1));
        }
    }
};

} // namespace

SourceEditor::SourceEditor() {
    setObjectName("source");
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(scaledFont(0.82).pointSizeF());
    setFont(fixed);
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    (new Colouring(this))->setDocument(document());
    connect(document(), &QTextDocument::contentsChange, this, [this] { m_errors.clear(); });
}

void SourceEditor::showErrors(const std::map<int, std::string>& errors) {
    m_errors = errors;
    if (!errors.empty()) {
        const QTextBlock first = document()->findBlockByNumber(errors.begin()->first - 1);
        setTextCursor(QTextCursor(first.isValid() ? first : document()->lastBlock()));
    }
    viewport()->update();
}

void SourceEditor::paintEvent(QPaintEvent* event) {
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    for (const auto& [line, error] : m_errors) {
        const QTextBlock block = document()->findBlockByNumber(line - 1);
        if (!block.isValid()) {
            continue;
        }
        QRectF row = blockBoundingGeometry(block).translated(contentOffset());
        row.setRight(viewport()->width());
        painter.fillRect(row, withAlpha(theme().danger, 0.16));
        row.setLeft(row.left() + fontMetrics().horizontalAdvance(block.text() + "   "));
        paintLabel(painter, row, Qt::AlignLeft, QString::fromStdString(error), theme().danger);
    }
}

void SourceEditor::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (auto* colouring = findChild<QSyntaxHighlighter*>();
        colouring != nullptr && event->type() == QEvent::PaletteChange) {
        colouring->rehighlight();
    }
}

} // namespace epochscope::ui
