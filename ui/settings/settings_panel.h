#pragma once

#include "common/widgets.h"
#include "settings/settings_form.h"
#include "studio/studio.h"

#include <QScrollArea>

namespace epochscope::ui {

/// The column of data and training settings.
class SettingsPanel : public QScrollArea {
    Q_OBJECT

public:
    /// For presenting outside a lesson, it has only the settings that a talk is likely to change.
    SettingsPanel(studio::Studio& studio, bool presents);

    /// Returns false if the setting is not one of this panel's.
    bool showMistake(const QString& key, const QString& message);

    [[nodiscard]] bool hasFields() const {
        return m_data->hasFields() || m_training->hasFields() || m_augmentation->hasFields();
    }
    /// In a lesson it takes only the room that its few fields need.
    [[nodiscard]] QSize sizeHint() const override { return widget()->sizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return {}; }

signals:
    void fileWanted();
    void reviewWanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Card* createDataCard();
    void addTrainingFields(SettingsForm& form, const QList<QStringList>& rows);
    Card* createTrainingCard();
    Card* createAugmentationCard();
    void changeData(const QString& editName, const DataSettings& settings);
    void restrictFields();
    void showData();
    void showTraining();
    void showPrecision();

    studio::Studio& m_studio;
    bool m_presents;
    SettingsForm* m_data = new SettingsForm;
    SettingsForm* m_training = new SettingsForm;
    SettingsForm* m_augmentation = new SettingsForm;
    Card* m_dataCard = new Card(tr("Data"));
    Card* m_trainingCard = new Card(tr("Training"));
    Card* m_augmentationCard = new Card(tr("Augmentation"));
    ChoiceBox* m_target = new ChoiceBox;
    QToolButton* m_review = new QToolButton;
    QLabel* m_summary = plainLabel({}, "muted");
};

} // namespace epochscope::ui
