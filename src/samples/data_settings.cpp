#include "samples/data_settings.h"

#include <array>

namespace epochscope {

Choices choicesOf(Source) {
    static constexpr std::array<Choice, 15> choices{{
        {"xor", "XOR", "Opposite corners share a class. No straight line separates them."},
        {"circles", "Circles", "One class surrounds the other."},
        {"blobs", "Blobs", "Three clouds that straight lines can separate."},
        {"spirals", "Two spirals", "Two arms wound around each other: a hard test for a small network."},
        {"moons", "Moons", "Two half circles that reach into each other."},
        {"curve", "Curve", "A wavy function of one input, to be fitted."},
        {"surface", "Surface", "Hills and hollows over two inputs, to be fitted."},
        {"shapes", "Shapes", "Small pictures of a ring, a box, a plus or a cross, which may lie anywhere."},
        {"aircraft", "Aircraft",
         "Lift, drag and moment of wing and body layouts, generated from textbook aerodynamics."},
        {"airframes", "Airframes", "The surfaces of generated wing and body layouts, each as 662 heights."},
        {"points", "Your points", "Points that you paint, in as many classes as you like."},
        {"sketch", "Your curve", "A curve that you draw, to be fitted."},
        {"table", "Built-in table", "A small table that the design itself holds."},
        {"fashion-mnist", "Fashion-MNIST", "70,000 small grey pictures of clothes, by Zalando Research."},
        {"file", "File", "Your own table or images."},
    }};
    return choices;
}

Choices choicesOf(Task) {
    static constexpr std::array<Choice, 4> choices{{
        {"auto", "Automatic", "Words or a few whole numbers are classes; anything else is a quantity."},
        {"classify", "Classify", "Each different value of the target is a class."},
        {"regress", "Predict a number", "The target is a quantity."},
        {"replicate", "Replicate",
         "There is no target: the network squeezes its inputs into a few numbers, and restores them."},
    }};
    return choices;
}

Choices choicesOf(Scaling) {
    static constexpr std::array<Choice, 2> choices{{
        {"standard", "Standardised",
         "Numbers get a mean of 0 and a spread of 1, which networks learn from best."},
        {"raw", "Raw",
         "Numbers stay as they are, so that you can follow the arithmetic by hand. Pixels go from 0 to 1."},
    }};
    return choices;
}

Choices choicesOf(Term) {
    static constexpr std::array<Choice, 7> choices{{
        {"x", "x", "The place from left to right."},
        {"y", "y", "The place from bottom to top."},
        {"x^2", "x²", "Large far to the left and right."},
        {"y^2", "y²", "Large far up and down."},
        {"xy", "xy", "Positive in two opposite corners and negative in the others."},
        {"sin-x", "sin x", "A wave from left to right."},
        {"sin-y", "sin y", "A wave from bottom to top."},
    }};
    return choices;
}

Choices choicesOf(SplitRule) {
    static constexpr std::array<Choice, 3> choices{{
        {"auto", "Automatic", "By time if the rows are sorted by a date, else at random."},
        {"random", "Random", "The same share of each class. Duplicates and groups stay on one side."},
        {"time", "By time", "The latest rows validate, by their dates or else their order."},
    }};
    return choices;
}

Choices choicesOf(Colour) {
    static constexpr std::array<Choice, 2> choices{{
        {"auto", "As they are", "In colour, unless every image is grey."},
        {"grey", "Grey", "A third of the inputs, where colour does not matter."},
    }};
    return choices;
}

Choices choicesOf(ColumnType) {
    static constexpr std::array<Choice, 4> choices{{
        {"number", "Number", "A quantity. Once you choose this, words in the column count as missing."},
        {"category", "Category", "Each different value gets an input of its own."},
        {"date", "Date", "Gives the time passed, and the place in the day, the week and the year."},
        {"text", "Text", "Too many different values to learn from."},
    }};
    return choices;
}

Choices choicesOf(Role) {
    static constexpr std::array<Choice, 3> choices{{
        {"input", "Input", "The network sees it."},
        {"ignored", "Left out", "The network never sees it, and a prediction does not need it."},
        {"target", "Target", "The network learns to predict it."},
    }};
    return choices;
}

Settings<DataSettings> DataSettings::settings() {
    using D = DataSettings;
    static const std::array all{
        settingFor<D, &D::source>({"source", "Source", "Where the samples come from."}),
        settingFor<D, &D::samples>({"samples", "Samples", "How many points to generate.", 4, 1e6}),
        settingFor<D, &D::noise>(
            {"noise", "Noise", "How far generated points stray from their ideal place.", 0, 1}),
        settingFor<D, &D::task>({"task", "Task", "Whether the target is a class or a quantity."}),
        settingFor<D, &D::imageSize>(
            {"image-size", "Image size",
             "Scales images to this many pixels on their longer side. Otherwise image files get at most 64.",
             0, 256}),
        settingFor<D, &D::validation>(
            {"validation", "Validation",
             "The share of samples kept from training, to show how the network does on new ones.", 0, 0.9}),
        settingFor<D, &D::dataSeed>(
            {"data-seed", "Data seed",
             "Decides which samples are generated and held out. Runs with the same one can be compared.", 0,
             4294967295.0}),
        settingFor<D, &D::split>({"split", "Split", "Which rows are held out for validation."}),
        settingFor<D, &D::window>(
            {"window", "Past rows",
             "For a series: how many earlier rows, with their numeric targets, the network also sees.", 0,
             500}),
        settingFor<D, &D::bins>(
            {"bins", "Bins",
             "Cuts each numeric input into this many ranges with an input each, so that sharp bends are easy "
             "to learn. 1 is none; 0 chooses from the size of the table.",
             0, 64}),
        settingFor<D, &D::sheet>({"sheet", "Sheet", "Which sheet of a workbook to read.", 1, 999}),
        settingFor<D, &D::colour>({"colour", "Colour", "Whether images keep their colours."}),
        settingFor<D, &D::scaling>({"scaling", "Scaling", "Whether numbers and pixels are standardised."}),
        settingFor<D, &D::folds>({"folds", "Folds",
                                  "Cuts the samples into this many parts, of which one validates. 0 holds "
                                  "out the validation share.",
                                  0, 100}),
        settingFor<D, &D::fold>({"fold", "Fold", "Which of the folds validates.", 1, 100}),
    };
    return all;
}

} // namespace epochscope
