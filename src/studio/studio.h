#pragma once

#include "studio/background_job.h"
#include "studio/document.h"
#include "studio/draft.h"
#include "studio/lesson_progress.h"
#include "studio/prediction.h"
#include "studio/trainer.h"

namespace epochscope::studio {

class Experiments;

/// The whole studio without its widgets: it keeps data and run in step with the document.
class Studio : public QObject {
    Q_OBJECT

public:
    /// Devices are listed in the background, and `device` is chosen as the command line would.
    explicit Studio(const std::string& device = "auto");

    ~Studio() override;

    [[nodiscard]] Experiments& experiments() const { return *m_experiments; }
    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] const Design& design() const { return m_document.design(); }
    [[nodiscard]] const std::shared_ptr<const Dataset>& dataset() const { return m_document.dataset(); }
    [[nodiscard]] const Snapshot& snapshot() const { return *m_snapshot; }
    [[nodiscard]] BackgroundJob& loader() { return m_loader; }

    [[nodiscard]] const std::vector<Device>& devices() const { return m_devices; }
    [[nodiscard]] std::optional<std::size_t> deviceIndex() const { return m_deviceIndex; }
    /// Why there is no device, or which driver would add one. Empty if all is well.
    [[nodiscard]] const QString& deviceAdvice() const { return m_deviceAdvice; }
    void chooseDevice(std::size_t index);

    /// Data, a design or a project. If it fails, what was open stays open.
    void open(const Path& file, bool thenTrain);
    /// Opens what a studio that crashed had open, if one did.
    void recover();
    [[nodiscard]] bool isOpen() const { return dataset() || design().hopfield; }
    /// Sends the signals that bring new widgets up to date.
    void announceAll();

    /// One undoable edit, unless a lesson locks what it changes. Typed weights go if they no longer fit.
    void edit(const QString& editName, Design edited, std::shared_ptr<const Dataset> data = nullptr);
    /// Edits the design once the data has loaded, with a loss, or for another kind of data a network, that
    /// suits it.
    void changeData(const QString& editName, const DataSource& source);
    /// Edits the settings, and what follows from the optimiser or the loss unless the user chose it.
    void changeTraining(const QString& editName, const TrainingSettings& settings);
    void changeLayers(const QString& editName, const std::vector<Layer>& hidden);

    /// Edits the samples as drawn points, which generated ones become. The run goes on if it can.
    void changePoints(const QString& editName, const std::function<void(std::vector<DrawnPoint>&)>& change);

    /// Before the first step a small network's weight is typed into the design. Later it changes the run.
    void setWeight(std::uint64_t place, float weight);
    void changeByHand(const std::function<void(Run&)>& change);
    /// The weights as they are now, if a design can hold so many.
    [[nodiscard]] TypedWeights currentWeights() const;

    /// Null outside a lesson.
    [[nodiscard]] const LessonProgress* progress() const { return m_progress ? &*m_progress : nullptr; }
    [[nodiscard]] Access accessTo(const std::string& control) const {
        return design().lesson ? design().lesson->accessTo(control) : Access::Open;
    }
    [[nodiscard]] bool helps() const { return !design().lesson || design().lesson->helps; }
    void goToStep(std::size_t step);
    /// Sets the design to the solution of this step's goal.
    void showSolution();
    void handIn(const Path& project);
    /// Back to the lesson's own design, and with `forgets` to its first step and no goals met.
    void restartLesson(bool forgets);

    /// Lets a Hopfield network's recall count towards a lesson's goals.
    void askToRecall();

    /// Whether it is training or about to. A run that is over starts again.
    [[nodiscard]] bool isTraining() const { return m_training && !isOver(); }
    void setTraining(bool training);
    void step();
    void reset();
    void setPace(double pace);
    void changeInterest(const std::function<void(Interest&)>& change);
    /// Runs `action`, and turns its failure into a refusal.
    void attempt(const std::function<void()>& action);
    /// Call it before closing. Opening something else does so itself.
    void keepUnsavedDesign();
    /// Where the runs are kept: the project that was opened, or a file among the unsaved. Empty in a lesson.
    [[nodiscard]] const Path& project() const { return m_project; }
    /// Grows with everything that is asked of the run.
    [[nodiscard]] std::uint64_t wishCount() const { return m_trainer.wishCount(); }
    void saveRun(const Path& project);
    /// Calls `next` on this thread when the project has all of the current run.
    void onceKept(const std::function<void()>& next);
    /// Makes one of the project's runs the current one, as an undoable edit.
    void openRun(const RunSummary& run, const std::function<void()>& then = [] {});
    /// Goes on in a project that all runs were copied to, with `shift` added to their numbers.
    void moveRuns(const Path& project, std::int64_t shift);
    /// Pauses, and shows the run as it was. Going on from there is a fork.
    void rewind(Rewind wanted);
    /// Whether the layers have grown from those of a trained run, whose weights they could take.
    [[nodiscard]] bool canKeepLearning() const { return m_trained && m_trained->hasGrown; }
    void keepLearning();
    /// Starts a run of the design from the weights of a safetensors file.
    void importWeights(const Path& file);
    /// Starts again with the doctor's remedy.
    void cure(const Diagnosis& diagnosis);

    /// Runs `work` on the training thread, and what it returns on this one. A newer run drops that.
    void ask(
        const std::function<std::function<void()>(Session&)>& work,
        const std::function<void(const Refusal&)>& failed = [](const Refusal&) {});
    /// Loads samples in the background, and has the run predict them. A newer call or run drops the result.
    void predict(const std::function<Encoded(const Encoding&, const Progress&)>& load,
                 const std::function<void(const Prediction&)>& done);

signals:
    void devicesChanged();
    /// `isNewData` if it was data alone, and is not yet to be trained.
    void opened(const QString& file, bool isNewData);
    void predictionFailed(const epochscope::studio::Refusal& refusal);
    void datasetChanged();
    void designChanged();
    /// In place of those two, for a Hopfield network.
    void hopfieldChanged();
    /// Another lesson or none, another step, or a goal met.
    void lessonChanged();
    /// A new snapshot, or a change of `isTraining`.
    void runChanged();
    /// The project has more runs or newer ones, or is another.
    void projectChanged();
    void recovered();
    void handedIn(const QString& project);
    void runSaved(const QString& project, qint64 run);
    void refused(const epochscope::studio::Refusal& refusal);

private:
    void listDevices(const std::string& wanted);
    /// What the loader found, and the project for its runs if it has one.
    struct Arrival {
        Opened opened;
        Path project = {};
        Path designFile = {};
        std::string notice = {};
    };
    void arrive(const Arrival& arrival, bool thenTrain);
    void noteTrained(const Design& before);
    void followEdit(const Design& before, bool startsAnew, std::uint64_t earlierRun);
    [[nodiscard]] bool canFollowLive(const Design& before) const;
    void announceDesign(bool hasNewData);
    void passOn(const Refusal& refusal);
    void restart(Origin origin = {}, std::shared_ptr<const SavedRun> from = nullptr);
    void receive(const std::shared_ptr<const Snapshot>& snapshot);
    [[nodiscard]] bool isOver() const { return m_snapshot->state > Snapshot::State::Training; }

    Document m_document;
    std::vector<Device> m_devices;
    std::optional<std::size_t> m_deviceIndex;
    QString m_deviceAdvice;
    std::shared_ptr<const Snapshot> m_snapshot = std::make_shared<Snapshot>();
    std::optional<LessonProgress> m_progress;
    Opened m_opened;                  ///< As it came from its file.
    std::optional<Network> m_network; ///< That of the run.
    std::uint64_t m_run = 0;
    bool m_training = false; ///< Stays set when a run ends, so that an edit trains again.

    Path m_project;
    std::pair<Path, std::int64_t> m_moved; ///< As `Wishes` has it.
    Origin m_nextOrigin;                   ///< For the edit that is being made.
    /// The last run that had learnt something when its layers were edited.
    struct Trained {
        std::uint64_t run = 0;
        Network network;
        bool hasGrown = false;
    };
    std::optional<Trained> m_trained;
    Stopwatch m_sinceRestart;
    Draft m_draft;
    QTimer m_draftTimer;
    BackgroundJob m_deviceLister;
    BackgroundJob m_loader;
    BackgroundJob m_questioner;
    Trainer m_trainer;
    std::unique_ptr<Experiments> m_experiments;
};

} // namespace epochscope::studio
