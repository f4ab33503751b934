#include "cli/commands/junit.h"

#include "words/labels.h"

#include <QXmlStreamWriter>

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

} // namespace

std::string junitXml(const std::vector<TestSuite>& suites) {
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
        for (const TestCase& test : suite.cases) {
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", xmlText(suite.name));
            xml.writeAttribute("name", xmlText(test.name));
            if (!test.failures.empty()) {
                xml.writeStartElement("failure");
                xml.writeAttribute("message", xmlText(test.failures.front()));
                xml.writeCharacters(xmlText(test.failures));
                xml.writeEndElement();
            }
            if (!test.remarks.empty())
                xml.writeTextElement("system-out", xmlText(test.remarks));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace inspector::cli
