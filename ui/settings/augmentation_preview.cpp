#include "settings/augmentation_preview.h"

#include "common/data_painting.h"
#include "common/theme.h"
#include "common/widgets.h"
#include "samples/augmented_image.h"

namespace epochscope::ui {
namespace {

constexpr unsigned columns = 5;
constexpr unsigned rows = 2;

Samples augmented(const Samples& samples, std::size_t row, const std::vector<int>& sources) {
    Samples one{.rows = 1, .width = samples.width, .floats = {}, .bytes = {}, .targets = {}};
    // What is erased becomes the mean, which is 0 to the network.
    const auto mean =
        static_cast<std::uint8_t>(std::clamp(-samples.byteOffset / samples.byteScale, 0.0F, 255.0F));
    for (const int source : sources) {
        one.bytes.push_back(source == counter::ERASED ? mean : samples.bytes[row * samples.width + source]);
    }
    return one;
}

} // namespace

AugmentationPreview::AugmentationPreview(const studio::Studio& studio) : m_studio(studio) {
    setObjectName("augmentationPreview");
    explain(this, tr("Preview of augmentation"),
            tr("On the left is an original. The others are what training makes of it, anew in each epoch. "
               "Validation and prediction use the originals."));
    connect(&studio, &studio::Studio::designChanged, this, qOverload<>(&QWidget::update));
}

int AugmentationPreview::heightForWidth(int width) const {
    return width * static_cast<int>(rows) / static_cast<int>(columns);
}

void AugmentationPreview::paintEvent(QPaintEvent*) {
    const Dataset& dataset = *m_studio.dataset();
    const Shape shape = dataset.encoding.inputShape();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double pitch = std::min(width() / double{columns}, height() / double{rows});
    for (unsigned cell = 0; cell < rows * columns && shape.isImage() && !dataset.samples->bytes.empty();
         ++cell) {
        const unsigned line = cell / columns;
        const std::size_t row = dataset.split.training[line % dataset.split.training.size()];
        const bool isOriginal = cell % columns == 0;
        const auto sources = augmentedSources(
            shape, isOriginal ? TrainingSettings{} : m_studio.design().training, cell % columns, line);
        const QRectF box = QRectF(cell % columns * pitch, line * pitch, pitch, pitch).adjusted(2, 2, -2, -2);
        paintRounded(painter, box, space::tight,
                     sampleImage(augmented(*dataset.samples, row, sources), dataset.encoding.imageShape, 0));
        if (isOriginal) {
            painter.setPen(QPen(theme().accent, 1.5));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(box, space::tight, space::tight);
        }
    }
}

} // namespace epochscope::ui
