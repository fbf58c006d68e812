#include "import/import_page.h"

#include "common/number_text.h"
#include "common/theme.h"
#include "import/class_view.h"
#include "workflow/data_loading.h"

#include <QAbstractSpinBox>

namespace epochscope::ui {

ImportPage::ImportPage(studio::Studio& studio) : m_studio(studio), m_columns(new ColumnView(studio)) {
    setObjectName("import");
    m_title->setFont(scaledFont(1.4, QFont::DemiBold));
    m_goal->setObjectName("goal");
    auto* design = new QPushButton(tr("See the network"));
    design->setObjectName("seeNetwork");
    design->setToolTip(plainTip(
        tr("Go on to the network that was chosen for this data, without training it yet. (Ctrl+D)")));
    auto* train = new QPushButton(icon("play", &Theme::onAccent), tr("Train"));
    train->setObjectName("primary");
    train->setToolTip(plainTip(tr("Train the network that was chosen for this data.")));
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(m_title);
    words->addWidget(m_goal);
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(space::loose, space::tight, 0, space::tight);
    heading->addLayout(words, 1);
    heading->addWidget(design);
    heading->addWidget(train);

    m_classes->setContent(new ClassView(studio));
    m_classes->setFocusPolicy(Qt::StrongFocus);
    m_classes->setAccessibleName(m_classes->widget()->accessibleName());
    auto* content = new Card(tr("What was read"));
    content->body().addWidget(m_columns, 1);
    content->body().addWidget(m_classes, 1);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(space::normal, space::normal, space::normal, 0);
    grid->setSpacing(space::normal);
    grid->addLayout(heading, 0, 0, 1, 2);
    grid->addWidget(content, 1, 0);
    grid->addWidget(createSide(), 1, 1);
    grid->setColumnStretch(0, 1);
    setFocusProxy(train);

    connect(design, &QPushButton::clicked, this, &ImportPage::accepted);
    connect(train, &QPushButton::clicked, this, [this] {
        emit accepted();
        m_studio.setTraining(true);
    });
    connect(&studio, &studio::Studio::datasetChanged, this, &ImportPage::display);
    connect(&studio, &studio::Studio::refused, this, &ImportPage::display);
}

QWidget* ImportPage::createSide() {
    m_settings->addSettings<DataSettings>([this] { return DataSettings(m_studio.design().data); },
                                          [this](const QString& editName, const DataSettings& settings) {
                                              DataSource source = m_studio.design().data;
                                              static_cast<DataSettings&>(source) = settings;
                                              m_studio.changeData(editName, source);
                                          });
    for (const char* key : {"image-size", "bins"}) {
        qobject_cast<QAbstractSpinBox*>(m_settings->editor(key))->setSpecialValueText(tr("automatic"));
    }
    m_notes->setObjectName("notes");
    m_notes->setWordWrap(true);
    m_notes->setFont(smallFont());
    m_notes->setAlignment(Qt::AlignTop);
    m_notes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_useGroups->setObjectName("useGroups");
    connect(m_useGroups, &QPushButton::clicked, this, [this] {
        DataSource source = m_studio.design().data;
        for (const std::size_t column : m_studio.dataset()->survey.configuration) {
            source.groups.push_back(m_studio.dataset()->survey.keyOf(column));
        }
        m_studio.changeData(tr("Split by Groups"), source);
    });

    auto* card = new Card(tr("How it is used"));
    card->setFixedWidth(fontMetrics().height() * 19);
    card->body().addWidget(m_settings);
    card->body().addSpacing(space::normal);
    card->body().addWidget(m_useGroups);
    card->body().addWidget(m_notes, 1);
    return card;
}

QString ImportPage::goalText() const {
    const Dataset& dataset = *m_studio.dataset();
    const Encoding& encoding = dataset.encoding;
    QStringList targets;
    for (const Feature& target : encoding.targets) {
        targets << QString::fromStdString(target.name).simplified();
    }
    const QString kind = encoding.classifies()
                             ? tr("one of %1 classes").arg(countText(encoding.classes.size()))
                             : (targets.size() > 1 ? tr("each a number") : tr("a number"));
    if (encoding.replicates) {
        return tr("%1 samples. The network will squeeze the %2 values of each, and restore them.")
            .arg(countText(dataset.survey.rows), countText(encoding.targets.size()));
    }
    if (!encoding.imageShape.empty()) {
        return tr("%1 images of %2. The network will predict %3.")
            .arg(countText(dataset.survey.rows), QString::fromStdString(encoding.inputShape().text()), kind);
    }
    return tr("%1 rows. The network will predict %2, %3, from %4 of the %5 columns.")
        .arg(countText(dataset.survey.rows), targets.join(", "), kind, countText(encoding.inputs.size()),
             countText(encoding.tableColumns));
}

void ImportPage::display() {
    if (!m_studio.dataset()) {
        return;
    }
    const Dataset& dataset = *m_studio.dataset();
    const DataSource& source = m_studio.design().data;
    const bool isTable = dataset.encoding.imageShape.empty();
    m_title->setText(QString::fromStdString(dataName(source)));
    m_goal->setText(goalText());
    m_columns->setVisible(isTable);
    m_classes->setVisible(!isTable);
    QList<QStringList> rows{{"task", "split"}, {"validation", "data-seed"}, {"window", "bins"}};
    if (!isTable) {
        rows = {{"task"}, {"image-size", "colour"}, {"validation", "data-seed"}};
    } else if (QString suffix = qString(source.file.extension()).toLower();
               suffix.startsWith(".xls") || suffix == ".ods") {
        rows << QStringList{"sheet"};
    }
    m_settings->arrange(rows << QStringList{"scaling"});
    m_settings->display<DataSettings>(source);

    QStringList notes{partsText(dataset)};
    for (const std::string& note : dataset.notes) {
        notes << QString::fromStdString(note);
    }
    m_notes->setText(notes.join("\n\n"));
    m_useGroups->setVisible(!dataset.survey.configuration.empty());
}

} // namespace epochscope::ui
