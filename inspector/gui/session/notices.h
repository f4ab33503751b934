// What the user should be told without being interrupted: errors, loss, and the progress of long work.
#pragma once

#include <QObject>

#include <functional>
#include <vector>

namespace inspector {

struct Notice {
    enum class Level : uint8_t {
        Info,
        Warning,
        Error,
        /// Work under way. It is shown in the status bar, not as a banner.
        Progress,
    };
    struct Offer {
        QString label;
        std::function<void()> take;
    };
    /// A later notice with the same key takes this one's place.
    QString key;
    Level level = Level::Error;
    /// Plain text.
    QString text;
    std::vector<Offer> offers;
    bool closable = true;
    /// For Progress: from 0 to 1, or negative if it is not known.
    double fraction = -1;
    /// Called when the user closes it. May be empty.
    std::function<void()> closed;
};

Notice progressNotice(const QString& key, const QString& text, double fraction, std::function<void()> cancel);
/// The lower layers word their messages for a terminal. This gives one a capital and a full stop.
QString sentence(QString message);
QString sentence(const std::string& message);

class Notices : public QObject {
    Q_OBJECT
public:
    /// Oldest first.
    const std::vector<Notice>& all() const { return m_notices; }
    bool has(const QString& key) const;

    void post(Notice notice);
    /// `message` is made a sentence().
    template <class Text>
    void postError(const QString& key, const Text& message) {
        post({.key = key, .level = Notice::Level::Error, .text = sentence(message)});
    }
    void withdraw(const QString& key);

signals:
    void changed();

private:
    std::vector<Notice> m_notices;
};

} // namespace inspector
