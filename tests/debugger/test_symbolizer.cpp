// What the user's environment must not do to the naming of call stacks.
#include "debugger/symbolizer.h"
#include "support/processes.h"

#include <QStandardPaths>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

using namespace inspector;
using namespace testing;

class TestSymbolizer : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void asksNoServerAboutAStrippedModule() {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        int asked = 0;
        connect(&server, &QTcpServer::newConnection, [&] {
            ++asked;
            server.nextPendingConnection()->close();
        });
        qputenv("DEBUGINFOD_URLS", "http://127.0.0.1:" + QByteArray::number(server.serverPort()));
        qputenv("DEBUGINFOD_CACHE_PATH", m_sandbox.path("cache").toUtf8());
        qputenv("no_proxy", "127.0.0.1");

        Symbolizer symbolizer;
        std::optional<CallStack> stack;
        symbolizer.resolve({{QStandardPaths::findExecutable("ls").toStdString(), 0x5000}}, {}, nullptr,
                           [&stack](const CallStack& found) { stack = found; });
        QVERIFY(eventually([&] { return stack.has_value(); }));
        QCOMPARE(asked, 0);
        VERIFY_CONTAINS(QString::fromStdString(stack->problem), "has no debug information");
    }
};

QTEST_GUILESS_MAIN(TestSymbolizer)
#include "test_symbolizer.moc"
