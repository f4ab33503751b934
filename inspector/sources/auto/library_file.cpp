#include "sources/auto/library_file.h"

#include "base/strings.h"

#include <QCoreApplication>
#include <QDir>

namespace inspector {

Result<QString> findPreloadedLibrary() {
    const QDir programs(QCoreApplication::applicationDirPath());
    const QString installed = LIBRARIES_FROM_PROGRAMS "/statescope/libstatescope-auto.so";
    for (const QString& way : {installed, QString("../runtime-hook/libstatescope-auto.so")}) {
        if (programs.exists(way))
            return QFileInfo(programs, way).canonicalFilePath();
    }
    return Error{"the library " + jsonString(QDir::cleanPath(programs.filePath(installed)).toStdString()) +
                 " is missing; install StateScope again"};
}

} // namespace inspector
