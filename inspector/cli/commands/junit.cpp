#include "cli/commands/junit.h"

#include "words/labels.h"

#include <QXmlStreamWriter>

#include <algorithm>

namespace inspector::cli {
namespace {

/// XML cannot hold control characters or U+FFFE and U+FFFF, even as references.
QString xmlText(const std::string& line) {
    return QString::fromStdString(printable(line))
        .replace(QChar(0xFFFE), "\\ufffe")
        .replace(QChar(0xFFFF), "\\uffff");
}

QString xmlText(const std::vector<std::string>& lines) {
    QString text;
    for (const std::string& line : lines)
        text += xmlText(line) + '\n';
    return text;
}

/// GitLab shows no text of a case that passed, so warnings make a case skipped. A failed case cannot be that
/// too, so its warnings also get a case of their own.
std::vector<TestSuite> withWarningsShown(std::vector<TestSuite> suites) {
    for (TestSuite& suite : suites) {
        std::vector<TestCase> cases;
        for (const TestCase& test : suite.cases) {
            cases.push_back(test);
            if (!test.failures.empty() && !test.warnings.empty())
                cases.push_back({test.name + " (warnings)", {}, {}, test.warnings});
        }
        suite.cases = std::move(cases);
    }
    return suites;
}

bool isSkipped(const TestCase& test) {
    return test.failures.empty() && !test.warnings.empty();
}

void writeCounts(QXmlStreamWriter& xml, const std::vector<TestSuite>& suites) {
    size_t tests = 0;
    size_t failures = 0;
    for (const TestSuite& suite : suites) {
        tests += suite.cases.size();
        for (const TestCase& test : suite.cases)
            failures += !test.failures.empty();
    }
    xml.writeAttribute("tests", QString::number(tests));
    xml.writeAttribute("failures", QString::number(failures));
    xml.writeAttribute("errors", "0");
}

/// Jenkins shows the message, and GitLab the text.
void writeOutcome(QXmlStreamWriter& xml, const char* element, const std::vector<std::string>& lines) {
    xml.writeStartElement(element);
    xml.writeAttribute("message", xmlText(lines.front()));
    xml.writeCharacters(xmlText(lines));
    xml.writeEndElement();
}

void writeCase(QXmlStreamWriter& xml, const TestSuite& suite, const TestCase& test) {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", xmlText(suite.name));
    xml.writeAttribute("name", xmlText(test.name));
    if (!test.failures.empty())
        writeOutcome(xml, "failure", test.failures);
    if (isSkipped(test))
        writeOutcome(xml, "skipped", test.warnings);
    if (const QString output = xmlText(test.remarks) + xmlText(test.warnings); !output.isEmpty())
        xml.writeTextElement("system-out", output);
    xml.writeEndElement();
}

} // namespace

std::string junitXml(const std::vector<TestSuite>& given) {
    const std::vector<TestSuite> suites = withWarningsShown(given);
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    xml.writeAttribute("name", "statescope");
    writeCounts(xml, suites);
    for (const TestSuite& suite : suites) {
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", xmlText(suite.name));
        writeCounts(xml, {suite});
        xml.writeAttribute("skipped", QString::number(std::ranges::count_if(suite.cases, isSkipped)));
        for (const TestCase& test : suite.cases)
            writeCase(xml, suite, test);
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace inspector::cli
