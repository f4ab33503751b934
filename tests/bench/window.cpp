// `bench-window`: runs the inspector's main window, uses it, and times its UI thread.
#include "gui/main_window.h"
#include "gui/panel_area.h"
#include "gui/panels/graph/graph_view.h"
#include "gui/panels/instances/instance_view.h"
#include "gui/panels/stack/stack_view.h"
#include "gui/panels/statistics_view.h"
#include "gui/panels/timeline/timeline_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "measure.h"

#include <QApplication>
#include <QFile>
#include <QLineEdit>
#include <QThreadPool>

namespace bench {
namespace {

using namespace inspector;

constexpr const char* kUsage =
    "Usage: bench-window file FILE | layout FILE | live GAME | nested GAME | latency GAME STAMPS\n";

double millisecondsOf(int64_t ns) {
    return static_cast<double>(ns) / 1e6;
}

[[noreturn]] void fail(const QString& why) {
    std::fprintf(stderr, "bench-window: %s\n", qPrintable(why));
    std::_Exit(2);
}

/// Tells when a widget has been painted and the window's pixels have been handed to the display.
class Application : public QApplication {
public:
    using QApplication::QApplication;

    QWidget* watched = nullptr;
    std::function<void()> onShown;

    bool notify(QObject* receiver, QEvent* event) override {
        if (!receiver->isWidgetType() || !watched)
            return QApplication::notify(receiver, event);
        const QEvent::Type type = event->type();
        if (type == QEvent::Paint && watched->isAncestorOf(static_cast<QWidget*>(receiver)))
            m_painted = true;
        const bool handled = QApplication::notify(receiver, event);
        if (type == QEvent::UpdateRequest && std::exchange(m_painted, false) && onShown)
            onShown();
        return handled;
    }

private:
    bool m_painted = false;
};

/// The longest time for which a 1 ms timer was kept waiting.
class StallMeter {
public:
    StallMeter() {
        m_timer.setTimerType(Qt::PreciseTimer);
        m_timer.callOnTimeout([this] {
            const int64_t wallNs = nowNs();
            const int64_t cpuNs = nowNs(CLOCK_THREAD_CPUTIME_ID);
            m_longestNs = std::max(m_longestNs, wallNs - std::exchange(m_wallNs, wallNs));
            m_longestCpuNs = std::max(m_longestCpuNs, cpuNs - std::exchange(m_cpuNs, cpuNs));
        });
        m_timer.start(1);
    }

    void print() const {
        report("stall", millisecondsOf(m_longestNs));
        report("stall-cpu", millisecondsOf(m_longestCpuNs));
    }

private:
    QTimer m_timer;
    int64_t m_wallNs = nowNs();
    int64_t m_cpuNs = nowNs(CLOCK_THREAD_CPUTIME_ID);
    int64_t m_longestNs = 0;
    int64_t m_longestCpuNs = 0;
};

void runFor(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

void runUntil(const std::function<bool()>& condition, const char* what) {
    for (const int64_t endNs = nowNs() + 300 * kSecondNs; !condition(); runFor(5)) {
        if (nowNs() > endNs)
            fail(QString("gave up waiting for ") + what);
    }
}

class Bench {
public:
    explicit Bench(Application& application) : m_application(application) {
        m_window.resize(1440, 900);
        m_window.show();
        runFor(500);
        m_application.watched = m_window.findChild<StackView*>();
    }

    ~Bench() { m_application.watched = nullptr; }

    void longHistory(const QString& path) {
        const StallMeter stalls;
        Session& session = m_workspace.open({path});
        waitForEnd(session);
        runUntil([] { return QThreadPool::globalInstance()->activeThreadCount() == 0; }, "the rules");
        runFor(500);
        moveCursor();
        useEveryPanel();
        m_workspace.close(&session);
        runFor(500);
        stalls.print();
    }

    void live(const std::string& game) {
        const StallMeter stalls;
        Session& session = launch(game, {"play", "1500000", "100000", "1667", "10000"});
        runUntil([&] { return m_model.history()->transitions().size() >= 500'000; }, "the game");
        moveCursor();
        m_model.followNewest();
        useEveryPanel();
        waitForEnd(session);
        runFor(500);
        stalls.print();
        report("lost", 1'500'000.0 - m_model.history()->transitions().size());
    }

    void nested(const std::string& game) {
        const StallMeter stalls;
        Session& session = launch(game, {"nested", "200"});
        runUntil([&] { return m_model.history()->transitions().size() >= 2000; }, "the game");
        m_model.selectMachine("character");
        moveCursor();
        m_model.followNewest();
        useEveryPanel();
        waitForEnd(session);
        stalls.print();
        report("instances",
               m_model.graph().shape == Shape::Nested ? static_cast<double>(m_model.graph().instances) : 0);
    }

    void latency(const std::string& game, const std::string& stampsPath) {
        // By transition: when the stack panel first showed it, or a later one.
        std::vector<int64_t> shownNs;
        m_application.onShown = [&] { shownNs.resize(m_model.cursor().position, nowNs()); };
        waitForEnd(launch(game, {"stamped", stampsPath}));
        m_application.onShown = {};

        QFile stamps(QFile::decodeName(stampsPath.c_str()));
        std::vector<double> delays;
        for (stamps.open(QIODevice::ReadOnly); !stamps.atEnd();) {
            const QByteArrayList words = stamps.readLine().trimmed().split(' ');
            const size_t transition = words.first().toULongLong();
            if (transition >= shownNs.size())
                fail("a transition was never painted");
            delays.push_back(millisecondsOf(shownNs[transition] - words.last().toLongLong()));
        }
        if (delays.empty())
            fail("the game wrote no times");
        report("median", percentile(delays, 50));
        report("p95", percentile(delays, 95));
    }

    void layout(const QString& path) {
        const StallMeter stalls;
        const int64_t startNs = nowNs();
        waitForEnd(m_workspace.open({path}));
        GraphView& canvas = *m_window.findChild<GraphView*>();
        const GraphArranger& arranger = canvas.arranger();
        runUntil([&] { return arranger.subject().view == DiagramView::Map; }, "the map");
        canvas.switchView();
        runUntil([&] { return arranger.isSettled(); }, "the layout");
        if (!arranger.problem().isEmpty())
            fail(arranger.problem());
        report("seconds", millisecondsOf(nowNs() - startNs) / 1000);
        report("states", static_cast<double>(arranger.graph().nodes.size()));
        report("edges", static_cast<double>(arranger.scene().edges.size()));
        while (canvas.transform().m11() < 1) {
            canvas.zoomBy(1.4);
            m_model.stepBack();
            runFor(50);
        }
        stalls.print();
    }

private:
    Session& launch(const std::string& game, const std::vector<std::string>& arguments) {
        return m_workspace.launch({game, arguments, {}, {}, true});
    }

    static void waitForEnd(Session& session) {
        // A session that fails closes itself.
        const QPointer<Session> open(&session);
        runUntil([&] { return !open || open->source().isOver(); }, "the end of the history");
        if (!open || open->source().stage() == Source::Stage::Failed)
            fail("the history could not be read");
    }

    /// Jumps and steps in turn, each timed until every panel that it changed has been painted.
    void moveCursor() {
        std::vector<double> times;
        for (int move = 0; move < 200; ++move) {
            const History& history = *m_model.history();
            const int64_t timeNs = history.now.timeNs / 211 * (move * 89 % 211 + 1);
            const int64_t startNs = nowNs();
            if (move % 2 == 0)
                m_model.goToTime(timeNs);
            else
                m_model.stepBack();
            // Some panels refresh from a timer of no delay, and are painted a round later.
            QCoreApplication::processEvents();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
            times.push_back(millisecondsOf(nowNs() - startNs));
            runFor(16);
        }
        report("cursor", percentile(times, 100));
        report("cursor-median", percentile(times, 50));
    }

    void useEveryPanel() {
        auto& timeline = *m_window.findChild<TimelineView*>();
        auto& panels = *m_window.findChild<PanelArea*>();
        auto& filter = *panels.transitions->findChild<QLineEdit*>();
        const std::function<void()> actions[] = {
            [&] { m_model.selectState("Pause"); },
            [&] { m_model.selectEdge(namedEdge(m_model.graph(), m_model.graph().edges.back())); },
            [&] { m_model.clearSelection(); },
            [&] { filter.setText("Pause"); },
            [&] { filter.setText("no such state"); },
            [&] { filter.clear(); },
            [&] { panels.setShown(panels.statistics, true); },
            [&] { panels.setShown(panels.instances, true); },
            [&] { panels.setShown(panels.transitions, true); },
        };
        for (const auto& action : actions) {
            action();
            runFor(400);
        }
        for (int step = 0; step < 30; ++step) {
            timeline.zoomIn();
            runFor(16);
        }
        timeline.fit();
        runFor(100);
    }

    Application& m_application;
    Workspace m_workspace;
    ViewModel m_model;
    MainWindow m_window{m_workspace, m_model};
};

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const auto is = [&](const char* mode, size_t arguments) {
        return words.size() == arguments + 1 && words[0] == mode;
    };
    int count = 1;
    bench::Application application(count, argv);
    int status = 0;
    if (bench::Bench bench(application); is("file", 1))
        bench.longHistory(QFile::decodeName(argv[2]));
    else if (is("layout", 1))
        bench.layout(QFile::decodeName(argv[2]));
    else if (is("live", 1))
        bench.live(words[1]);
    else if (is("nested", 1))
        bench.nested(words[1]);
    else if (is("latency", 2))
        bench.latency(words[1], words[2]);
    else
        status = (std::fputs(bench::kUsage, stderr), 2);
    QThreadPool::globalInstance()->waitForDone();
    return status;
}
