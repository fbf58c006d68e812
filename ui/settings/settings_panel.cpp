#include "settings/settings_panel.h"

#include "common/number_text.h"
#include "common/theme.h"
#include "samples/drawn.h"
#include "settings/augmentation_preview.h"
#include "workflow/data_loading.h"

#include <QEvent>
#include <QListView>

namespace epochscope::ui {

SettingsPanel::SettingsPanel(studio::Studio& studio, bool presents) : m_studio(studio), m_presents(presents) {
    auto* page = new QWidget;
    page->setObjectName("page");
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(space::normal);
    column->addWidget(createDataCard());
    column->addWidget(createTrainingCard(), 1);
    column->addWidget(createAugmentationCard());
    setWidget(page);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    connect(&studio, &studio::Studio::datasetChanged, this, &SettingsPanel::showData);
    connect(&studio, &studio::Studio::refused, this, &SettingsPanel::showData);
    connect(&studio, &studio::Studio::refused, this, &SettingsPanel::showTraining);
    connect(&studio, &studio::Studio::designChanged, this, &SettingsPanel::showTraining);
    connect(&studio, &studio::Studio::devicesChanged, this, &SettingsPanel::showPrecision);
    for (const SettingsForm* form : {m_data, m_training, m_augmentation}) {
        connect(&studio, &studio::Studio::opened, form, &SettingsForm::clearMistake);
    }
}

bool SettingsPanel::eventFilter(QObject* watched, QEvent* event) {
    // A scroll area watches its page, but does not pass on that the page wants another size.
    if (event->type() == QEvent::LayoutRequest) {
        updateGeometry();
    }
    return QScrollArea::eventFilter(watched, event);
}

Card* SettingsPanel::createDataCard() {
    m_data->addSettings<DataSettings>([this] { return DataSettings(m_studio.design().data); },
                                      std::bind_front(&SettingsPanel::changeData, this));
    m_data->addField("targets", tr("Target"),
                     tr("The column that the network learns to predict. Review shows which are its inputs."),
                     m_target);
    connect(m_target, &QComboBox::activated, this, [this](int column) {
        DataSource source = m_studio.design().data;
        source.targets = {m_studio.dataset()->survey.keyOf(column)};
        source.task = Task::Automatic;
        m_data->clearMistake();
        m_studio.changeData(tr("Change Target"), source);
    });
    qobject_cast<QAbstractSpinBox*>(m_data->editor("image-size"))->setSpecialValueText(tr("automatic"));
    m_summary->setWordWrap(true);
    m_summary->setFont(smallFont());

    Card* card = m_dataCard;
    m_review->setObjectName("review");
    m_review->setFont(smallFont());
    m_review->setToolTip(plainTip(tr("See what was read, the notes on it, and change any guess. (Ctrl+D)")));
    connect(m_review, &QToolButton::clicked, this, &SettingsPanel::reviewWanted);
    card->header().addStretch();
    card->header().addWidget(m_review);
    card->body().addWidget(m_data);
    card->body().addWidget(m_summary);
    return card;
}

void SettingsPanel::addTrainingFields(SettingsForm& form, const QList<QStringList>& rows) {
    form.addSettings<TrainingSettings>([this] { return m_studio.design().training; },
                                       std::bind_front(&studio::Studio::changeTraining, &m_studio), rows);
}

Card* SettingsPanel::createTrainingCard() {
    addTrainingFields(*m_training, {{"rate", "schedule"},
                                    {"optimizer", "momentum"},
                                    {"batch", "epochs"},
                                    {"l1", "l2"},
                                    {"loss"},
                                    {"keep", "class-weights"},
                                    {"init", "seed"},
                                    {"clip", "precision"}});
    Card* card = m_trainingCard;
    card->body().addWidget(m_training);
    card->body().addStretch();
    return card;
}

Card* SettingsPanel::createAugmentationCard() {
    addTrainingFields(*m_augmentation, {{"shift", "rotation"}, {"flip", "erase"}});
    m_augmentationCard->body().addWidget(m_augmentation);
    m_augmentationCard->body().addSpacing(space::tight);
    m_augmentationCard->body().addWidget(new AugmentationPreview(m_studio));
    m_augmentationCard->hide();
    return m_augmentationCard;
}

void SettingsPanel::changeData(const QString& editName, const DataSettings& settings) {
    DataSource source = m_studio.design().data;
    if (settings.source == Source::File && source.source != Source::File) {
        showData();
        emit fileWanted();
        return;
    }
    if (settings.source == source.source) {
        static_cast<DataSettings&>(source) = settings;
    } else {
        source = {{.source = settings.source,
                   .samples = settings.samples,
                   .noise = settings.noise,
                   .validation = settings.validation,
                   .dataSeed = settings.dataSeed},
                  {},
                  {}};
        source.points = isDrawn(source.source) ? firstPoints(source.source) : source.points;
    }
    m_studio.changeData(editName, source);
}

void SettingsPanel::restrictFields() {
    const bool hasImages = m_studio.dataset()->encoding.inputShape().isImage();
    for (const auto& [form, card] : {std::pair(m_data, m_dataCard),
                                     {m_training, m_trainingCard},
                                     {m_augmentation, m_augmentationCard}}) {
        form->restrict([this](const std::string& key) {
            static const std::set<std::string> presented{"source",    "noise", "rate",
                                                         "optimizer", "batch", "l2"};
            return m_presents && !m_studio.design().lesson && !presented.contains(key)
                       ? Access::Hidden
                       : m_studio.accessTo(key);
        });
        card->setVisible(form->hasFields() && (form != m_augmentation || hasImages));
    }
    setMaximumHeight(m_studio.design().lesson ? fontMetrics().height() * 19 : QWIDGETSIZE_MAX);
}

void SettingsPanel::showData() {
    if (!m_studio.dataset()) {
        return;
    }
    const Dataset& dataset = *m_studio.dataset();
    const Encoding& encoding = dataset.encoding;
    const DataSource& source = m_studio.design().data;
    const QStringList particular =
        encoding.imageShape.empty() ? QStringList{"targets", "task"} : QStringList{"image-size", "task"};
    QList<QStringList> rows{{"source"},
                            isGenerated(source.source) ? QStringList{"samples", "noise"} : particular,
                            {"validation", "data-seed"}};
    if (isDrawn(source.source)) {
        rows[1] = QStringList{"scaling"};
    }
    m_data->arrange(rows);
    restrictFields();
    m_data->display<DataSettings>(source);
    qobject_cast<QListView*>(qobject_cast<QComboBox*>(m_data->editor("source"))->view())
        ->setRowHidden(static_cast<int>(Source::Table), source.source != Source::Table);
    qobject_cast<QComboBox*>(m_data->editor("source"))
        ->setItemText(static_cast<int>(Source::File), source.source == Source::File
                                                          ? QString::fromStdString(dataName(source))
                                                          : tr("Open a file…"));

    m_target->clear();
    for (const ColumnFacts& column : dataset.survey.columns) {
        m_target->addItem(QString::fromStdString(column.name));
    }
    m_target->setPlaceholderText(tr("%1 columns").arg(encoding.targets.size()));
    m_target->setCurrentIndex(encoding.targets.size() == 1 ? static_cast<int>(encoding.targets[0].position)
                                                           : -1);

    const auto remarks =
        std::ranges::count_if(dataset.survey.columns,
                              [](const ColumnFacts& column) { return !column.remark.empty(); }) +
        std::ssize(dataset.notes);
    m_summary->setText(partsText(dataset));
    m_review->setText(remarks == 0 ? tr("Review") : tr("Review (%1)").arg(remarks));
    m_review->setVisible(isStoredApart(source.source) && !m_studio.design().lesson && !m_presents);
}

void SettingsPanel::showTraining() {
    if (!m_studio.dataset()) {
        return;
    }
    const TrainingSettings& settings = m_studio.design().training;
    m_training->display(settings);
    m_augmentation->display(settings);
    m_training->setUsable("momentum", settings.optimizer != Optimizer::RmsProp);
    m_training->setUsable("class-weights", m_studio.dataset()->encoding.classifies());
    showPrecision();
}

void SettingsPanel::showPrecision() {
    const auto device = m_studio.deviceIndex();
    const bool hasChoice = device && m_studio.devices()[*device].hasTensorCores;
    auto* box = qobject_cast<QComboBox*>(m_training->editor("precision"));
    m_training->setUsable("precision", hasChoice);
    box->setCurrentIndex(
        static_cast<int>(hasChoice ? m_studio.design().training.precision : Precision::Fp32));
}

bool SettingsPanel::showMistake(const QString& key, const QString& message) {
    return m_data->showMistake(key, message) || m_training->showMistake(key, message);
}

} // namespace epochscope::ui
