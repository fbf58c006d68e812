// Qt's libraries are not built for the thread sanitizer, which so misses the order that they give to work
// handed from thread to thread. These stand in front of the three calls by which the studio does that.
#ifdef __SANITIZE_THREAD__
#include <QThreadPool>
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

namespace {

template <class Function> Function* inQt(const char* symbol) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

const bool acquiresWithEachEvent =
    QInternal::registerCallback(QInternal::EventNotifyCallback, [](void** call) {
        __tsan_acquire(call[0]);
        return false;
    });

} // namespace

bool QMetaObject::invokeMethodImpl(QObject* receiver, QtPrivate::QSlotObjectBase* slot,
                                   Qt::ConnectionType type, void* result) {
    __tsan_release(receiver);
    return inQt<bool(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*)>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv")(
        receiver, slot, type, result);
}

void QThreadPool::start(std::function<void()> work, int priority) {
    struct Job : QRunnable {
        QThreadPool* pool = nullptr;
        std::function<void()> work;
        __attribute__((no_sanitize_thread)) void run() override {
            __tsan_acquire(pool);
            finish();
        }
        __attribute__((noinline)) void finish() {
            std::exchange(work, nullptr)();
            __tsan_release(pool);
        }
    };
    auto* job = new Job;
    job->pool = this;
    job->work = std::move(work);
    __tsan_release(this);
    start(job, priority);
}

bool QThreadPool::waitForDone(int milliseconds) {
    const bool isDone = inQt<bool(QThreadPool*, int)>("_ZN11QThreadPool11waitForDoneEi")(this, milliseconds);
    __tsan_acquire(this);
    return isDone;
}
#endif
