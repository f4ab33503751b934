// The timeline's lane of log lines, input and notes. It stands under the machines' lanes, and does not
// scroll.
#pragma once

#include "gui/panels/timeline/timeline_lanes.h"

class QPainter;

namespace inspector {

/// All of one type that falls on the same few pixels.
struct LogMark {
    /// A later one has the first claim on the room.
    enum class Type : uint8_t { Lines, Input, Note };
    Type type = Type::Lines;
    /// A range of the history's remarks, or of its log, which also holds the other of the two types.
    Index begin = 0;
    Index end = 0;
    /// How many it stands for, and how many of those are from stderr.
    Index count = 0;
    Index errors = 0;
    /// Lines were dropped before one of them.
    bool followsDropped = false;
    QRect box;
    /// Empty where there is no room for it.
    QString label;
    QRect labelBox;
};

class LogLane {
public:
    /// 0 for a history that has nothing for it. Input and log lines share a row where the timeline is low.
    static int heightFor(const History& history, const QFont& font, int timelineHeight);
    static int nameWidth(const QFont& font);

    /// The work is bounded by the pixels. Returns false if it has not seen all lines yet: then call it again.
    bool layOut(const History& history, const LaneViewport& viewport, const QRect& box);
    void paint(QPainter& painter, const Theme& theme, const LaneViewport& viewport, const QRect& dirty) const;

    /// Its marks are for other notes than the history has.
    bool hasNotesOtherThan(const History& history) const { return m_noteCount != history.remarks.size(); }
    const std::vector<LogMark>& marks() const { return m_marks; }
    /// Null if there is none near.
    const LogMark* markAt(QPoint point) const;

private:
    struct Row {
        QRect box;
        QString name;
    };

    bool indexLines(const History& history);
    void addLines(const History& history, const LaneViewport& viewport);
    void addNotes(const History& history, const LaneViewport& viewport);
    void addLabels(const History& history, const QFont& font);

    std::vector<Row> m_rows;
    /// By type, and then from left to right.
    std::vector<LogMark> m_marks;
    /// Into the first `m_indexed` lines of the log.
    std::vector<Index> m_errors;
    std::vector<Index> m_afterDropped;
    Index m_indexed = 0;
    size_t m_noteCount = 0;
};

/// That of the first that it stands for.
When whenOf(const History& history, const LogMark& mark);
QString toolTipOf(const History& history, const LogMark& mark);

} // namespace inspector
