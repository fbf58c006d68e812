#include "common/number_text.h"
#include "common/theme.h"
#include "runs/runs_cards.h"
#include "studio/experiments.h"

#include <QHeaderView>
#include <QPushButton>
#include <QScrollBar>
#include <QTreeWidget>

namespace epochscope::ui {
namespace {

constexpr int sortRole = Qt::UserRole;

/// A setting's name as the panels have it, or with a value that value's.
QString labelOf(const std::string& key, const std::optional<std::string>& value = {}) {
    const auto setting = std::ranges::find(variableSettings(), key, &SettingInfo::key);
    const bool isKnown = setting != variableSettings().end();
    if (!value) {
        return isKnown ? translated(setting->label)
                       : QString::fromStdString(key).replace(0, 1, QChar(key.front()).toUpper());
    }
    const Choices choices = isKnown ? setting->choices : Choices();
    const auto choice = std::ranges::find(choices, *value, &Choice::name);
    return choice != choices.end() ? translated(choice->label) : QString::fromStdString(*value);
}

/// A contender, or one of its runs. Numbers sort as numbers.
class RunItem : public QTreeWidgetItem {
public:
    RunItem(const Contender& ofContender, const RunSummary& ofRun) : contender(ofContender), run(ofRun) {}

    void add(const QString& words, std::optional<double> number = {}) {
        const int column = columnCount();
        bool isNumber = false;
        const double spelt = words.toDouble(&isNumber);
        setText(column, words);
        setToolTip(column, words.size() > 16 ? plainTip(words) : QString());
        setData(column, sortRole, number.value_or(isNumber ? spelt : HUGE_VAL));
    }

    bool operator<(const QTreeWidgetItem& other) const override {
        const int column = treeWidget()->sortColumn();
        return std::pair(data(column, sortRole).toDouble(), text(column)) <
               std::pair(other.data(column, sortRole).toDouble(), other.text(column));
    }

    const Contender& contender;
    const RunSummary& run; ///< For a contender, its best.
};

class RunsCard : public Card {
    Q_DECLARE_TR_FUNCTIONS(RunsCard)

public:
    explicit RunsCard(studio::Studio& studio)
        : Card(translated(describe(View::Runs).label)), m_studio(studio),
          m_experiments(studio.experiments()) {
        header().setSpacing(space::tight);
        header().addStretch(1);
        m_open =
            addButton("openRun", tr("Open"),
                      tr("Make the chosen run the current one, to look into it or to go on with it. (Enter)"),
                      [this] { open(m_table->currentItem()); });
        m_resume = addButton("resumeSweep", tr("Finish sweep"),
                             tr("Train what is left of the sweep that was stopped."),
                             [this] { m_experiments.resumeSweep(); });
        addButton("findRate", tr("Find a rate"),
                  tr("Train briefly at twelve rates, and see where the error falls furthest."),
                  [this] { m_experiments.findRate(); });
        addButton("sweep", tr("Sweep…"),
                  tr("Repeat this design over seeds or folds, or with other settings."),
                  [this] { askToSweep(m_studio, this); })
            ->setProperty("primary", true);

        m_table->setObjectName("runs");
        m_table->setAccessibleName(accessibleName());
        m_table->setUniformRowHeights(true);
        m_table->setExpandsOnDoubleClick(false);
        m_table->setIndentation(fontMetrics().height());
        m_table->setSortingEnabled(true);
        m_table->header()->setSectionsMovable(false);
        m_table->header()->setMaximumSectionSize(fontMetrics().height() * 14);
        m_table->header()->setDefaultSectionSize(space::wide);
        m_table->setColumnCount(2);
        m_table->sortByColumn(1, Qt::AscendingOrder);
        m_verdict->setObjectName("verdict");
        m_verdict->setWordWrap(true);
        m_verdict->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        body().setSpacing(space::normal);
        body().addWidget(m_table, 1);
        body().addWidget(m_verdict);

        connect(&m_experiments, &studio::Experiments::changed, this, &RunsCard::display,
                Qt::QueuedConnection);
        connect(&m_experiments.job(), &studio::BackgroundJob::busyChanged, this, &RunsCard::showButtons);
        connect(&studio, &studio::Studio::runChanged, this, &RunsCard::markCurrent);
        connect(m_table, &QTreeWidget::itemActivated, this, &RunsCard::open);
        connect(m_table, &QTreeWidget::currentItemChanged, this, &RunsCard::showButtons);
        connect(m_table, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
            if (item->parent() == nullptr) {
                m_experiments.setDrawn(static_cast<RunItem*>(item)->contender,
                                       item->checkState(0) == Qt::Checked);
            }
        });
    }

private:
    void showEvent(QShowEvent*) override { m_experiments.setWatched(this, true); }
    void hideEvent(QHideEvent*) override { m_experiments.setWatched(this, false); }

    QPushButton* addButton(const char* name, const QString& text, const QString& help,
                           const std::function<void()>& command) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        explain(button, text, help);
        header().addWidget(button);
        connect(button, &QPushButton::clicked, this, command);
        return button;
    }

    void showButtons() {
        for (auto* button : findChildren<QPushButton*>()) {
            button->setEnabled(button == m_open ? m_table->currentItem() != nullptr
                                                : !m_experiments.job().isBusy());
        }
        m_resume->setVisible(!m_experiments.job().isBusy() && m_experiments.unfinishedSweep() > 0);
    }

    void open(QTreeWidgetItem* item) { m_studio.openRun(static_cast<RunItem*>(item)->run); }

    static void addEnd(RunItem& item) {
        const RunSummary& run = item.run;
        const double epochs =
            static_cast<double>(run.history.points.empty() ? 0 : run.history.points.back().step) /
            static_cast<double>(run.facts.stepsInEpoch);
        item.add(tr("%1 epochs").arg(valueText(epochs, 4)), epochs);
        item.add(tr("%1 s").arg(valueText(run.bookmark.seconds, 2)), run.bookmark.seconds);
    }

    [[nodiscard]] RunItem* itemOf(const Contender& contender, std::size_t rank) const {
        const RunSummary& best = contender.best();
        const auto textOf = [&](double score) {
            return best.facts.classifies ? percentText(score) : valueText(score, 4);
        };
        auto* item = new RunItem(contender, best);
        const std::int64_t first = contender.runs.front()->number;
        item->add(contender.runs.size() == 1 ? tr("Run %1").arg(first)
                                             : tr("%1 runs").arg(contender.runs.size()),
                  first);
        const auto& score = contender.score;
        item->add(score ? textOf(score->median) : "–", rank);
        const bool hasSpread = score && contender.counted.size() > 1;
        item->add(hasSpread ? textOf(score->low) + " – " + textOf(score->high) : QString(),
                  hasSpread ? score->high - score->low : HUGE_VAL);
        item->add(QString::fromStdString(contender.troubles()));
        for (const std::string& key : m_list->comparison.keys()) {
            item->add(labelOf(key, contender.settings.at(key)));
        }
        addEnd(*item);
        const auto color = m_experiments.colorOf(contender);
        item->setCheckState(0, color ? Qt::Checked : Qt::Unchecked);
        item->setToolTip(0, plainTip(tr("Tick it to draw its validation curve on the charts.")));
        QPixmap swatch(space::loose, space::loose);
        swatch.fill(color ? theme().runColor(*color) : QColor(Qt::transparent));
        item->setData(0, Qt::DecorationRole, swatch);

        for (const RunSummary* run :
             contender.runs.size() > 1 ? contender.runs : std::vector<const RunSummary*>()) {
            auto* own = new RunItem(contender, *run);
            const auto figure = scoreOf(*run);
            own->add(tr("Run %1").arg(run->number), run->number);
            own->add(figure ? textOf(*figure) : "–",
                     figure ? *figure * (run->facts.classifies ? -1 : 1) : HUGE_VAL);
            own->add(run->design.data.folds > 0
                         ? tr("fold %1, seed %2").arg(run->design.data.fold).arg(run->design.training.seed)
                         : tr("seed %1").arg(run->design.training.seed));
            own->add(run->facts.status == RunStatus::Finished
                         ? QString()
                         : translated(describe(run->facts.status).label));
            for (std::size_t i = 0; i < m_list->comparison.keys().size(); ++i) {
                own->add({});
            }
            addEnd(*own);
            item->addChild(own);
        }
        return item;
    }

    /// Builds the table anew, and keeps what was open, chosen and in sight.
    void display() {
        const auto keyOf = [](const QTreeWidgetItem* item) {
            return std::pair(item->parent() == nullptr, item->data(0, sortRole).toDouble());
        };
        std::set<std::pair<bool, double>> expanded;
        for (QTreeWidgetItemIterator item(m_table, QTreeWidgetItemIterator::HasChildren); *item != nullptr;
             ++item) {
            if ((*item)->isExpanded()) {
                expanded.insert(keyOf(*item));
            }
        }
        const auto chosen =
            m_table->currentItem() != nullptr ? keyOf(m_table->currentItem()) : std::pair(false, 0.0);
        const int scrolled = m_table->verticalScrollBar()->value();
        const QSignalBlocker quiet(m_table);
        m_table->clear();
        m_list = m_experiments.list();

        QStringList names{tr("Runs"), tr("Validation"), tr("Spread"), tr("State")};
        for (const std::string& key : m_list->comparison.keys()) {
            names << labelOf(key);
        }
        names << tr("Trained") << tr("Time");
        m_table->setColumnCount(static_cast<int>(names.size()));
        m_table->setHeaderLabels(names);
        QList<QTreeWidgetItem*> items;
        for (const Contender& contender : m_list->comparison.contenders()) {
            items << itemOf(contender, items.size());
        }
        m_table->addTopLevelItems(items);
        for (QTreeWidgetItemIterator item(m_table); *item != nullptr; ++item) {
            (*item)->setExpanded(expanded.contains(keyOf(*item)));
            if (keyOf(*item) == chosen) {
                m_table->setCurrentItem(*item);
            }
        }
        m_table->setColumnHidden(2, std::ranges::all_of(items, [](const QTreeWidgetItem* item) {
                                     return item->childCount() == 0;
                                 }));
        m_table->setColumnHidden(3, std::ranges::all_of(items, [](const QTreeWidgetItem* item) {
                                     return item->text(3).isEmpty();
                                 }));
        m_marked = -1;
        markCurrent();
        m_table->header()->resizeSections(QHeaderView::ResizeToContents);
        m_table->verticalScrollBar()->setValue(scrolled);
        m_verdict->setText(m_list->runs.empty() ? tr("Each run that you train is kept here. Change something "
                                                     "and train again, or start a sweep.")
                                                : QString::fromStdString(m_list->comparison.verdict()));
        showButtons();
    }

    void markCurrent() {
        if (std::exchange(m_marked, m_studio.snapshot().number) == m_marked) {
            return;
        }
        const QSignalBlocker quiet(m_table);
        for (QTreeWidgetItemIterator found(m_table); *found != nullptr; ++found) {
            auto* item = static_cast<RunItem*>(*found);
            const bool isCurrent =
                item->parent() != nullptr
                    ? item->run.number == m_marked
                    : std::ranges::count(item->contender.runs, m_marked, &RunSummary::number) > 0;
            item->setData(0, Qt::ForegroundRole, isCurrent ? QVariant(theme().accent) : QVariant());
        }
    }

    studio::Studio& m_studio;
    studio::Experiments& m_experiments;
    std::shared_ptr<const studio::RunList> m_list; ///< The items point into it.
    std::int64_t m_marked = -1;
    QTreeWidget* m_table = new QTreeWidget;
    QLabel* m_verdict = plainLabel();
    QPushButton* m_open = nullptr;
    QPushButton* m_resume = nullptr;
};

} // namespace

Card* runsCard(studio::Studio& studio) {
    return new RunsCard(studio);
}

} // namespace epochscope::ui
