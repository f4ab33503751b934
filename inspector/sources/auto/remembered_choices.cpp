#include "sources/auto/remembered_choices.h"

#include <QSettings>
#include <QStandardPaths>

namespace inspector {
namespace {

using statescope::format::Verdict;

QString filePath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
           "/statescope/choices.ini";
}

QString keyOf(const std::string& build, Verdict verdict) {
    return QByteArray::fromStdString(build).toPercentEncoding() +
           (verdict == Verdict::Chosen ? "/chosen" : "/dropped");
}

} // namespace

std::map<std::string, Verdict> rememberedChoices(const std::string& build) {
    const QSettings file(filePath(), QSettings::IniFormat);
    std::map<std::string, Verdict> choices;
    for (const Verdict verdict : {Verdict::Chosen, Verdict::Dropped}) {
        for (const QString& key : file.value(keyOf(build, verdict)).toStringList())
            choices[key.toStdString()] = verdict;
    }
    return choices;
}

bool rememberChoice(const std::string& build, const std::string& key, Verdict verdict) {
    QSettings file(filePath(), QSettings::IniFormat);
    for (const Verdict listed : {Verdict::Chosen, Verdict::Dropped}) {
        QStringList keys = file.value(keyOf(build, listed)).toStringList();
        keys.removeAll(QString::fromStdString(key));
        if (listed == verdict)
            keys.append(QString::fromStdString(key));
        keys.isEmpty() ? file.remove(keyOf(build, listed)) : file.setValue(keyOf(build, listed), keys);
    }
    file.sync();
    return file.status() == QSettings::NoError;
}

} // namespace inspector
