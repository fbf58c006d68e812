#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "explore/explore_cards.h"

#include <QGridLayout>
#include <QPointer>
#include <QSlider>

#include <numeric>

namespace epochscope::ui {
namespace {

class ResponseCard : public AskingCard {
    Q_DECLARE_TR_FUNCTIONS(ResponseCard)

public:
    explicit ResponseCard(studio::Studio& studio) : AskingCard(studio, View::Response, 100) {
        m_along->setObjectName("along");
        m_along->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        explain(m_along, tr("Input across"),
                tr("The input that the curves follow. The others stay where their sliders are."));
        explain(m_canvas, accessibleName(), translated(describe(View::Response).help));
        header().setSpacing(space::normal);
        header().addStretch(1);
        header().addWidget(plainLabel(tr("against"), "muted"));
        header().addWidget(m_along);
        header().addWidget(saveButton(studio, *this));
        m_inputs->setFixedWidth(fontMetrics().height() * 17);
        m_inputs->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto* row = new QHBoxLayout;
        row->setSpacing(space::loose);
        row->addWidget(m_inputs);
        row->addWidget(m_canvas, 1);
        body().addLayout(row, 1);
        connect(m_along, &QComboBox::activated, this, &ResponseCard::askSoon);
    }

private:
    static constexpr int notches = 200;
    static constexpr std::size_t places = 61;

    static double valueAt(const Feature& feature, double share) {
        return feature.range.empty() ? feature.mean + (4 * share - 2) * feature.deviation
                                     : std::lerp(feature.range[0], feature.range[1], share);
    }

    void rebuild() override {
        const Dataset& dataset = *m_studio.dataset();
        auto* page = new QWidget;
        page->setFont(smallFont());
        auto* grid = new QGridLayout(page);
        grid->setContentsMargins(0, 0, space::tight, 0);
        m_along->clear();
        m_plots.clear();
        m_texts = studio::inputTextsOf(dataset, dataset.split.training.front());
        for (std::size_t i = 0; i < m_texts.size(); ++i) {
            const Feature& feature = dataset.encoding.inputs[i];
            if (feature.type == ColumnType::Number || !feature.categories.empty()) {
                const int row = grid->rowCount();
                auto* name = new ElidedLabel;
                name->setText(QString::fromStdString(feature.name).simplified());
                name->setFixedWidth(fontMetrics().height() * 6);
                grid->addWidget(name, row, 0);
                QWidget* editor = feature.categories.empty() ? addSlider(*grid, row, feature, i)
                                                             : addChoice(*grid, row, feature, i);
                editor->setObjectName(QString("input%1").arg(i));
                editor->setAccessibleName(name->text());
            }
        }
        grid->setRowStretch(grid->rowCount(), 1);
        m_inputs->setContent(page);
    }

    QWidget* addSlider(QGridLayout& grid, int row, const Feature& feature, std::size_t input) {
        auto* slider = new QSlider(Qt::Horizontal);
        QLabel* value = plainLabel({}, "muted");
        value->setFixedWidth(fontMetrics().horizontalAdvance(valueText(-0.00888)));
        slider->setRange(0, notches);
        slider->setValue(qRound((notches * (feature.mean - valueAt(feature, 0)) /
                                 std::max(valueAt(feature, 1) - valueAt(feature, 0), 1e-300))));
        const bool isWhole = studio::isWhole(*m_studio.dataset(), feature);
        const auto follow = [=, this](int notch) {
            const double exact = valueAt(feature, 1.0 * notch / notches);
            const double number = isWhole ? std::round(exact) : exact;
            m_texts[input] = QString::number(number, 'g', 17).toStdString();
            value->setText(valueText(number));
            askSoon();
        };
        follow(slider->value());
        connect(slider, &QSlider::valueChanged, this, follow);
        grid.addWidget(slider, row, 1);
        grid.addWidget(value, row, 2);
        m_along->addItem(QString::fromStdString(feature.name).simplified().left(30),
                         static_cast<uint>(input));
        return slider;
    }

    QWidget* addChoice(QGridLayout& grid, int row, const Feature& feature, std::size_t input) {
        auto* box = new ChoiceBox;
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        for (const std::string& category : feature.categories) {
            box->addItem(QString::fromStdString(category));
        }
        m_texts[input] = feature.categories.front();
        connect(box, &QComboBox::textActivated, this, [this, input](const QString& text) {
            m_texts[input] = text.toStdString();
            askSoon();
        });
        grid.addWidget(box, row, 1, 1, 2);
        return box;
    }

    void ask() override {
        const auto dataset = m_studio.dataset();
        const std::size_t input = m_along->currentData().toUInt();
        // The last case is the sliders' own.
        std::vector cases(places + 1, m_texts);
        std::vector<double> across(places + 1, QString::fromStdString(m_texts[input]).toDouble());
        for (std::size_t i = 0; i < places; ++i) {
            across[i] = valueAt(dataset->encoding.inputs[input], static_cast<double>(i) / (places - 1));
            cases[i][input] = QString::number(across[i], 'g', 17).toStdString();
        }
        m_studio.ask([=, card = QPointer(this)](Session& session) {
            auto samples = std::make_shared<Samples>(
                encode(typedCases(dataset->encoding, cases), dataset->encoding, Targets::Skipped).samples);
            return [=, answers = session.run().model().predict(session.backend().upload(samples))] {
                if (card && card->m_studio.dataset() == dataset) {
                    card->display(dataset->encoding.inputs[input].name, across, answers);
                }
            };
        });
    }

    void display(const std::string& name, const std::vector<double>& across,
                 const std::vector<float>& answers) {
        const Encoding& encoding = m_studio.dataset()->encoding;
        const std::size_t outputs = answers.size() / across.size();
        const auto valueOf = [&](std::size_t place, std::size_t output) {
            const auto own = std::span(answers).subspan(place * outputs, outputs);
            return encoding.classifies() ? 100 * probabilitiesOf(own)[output]
                                         : encoding.targets[output].decode(own[output]);
        };
        // Of many classes, those that come closest to being the answer.
        std::vector<std::size_t> shown(encoding.classifies() ? encoding.classes.size() : outputs);
        std::iota(shown.begin(), shown.end(), 0);
        if (encoding.classifies() && shown.size() > Judgement::mostCurves) {
            std::ranges::stable_sort(shown, std::greater{}, [&](std::size_t label) {
                return valueOf(0, label) + valueOf(places, label) + valueOf(places - 1, label);
            });
        }
        shown.resize(std::min(shown.size(), Judgement::mostCurves));

        m_plots.clear();
        for (const std::size_t output : shown) {
            const double now = valueOf(places, output);
            if (m_plots.empty() || !encoding.classifies()) {
                m_plots.push_back({Plot::Kind::Curves,
                                   encoding.classifies() ? tr("Probability, %").toStdString()
                                                         : encoding.targets[output].name + ": " +
                                                               valueText(now, 4).toStdString(),
                                   name,
                                   {},
                                   Plot::Ruler::Linear,
                                   Plot::Ruler::Linear});
                m_plots.back().entries = {{{}, {}, across.back()}};
                // Unseen points hold the axis still while a slider moves.
                const Feature& target = encoding.targets[encoding.classifies() ? 0 : output];
                m_plots.back().series = {
                    {{}, Series::Style::Guide, {{across[0], encoding.classifies() ? 0 : valueAt(target, 0)}}},
                    {{},
                     Series::Style::Guide,
                     {{across[0], encoding.classifies() ? 100 : valueAt(target, 1)}}}};
            }
            Series curve{encoding.classifies()
                             ? QString("%1: %2")
                                   .arg(className(m_studio.design().data, encoding, output), percentText(now))
                                   .toStdString()
                             : ""};
            for (std::size_t place = 0; place < places; ++place) {
                curve.points.push_back({across[place], valueOf(place, output)});
            }
            m_plots.back().series.push_back(std::move(curve));
        }
        m_canvas->setAccessibleDescription(QString::fromStdString(m_plots.front().title));
        m_canvas->update();
    }

    std::vector<std::string> m_texts; ///< For each input column.
    std::vector<Plot> m_plots;
    ChoiceBox* m_along = new ChoiceBox;
    ClearScroller* m_inputs = new ClearScroller;
    Canvas* m_canvas =
        new Canvas([this](QPainter& painter, const QRectF& area) { paintThemed(painter, area, m_plots); });
};

} // namespace

Card* responseCard(studio::Studio& studio) {
    return new ResponseCard(studio);
}

} // namespace epochscope::ui
