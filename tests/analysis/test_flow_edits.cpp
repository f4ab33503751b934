// Changing a flow file while keeping what its author wrote.
#include "analysis/flow/flow_edits.h"
#include "support/histories.h"

#include <QStringEncoder>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

/// The files here are written with ' for ", and with < > around what an edit adds.
QByteArray before(QByteArray marked) {
    for (qsizetype at = marked.indexOf('<'); at >= 0; at = marked.indexOf('<'))
        marked.remove(at, marked.indexOf('>', at) + 1 - at);
    return marked.replace('\'', '"');
}

QByteArray after(QByteArray marked) {
    return marked.replace("<", "").replace(">", "").replace('\'', '"');
}

QByteArray bytesOf(const Result<std::string>& result) {
    return QByteArray::fromStdString(result ? *result : result.error());
}

QByteArray updated(const QByteArray& file, const char* stacks) {
    const Result<FlowUpdate> update = updateFlow(file.toStdString(), {historyOf(linesOf(stacks))});
    return QByteArray::fromStdString(update ? update->bytes : update.error());
}

QByteArray encoded(const QByteArray& text, QStringConverter::Encoding encoding, bool marked) {
    QStringEncoder encoder(encoding,
                           marked ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    return encoder(QString::fromUtf8(text));
}

const char* const kEdited = "// Ours, café\n"
                            "{\n"
                            "    'machines': {\n"
                            "        'screens': {\n"
                            "            'states': {\n"
                            "                'B': {'final': true}<,> /* why */ // ]}\n"
                            "<                'C': {}\n>"
                            "                // 'Old': {}\n"
                            "            },\n"
                            "            'transitions': [\n"
                            "                {'from': 'A', 'to': 'B', 'label': 'a//b'}, // Enter\n"
                            "<                {'from': 'B', 'to': 'C'},\n>"
                            "            ]\n"
                            "        }\n"
                            "    }\n"
                            "}";

} // namespace

class TestFlowEdits : public QObject {
    Q_OBJECT

private slots:
    void updating_data() {
        QTest::addColumn<QByteArray>("marked");
        const auto row = [](const char* name, const QByteArray& marked) { QTest::newRow(name) << marked; };
        const auto screens = [](const QByteArray& members) {
            return "{'machines': {'screens': {" + members + "}}}";
        };
        row("edited", kEdited);
        row("BOM and CRLF", "\xEF\xBB\xBF" + QByteArray(kEdited).replace("\n", "\r\n"));
        row("CR and tabs", QByteArray(kEdited).replace("\n", "\r").replace("    ", "\t"));
        row("a comment in Windows-1252", QByteArray(kEdited).replace("é", "\xE9"));
        row("one line", screens("'transitions': [{'from': 'A', 'to': 'B'}<, {'from': 'B', 'to': 'C'}>]<, "
                                "'states': {'C': {}}>"));
        row("a comment after a list's first line",
            screens("'states': {'C': {}},\n'transitions': [{'from': 'A', 'to': 'B'}<,> // x\n<  {'from': "
                    "'B', 'to': 'C'}\n>]"));
        row("an empty list with a comment",
            screens("'states': {'A': {}, 'B': {}, 'C': {}}, 'transitions': [ // x\n"
                    "<  {'from': 'A', 'to': 'B'},\n  {'from': 'B', 'to': 'C'}\n>]"));
        row("wildcards",
            screens(
                "'transitions': [{'from': 'A', 'to': '*'}, {'from': '*', 'to': 'C'}], 'states': {'B': {}}"));
        row("no list", screens("'states': {'A': {}<, 'B': {}, 'C': {}>}"));
        row("an ignored edge",
            screens("'transitions': [{'from': 'A', 'to': 'B'}], 'states': {'C': {}}, "
                    "'ignore': [{'rule': 'unexpected-transition', 'from': 'B', 'to': 'C'}]"));
        const QByteArray learned = "'transitions': [{'from': 'A', 'to': 'B'}, {'from': 'B', 'to': 'C'}], "
                                   "'states': {'A': {}, 'B': {}, 'C': {}}}";
        row("a new machine", "{'rules': {}<, 'machines': {'screens': {'pops': 'listed', " + learned + "}>}");
        row("a new machine in a file without pops",
            "{'machines': {'hud': {'transitions': []}<, 'screens': {" + learned + ">}}");
    }
    void updating() {
        QFETCH(QByteArray, marked);
        QCOMPARE(updated(before(marked), "A B C"), after(marked));
        QCOMPARE(updated(after(marked), "A B C"), after(marked));
    }

    void wideEncodingsStay() {
        for (const auto encoding :
             {QStringConverter::Utf16LE, QStringConverter::Utf16BE, QStringConverter::Utf32LE}) {
            QCOMPARE(updated(encoded(before(kEdited), encoding, true), "A B C"),
                     encoded(after(kEdited), encoding, true));
            const QByteArray bare = QByteArray(kEdited).mid(QByteArray(kEdited).indexOf('{'));
            QCOMPARE(updated(encoded(before(bare), encoding, false), "A B C"),
                     encoded(after(bare), encoding, false));
        }
    }

    void updatingAnEmptyFileIsLearning() {
        QCOMPARE(updated("{}\n", "A A/B A/B/C A").toStdString(),
                 writeFlow(learnFlow({historyOf(linesOf("A A/B A/B/C A"))})));
    }

    void popsAreAddedOnlyWhereTheyAreListed() {
        const QByteArray listing = updated("{}\n", "A A/B A/B/C A/B A");
        QVERIFY(updated(listing, "A A/B A/B/C A").contains(before("{'from': 'C', 'to': 'A'}")));
        const QByteArray lenient = QByteArray(listing).replace(before("'pops': 'listed',"), "");
        QCOMPARE(updated(lenient, "A A/B A/B/C A"), lenient);
    }

    void ignoringAndUndoing_data() {
        QTest::addColumn<QStringList>("states");
        QTest::addColumn<QByteArray>("marked");
        const auto row = [](const char* name, const QStringList& states, const QByteArray& members) {
            QTest::newRow(name) << states << "{'machines': {'m': {" + members + "}}}\n";
        };
        row("a bare state", {"A"}, "'states': {'A': {<'rules': {'loop': 'off'}>}}");
        row("a state with keys", {"A"}, "'states': {'A': {'modal': true<, 'rules': {'loop': 'off'}>}}");
        row("a state with rules", {"A"}, "'states': {'A': {'rules': {'hitch': 'off'<, 'loop': 'off'>}}}");
        row("a setting is kept", {"A"},
            "'states': {'A': {'rules': {'loop': 'error'}}}<, 'ignore': [{'rule': 'loop', 'states': ['A']}]>");
        row("the wildcard's name", {"*"}, "<'ignore': [{'rule': 'loop', 'states': ['*']}]>");
        row("no state", {}, "<'ignore': [{'rule': 'loop', 'states': []}]>");
        row("a new list", {"A", "B"},
            "\n  'states': {}<,> // x\n<  'ignore': [\n    {'rule': 'loop', 'states': ['A', 'B']}\n  ]\n>");
        row("before the closing bracket", {"A", "B"},
            "'ignore': [\r\n  {'rule': 'loop', 'states': []}<,\r\n  {'rule': 'loop', 'states': ['A', "
            "'B']}>]");
        row("a list with a comment", {"A", "B"},
            "'ignore': [ // x\n<  {'rule': 'loop', 'states': ['A', 'B']}\n>]");
    }
    void ignoringAndUndoing() {
        QFETCH(QStringList, states);
        QFETCH(QByteArray, marked);
        Ignoring ignoring{.machine = "m", .finding = {.rule = "loop"}};
        for (const QString& state : states)
            ignoring.finding.states.push_back(state.toStdString());
        QCOMPARE(bytesOf(withIgnoring(before(marked).toStdString(), ignoring)), after(marked));
        QCOMPARE(bytesOf(withIgnoring(after(marked).toStdString(), ignoring)), after(marked));
        QCOMPARE(bytesOf(withoutIgnoring(after(marked).toStdString(), ignoring)), before(marked));
    }

    void undoingKeepsAThresholdAndFindsEveryPlace() {
        const QByteArray marked =
            "{'machines': {'m': {<'ignore': [{'rule': 'loop', 'states': ['A']}], >"
            "'states': {'A': {'rules': {'loop': {<'severity': 'off', >'threshold': 3}}}}}}}";
        const std::vector<Ignoring> ignorings = ignoringsOf(*parseFlow(after(marked).toStdString()));
        QCOMPARE(ignorings.size(), 1);
        QCOMPARE(bytesOf(withoutIgnoring(after(marked).toStdString(), ignorings[0])), before(marked));
    }

    void ignoringOneFindingLeavesTheOthers() {
        const HistoryPtr history = historyOf(linesOf("1:A 2:B 3:A 4:C 5:B 6: 9:B 10:B/B 11:C 12:C/C"));
        const std::string file = before("{'machines': {'screens': {'transitions': []}}}").toStdString();
        const auto messagesUnder = [&](const std::string& bytes) {
            std::vector<std::string> messages;
            for (const Finding& finding :
                 findingsOf(*history, std::make_shared<const Flow>(*parseFlow(bytes))))
                messages.push_back(finding.message);
            return messages;
        };
        const std::vector<Finding> findings =
            findingsOf(*history, std::make_shared<const Flow>(*parseFlow(file)));
        QVERIFY(findings.size() >= 10);
        for (const Finding& finding : findings) {
            std::vector<std::string> others = messagesUnder(file);
            std::erase(others, finding.message);
            QCOMPARE(messagesUnder(*withIgnoring(file, ignoringsOf(*history, finding).at(0))), others);
        }
    }

    void ignoringAHitchCoversEachStateThatItSumsUp() {
        const HistoryPtr history = historyOf(
            recordScript("tick push:A sleep:110 tick replace:B sleep:110 tick replace:C sleep:110 tick"));
        const std::vector<Finding> findings = findingsOf(*history);
        QCOMPARE(findings.size(), 1);
        std::string file = "{}";
        for (const Ignoring& ignoring : ignoringsOf(*history, findings[0]))
            file = *withIgnoring(file, ignoring);
        QVERIFY2(findingsOf(*history, std::make_shared<const Flow>(*parseFlow(file))).empty(), file.c_str());
    }
};

QTEST_GUILESS_MAIN(TestFlowEdits)
#include "test_flow_edits.moc"
