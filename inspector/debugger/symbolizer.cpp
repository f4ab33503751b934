#include "debugger/symbolizer.h"

#include "words/labels.h"

#include <QDateTime>
#include <QFileInfo>
#include <QPointer>
#include <QProcess>
#include <QStandardPaths>
#include <QTimer>

#include <deque>
#include <map>

namespace inspector {
namespace {

constexpr int kToolTimeLimitMs = 60'000;

std::string fileNameOf(const std::string& path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

/// Without template arguments and parameters, where a game's function may well mention our types.
std::string bareName(const std::string& function) {
    std::string name;
    int depth = 0;
    for (const char c : function) {
        if (c == '<' || c == '(')
            ++depth;
        else if (c == '>' || c == ')')
            --depth;
        else if (depth == 0)
            name += c;
    }
    if (name.ends_with(" const"))
        name.resize(name.rfind(' '));
    return name.substr(name.rfind(' ') + 1);
}

/// Without its parameters, which can fill several lines and say less than the line number does.
std::string shortName(std::string function) {
    constexpr std::string_view kAnonymous = "(anonymous namespace)::";
    for (size_t at = 0; (at = function.find(kAnonymous, at)) != std::string::npos;)
        function.erase(at, kAnonymous.size());
    if (function.ends_with(") const"))
        function.resize(function.rfind(' '));
    if (!function.ends_with(')'))
        return function;
    int depth = 0;
    for (size_t at = function.size(); at-- > 0;) {
        depth += (function[at] == ')') - (function[at] == '(');
        if (depth == 0)
            return function.substr(0, at);
    }
    return function;
}

/// The hook, the state managers, and the standard library's glue through which they call the game.
bool isPlumbing(const SourceFrame& frame) {
    const std::string name = bareName(frame.function);
    const auto inFolder = [&](const char* folder) { return frame.file.find(folder) != std::string::npos; };
    return name.starts_with("statescope::") || name.starts_with("statescope_") || name.starts_with("std::") ||
           inFolder("include/statescope/") || inFolder("runtime-hook/") || inFolder("/include/c++/") ||
           fileNameOf(frame.call.module).starts_with("libstatescope.");
}

/// A return address belongs to what follows the call, which may be another line or function.
uint64_t callSite(const CallFrame& call) {
    return call.address - (call.address > 0);
}

using Symbols = std::map<uint64_t, std::vector<SourceFrame>>;

/// Each address has a line of its own, then a function's line and a "FILE:LINE" for each inlined call.
void parseSymbols(const QByteArray& output, Symbols& symbols) {
    const QList<QByteArray> lines = output.split('\n');
    std::vector<SourceFrame>* frames = nullptr;
    for (qsizetype i = 0; i + 1 < lines.size(); ++i) {
        if (lines[i].startsWith("0x")) {
            frames = &symbols[lines[i].mid(2).toULongLong(nullptr, 16)];
            frames->clear();
        } else if (frames && !lines[i].isEmpty()) {
            SourceFrame frame;
            if (lines[i] != "??")
                frame.function = validUtf8(lines[i].toStdString());
            QByteArray place = lines[++i];
            if (const qsizetype extra = place.lastIndexOf(" (discriminator"); extra >= 0)
                place.truncate(extra);
            const qsizetype colon = place.lastIndexOf(':');
            frame.line = place.mid(colon + 1).toUInt();
            if (frame.line != 0)
                frame.file = validUtf8(place.left(colon).toStdString());
            frames->push_back(std::move(frame));
        }
    }
}

struct Module {
    int64_t modifiedUnixNs = -1;
    Symbols symbols;
};

struct Job {
    std::vector<CallFrame> calls;
    int64_t startedUnixNs = 0;
    QPointer<QObject> receiver;
    std::function<void(const CallStack&)> done;
    /// By module: those that were dealt with, and what went wrong, if anything.
    std::map<std::string, std::string> problems;
};

} // namespace

struct Symbolizer::Private {
    QObject* owner;
    std::map<std::string, Module> modules;
    std::deque<Job> jobs;
    std::unique_ptr<QProcess> tool;

    void advance();
    /// Returns whether the tool was started, in which case advance() follows when it ends.
    bool lookUp(Job& job, const std::string& path);
    void toolEnded(const std::string& path);
    CallStack resultOf(Job& job);
};

void Symbolizer::Private::advance() {
    while (!tool && !jobs.empty()) {
        Job& job = jobs.front();
        for (const CallFrame& call : job.calls) {
            if (job.receiver && !job.problems.contains(call.module) && lookUp(job, call.module))
                return;
        }
        if (job.receiver)
            QTimer::singleShot(0, owner, [stack = resultOf(job), receiver = job.receiver, done = job.done] {
                if (receiver)
                    done(stack);
            });
        jobs.pop_front();
    }
}

bool Symbolizer::Private::lookUp(Job& job, const std::string& path) {
    std::string& problem = job.problems[path];
    const QFileInfo file(QString::fromStdString(path));
    if (!file.isFile()) {
        problem = jsonString(path) + " is not on this computer, so its calls are shown as addresses";
        return false;
    }
    const int64_t modified =
        std::clamp<int64_t>(file.lastModified().toMSecsSinceEpoch(), 0, INT64_MAX / 1'000'000) * 1'000'000;
    if (job.startedUnixNs != 0 && modified > job.startedUnixNs) {
        problem =
            jsonString(path) + " has changed since the game started, so its calls are shown as addresses";
        return false;
    }
    Module& module = modules[path];
    if (module.modifiedUnixNs != modified)
        module = {modified, {}};
    QStringList addresses;
    for (const CallFrame& call : job.calls) {
        if (call.module == path && !module.symbols.contains(callSite(call)))
            addresses += "0x" + QString::number(callSite(call), 16);
    }
    if (addresses.isEmpty())
        return false;

    QStringList arguments{"-a", "-f", "-i", "-C", "-e", file.absoluteFilePath()};
    QString program = QStandardPaths::findExecutable("llvm-symbolizer");
    if (program.isEmpty())
        program = QStandardPaths::findExecutable("addr2line");
    else
        arguments.prepend("--output-style=GNU");
    if (program.isEmpty()) {
        problem = "install llvm-symbolizer, or addr2line from binutils, to see functions and lines";
        return false;
    }
    tool = std::make_unique<QProcess>();
    const auto ended = [this, path] { toolEnded(path); };
    connect(tool.get(), &QProcess::finished, owner, ended, Qt::QueuedConnection);
    const auto failed = [ended](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            ended();
    };
    connect(tool.get(), &QProcess::errorOccurred, owner, failed, Qt::QueuedConnection);
    QTimer::singleShot(kToolTimeLimitMs, tool.get(), &QProcess::kill);
    tool->start(program, arguments + addresses, QIODevice::ReadOnly);
    return true;
}

void Symbolizer::Private::toolEnded(const std::string& path) {
    if (tool->error() == QProcess::UnknownError && tool->exitCode() == 0)
        parseSymbols(tool->readAllStandardOutput(), modules[path].symbols);
    else
        jobs.front().problems[path] =
            fileNameOf(tool->program().toStdString()) + " could not read " + jsonString(path);
    tool.reset();
    advance();
}

CallStack Symbolizer::Private::resultOf(Job& job) {
    CallStack stack;
    for (const CallFrame& call : job.calls) {
        const std::string& problem = job.problems[call.module];
        const Symbols& symbols = modules[call.module].symbols;
        const auto found = symbols.find(callSite(call));
        const bool known = problem.empty() && found != symbols.end() && !found->second.empty();
        for (SourceFrame frame : known ? found->second : std::vector<SourceFrame>(1)) {
            frame.call = call;
            if (isPlumbing(frame))
                continue;
            if (stack.problem.empty())
                stack.problem = problem;
            if (stack.problem.empty() && stack.frames.empty() && frame.file.empty())
                stack.problem =
                    jsonString(call.module) + " has no debug information; build it with -g to see lines";
            stack.frames.push_back(frame);
            // What calls main() is of no interest.
            if (frame.function == "main")
                return stack;
        }
    }
    return stack;
}

Symbolizer::Symbolizer(QObject* parent) : QObject(parent), d(new Private{this}) {}

Symbolizer::~Symbolizer() {
    if (d->tool) {
        d->tool->disconnect();
        d->tool->kill();
        d->tool->waitForFinished();
    }
}

void Symbolizer::resolve(const std::vector<CallFrame>& calls, const GameInfo& game, QObject* receiver,
                         std::function<void(const CallStack&)> done) {
    d->jobs.push_back({calls, game.startedUnixNs, receiver ? receiver : this, std::move(done)});
    d->advance();
}

std::string describe(const SourceFrame& frame) {
    const std::string place = frame.file.empty()
                                  ? fileNameOf(frame.call.module) + "+0x" +
                                        QByteArray::number(qulonglong{frame.call.address}, 16).toStdString()
                                  : fileNameOf(frame.file) + ':' + std::to_string(frame.line);
    return frame.function.empty() ? place : shortName(frame.function) + " at " + place;
}

} // namespace inspector
