// JUnit XML, read as CI servers read it: only a failed or skipped case has text to show.
#include "cli/answers.h"

#include <QTest>
#include <QXmlStreamReader>

using namespace testing;

class TestJunit : public QObject {
    Q_OBJECT

    /// "CASE ELEMENT FIRST-WORD" for each outcome, and the count of skipped cases that each suite gives.
    QStringList outcomes(const QStringList& more) {
        const QString source = m_sandbox.write("run.jsonl", R"({"stack": ["Menu", "Menu"]}
            {"stack": ["Shop", "Shop"]})");
        const QString report = m_sandbox.path("junit.xml");
        testing::statescope(QStringList{"check", source, "--junit", report} + more);
        QXmlStreamReader xml(readFile(report));
        QStringList found;
        QString name;
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement)
                continue;
            const QString element = xml.name().toString();
            if (element == "testsuite")
                found += xml.attributes().value("skipped").toString();
            if (element == "testcase")
                name = xml.attributes().value("name").toString();
            if (element == "failure" || element == "skipped")
                found += name + ' ' + element + ' ' + xml.readElementText().section(' ', 0, 0);
        }
        return found;
    }

    Sandbox m_sandbox;

private slots:
    void aWarningIsShownAndFailsNothing() {
        QCOMPARE(outcomes({}), QStringList({"1", "duplicate skipped Menu"}));
        QCOMPARE(outcomes({"--strict"}), QStringList({"0", "duplicate failure Menu"}));
    }

    void anErrorDoesNotHideTheRulesWarnings() {
        const QString flow = m_sandbox.write(
            "flow.json",
            R"({"machines": {"main": {"states": {"Shop": {"rules": {"duplicate": "error"}}}}}})");
        QCOMPARE(outcomes({"--flow", flow}),
                 QStringList({"1", "duplicate failure Shop", "duplicate (warnings) skipped Menu", "0"}));
    }
};

QTEST_GUILESS_MAIN(TestJunit)
#include "test_junit.moc"
