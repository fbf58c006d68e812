#include "predict/predict_dialog.h"

#include "common/data_painting.h"
#include "common/file_dialogs.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "workflow/data_loading.h"
#include "workflow/prediction.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>

#include <sstream>

namespace epochscope::ui {
namespace {

/// The mean, with the digits that its spread makes worth showing.
QString typicalValue(const Dataset& dataset, const Feature& input) {
    if (studio::isWhole(dataset, input)) {
        return QString::number(std::round(input.mean), 'g', 15);
    }
    const double digits = 3 + std::log10(std::max(std::abs(input.mean) / input.deviation, 1.0));
    return QString::number(input.mean, 'g', static_cast<int>(std::min(digits, 15.0)));
}

} // namespace

PredictDialog::PredictDialog(studio::Studio& studio, QWidget* parent) : QDialog(parent), m_studio(studio) {
    setObjectName("predict");
    setWindowTitle(tr("Predict"));
    setAcceptDrops(true);
    m_remarksArea->setContent(m_remarks);
    m_remarks->setAlignment(Qt::AlignBottom);
    m_remarks->setObjectName("remarks");
    m_remarks->setWordWrap(true);
    m_remarks->setFont(smallFont());
    auto* open = new QPushButton(icon("file"), tr("Predict a file…"));
    open->setToolTip(plainTip(tr(
        "A table with the same columns, or an image. You can also drop one here, or a folder of images.")));
    for (QPushButton* button : {open, m_openFolder, m_save}) {
        button->setAutoDefault(false);
    }

    auto* question = new Card(tr("A case"));
    question->body().addWidget(m_form, 1);
    question->body().addWidget(open);
    question->body().addWidget(m_openFolder);
    auto* answer = new Card(tr("What the network says"));
    answer->body().addWidget(m_answer, 2);
    answer->body().addWidget(m_remarksArea, 1);
    answer->body().addWidget(m_save);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(space::normal, space::normal, space::normal, space::normal);
    row->setSpacing(space::normal);
    row->addWidget(question, 1);
    row->addWidget(answer, 1);
    resize(fontMetrics().height() * 52, fontMetrics().height() * 32);

    connect(open, &QPushButton::clicked, this,
            [this] { predictFile(askOpenFile(this, tr("Predict a file"))); });
    connect(m_openFolder, &QPushButton::clicked, this, [this] { predictFile(askOpenFolder(this)); });
    connect(m_save, &QPushButton::clicked, this, [this] {
        saveAs(askSaveFile(this, tr("Save the predictions"), tr("predictions"), "csv", tr("CSV files")));
    });
    connect(&studio, &studio::Studio::predictionFailed, this, [this](const studio::Refusal& refusal) {
        m_answer->clear();
        m_save->hide();
        say({refusal.message}, true);
    });
    connect(&studio, &studio::Studio::datasetChanged, this, &QDialog::hide);
    connect(&studio, &studio::Studio::hopfieldChanged, this, &QDialog::hide);
}

void PredictDialog::showEvent(QShowEvent*) {
    if (std::exchange(m_fieldsOf, m_studio.dataset()) != m_studio.dataset()) {
        createFields();
    }
    predictTyped();
}

void PredictDialog::createFields() {
    constexpr std::size_t mostFields = 200;
    const Encoding& encoding = m_fieldsOf->encoding;
    m_texts.clear();
    m_openFolder->setVisible(!encoding.imageShape.empty());
    m_answer->clear();
    m_save->hide();
    say({}, false);
    if (!encoding.imageShape.empty() || encoding.inputs.size() > mostFields) {
        QLabel* hint =
            plainLabel(encoding.imageShape.empty() ? tr("Drop a table here.")
                                                   : tr("Drop an image here,\nor a folder of them."),
                       "muted");
        hint->setAlignment(Qt::AlignCenter);
        m_form->setContent(hint);
        return;
    }
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    form->setContentsMargins({});
    for (const Feature& input : encoding.inputs) {
        const QString name = QString::fromStdString(input.name).simplified();
        QWidget* editor = nullptr;
        if (input.categories.empty()) {
            auto* field = new QLineEdit(input.type == ColumnType::Number ? typicalValue(*m_fieldsOf, input)
                                                                         : QString());
            field->setPlaceholderText(input.type == ColumnType::Date ? tr("like 2024-12-31 or 18:30")
                                                                     : tr("unknown"));
            connect(field, &QLineEdit::textEdited, this, &PredictDialog::predictTyped);
            m_texts.emplace_back([field] { return field->text(); });
            editor = field;
        } else {
            auto* box = new ChoiceBox;
            for (const std::string& category : input.categories) {
                box->addItem(QString::fromStdString(category), QString::fromStdString(category));
            }
            box->addItem(tr("unknown"));
            connect(box, &QComboBox::activated, this, &PredictDialog::predictTyped);
            m_texts.emplace_back([box] { return box->currentData().toString(); });
            editor = box;
        }
        editor->setObjectName("case " + name);
        editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        explain(editor, name, tr("It starts at the training data's mean or commonest value."));
        form->addRow(plainLabel(fontMetrics().elidedText(name, Qt::ElideRight, fontMetrics().height() * 11)),
                     editor);
    }
    m_form->setContent(fields);
}

void PredictDialog::predictTyped() {
    if (m_texts.empty()) {
        return;
    }
    std::vector<std::string> texts(m_texts.size());
    std::ranges::transform(m_texts, texts.begin(), [](const auto& text) { return text().toStdString(); });
    m_studio.predict(
        [texts](const Encoding& encoding, const Progress&) {
            return encode(typedCases(encoding, {texts}), encoding, Targets::Skipped);
        },
        [this](const studio::Prediction& prediction) { display(prediction, {}); });
}

void PredictDialog::predictFile(const QString& file) {
    if (file.isEmpty()) {
        return;
    }
    say({tr("Reading %1…").arg(QFileInfo(file).fileName())}, false);
    m_studio.predict(
        [path = toPath(file), source = m_studio.design().data](const Encoding& encoding,
                                                               const Progress& progress) {
            return loadSamples(path, source, encoding, Targets::Skipped, progress);
        },
        [this, file](const studio::Prediction& prediction) { display(prediction, file); });
}

void PredictDialog::display(const studio::Prediction& prediction, const QString& file) {
    QStringList lines;
    if (m_studio.snapshot().step == 0) {
        lines << tr("The network has not been trained yet, so this is a blind guess.");
    }
    const std::uint32_t rows = prediction.asked->samples.rows;
    const Encoding& encoding = prediction.trainedOn->encoding;
    m_answer->display(prediction, [&](std::size_t label) {
        const QString name = className(m_studio.design().data, encoding, label);
        bool isNumber = false;
        name.toDouble(&isNumber);
        return isNumber && encoding.imageShape.empty()
                   ? QString::fromStdString(encoding.targets.front().name).simplified() + ": " + name
                   : name;
    });
    if (rows > 1) {
        lines << (encoding.classifies() ? tr("How many of the %2 samples in %1 get each answer.")
                                        : tr("The range of the answers for the %2 samples in %1."))
                     .arg(QFileInfo(file).fileName(), countText(rows));
    }
    constexpr std::size_t mostRemarks = 4;
    for (const std::string& remark : std::span(prediction.asked->remarks)
                                         .first(std::min(prediction.asked->remarks.size(), mostRemarks))) {
        lines << QString::fromStdString(remark);
    }
    say(lines, false);
    m_ofFile = prediction;
    m_save->setVisible(!file.isEmpty());
}

void PredictDialog::say(const QStringList& lines, bool isProblem) {
    m_remarks->setText(lines.join("\n\n"));
    m_remarksArea->setVisible(!lines.isEmpty());
    setStyleFlag(m_remarks, "problem", isProblem);
}

void PredictDialog::saveAs(const QString& file) {
    if (file.isEmpty()) {
        return;
    }
    try {
        std::ostringstream csv;
        writePredictions(m_ofFile.trainedOn->encoding, m_ofFile.answers, m_ofFile.asked->samples.rows,
                         m_ofFile.asked->files, csv);
        writeFile(toPath(file), csv.view());
        say({tr("Saved as %1.").arg(QFileInfo(file).fileName())}, false);
    } catch (const std::exception& error) {
        say({error.what()}, true);
    }
}

void PredictDialog::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFile(*event).isEmpty());
}

void PredictDialog::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    predictFile(droppedFile(*event));
}

} // namespace epochscope::ui
