// What belongs to a game rather than to one run of it: breakpoints, flow file, captures, the graph's layout.
#pragma once

#include "debugger/breakpoint_list.h"
#include "gui/session/flow_file.h"
#include "gui/session/settings.h"

#include <map>
#include <utility>

namespace inspector {

/// Every change is kept in the settings, unless the name is empty.
class GameProfile : public QObject {
    Q_OBJECT
public:
    GameProfile(Settings& settings, QString name);

    const QString& name() const { return m_name; }
    const GameSettings& remembered() const { return m_remembered; }

    BreakpointList& breakpoints() { return m_breakpoints; }
    const FlowFile& flowFile() const { return m_flowFile; }
    void setFlowFile(const QString& path);
    void setCapture(bool callStacks, bool phaseTimes);
    /// What a launch gathers from the start.
    void setLaunchCapture(bool callStacks, bool crashCallStack);
    /// The same as Launch::capture.
    std::string launchCapture() const;
    /// Without a shape, the machine is read as its game or flow file says. Either way the user has chosen,
    /// and is not told again that it looks nested.
    void setShape(const std::string& machine, std::optional<Shape> shape);
    void setRecipes(const QStringList& recipes) { remember(m_remembered.recipes, recipes); }
    void setSourceFolder(const QString& folder) { remember(m_remembered.sourceFolder, folder); }
    void setGraph(const QByteArray& graph) { remember(m_remembered.graph, graph); }

signals:
    void captureChanged();
    void shapesChanged();

private:
    template <class T>
    void remember(T& field, const T& value) {
        if (std::exchange(field, value) != value)
            save();
    }
    void saveBreakpoints();
    void save();

    Settings& m_settings;
    QString m_name;
    GameSettings m_remembered;
    BreakpointList m_breakpoints;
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
