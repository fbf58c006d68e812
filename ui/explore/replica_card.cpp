#include "common/data_painting.h"
#include "common/file_dialogs.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "explore/airframe_painting.h"
#include "explore/explore_cards.h"
#include "workflow/replicator.h"

#include <QPointer>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

#include <sstream>

namespace epochscope::ui {
namespace {

/// One sample's way through a replicator.
struct Replica {
    std::vector<float> original;
    std::vector<float> restored;
    std::vector<float> code;
    std::vector<std::pair<float, float>> ranges; ///< Of each number of the code, over many samples.
};

/// `moved` holds the places of those sliders that the user has moved, as shares of their range.
Replica replicaOf(Session& session, std::uint32_t row, const std::map<std::size_t, float>& moved) {
    const Run& run = session.run();
    Replicator replicator(session.backend(), run.model().network(), run.model().weights());
    Rows rows = spreadOf(run.trainingPart().rows(), 200);
    rows.push_back(row);
    const auto codes = replicator.codesOf(run.trainingPart().part(rows));
    const std::size_t size = codes.size() / rows.size();
    Replica replica{run.dataset().samples->targetsOf(row),
                    {},
                    {codes.end() - static_cast<std::ptrdiff_t>(size), codes.end()},
                    {}};
    for (std::size_t unit = 0; unit < size; ++unit) {
        auto& [low, high] = replica.ranges.emplace_back(replica.code[unit], replica.code[unit]);
        for (std::size_t i = unit; i < codes.size(); i += size) {
            low = std::min(low, codes[i]);
            high = std::max(high, codes[i]);
        }
        replica.code[unit] = moved.contains(unit) ? std::lerp(low, high, moved.at(unit)) : replica.code[unit];
    }
    replica.restored = replicator.restore(replica.code);
    return replica;
}

class ReplicaCard : public AskingCard {
    Q_DECLARE_TR_FUNCTIONS(ReplicaCard)

public:
    explicit ReplicaCard(studio::Studio& studio) : AskingCard(studio, View::Replica, 700) {
        auto* ownCode = new QPushButton(tr("Own code"));
        auto* saveCodes = new QPushButton(tr("Save codes…"));
        ownCode->setObjectName("ownCode");
        m_sample->setObjectName("replicaSample");
        m_sample->setPrefix(tr("sample "));
        explain(m_sample, tr("Sample"), tr("Which of the validation samples is shown."));
        explain(ownCode, ownCode->text(), tr("Put the sliders back to the sample's own code."));
        explain(saveCodes, saveCodes->text(),
                tr("Save every sample's code as CSV, in the order of the data."));
        explain(m_canvas, accessibleName(), translated(describe(View::Replica).help));
        header().setSpacing(space::tight);
        header().addStretch(1);
        for (QWidget* widget :
             std::initializer_list<QWidget*>{m_sample, ownCode, saveCodes, saveButton(studio, *this)}) {
            header().addWidget(widget);
        }
        m_code->setFixedHeight(fontMetrics().height() * 5);
        QLabel* words =
            plainLabel(tr("The code. Move one of its numbers, and see what it stands for."), "muted");
        words->setFont(smallFont());
        body().addWidget(m_canvas, 1);
        body().addWidget(words);
        body().addWidget(m_code);
        connect(m_sample, &QSpinBox::valueChanged, this, &ReplicaCard::forgetMoves);
        connect(ownCode, &QPushButton::clicked, this, &ReplicaCard::forgetMoves);
        connect(saveCodes, &QPushButton::clicked, this, &ReplicaCard::askToSaveCodes);
    }

private:
    static constexpr int notches = 100;

    void forgetMoves() {
        m_moved.clear();
        askSoon();
    }

    void rebuild() override {
        m_replica = {};
        m_sample->setRange(1, static_cast<int>(judgedRows(*m_studio.dataset()).size()));
        m_moved.clear();
    }

    void ask() override {
        const auto dataset = m_studio.dataset();
        m_studio.ask([dataset, card = QPointer(this), row = judgedRows(*dataset).at(m_sample->value() - 1),
                      moved = m_moved](Session& session) {
            return [=, replica = replicaOf(session, row, moved)] {
                if (card && card->m_studio.dataset() == dataset) {
                    card->display(replica);
                }
            };
        });
    }

    void askToSaveCodes() {
        const QString file = askSaveFile(this, tr("Save codes"), tr("codes"), "csv", tr("Tables"));
        if (file.isEmpty()) {
            return;
        }
        m_studio.ask(
            [file](Session& session) {
                const Run& run = session.run();
                std::ostringstream csv;
                Replicator(session.backend(), run.model().network(), run.model().weights())
                    .writeCodes(run.trainingPart().part(run.dataset().samples->allRows()), csv);
                writeFile(toPath(file), csv.view());
                return [] {};
            },
            [&studio = m_studio](const studio::Refusal& refusal) { emit studio.refused(refusal); });
    }

    void display(const Replica& replica) {
        constexpr std::size_t mostSliders = 256;
        m_replica = replica;
        if (const std::size_t count = std::min(replica.code.size(), mostSliders); m_sliders.size() != count) {
            createSliders(count);
        }
        for (std::size_t unit = 0; unit < m_sliders.size(); ++unit) {
            const auto [low, high] = replica.ranges[unit];
            const QSignalBlocker quiet(m_sliders[unit]);
            if (!m_moved.contains(unit)) {
                m_sliders[unit]->setValue(
                    high > low ? static_cast<int>(notches * (replica.code[unit] - low) / (high - low)) : 0);
            }
            m_sliders[unit]->setToolTip(tr("Code %1: %2").arg(unit + 1).arg(valueText(replica.code[unit])));
        }
        m_canvas->update();
    }

    void createSliders(std::size_t count) {
        auto* page = new QWidget;
        auto* row = new QHBoxLayout(page);
        row->setContentsMargins({});
        row->setSpacing(0);
        m_sliders.clear();
        for (std::size_t unit = 0; unit < count; ++unit) {
            auto* slider = m_sliders.emplace_back(new QSlider(Qt::Vertical));
            slider->setObjectName(QString("code%1").arg(unit + 1));
            slider->setAccessibleName(tr("Code %1").arg(unit + 1));
            slider->setRange(0, notches);
            row->addWidget(slider, 1, Qt::AlignHCenter);
            connect(slider, &QSlider::valueChanged, this, [this, unit](int notch) {
                m_moved[unit] = static_cast<float>(notch) / notches;
                askSoon();
            });
        }
        m_code->setContent(page);
    }

    [[nodiscard]] QImage imageOf(const std::vector<float>& values) const {
        const Encoding& encoding = m_studio.dataset()->encoding;
        std::vector<double> raw(values.size());
        std::ranges::transform(encoding.targets, values, raw.begin(), &Feature::decode);
        if (m_studio.design().data.source == Source::Airframes && raw.size() == 662) {
            return airframeImage(raw);
        }
        Samples one{1, static_cast<unsigned>(raw.size()), {}, {}, 1, 0, 1, {}};
        const bool hasBytes = !m_studio.dataset()->samples->bytes.empty();
        for (const double value : raw) {
            hasBytes ? one.bytes.push_back(static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0)))
                     : one.floats.push_back(static_cast<float>(value));
        }
        return sampleImage(one, encoding.imageShape, 0);
    }

    void paint(QPainter& painter, QRectF area) const {
        const Encoding& encoding = m_studio.dataset()->encoding;
        if (m_replica.original.size() != encoding.targets.size()) {
            return;
        }
        const double scale = measureScale(encoding);
        const auto [low, high] = std::ranges::minmax(m_replica.original);
        Plot scatter{
            Plot::Kind::Curves,
            {},
            tr("original").toStdString(),
            tr("restored").toStdString(),
            Plot::Ruler::Linear,
            Plot::Ruler::Linear,
            {{{}, Series::Style::Cloud},
             {{}, Series::Style::Guide, {{scale * low, scale * low}, {scale * high, scale * high}}}}};
        Plot profile{Plot::Kind::Curves,
                     {},
                     tr("column").toStdString(),
                     tr("standardised").toStdString(),
                     Plot::Ruler::Linear,
                     Plot::Ruler::Linear,
                     {{scatter.xName}, {scatter.yName}}};
        for (std::size_t i = 0; i < m_replica.original.size(); i += m_replica.original.size() / 2000 + 1) {
            scatter.series[0].points.push_back(
                {scale * m_replica.original[i], scale * m_replica.restored[i]});
            profile.series[0].points.push_back({static_cast<double>(i + 1), m_replica.original[i]});
            profile.series[1].points.push_back({static_cast<double>(i + 1), m_replica.restored[i]});
        }
        paintThemed(painter, area.adjusted(area.width() * 0.64, 0, 0, 0), std::span(&scatter, 1));
        area.setWidth(area.width() * 0.62);
        const std::array images{imageOf(m_replica.original), imageOf(m_replica.restored)};
        if (images[0].isNull()) {
            paintThemed(painter, area, std::span(&profile, 1));
            return;
        }
        const double line = painter.fontMetrics().height();
        const auto boxes = tilesIn(area, 2, images[0].size(), line + space::tight);
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            paintRounded(painter, boxes[i], space::normal, images.at(i));
            paintLabel(painter, {boxes[i].left(), boxes[i].bottom() + space::tight, boxes[i].width(), line},
                       Qt::AlignHCenter,
                       i == 0 ? tr("Original")
                              : (m_moved.empty() ? tr("Restored") : tr("Restored from your code")),
                       theme().muted);
        }
    }

    Replica m_replica;
    std::map<std::size_t, float> m_moved;
    std::vector<QSlider*> m_sliders;
    QSpinBox* m_sample = new QSpinBox;
    ClearScroller* m_code = new ClearScroller;
    Canvas* m_canvas = new Canvas([this](QPainter& painter, const QRectF& area) {
        if (m_studio.dataset()) {
            paint(painter, area);
        }
    });
};

} // namespace

Card* replicaCard(studio::Studio& studio) {
    return new ReplicaCard(studio);
}

} // namespace epochscope::ui
