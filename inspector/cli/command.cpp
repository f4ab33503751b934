#include "cli/command.h"

#include "base/spelling.h"
#include "cli/output.h"
#include "words/labels.h"

#include <QCommandLineParser>

#include <algorithm>

namespace inspector::cli {
namespace {

std::vector<Option> optionsOf(const Command& command) {
    std::vector<Option> options = command.options;
    const bool readsFiles =
        command.operands == Command::Operands::Sources || command.operands == Command::Operands::Source;
    if (readsFiles)
        options.push_back({"shape", "M=SHAPE", "Read machine M as stack, nested or set"});
    if (readsFiles || command.operands == Command::Operands::Game) {
        options.push_back({"pid", "N", "A running game, as `statescope list` shows it"});
        options.push_back({"connect", "HOST:PORT", "A game that listens on TCP"});
        options.push_back({"token", "TOKEN", "Its token; by default STATESCOPE_TOKEN"});
    }
    options.push_back({"help", nullptr, "Print this help", "h"});
    return options;
}

std::string dashed(const std::string& name) {
    return (name.size() == 1 ? "-" : "--") + name;
}

Error parseError(const QCommandLineParser& parser, const std::vector<Option>& options) {
    if (parser.unknownOptionNames().isEmpty()) {
        std::string message = parser.errorText().toLower().toStdString();
        if (message.ends_with('.'))
            message.pop_back();
        return {message};
    }
    std::vector<std::string> names;
    names.reserve(options.size());
    for (const Option& option : options)
        names.push_back(dashed(option.name));
    return {unknownName("option", dashed(parser.unknownOptionNames().first().toStdString()), names)};
}

template <class Number>
Result<Number> parseNumber(const char* option, const QString& given, Number least, Number most) {
    constexpr bool kIsWhole = std::is_integral_v<Number>;
    bool ok = false;
    const Number number = kIsWhole ? Number(given.toLongLong(&ok)) : Number(given.toDouble(&ok));
    if (ok && number >= least && number <= most)
        return number;
    const auto text = [](Number limit) {
        return (kIsWhole ? QString::number(limit) : QString::number(limit, 'g', 12)).toStdString();
    };
    return Error{dashed(option) + (kIsWhole ? " takes a whole number from " : " takes a number from ") +
                 text(least) + " to " + text(most) + ", not " + jsonString(given.toStdString())};
}

} // namespace

Result<Arguments> Arguments::parse(const Command& command, const std::vector<std::string>& words) {
    const std::vector<Option> options = optionsOf(command);
    QCommandLineParser parser;
    if (command.operands == Command::Operands::Program)
        parser.setOptionsAfterPositionalArgumentsMode(QCommandLineParser::ParseAsPositionalArguments);
    for (const Option& option : options) {
        QStringList names{option.name};
        if (option.letter)
            names += option.letter;
        parser.addOption(QCommandLineOption(names, {}, option.value));
    }
    QStringList texts;
    const auto dashes =
        command.operands == Command::Operands::FileAndProgram ? std::ranges::find(words, "--") : words.end();
    for (auto word = words.begin(); word != dashes; ++word)
        texts += QString::fromStdString(*word);
    if (!parser.parse(QStringList{command.name} + texts))
        return parseError(parser, options);

    Arguments arguments;
    arguments.m_command = &command;
    for (const Option& option : options) {
        if (!parser.isSet(option.name))
            continue;
        const QStringList values = option.value ? parser.values(option.name) : QStringList{QString()};
        if (values.contains(QString()) && std::string_view(option.name) == "output")
            return Error{"--output needs the name of a file"};
        arguments.m_options.insert(option.name, values);
    }
    if (arguments.has("help"))
        return arguments;

    const QStringList operands = parser.positionalArguments();
    switch (command.operands) {
    case Command::Operands::None:
        if (!operands.isEmpty())
            return Error{"unexpected argument " + jsonString(operands.first().toStdString())};
        break;
    case Command::Operands::Source:
        if (operands.size() + arguments.values("pid").size() + arguments.values("connect").size() != 1)
            return Error{"name one game, with --pid N or --connect HOST:PORT, or one file; `statescope list` "
                         "shows the games"};
        if (operands.contains("-"))
            return Error{"the standard input holds the commands, so it cannot be the source too"};
        if (std::optional<Error> error = arguments.takeSources(texts, operands))
            return *error;
        break;
    case Command::Operands::Game:
        if (!operands.isEmpty() || arguments.values("pid").size() + arguments.values("connect").size() != 1)
            return Error{"name one game, with --pid N or --connect HOST:PORT; `statescope list` shows them"};
        [[fallthrough]];
    case Command::Operands::Sources:
        if (std::optional<Error> error = arguments.takeSources(texts, operands))
            return *error;
        break;
    case Command::Operands::Program:
        if (operands.isEmpty())
            return Error{"name the game to run, after --"};
        arguments.m_program.assign(words.end() - operands.size(), words.end());
        break;
    case Command::Operands::FileAndProgram:
        if (operands.size() != 1)
            return Error{"name one recording, and then the game after --"};
        arguments.m_sources.push_back({operands.first()});
        arguments.m_program.assign(dashes == words.end() ? dashes : dashes + 1, words.end());
        break;
    }
    return arguments;
}

std::optional<Error> Arguments::takeSources(const QStringList& words, QStringList files) {
    // The parser keeps options and operands apart, so their order is taken from the words.
    QStringList pids = values("pid");
    QStringList addresses = values("connect");
    for (const QString& word : words) {
        if (!pids.isEmpty() && (word == "--pid" || word.startsWith("--pid="))) {
            const QString text = pids.takeFirst();
            const int pid = text.toInt();
            if (pid <= 0)
                return Error{"--pid takes a process ID, not " + jsonString(text.toStdString())};
            m_sources.push_back({{}, static_cast<uint32_t>(pid)});
        } else if (!addresses.isEmpty() && (word == "--connect" || word.startsWith("--connect="))) {
            if (addresses.first().isEmpty())
                return Error{"--connect takes HOST:PORT"};
            m_sources.push_back({{}, 0, addresses.takeFirst()});
        } else if (!files.isEmpty() && word == files.first()) {
            m_sources.push_back({files.takeFirst()});
        }
    }
    if (m_sources.empty())
        return Error{"name a source: a recording, a crash journal, a JSON Lines file, - or --pid N"};
    const auto isInput = [](const SourceName& source) { return source.path == "-"; };
    if (std::ranges::count_if(m_sources, isInput) > 1)
        return Error{"the standard input can be read only once"};
    return std::nullopt;
}

QStringList Arguments::inputs() const {
    QStringList files = values("flow");
    for (const SourceName& source : m_sources)
        files += source.path;
    return files;
}

Result<double> Arguments::number(const char* option, double least, double most, double fallback) const {
    return has(option) ? parseNumber(option, value(option), least, most) : fallback;
}

Result<int64_t> Arguments::integer(const char* option, int64_t least, int64_t most, int64_t fallback) const {
    return has(option) ? parseNumber(option, value(option), least, most) : fallback;
}

int wrongUse(const Command& command, const std::string& message) {
    printMessage(message);
    printMessage(std::string("see `statescope ") + command.name + " --help`");
    return command.wrongUseStatus;
}

std::string helpOf(const Command& command) {
    std::string help = std::string("Usage: statescope ") + command.name + ' ' + command.usage + "\n\n" +
                       command.description + "\n\n";
    if (command.operands == Command::Operands::Sources)
        help += "SOURCE is a recording, a crash journal, a JSON Lines file, - for the standard\n"
                "input, or a running game's history so far: --pid N or --connect HOST:PORT.\n\n";
    if (command.operands == Command::Operands::Source)
        help += "SOURCE is a running game, as --pid N or --connect HOST:PORT; or a recording, a\n"
                "crash journal or a JSON Lines file, which can be looked at but not steered.\n\n";
    Table table;
    for (const Option& option : optionsOf(command)) {
        table.push_back({(option.letter ? dashed(option.letter) + ", " : "    ") + dashed(option.name) +
                             (option.value ? std::string(" ") + option.value : ""),
                         option.help});
    }
    return help + "Options:\n" + formatTable(table, "ll", "  ");
}

} // namespace inspector::cli
