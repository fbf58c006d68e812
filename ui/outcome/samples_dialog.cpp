#include "outcome/samples_dialog.h"

#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QListWidget>
#include <QTableWidget>

namespace epochscope::ui {
namespace {

QWidget* samplePictures(const Dataset& dataset, const std::vector<Mistake>& samples) {
    auto* list = new QListWidget;
    const int side = 4 * list->fontMetrics().height();
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setResizeMode(QListView::Adjust);
    list->setIconSize({side, side});
    list->setSpacing(space::tight);
    list->setFont(smallFont());
    for (const Mistake& sample : samples) {
        const QImage image = sampleImage(*dataset.samples, dataset.encoding.imageShape, sample.row);
        auto* item = new QListWidgetItem(
            QPixmap::fromImage(image.scaled(side, side, Qt::KeepAspectRatio, Qt::SmoothTransformation)),
            percentText(100 * sample.sureness), list);
        item->setToolTip(QObject::tr("Sample %1").arg(countText(sample.row + 1)));
    }
    return list;
}

QWidget* sampleRows(const Dataset& dataset, const std::vector<Mistake>& samples) {
    constexpr std::size_t mostColumns = 100;
    const std::size_t columns =
        dataset.encoding.imageShape.empty() ? std::min(dataset.encoding.inputs.size(), mostColumns) : 0;
    auto* table = new QTableWidget(static_cast<int>(samples.size()), static_cast<int>(columns) + 2);
    QStringList names{QObject::tr("sample"), QObject::tr("how sure")};
    for (const Feature& input : std::span(dataset.encoding.inputs).first(columns)) {
        names << QString::fromStdString(input.name).simplified();
    }
    table->setHorizontalHeaderLabels(names);
    for (int row = 0; const Mistake& sample : samples) {
        QStringList cells{countText(sample.row + 1), percentText(100 * sample.sureness)};
        std::ranges::transform(columns > 0 ? studio::inputTextsOf(dataset, sample.row)
                                           : std::vector<std::string>(),
                               std::back_inserter(cells), QString::fromStdString);
        for (int column = 0; column < names.size(); ++column) {
            table->setItem(row, column, new QTableWidgetItem(cells[column]));
            table->item(row, column)->setTextAlignment(Qt::AlignCenter);
        }
        ++row;
    }
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setTabKeyNavigation(false);
    table->setShowGrid(false);
    table->verticalHeader()->hide();
    table->resizeColumnsToContents();
    return table;
}

} // namespace

void showSamples(const studio::Studio& studio, std::vector<Mistake> samples, QWidget* parent) {
    constexpr std::size_t mostShown = 300;
    const Dataset& dataset = *studio.dataset();
    const auto nameOf = [&](unsigned label) {
        return className(studio.design().data, dataset.encoding, label);
    };
    const Mistake first = samples.front();
    const QString title =
        first.truth == first.answer
            ? QObject::tr("%1, rightly found").arg(nameOf(first.truth))
            : QObject::tr("%1, taken for %2").arg(nameOf(first.truth), nameOf(first.answer));
    const QString count =
        samples.size() > mostShown
            ? QObject::tr("The surest %1 of %2 samples.").arg(countText(mostShown), countText(samples.size()))
            : QObject::tr("Samples: %1, the surest first.").arg(countText(samples.size()));
    std::ranges::stable_sort(samples, std::greater{}, &Mistake::sureness);
    samples.resize(std::min(samples.size(), mostShown));

    auto* dialog = new QDialog(parent);
    dialog->setObjectName("samplesOfCell");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    QWidget* content = sampleImage(*dataset.samples, dataset.encoding.imageShape, first.row).isNull()
                           ? sampleRows(dataset, samples)
                           : samplePictures(dataset, samples);
    content->setObjectName("numbers");
    content->setAccessibleName(title);
    auto* card = new Card(title);
    card->header().addStretch(1);
    card->header().addWidget(plainLabel(count, "muted"));
    card->body().addWidget(content, 1);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(card, 1);
    column->addWidget(buttons);
    dialog->resize(QSize(44, 26) * dialog->fontMetrics().height());
    dialog->show();
}

} // namespace epochscope::ui
