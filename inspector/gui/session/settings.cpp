#include "gui/session/settings.h"

#include "words/labels.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QStandardPaths>

namespace inspector {
namespace {

constexpr int kMostRecent = 10;
constexpr Shape kShapes[] = {Shape::Stack, Shape::Nested, Shape::Set};

/// Paths and arguments are bytes, which need not be valid UTF-8.
QString encoded(const std::string& bytes) {
    return QString::fromLatin1(QByteArray::fromStdString(bytes).toPercentEncoding(" /:=+"));
}

std::string decoded(const QString& text) {
    return QByteArray::fromPercentEncoding(text.toUtf8()).toStdString();
}

QStringList encoded(const std::vector<std::string>& words) {
    QStringList texts;
    for (const std::string& word : words)
        texts.append(encoded(word));
    return texts;
}

std::vector<std::string> decoded(const QStringList& texts) {
    std::vector<std::string> words;
    for (const QString& text : texts)
        words.push_back(decoded(text));
    return words;
}

/// A game's name may hold anything, and a key may not.
QString groupOf(const QString& game) {
    return "game-" + QCryptographicHash::hash(game.toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
}

QString keyOf(Shape shape) {
    return "shapes/" + QString::fromStdString(std::string(nameOf(shape)));
}

} // namespace

Settings::Settings()
    : m_file(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
                 "/statescope/inspector.ini",
             QSettings::IniFormat) {
    if (m_file.value("version").toInt() < kVersion)
        m_file.setValue("version", kVersion);
}

QString Settings::problem() const {
    m_file.sync();
    if (m_file.status() == QSettings::FormatError)
        return "Some lines of the settings in " + path() + " could not be read, and were left out.";
    if (m_file.status() == QSettings::AccessError || !m_file.isWritable())
        return "Settings and breakpoints will not be remembered, because " + path() +
               " cannot be written. Check its permissions and the free space.";
    return {};
}

void Settings::addRecentFile(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList files = recentFiles();
    files.removeAll(absolute);
    files.prepend(absolute);
    m_file.setValue(setting::kRecentFiles, files.mid(0, kMostRecent));
}

std::vector<RememberedLaunch> Settings::launches() const {
    std::vector<RememberedLaunch> launches;
    const int count = std::min(m_file.beginReadArray("launches"), kMostRecent);
    for (int i = 0; i < count; ++i) {
        m_file.setArrayIndex(i);
        Launch launch;
        launch.program = decoded(m_file.value("program").toString());
        launch.arguments = decoded(m_file.value("arguments").toStringList());
        launch.folder = decoded(m_file.value("folder").toString());
        launch.start = decoded(m_file.value("start").toString());
        if (m_file.value("auto").toBool()) {
            launch.automatic = {decoded(m_file.value("bases").toStringList()),
                                decoded(m_file.value("watches").toStringList())};
            launch.replayable = m_file.value("replayable").toBool();
            launch.profile = decoded(m_file.value("profile").toString());
        }
        if (!launch.program.empty())
            launches.push_back({launch, m_file.value("game").toString()});
    }
    m_file.endArray();
    return launches;
}

void Settings::rememberLaunch(const RememberedLaunch& launch) {
    std::vector<RememberedLaunch> all = launches();
    std::erase_if(all,
                  [&](const RememberedLaunch& old) { return old.launch.program == launch.launch.program; });
    all.insert(all.begin(), launch);
    const int count = std::min(static_cast<int>(all.size()), kMostRecent);
    m_file.beginWriteArray("launches", count);
    for (int i = 0; i < count; ++i) {
        m_file.setArrayIndex(i);
        m_file.setValue("program", encoded(all[i].launch.program));
        m_file.setValue("arguments", encoded(all[i].launch.arguments));
        m_file.setValue("folder", encoded(all[i].launch.folder));
        m_file.setValue("start", encoded(all[i].launch.start));
        m_file.setValue("game", all[i].game);
        const Launch& written = all[i].launch;
        const AutoOptions options = written.automatic.value_or(AutoOptions());
        const std::pair<const char*, QVariant> watching[] = {{"auto", true},
                                                             {"bases", encoded(options.bases)},
                                                             {"watches", encoded(options.watches)},
                                                             {"replayable", written.replayable},
                                                             {"profile", encoded(written.profile)}};
        for (const auto& [key, value] : watching)
            written.automatic ? m_file.setValue(key, value) : m_file.remove(key);
    }
    m_file.endArray();
}

GameSettings Settings::game(const QString& name) const {
    GameSettings game;
    m_file.beginGroup(groupOf(name));
    const int count = m_file.beginReadArray("breakpoints");
    for (int i = 0; i < count; ++i) {
        m_file.setArrayIndex(i);
        if (!m_file.contains("condition"))
            break;
        game.breakpoints.push_back(
            {m_file.value("condition").toString(), m_file.value("enabled", true).toBool()});
    }
    m_file.endArray();
    game.recipes = m_file.value("recipes").toStringList();
    game.flowFile = m_file.value("flowFile").toString();
    game.sourceFolder = m_file.value("sourceFolder").toString();
    game.graph = QByteArray::fromBase64(m_file.value("graph").toString().toLatin1());
    for (const Shape shape : kShapes) {
        for (const QString& machine : m_file.value(keyOf(shape)).toStringList())
            game.shapes[machine.toStdString()] = shape;
    }
    game.askedAboutNesting = m_file.value("shapes/asked").toStringList();
    game.callStacks = m_file.value("callStacks").toBool();
    game.phaseTimes = m_file.value("phaseTimes").toBool();
    game.crashCallStack = m_file.value("crashCallStack").toBool();
    m_file.endGroup();
    return game;
}

void Settings::setGame(const QString& name, const GameSettings& game) {
    m_file.beginGroup(groupOf(name));
    m_file.setValue("name", name);
    m_file.remove("breakpoints");
    m_file.beginWriteArray("breakpoints");
    for (size_t i = 0; i < game.breakpoints.size(); ++i) {
        m_file.setArrayIndex(static_cast<int>(i));
        m_file.setValue("condition", game.breakpoints[i].condition);
        m_file.setValue("enabled", game.breakpoints[i].enabled);
    }
    m_file.endArray();
    m_file.setValue("recipes", game.recipes);
    m_file.setValue("flowFile", game.flowFile);
    m_file.setValue("sourceFolder", game.sourceFolder);
    m_file.setValue("graph", QString::fromLatin1(game.graph.toBase64()));
    const auto setList = [this](const QString& key, const QStringList& list) {
        list.isEmpty() ? m_file.remove(key) : m_file.setValue(key, list);
    };
    for (const Shape shape : kShapes) {
        QStringList machines;
        for (const auto& [machine, chosen] : game.shapes) {
            if (chosen == shape)
                machines.append(QString::fromStdString(machine));
        }
        setList(keyOf(shape), machines);
    }
    setList("shapes/asked", game.askedAboutNesting);
    m_file.setValue("callStacks", game.callStacks);
    m_file.setValue("phaseTimes", game.phaseTimes);
    m_file.setValue("crashCallStack", game.crashCallStack);
    m_file.endGroup();
}

} // namespace inspector
