#include "common/theme.h"
#include "lab/lab_parts.h"
#include "lab/part_view.h"
#include "lab/source_editor.h"
#include "settings/settings_form.h"
#include "workflow/lab_work.h"

namespace epochscope::ui {
namespace {

class KernelLab : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(KernelLab)

public:
    KernelLab(studio::Studio& studio, studio::BackgroundJob& job)
        : m_studio(studio),
          m_view(new PartView(studio, job, "kernels", tr("One layer, six ways"),
                              tr("Each computes the same forward pass, and is checked before it is timed."),
                              [this] {
                                  return [own = ownKernel()](lab::Bench bench, const Progress&) {
                                      bench.devices = {bench.devices.at(own.device)};
                                      return lab::compareKernels(bench, own.size);
                                  };
                              })) {
        explain(m_device, tr("Device"), tr("The device that runs the kernels."));
        m_device->setMinimumWidth(fontMetrics().height() * 12);
        m_view->addControl(m_device);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins({});
        row->setSpacing(space::normal);
        row->addWidget(createSourceCard(), 4);
        row->addWidget(m_view, 5);

        connect(&studio, &studio::Studio::devicesChanged, this, &KernelLab::listDevices);
        connect(m_device, &QComboBox::activated, this, [this] {
            m_view->clear();
            showSource();
        });
        connect(m_way, &QComboBox::activated, this, &KernelLab::showSource);
        connect(m_view, &PartView::failed, this, [this](const QString& message) {
            m_editor->showErrors(errorsByLine(message.toStdString()));
        });
        listDevices();
    }

private:
    Card* createSourceCard() {
        auto* card = new Card(tr("Source"));
        auto* restore = new QPushButton(tr("Restore"));
        m_way->setObjectName("way");
        m_run->setObjectName("runOwn");
        explain(m_way, tr("Kernel"), tr("The kernel to read or to change."));
        explain(m_editor, tr("Source"), {});
        explain(restore, restore->text(), tr("Take back your changes to this kernel."));
        explain(m_run, m_run->text(),
                tr("Check and time the source as it stands. It runs in a process of its own, with a time "
                   "limit."));
        card->header().setSpacing(space::normal);
        card->header().addWidget(m_way, 1);
        card->header().addWidget(restore);
        card->header().addWidget(m_run);
        auto* form = new SettingsForm;
        form->addSettings<lab::LayerSize>([this] { return m_size; },
                                          [this, form](const QString&, const lab::LayerSize& size) {
                                              m_size = size;
                                              form->clearMistake();
                                              m_view->clear();
                                          },
                                          {{"samples", "group"}, {"inputs", "neurons"}});
        form->display(m_size);
        card->body().setSpacing(space::normal);
        card->body().addWidget(m_editor, 1);
        card->body().addWidget(form);
        connect(restore, &QPushButton::clicked, this, [this] {
            m_edited.erase(way());
            showSource();
        });
        connect(m_editor, &QPlainTextEdit::textChanged, this, [this] {
            if (m_editor->document()->isModified() && !m_editor->isReadOnly()) {
                m_edited[way()] = m_editor->toPlainText();
            }
        });
        connect(m_run, &QPushButton::clicked, this, [this] { m_view->start([this] { return timeOwn(); }); });
        return card;
    }

    [[nodiscard]] lab::Way way() const { return static_cast<lab::Way>(m_way->currentIndex()); }

    [[nodiscard]] OwnKernel ownKernel() const {
        validateSettings(m_size);
        return {m_editor->toPlainText().toStdString(), way(), m_size,
                static_cast<std::size_t>(m_device->currentIndex())};
    }

    /// The user's kernel joins those that have been measured.
    [[nodiscard]] PartView::Work timeOwn() {
        return [own = ownKernel(), known = m_view->report(),
                name = tr("yours, try %1").arg(++m_tries).toStdString()](lab::Bench bench,
                                                                         const Progress& progress) {
            const double seconds = timeOwnKernel(own, progress);
            bench.devices = {bench.devices.at(own.device)};
            lab::Report report = known.findings.empty() ? lab::compareKernels(bench, own.size) : known;
            addKernel(report, bench.devices[0].name, name, own.way, own.size, seconds);
            return report;
        };
    }

    void listDevices() {
        m_device->clear();
        for (const std::string& name : lab::namesOf(m_studio.devices())) {
            m_device->addItem(QString::fromStdString(name));
        }
        m_device->setCurrentIndex(static_cast<int>(m_studio.deviceIndex().value_or(0)));
        m_device->setHidden(m_device->count() < 2);
        m_view->clear();
        showSource();
    }

    void showSource() {
        if (m_device->currentIndex() < 0) {
            return;
        }
        const QString source =
            m_edited.contains(way())
                ? m_edited.at(way())
                : QString::fromStdString(sourceOf(way(), m_studio.devices().at(m_device->currentIndex())));
        // Putting it there is no edit.
        m_editor->setReadOnly(true);
        m_editor->setPlainText(source);
        m_editor->setReadOnly(way() == lab::Way::Engine);
        m_run->setEnabled(way() != lab::Way::Engine);
    }

    studio::Studio& m_studio;
    lab::LayerSize m_size;
    std::map<lab::Way, QString> m_edited;
    int m_tries = 0;
    PartView* m_view;
    ChoiceBox* m_device = new ChoiceBox;
    ChoiceBox* m_way = new ChoiceBox(choicesOf(lab::Way{}));
    SourceEditor* m_editor = new SourceEditor;
    QPushButton* m_run = new QPushButton(tr("Run mine"));
};

} // namespace

QWidget* kernelLab(studio::Studio& studio, studio::BackgroundJob& job) {
    return new KernelLab(studio, job);
}

} // namespace epochscope::ui
