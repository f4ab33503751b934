// Plays a game by hand, as the records that the hook would write, and feeds a view model with it.
#pragma once

#include "gui/panels/view_model.h"
#include "history/build/history_builder.h"

#include <QStringList>

#include <map>

class QWidget;

namespace testing {

using inspector::Index;
using Names = std::vector<std::string>;

class PlayedGame {
public:
    static constexpr int64_t kFrameNs = 20'000'000;

    /// With one machine, "screens", open and in use.
    PlayedGame();

    /// Opens an instance and uses it. Returns its index in the history.
    Index open(const std::string& machine);
    PlayedGame& use(Index instance);
    PlayedGame& close();
    PlayedGame& wait(int frames);

    PlayedGame& push(const std::string& state);
    PlayedGame& pop();
    PlayedGame& replace(const std::string& state);
    PlayedGame& switchBase(const std::string& state, bool forced = false);
    PlayedGame& declare(const std::string& state, std::optional<int> id = {});
    PlayedGame& returns(int id, const std::string& state);

    /// For the next request or transition.
    PlayedGame& from(const std::string& file, uint32_t line, const std::string& reason = {},
                     const std::vector<uint64_t>& calls = {});
    PlayedGame& requestPush(const std::string& state);
    PlayedGame& callback(const std::string& state, inspector::CallbackKind kind, int64_t durationNs);
    PlayedGame& watch(const std::string& name, const std::string& value);
    PlayedGame& watch(const std::string& name, double number);
    PlayedGame& log(const std::string& text, inspector::format::LogStream stream = {},
                    uint64_t droppedBefore = 0);
    PlayedGame& input(const std::string& text);
    PlayedGame& note(const std::string& text);
    /// Of the top visit.
    PlayedGame& detail(const std::string& text);
    struct Received {
        float input = 0;
        float seconds = 0;
    };
    /// Bottom first. Every layer is animated and drawn.
    PlayedGame& dispatch(const std::vector<Received>& layers);
    PlayedGame& cost(const std::string& state, int64_t nsInEachPhase);
    /// Of one colour.
    PlayedGame& picture(const std::string& state, uint8_t red, uint8_t green, uint8_t blue);
    /// Loses some transitions, and every instance but the one in use.
    PlayedGame& lose(uint64_t transitions, int frames);
    PlayedGame& exit();

    /// Of the instance in use, bottom first.
    const Names& stack() const { return m_instances[m_used].stack; }
    int64_t timeNs() const { return m_at.timeNs; }
    inspector::HistoryPtr snapshot();

private:
    struct Instance {
        std::string machine;
        uint32_t ordinal = 1;
        Names stack;
    };

    uint32_t nameId(const std::string& name);
    void writeStack();
    PlayedGame& change(inspector::TransitionKind kind, size_t kept, const Names& added, bool forced = false,
                       int id = 0);

    inspector::HistoryBuilder m_builder;
    std::string m_records;
    std::map<std::string, uint32_t> m_names;
    std::map<std::string, uint32_t> m_opened;
    std::vector<Instance> m_instances;
    Index m_used = 0;
    inspector::format::Stamp m_at{0, 0};
    uint64_t m_transitions = 0;
    uint32_t m_requests = 0;
    std::map<inspector::format::LogStream, uint64_t> m_lines;
};

/// A second between each: Menu; Game; Pause over it; Options over that; back to Game; Pause again; and back.
void playMenus(PlayedGame& game);
Names awkwardNames();

/// Sizes, shows and activates a widget.
void present(QWidget& widget, int width, int height);
/// The tooltip that a widget shows for a point, as HTML.
QString toolTipAt(QWidget* widget, QPoint point);
/// What a user reads where this rich text is shown.
QString readAs(const QString& html);
void turnWheel(QWidget* widget, QPoint point, int notches);
void dragMouse(QWidget* widget, QPoint from, QPoint to);
void openContextMenu(QWidget* widget, QPoint point);
/// Triggers an item of the menu that is open. Returns whether it was there, and enabled.
bool chooseFromMenu(const QString& text);
/// The child widget of this accessible name, or null.
QWidget* childNamed(const QWidget& parent, const QString& name);

/// Counts a widget's paint events.
class PaintCounter : public QObject {
public:
    explicit PaintCounter(QWidget* widget);
    int count = 0;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace testing
