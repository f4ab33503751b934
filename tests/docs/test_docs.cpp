// The docs' links lead somewhere, the source names only pages that exist, and the guide stays short.
#include "support/sandbox.h"

#include <QDir>
#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace testing;

namespace {

constexpr qsizetype kMaxGuideWords = 5000;

QStringList filesUnder(const QString& folder, const QStringList& patterns = {}) {
    QStringList files;
    QDirIterator iterator(sourceFile(folder), patterns, QDir::Files, QDirIterator::Subdirectories);
    while (iterator.hasNext())
        files += QDir::cleanPath(iterator.next());
    return files;
}

/// The first group of each match.
QStringList matchesOf(const QString& pattern, const QString& text) {
    QStringList found;
    const QRegularExpression expression(pattern, QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : expression.globalMatch(text))
        found += match.captured(1);
    return found;
}

/// A page without its code blocks, in which brackets and `#` are no markup.
QString proseOf(const QString& page) {
    return QString(readFile(page)).remove(QRegularExpression("(?ms)^```.*?^```"));
}

/// The anchors that GitHub gives a page's headings.
QStringList anchorsOf(const QString& page) {
    QStringList anchors;
    for (const QString& heading : matchesOf("^#+ (.+)$", proseOf(page)))
        anchors += heading.toLower().remove(QRegularExpression(R"([^\p{L}\p{N} _-])")).replace(' ', '-');
    return anchors;
}

struct Link {
    QString text;
    QString file;
    QString anchor;
};

/// Links to other sites are left out.
QList<Link> linksOf(const QString& page) {
    QList<Link> links;
    for (const QString& text : matchesOf(R"(\]\(([^)]+)\))", proseOf(page))) {
        if (text.contains("://"))
            continue;
        const QString path = text.section('#', 0, 0);
        const QString file = path.isEmpty() ? page : QDir::cleanPath(QFileInfo(page).dir().filePath(path));
        links += Link{.text = text, .file = file, .anchor = text.section('#', 1)};
    }
    return links;
}

} // namespace

class TestDocs : public QObject {
    Q_OBJECT

    const QString m_readme = sourceFile("README.md");
    const QStringList m_pages = filesUnder("docs", {"*.md"});

private slots:
    void initTestCase() { QVERIFY(!m_pages.isEmpty()); }

    void everyLinkResolves() {
        QStringList broken;
        for (const QString& page : m_pages + QStringList{m_readme}) {
            for (const Link& link : linksOf(page)) {
                if (!QFile::exists(link.file) ||
                    (!link.anchor.isEmpty() && !anchorsOf(link.file).contains(link.anchor)))
                    broken += page + ": " + link.text;
            }
        }
        QVERIFY2(broken.isEmpty(), qPrintable(broken.join('\n')));
    }

    void theReadmeListsEveryPage() {
        QStringList unlisted = m_pages;
        for (const Link& link : linksOf(m_readme))
            unlisted.removeAll(link.file);
        QVERIFY2(unlisted.isEmpty(), qPrintable(unlisted.join('\n')));
    }

    void everyPageNamedInTheSourceExists() {
        QStringList files{sourceFile("CMakeLists.txt")};
        for (const char* folder :
             {"cmake", "examples", "inspector", "resources", "runtime-hook", "scripts", "tests"})
            files += filesUnder(folder);
        // A copy of an earlier release names that release's pages.
        files.removeIf([](const QString& file) { return file.startsWith(sourceFile("tests/fixtures/")); });

        int named = 0;
        QStringList missing;
        for (const QString& file : files) {
            for (const QString& path : matchesOf(R"(\b(docs/[\w/-]+\.(?:md|png)))", readFile(file))) {
                ++named;
                if (!QFile::exists(sourceFile(path)))
                    missing += file + ": " + path;
            }
        }
        QVERIFY(named > 0);
        QVERIFY2(missing.isEmpty(), qPrintable(missing.join('\n')));
    }

    void theGuideIsShort() {
        qsizetype words = 0;
        for (const QString& page : filesUnder("docs/guide", {"*.md"}))
            words += matchesOf(R"((\S+))", readFile(page)).size();
        QVERIFY(words > 0);
        QVERIFY2(words <= kMaxGuideWords, qPrintable(QString("The guide has %1 words").arg(words)));
    }
};

QTEST_GUILESS_MAIN(TestDocs)
#include "test_docs.moc"
