#include "gui/session/notices.h"

#include <algorithm>

namespace inspector {

Notice progressNotice(const QString& key, const QString& text, double fraction,
                      std::function<void()> cancel) {
    return {key, Notice::Level::Progress, text, {{"Cancel", std::move(cancel)}}, false, fraction};
}

QString sentence(QString message) {
    if (message.isEmpty())
        return message;
    // A first word with anything but letters is a name, such as that of a game or file, and keeps its case.
    const QString first = message.section(' ', 0, 0);
    if (std::ranges::all_of(first, [](QChar letter) { return letter.isLetter(); }))
        message[0] = message[0].toUpper();
    return QStringLiteral(".?!").contains(message.back()) ? message : message + '.';
}

QString sentence(const std::string& message) {
    return sentence(QString::fromStdString(message));
}

bool Notices::has(const QString& key) const {
    return std::ranges::any_of(m_notices, [&](const Notice& notice) { return notice.key == key; });
}

void Notices::post(Notice notice) {
    const auto same = std::ranges::find(m_notices, notice.key, &Notice::key);
    if (same == m_notices.end())
        m_notices.push_back(std::move(notice));
    else
        *same = std::move(notice);
    emit changed();
}

void Notices::withdraw(const QString& key) {
    if (std::erase_if(m_notices, [key](const Notice& notice) { return notice.key == key; }) > 0)
        emit changed();
}

} // namespace inspector
