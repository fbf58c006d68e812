#include "training/doctor.h"

#include "support/sessions.h"
#include "support/test_device.h"

namespace epochscope::test {
namespace {

struct Patient {
    Ailment ailment;
    const char* design;
};

double validationErrorOf(Session& session) {
    advanceBy(session.run(), UINT32_MAX);
    return session.run().diverged() ? HUGE_VAL
                                    : errorOf(session.run().score().validation.value(),
                                              session.run().model().network().classifies);
}

TEST(Doctors, NameEachAilmentAndTheirRemedyHelps) {
    using enum Ailment;
    const std::vector<Patient> patients{
        {Divergence,
         R"({"data": {"source": "surface"}, "layers": [32, 32],
            "training": {"optimizer": "sgd", "rate": 5}})"},
        {RateTooHigh,
         R"({"data": {"source": "circles"}, "layers": [16, 16], "activation": "tanh",
            "training": {"rate": 3, "schedule": "constant"}})"},
        {RateTooLow, R"({"data": {"source": "circles"}, "layers": [16, 16],
            "training": {"rate": 1e-6}})"},
        {Overfitting,
         R"({"data": {"source": "circles", "samples": 600, "noise": 0.8, "validation": 0.7}, "layers": [64, 64, 64],
            "training": {"rate": 0.01, "epochs": 1500}})"},
        {Underfitting, R"({"data": {"source": "circles"}, "layers": [1],
            "training": {"rate": 0.01}})"},
        {Underfitting, R"({"data": {"source": "xor"}, "layers": [],
            "training": {"rate": 0.01}})"},
        {DeadNeurons,
         R"({"data": {"source": "xor"}, "layers": [8, 8],
            "training": {"init": "zero", "rate": 0.01}})"},
        {SaturatedNeurons,
         R"({"data": {"source": "xor"}, "layers": [8], "activation": "tanh",
            "training": {"optimizer": "sgd"},
            "weights": [[[99, 0, 200], [0, 99, 200], [99, 9, -200], [9, 99, -200], [-99, 0, 200], [0, -99, 200], [-99, 9, -200], [9, -99, -200]],
                        [[0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0]]]})"},
        {VanishingGradients,
         R"({"data": {"source": "circles"}, "layers": [8, 8, 8, 8, 8, 8, 8], "activation": "sigmoid",
            "training": {"optimizer": "sgd"}})"},
        {ExplodingGradients,
         R"({"data": {"source": "surface"}, "layers": [96, 96, 96, 96, 96, 96, 96, 96, 96],
            "training": {"init": "uniform", "rate": 0.0001, "epochs": 10}})"},
        {NoBetterThanBaseline,
         R"({"data": {"source": "blobs", "samples": 300, "validation": 0.8}, "layers": [256, 256, 256, 256], "activation": "sine",
            "training": {"init": "uniform", "epochs": 30}})"},
    };
    for (const Patient& patient : patients) {
        SCOPED_TRACE(patient.design);
        Opened opened = openDesign(parseDesign(patient.design, {}), ignoreProgress);
        Session ill(backend(), opened);
        const double before = validationErrorOf(ill);
        const auto diagnosis = Doctor(backend(), ill.run()).examine();
        if (!diagnosis) {
            ADD_FAILURE() << "The doctor saw nothing, at an error of " << before;
            continue;
        }
        EXPECT_EQ(diagnosis->ailment, patient.ailment) << diagnosis->finding;
        opened.design.hidden = diagnosis->hidden;
        opened.design.training = diagnosis->training;
        opened.design.weights.clear();
        Session cured(backend(), opened);
        EXPECT_LT(validationErrorOf(cured), 0.9 * before) << diagnosis->remedy;
    }
}

TEST(Doctors, StaySilentOnTheHealthyExamplesOverTenSeeds) {
    for (const auto& file : std::filesystem::directory_iterator(sourceFile("resources/examples"))) {
        Json design = readDesignFile(file);
        // Ten seeds of these take a CPU minutes, and of the deepest, hours.
        const bool isSlow =
            design["data"]["source"] == "fashion-mnist" || design["data"]["source"] == "airframes";
        const bool isSlowest = file.path().stem().string().ends_with("deep-convolutions");
        if (device().type == DeviceType::Cpu &&
            (isSlowest || (isSlow && !qEnvironmentVariableIsSet("LONG_TESTS")))) {
            continue;
        }
        Opened opened = openDesign(design, ignoreProgress);
        for (unsigned seed = 1; seed <= 10; ++seed) {
            opened.design.training.seed = seed;
            Session session(backend(), opened);
            Doctor doctor(backend(), session.run());
            while (!session.run().isOver()) {
                advanceBy(session.run(), session.run().totalSteps() / 10 + 1);
                const auto diagnosis = doctor.examine();
                EXPECT_FALSE(diagnosis) << file.path().stem() << ", seed " << seed << ", step "
                                        << session.run().step() << ": " << diagnosis->finding;
            }
        }
    }
}

} // namespace
} // namespace epochscope::test
