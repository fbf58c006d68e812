#include "common/number_text.h"
#include "common/theme.h"
#include "runs/runs_cards.h"
#include "settings/settings_form.h"
#include "studio/experiments.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>

namespace epochscope::ui {
namespace {

/// Values around the design's own, to start from.
QString valuesToSuggest(const SettingInfo& setting, const Design& design) {
    if (setting.key == std::string("layers")) {
        return "16 / 32,32 / 64,64";
    }
    QStringList values;
    for (const Choice& choice : setting.choices) {
        values << choice.name;
    }
    const Json json = designJson(design);
    const Json own = json["training"].value(setting.key, json["data"].value(setting.key, Json()));
    for (const double factor : own.is_number() ? std::vector{0.3, 1.0, 3.0} : std::vector<double>()) {
        const bool isWhole = setting.type == SettingInfo::Type::Whole;
        const double value =
            own == 0 ? (factor < 1 ? 0 : factor * (isWhole ? 1 : 0.001)) : factor * own.get<double>();
        values << QString::number(
            std::clamp(isWhole ? std::round(value) : value, setting.least, setting.most));
    }
    values.removeDuplicates();
    return values.join(", ");
}

class SweepDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(SweepDialog)

public:
    SweepDialog(studio::Studio& studio, QWidget* parent) : QDialog(parent), m_studio(studio) {
        setObjectName("sweepDialog");
        setWindowTitle(tr("Sweep"));
        setAttribute(Qt::WA_DeleteOnClose);
        m_plan.seeds = 5;
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        m_start = buttons->addButton(tr("Start"), QDialogButtonBox::AcceptRole);
        m_start->setObjectName("startSweep");
        m_start->setProperty("primary", true);
        m_count->setObjectName("sweepCount");
        m_count->setWordWrap(true);
        m_count->setMinimumHeight(2 * fontMetrics().height());
        auto* foot = new QHBoxLayout;
        foot->addWidget(m_count, 1);
        foot->addWidget(buttons);
        auto* column = new QVBoxLayout(this);
        column->addWidget(createVariations());
        column->addWidget(createRepeats());
        column->addLayout(foot);
        setMinimumWidth(fontMetrics().height() * 34);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(&studio, &studio::Studio::opened, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this] {
            commitTyping();
            if (check()) {
                m_studio.experiments().sweep(m_plan);
                accept();
            }
        });
        check();
    }

private:
    Card* createVariations() {
        auto* card = new Card(tr("What to vary"));
        for (auto& [setting, values] : m_rows) {
            const auto number = card->body().count();
            setting = new ChoiceBox;
            values = new QLineEdit;
            setting->setObjectName(QString("varied%1").arg(number));
            values->setObjectName(QString("values%1").arg(number));
            setting->addItem(tr("Nothing"));
            for (const SettingInfo& info : variableSettings()) {
                setting->addItem(translated(info.label));
            }
            explain(setting, tr("Setting to vary"), tr("Every other setting stays as it is now."));
            explain(values, tr("Values"),
                    tr("With commas between them; for layers, with slashes. To draw at random, a range such "
                       "as 0.0001..0.1 will do."));
            values->setEnabled(false);
            auto* row = new QHBoxLayout;
            row->addWidget(setting, 1);
            row->addWidget(values, 3);
            card->body().addLayout(row);
            connect(setting, &QComboBox::currentIndexChanged, this, [this, field = values](int index) {
                field->setEnabled(index > 0);
                field->setText(index > 0
                                   ? valuesToSuggest(variableSettings().at(index - 1), m_studio.design())
                                   : QString());
                check();
            });
            connect(values, &QLineEdit::textEdited, this, &SweepDialog::check);
        }
        card->body().setSpacing(space::normal);
        return card;
    }

    Card* createRepeats() {
        auto* form = new SettingsForm;
        form->addSettings<SweepPlan>([this] { return m_plan; },
                                     [this](const QString&, const SweepPlan& plan) {
                                         m_plan = plan;
                                         check();
                                     },
                                     {{"seeds", "folds"}, {"random"}});
        form->display(m_plan);
        m_stopsEarly->setObjectName("stopsEarly");
        m_stopsEarly->setToolTip(plainTip(tr("The worse half of the choices stops after a quarter of its "
                                             "epochs, and half of the rest after half.")));
        auto* card = new Card(tr("How often"));
        card->body().setSpacing(space::normal);
        card->body().addWidget(form);
        card->body().addWidget(m_stopsEarly);
        return card;
    }

    bool check() {
        m_plan.stopsEarly = m_stopsEarly->isChecked();
        m_plan.variations.clear();
        bool isSound = true;
        try {
            for (const auto& [setting, values] : m_rows) {
                if (setting->currentIndex() > 0) {
                    m_plan.variations.push_back(
                        parseVariation(variableSettings().at(setting->currentIndex() - 1).key,
                                       values->text().toStdString()));
                }
            }
            m_count->setText(tr("Runs in all: %1").arg(countText(m_plan.runCount())));
        } catch (const InputError& error) {
            m_count->setText(error.what());
            isSound = false;
        }
        setStyleFlag(m_count, "problem", !isSound);
        m_start->setEnabled(isSound);
        return isSound;
    }

    studio::Studio& m_studio;
    SweepPlan m_plan;
    std::array<std::pair<ChoiceBox*, QLineEdit*>, 3> m_rows{};
    QCheckBox* m_stopsEarly = new QCheckBox(tr("Stop poor runs early"));
    QLabel* m_count = plainLabel();
    QPushButton* m_start = nullptr;
};

} // namespace

void askToSweep(studio::Studio& studio, QWidget* parent) {
    (new SweepDialog(studio, parent))->open();
}

} // namespace epochscope::ui
