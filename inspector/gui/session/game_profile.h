// What belongs to a game rather than to one run of it: breakpoints, flow file, captures, the graph's layout.
#pragma once

#include "debugger/conditions.h"
#include "gui/session/flow_file.h"
#include "gui/session/settings.h"

#include <map>

namespace inspector {

struct ListedBreakpoint {
    /// Unique within this process.
    uint32_t number = 0;
    Breakpoint breakpoint;
    bool enabled = true;
};

/// Every change is kept in the settings, unless the name is empty.
class GameProfile : public QObject {
    Q_OBJECT

public:
    GameProfile(Settings& settings, QString name);

    const QString& name() const { return m_name; }
    const GameSettings& remembered() const { return m_remembered; }

    const std::vector<ListedBreakpoint>& breakpoints() const { return m_breakpoints; }
    /// Null if there is none. The pointer lasts until the next change.
    const ListedBreakpoint* findBreakpoint(uint32_t number) const;
    const ListedBreakpoint* findBreakpoint(const Breakpoint& breakpoint) const;
    /// If it is already listed, that one is enabled.
    void addBreakpoint(const Breakpoint& breakpoint);
    /// Replaces the one of the same number.
    void changeBreakpoint(const ListedBreakpoint& changed);
    void removeBreakpoint(uint32_t number);
    void removeAllBreakpoints();

    const FlowFile& flowFile() const { return m_flowFile; }
    void setFlowFile(const QString& path);
    void setCapture(bool callStacks, bool phaseTimes);
    void setRecipes(const QStringList& recipes);
    void setSourceFolder(const QString& folder);
    void setGraph(const QByteArray& graph);

signals:
    void breakpointsChanged();
    void captureChanged();

private:
    void saveBreakpoints();
    void save();

    Settings& m_settings;
    QString m_name;
    GameSettings m_remembered;
    std::vector<ListedBreakpoint> m_breakpoints;
    /// Written by a later release, in words that this one cannot read. They are kept for it.
    std::vector<GameSettings::SavedBreakpoint> m_unreadable;
    FlowFile m_flowFile;
};

/// Games are told apart by name, which is known before attaching and outlives a move of the build folder.
class GameProfiles {
public:
    explicit GameProfiles(Settings& settings) : m_settings(settings) {}

    GameProfile& of(const QString& name);

private:
    Settings& m_settings;
    std::map<QString, std::unique_ptr<GameProfile>> m_profiles;
};

} // namespace inspector
