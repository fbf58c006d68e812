#include "hopfield/hopfield_page.h"

#include "common/data_painting.h"
#include "common/theme.h"

#include <QMouseEvent>

namespace epochscope::ui {

HopfieldPage::HopfieldPage(studio::Studio& studio)
    : m_studio(studio),
      m_board(new Canvas([this](QPainter& painter, const QRectF&) { paintBoard(painter); })),
      m_shelf(new Canvas(std::bind_front(&HopfieldPage::paintShelf, this))) {
    const auto cardOf = [&](const QString& title, const QString& help, Canvas* canvas) {
        auto* card = new Card(title);
        explain(canvas, title, help);
        card->header().addStretch();
        card->header().addWidget(saveButton(studio, *card));
        card->body().addWidget(canvas, 1);
        return card;
    };
    auto* weights = new Canvas([this](QPainter& painter, const QRectF& area) {
        if (answer() != nullptr) {
            const studio::Map map{network().size(), network().size(), 1, answer()->weights};
            paintCells(painter, tilesIn(area, 1, {1, 1}).front(), signedImage(map, scaleOf(map)));
        }
    });
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(space::normal);
    grid->addWidget(createBoard(), 0, 0, 2, 1);
    grid->addWidget(createShelf(), 0, 1, 1, 2);
    grid->addWidget(cardOf(tr("Energy"),
                           tr("Each flip makes a neuron agree with the pull of the others, so the energy can "
                              "only fall. Stored patterns are its hollows."),
                           new Canvas(std::bind_front(&HopfieldPage::paintEnergy, this))),
                    1, 1);
    grid->addWidget(cardOf(tr("Weights"),
                           tr("A row and a column for each pixel. Blue pairs mostly agree in the stored "
                              "patterns, and orange ones mostly differ."),
                           weights),
                    1, 2);
    grid->setColumnStretch(0, 9);
    grid->setColumnStretch(1, 6);
    grid->setColumnStretch(2, 4);
    grid->setRowStretch(0, 6);
    grid->setRowStretch(1, 5);

    m_clock.setInterval(70);
    connect(&m_clock, &QTimer::timeout, this, &HopfieldPage::play);
    connect(&studio, &studio::Studio::hopfieldChanged, this, [this] {
        m_clock.stop();
        m_played.reset();
        refresh();
    });
    connect(&studio, &studio::Studio::runChanged, this, &HopfieldPage::refresh);
}

QPushButton* HopfieldPage::addButton(QBoxLayout& row, const char* name, const QString& text,
                                     const QString& help, const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    explain(button, text, help);
    connect(button, &QPushButton::clicked, this, action);
    row.addWidget(button);
    return button;
}

Card* HopfieldPage::createBoard() {
    auto* card = new Card(tr("The neurons"));
    card->header().addStretch();
    card->header().addWidget(saveButton(m_studio, *card));
    m_board->setObjectName("board");
    explain(m_board, tr("The neurons"),
            tr("Each pixel is a neuron, on or off. Click or drag to draw, or use the arrow keys and Enter."));
    m_status->setObjectName("recallStatus");
    m_status->setWordWrap(true);
    m_status->setAlignment(Qt::AlignCenter);
    m_status->setMinimumHeight(2 * fontMetrics().height());
    auto* row = new QHBoxLayout;
    row->setSpacing(space::normal);
    addButton(*row, "wipe", tr("Clear"), tr("Switch every neuron off."),
              [this] { setCue(tr("Clear"), Pattern(network().size(), -1)); });
    addButton(*row, "store", tr("Store"), tr("Add this picture to the weights, by Hebb's rule."), [this] {
        edit(tr("Store Pattern"), [&](Hopfield& edited) {
            edited.cue = state();
            if (std::ranges::count(edited.patterns, edited.cue) == 0) {
                edited.patterns.push_back(edited.cue);
            }
        });
    });
    addButton(*row, "spoil", tr("Spoil"), tr("Flip a tenth of the pixels at random."),
              [this] { setCue(tr("Spoil"), spoiled(state(), 0.1, ++m_draws)); });
    addButton(*row, "recall", tr("Recall"), tr("Let the neurons settle, one at a time."), [this] {
        recall();
    })->setProperty("primary", true);
    card->body().addWidget(m_board, 1);
    card->body().addWidget(m_status);
    card->body().addLayout(row);
    for (Canvas* canvas : {m_board, m_shelf}) {
        canvas->setFocusPolicy(Qt::StrongFocus);
        canvas->installEventFilter(this);
    }
    return card;
}

Card* HopfieldPage::createShelf() {
    auto* card = new Card(tr("Stored patterns"));
    m_shelf->setObjectName("shelf");
    explain(m_shelf, tr("Stored patterns"),
            tr("Click one, or use the arrow keys, to put it on the neurons. One with a red frame is lost: "
               "recall would change it."));
    m_load->setObjectName("load");
    card->header().addStretch();
    card->header().addWidget(saveButton(m_studio, *card));
    auto* row = new QHBoxLayout;
    row->setSpacing(space::normal);
    row->addWidget(m_load, 1);
    addButton(*row, "addRandom", tr("Add a random one"),
              tr("Store one more pattern of noise. The network holds about 14 for every 100 neurons."),
              [this] {
                  edit(tr("Store Pattern"), [&](Hopfield& edited) {
                      edited.patterns.push_back(spoiled(Pattern(edited.size(), -1), 0.5,
                                                        ++m_draws + 1000 * edited.patterns.size()));
                  });
              });
    addButton(*row, "forget", tr("Forget"), tr("Take the chosen pattern out of the weights."), [this] {
        edit(tr("Forget Pattern"), [&](Hopfield& edited) {
            if (!edited.patterns.empty()) {
                edited.patterns.erase(edited.patterns.begin() + static_cast<std::ptrdiff_t>(std::min(
                                                                    m_chosen, edited.patterns.size() - 1)));
            }
        });
    });
    card->body().addWidget(m_shelf, 1);
    card->body().addLayout(row);
    return card;
}

void HopfieldPage::edit(const QString& name, const std::function<void(Hopfield&)>& change) {
    Design edited = m_studio.design();
    change(edited.hopfield.value());
    m_studio.attempt([&] {
        if (edited.hopfield->patterns.size() > Hopfield::mostPatterns) {
            throw InputError(tr("At most %1 patterns can be stored. Forget one first.")
                                 .arg(Hopfield::mostPatterns)
                                 .toStdString());
        }
        m_played.reset();
        m_studio.edit(name, edited);
    });
    refresh();
}

void HopfieldPage::setCue(const QString& name, const Pattern& cue) {
    edit(name, [&](Hopfield& edited) { edited.cue = cue; });
}

void HopfieldPage::choose(std::size_t pattern) {
    if (pattern < network().patterns.size()) {
        m_chosen = pattern;
        setCue(tr("Choose Pattern"), network().patterns[pattern]);
    }
}

void HopfieldPage::draw(std::size_t pixel, bool startsStroke) {
    Pattern cue = state();
    m_pen = startsStroke ? static_cast<std::int8_t>(-cue.at(pixel)) : m_pen;
    cue.at(pixel) = m_pen;
    m_cursor = pixel;
    setCue(tr("Draw"), cue);
}

void HopfieldPage::recall() {
    m_played = 0;
    m_clock.start();
}

void HopfieldPage::play() {
    if (answer() == nullptr || !m_played) {
        return;
    }
    // However many there are, they take about three seconds.
    *m_played = std::min(*m_played + answer()->flips.size() / 45 + 1, answer()->flips.size());
    if (m_played == answer()->flips.size()) {
        m_clock.stop();
        m_studio.askToRecall();
    }
    refresh();
}

Pattern HopfieldPage::state() const {
    Pattern pattern = network().cue;
    for (std::size_t i = 0; answer() != nullptr && i < m_played.value_or(0); ++i) {
        pattern[answer()->flips[i]] *= -1;
    }
    return pattern;
}

QString HopfieldPage::statusText() const {
    const auto& patterns = network().patterns;
    if (patterns.empty()) {
        return tr("Draw a picture, then store it.");
    }
    const Pattern now = state();
    const auto nearest = std::ranges::min_element(
        patterns, {}, [&](const Pattern& pattern) { return differences(pattern, now); });
    const auto number = nearest - patterns.begin() + 1;
    const unsigned wrong = differences(*nearest, now);
    if (m_played && !m_clock.isActive()) {
        return wrong == 0
                   ? tr("It settled on pattern %1. Flips: %2.").arg(number).arg(*m_played)
                   : tr("It settled on a false memory. Pixels unlike pattern %1: %2.").arg(number).arg(wrong);
    }
    return wrong == 0
               ? tr("This is pattern %1.").arg(number)
               : tr("Pixels unlike pattern %1: %2 of %3.").arg(number).arg(wrong).arg(network().size());
}

void HopfieldPage::refresh() {
    if (!m_studio.design().hopfield) {
        return;
    }
    m_status->setText(statusText());
    if (answer() != nullptr) {
        m_load->setText(tr("%1 stored, %2 lost")
                            .arg(answer()->isKept.size())
                            .arg(std::ranges::count(answer()->isKept, false)));
    }
    update();
}

void HopfieldPage::press(QObject* watched, int key) {
    const unsigned side = network().side;
    const std::map<int, unsigned> moves{{Qt::Key_Left, network().size() - 1},
                                        {Qt::Key_Right, 1},
                                        {Qt::Key_Up, network().size() - side},
                                        {Qt::Key_Down, side}};
    if (watched == m_shelf && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        choose(m_chosen + (key == Qt::Key_Left ? -1 : 1));
    } else if (watched == m_board && moves.contains(key)) {
        m_cursor = (m_cursor + moves.at(key)) % network().size();
        update();
    } else if (watched == m_board && (key == Qt::Key_Return || key == Qt::Key_Space)) {
        draw(m_cursor % network().size(), true);
    }
}

bool HopfieldPage::eventFilter(QObject* watched, QEvent* event) {
    const bool isPress =
        event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
    if (isPress || event->type() == QEvent::MouseMove) {
        const QPointF place = static_cast<QMouseEvent*>(event)->position();
        const QRectF board = boardArea();
        if (watched == m_board && board.adjusted(0, 0, -0.01, -0.01).contains(place)) {
            const QPointF cell = (place - board.topLeft()) * network().side / board.width();
            draw(static_cast<std::size_t>(cell.y()) * network().side + static_cast<std::size_t>(cell.x()),
                 isPress);
        } else if (watched == m_shelf && isPress) {
            const auto boxes = shelfAreas();
            choose(static_cast<std::size_t>(
                std::ranges::find_if(boxes, [&](const QRectF& box) { return box.contains(place); }) -
                boxes.begin()));
        }
    } else if (event->type() == QEvent::KeyPress) {
        press(watched, static_cast<QKeyEvent*>(event)->key());
    }
    return QWidget::eventFilter(watched, event);
}

} // namespace epochscope::ui
