// Scrolls, sorts and filters in the real window during refreshes, and times the GUI thread.

#include "models/items/text.h"
#include "tests/ui/support/fake_session.h"
#include "tests/ui/support/window_driver.h"

#include <QAbstractListModel>
#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <QTimer>
#include <fmt/core.h>

#include <thread>

namespace loomglass::test {
namespace {

double millisecondsFor(const std::function<void()>& action) {
    QElapsedTimer timer;
    timer.start();
    action();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// A task is the handling of one event, with all the events that it sends.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        if (std::this_thread::get_id() != gui_ || std::exchange(inTask_, true)) {
            return QApplication::notify(receiver, event);
        }
        bool handled = false;
        repaints += event->type() == QEvent::UpdateRequest ? 1 : 0;
        tasks.push_back(millisecondsFor([&] { handled = QApplication::notify(receiver, event); }));
        inTask_ = false;
        return handled;
    }

    /// Prints the tasks since the last call.
    void report(const std::string& what) {
        std::ranges::sort(tasks);
        fmt::print("{:<44}{:9.1f} ms; the longest of {}, {:.1f} ms\n", what + ": 99% of GUI tasks",
                   tasks[tasks.size() * 99 / 100], tasks.size(), tasks.back());
        tasks.clear();
    }

    std::vector<double> tasks;
    int repaints = 0;

private:
    std::thread::id gui_ = std::this_thread::get_id();
    bool inTask_ = false;
};

class NameModel : public QAbstractListModel {
public:
    explicit NameModel(ViewPtr view) : view_(std::move(view)) {}

    int rowCount(const QModelIndex& /*parent*/) const override { return view_->threads.size(); }
    QVariant data(const QModelIndex& index, int /*role*/) const override {
        const Snapshot& snapshot = *view_->snapshot;
        return toQString(snapshot.nameOf(snapshot.threads[view_->threads[index.row()]]));
    }

private:
    ViewPtr view_;
};

/// Every thread has a stack of its own, and so a group of its own.
std::shared_ptr<FakeSession> distinctThreads(int count) {
    auto session = std::make_shared<FakeSession>();
    Store& store = session->builder.store();
    for (int i = 0; i < count; ++i) {
        const std::array frames{store.symbols().intern(Frame{"shop.A", "a", "A.java", i % 1000}),
                                store.symbols().intern(Frame{"shop.B", "b", "B.java", i / 1000})};
        store.add({i + 1, store.symbols().intern(frames),
                   store.addText("worker-" + std::to_string(i * 7919LL % count))});
    }
    session->publish();
    return session;
}

void exerciseWindow(WindowDriver& driver, TimedApplication& application) {
    OutlineView& list = driver.threadList();
    QTimer refreshes;
    refreshes.callOnTimeout([&] { driver.chooseMenuItem("Refresh now"); });
    refreshes.start(500);
    QTimer scrolling;
    scrolling.callOnTimeout([bar = list.verticalScrollBar()] {
        bar->setValue((bar->value() + 9973) % (bar->maximum() + 1));
    });
    scrolling.start(16);
    application.tasks.clear();

    const auto report = [&](const char* what, const std::function<void()>& action,
                            const std::function<bool(const Outline&)>& done) {
        fmt::print("{:<44}{:9.1f} ms\n", what, millisecondsFor([&] {
                       action();
                       driver.await(what, [&] { return done(*list.outline()); });
                   }));
    };
    const auto changeOrder = [&](const char* what, const std::function<void()>& action) {
        OutlinePtr before;
        report(
            what, [&] { action(), before = list.outline(); },
            [&](const Outline& outline) { return &outline != before.get(); });
    };
    const auto openFirstAndScroll = [&](const char* what) {
        report(
            what, [&] { driver.clickRow(0), driver.press(Qt::Key_Right); },
            [](const Outline& outline) { return outline.rows.front().open; });
        const QDeadlineTimer scrolled(3000);
        driver.await("scrolling", [&] { return scrolled.hasExpired(); });
    };
    openFirstAndScroll("Open the largest group");
    changeOrder("Show containers", [&] { driver.click("Containers"); });
    openFirstAndScroll("Open the largest container");
    changeOrder("Show the list", [&] { driver.click("List"); });
    changeOrder("Sort by where", [&] { driver.clickHeader(WhereColumn); });
    changeOrder("Sort by name", [&] { driver.clickHeader(NameColumn); });
    const std::size_t all = list.outline()->rows.size();
    report(
        "Filter by name", [&] { driver.find<QLineEdit>("Filter").setText("name:1"); },
        [&](const Outline& outline) { return outline.rows.size() < all * 9 / 10; });
    report(
        "Clear the filter", [&] { driver.type("Filter", ""); },
        [&](const Outline& outline) { return outline.rows.size() >= all * 9 / 10; });

    application.report("Threads");
}

void tourPages(WindowDriver& driver, TimedApplication& application) {
    const auto stay = [&](int milliseconds) {
        const QDeadlineTimer deadline(milliseconds);
        driver.await("time to pass", [&] { return deadline.hasExpired(); });
    };
    for (const char* page : {"Overview", "Flame", "Locks", "Yields", "Trace", "Heap", "Compare"}) {
        driver.click(page);
        if (page == std::string_view("Heap")) {
            driver.click("Count");
        }
        for (int refresh = 0; refresh < 4; ++refresh) {
            driver.chooseMenuItem("Refresh now");
            stay(750);
        }
        application.report(page);
    }
    driver.click("Overview");
    driver.click("Freeze");
    stay(2000);
    application.repaints = 0;
    const SnapshotPtr before = driver.workspace().session()->latest();
    stay(4000);
    fmt::print("Frozen for 4 s: {} repaints, {} refresh\n", application.repaints,
               driver.workspace().session()->latest() == before ? "no" : "a");
}

void compareWithProxy(const ViewPtr& view) {
    NameModel names(view);
    QSortFilterProxyModel proxy;
    proxy.setSourceModel(&names);
    proxy.rowCount();
    fmt::print("{:<44}{:9.1f} ms\n", "QSortFilterProxyModel, sort by name",
               millisecondsFor([&] { proxy.sort(0); }));
    // The window's list is sorted while it filters, and so is this one.
    // A reset lets it filter in one pass; removing scattered rows one by one takes minutes.
    QSortFilterProxyModel filtered;
    filtered.setFilterFixedString("1");
    fmt::print("{:<44}{:9.1f} ms\n", "QSortFilterProxyModel, filter by name", millisecondsFor([&] {
                   filtered.setSourceModel(&names);
                   filtered.sort(0);
                   filtered.rowCount();
               }));
}

} // namespace
} // namespace loomglass::test

int main(int argc, char** argv) try {
    using namespace loomglass;
    const test::WindowEnvironment environment;
    test::TimedApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments().mid(1);
    const bool distinct = arguments.value(0) == "--distinct";
    if (arguments.size() != (distinct ? 2 : 1)) {
        throw std::invalid_argument("Usage: bench_window PID | --distinct THREADS");
    }
    ViewPtr view;
    {
        test::WindowDriver driver;
        const SessionPtr made = distinct ? test::distinctThreads(arguments[1].toInt()) : nullptr;
        const double first = test::millisecondsFor([&] {
            distinct ? driver.window().showSession(made)
                     : driver.window().open({Opening::Kind::Attach, arguments});
            view = driver.workspace().view();
            driver.threadList().viewport()->repaint();
        });
        fmt::print("{:<44}{:9.1f} ms\n",
                   fmt::format("First of {} threads on screen", view->threads.size()), first);
        test::exerciseWindow(driver, application);
        if (!distinct) {
            test::tourPages(driver, application);
        }
    }
    test::compareWithProxy(view);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
