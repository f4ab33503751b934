// demo-game through the command line: its edges, its mistakes, and its healthy runs.
#include "support/sandbox.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTest>

#include <csignal>

using namespace testing;

namespace {

/// How often each "machine: from -> to" was taken.
using Edges = QMap<QString, int>;

Edges edgesPlayed(const QByteArray& trace) {
    Edges edges;
    QMap<QString, QString> tops;
    for (const QString& line : QString::fromUtf8(trace).split('\n', Qt::SkipEmptyParts)) {
        // The enemies are nested, so their states are paths.
        const QString top = line.section(' ', 3).section('/', line.contains(" enemy ") ? 0 : -1);
        const QString from = std::exchange(tops[line.section(' ', 1, 2)], top);
        ++edges[line.section(' ', 1, 1) + ": " + from + " -> " + top];
    }
    return edges;
}

Edges edgesDrawn(const QString& machine, const QByteArray& mermaid) {
    static const QRegularExpression edge(R"((?:s_(\w+)|\[\*\]) --> s_(\w+) : [a-z ]*[a-z](?: ×(\d+))?)");
    Edges edges;
    for (const QRegularExpressionMatch& match : edge.globalMatch(QString::fromUtf8(mermaid)))
        edges[machine + ": " + match.captured(1) + " -> " + match.captured(2)] +=
            std::max(1, match.captured(3).toInt());
    return edges;
}

Finished statescope(const QStringList& arguments) {
    return run(program("statescope"), arguments);
}

QJsonArray arrayIn(const Finished& finished, const char* key) {
    const QJsonValue value = QJsonDocument::fromJson(finished.out)[key];
    if (!value.isArray())
        qFatal("no \"%s\" in: %s%s", key, finished.out.constData(), finished.err.constData());
    return value.toArray();
}

/// The rules that fire under the game's flow file.
QStringList check(const QStringList& recordings) {
    const QStringList command{"check", "--json", "--flow", sourceFile("examples/demo-game/flow.json")};
    QStringList rules;
    for (const auto& finding : arrayIn(statescope(command + recordings), "findings"))
        rules << finding.toObject()["rule"].toString();
    rules.removeDuplicates();
    return rules;
}

} // namespace

class TestExampleChecks : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    Finished play(const QString& recording, int seed, const QStringList& more = {}) {
        return statescope(QStringList{"run", "-o", recording, "--", program("demo-game"), "--fast",
                                      "--frames", "3000", "--autoplay", QString::number(seed)} +
                          more);
    }

private slots:
    void initTestCase() { qputenv("SDL_VIDEODRIVER", "dummy"); }

    void exportedEdgesEqualThosePlayed() {
        const QString recording = m_sandbox.path("edges.statescope");
        const Edges played = edgesPlayed(play(recording, 1, {"--trace"}).out);
        QVERIFY(played.size() > 20);

        Edges shown;
        Edges drawn;
        for (const auto& machine : arrayIn(statescope({"show", "--json", recording}), "machines")) {
            const QString name = machine.toObject()["name"].toString();
            for (const auto& entry : machine.toObject()["edges"].toArray()) {
                const QJsonObject edge = entry.toObject();
                shown[name + ": " + edge["from"].toString() + " -> " + edge["to"].toString()] +=
                    edge["count"].toInt();
            }
            if (machine.toObject()["shape"] == "stack")
                drawn.insert(edgesDrawn(
                    name, statescope({"export", recording, "--machine", name, "--format", "mermaid"}).out));
        }
        QCOMPARE(shown, played);
        // A diagram lifts the edges of a nested machine to its boxes.
        shown.removeIf([](Edges::iterator edge) { return edge.key().startsWith("enemy"); });
        QCOMPARE(drawn, shown);
    }

    void eachBugYieldsItsFinding_data() {
        QTest::addColumn<QString>("rule");
        for (const char* rule :
             {"pop-empty", "unknown-id", "loop", "lifecycle", "crash", "duplicate", "growth", "flicker",
              "orphan", "request-race", "lost-request", "hitch", "empty", "input-leak", "not-paused",
              "unexpected-transition", "still-paused", "stuck", "blocked"})
            QTest::newRow(rule) << rule;
    }
    void eachBugYieldsItsFinding() {
        QFETCH(QString, rule);
        const QString recording = m_sandbox.path(rule + ".statescope");
        QCOMPARE(play(recording, 1, {"--bug", rule}).exitCode, rule == "crash" ? 128 + SIGSEGV : 0);
        const QStringList rules = check({recording});
        QVERIFY2(rules.contains(rule), qPrintable(rules.join(' ')));
    }

    void anExceptionIsACrashWithItsMessage() {
        const QString recording = m_sandbox.path("exception.statescope");
        QCOMPARE(play(recording, 1, {"--bug", "crash-exception", "--frames", "20000"}).exitCode, 1);
        const QJsonDocument shown = QJsonDocument::fromJson(statescope({"show", "--json", recording}).out);
        QCOMPARE(shown["end"], "crashed");
        QCOMPARE(shown["failure"], "the map of level2 has no entrance");
    }

    void aHundredHealthyPlaysYieldNoFinding() {
        for (int seed = 1; seed <= 100; ++seed) {
            const QString recording = m_sandbox.path("healthy.statescope");
            QCOMPARE(play(recording, seed).exitCode, 0);
            QStringList rules = check({recording});
            rules.removeAll("hitch");
            QVERIFY2(rules.empty(), qPrintable(QString("seed %1: %2").arg(seed).arg(rules.join(' '))));
        }
    }
};

QTEST_GUILESS_MAIN(TestExampleChecks)
#include "test_example_checks.moc"
