#include "workflow/session.h"

#include <QDir>
#include <QTemporaryDir>
#include <gtest/gtest.h>

int main(int argc, char** argv) {
    // The user's settings and files stay out of it. Built kernels are kept, to save time.
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", QFile::encodeName(home.filePath("config")));
    qputenv("XDG_DATA_HOME", QFile::encodeName(home.filePath("data")));
    qputenv("XDG_RUNTIME_DIR", QFile::encodeName(home.path()));
    qputenv("XDG_CACHE_HOME",
            QFile::encodeName(QDir::temp().filePath("epochscope-tests-" + QDir::home().dirName())));
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // A second device, to move runs to.
    qputenv("POCL_DEVICES", "pthread pthread");
    epochscope::prepareDrivers();
    ::testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
