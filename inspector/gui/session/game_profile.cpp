// Loads a game's profile from the settings, and writes each change back.
#include "gui/session/game_profile.h"

namespace inspector {
namespace {

uint32_t newBreakpointNumber() {
    static uint32_t last = 0;
    return ++last;
}

} // namespace

GameProfile::GameProfile(Settings& settings, QString name) : m_settings(settings), m_name(std::move(name)) {
    if (m_name.isEmpty())
        return;
    m_remembered = settings.game(m_name);
    for (const GameSettings::SavedBreakpoint& saved : m_remembered.breakpoints) {
        if (const Result<Breakpoint> parsed = parseBreakpoint(saved.condition.toStdString()))
            m_breakpoints.push_back({newBreakpointNumber(), *parsed, saved.enabled});
        else
            m_unreadable.push_back(saved);
    }
    m_flowFile.setPath(m_remembered.flowFile);
}

const ListedBreakpoint* GameProfile::findBreakpoint(uint32_t number) const {
    for (const ListedBreakpoint& listed : m_breakpoints) {
        if (listed.number == number)
            return &listed;
    }
    return nullptr;
}

const ListedBreakpoint* GameProfile::findBreakpoint(const Breakpoint& breakpoint) const {
    for (const ListedBreakpoint& listed : m_breakpoints) {
        if (listed.breakpoint == breakpoint)
            return &listed;
    }
    return nullptr;
}

void GameProfile::addBreakpoint(const Breakpoint& breakpoint) {
    if (const ListedBreakpoint* listed = findBreakpoint(breakpoint)) {
        changeBreakpoint({listed->number, breakpoint, true});
        return;
    }
    m_breakpoints.push_back({newBreakpointNumber(), breakpoint, true});
    saveBreakpoints();
}

void GameProfile::changeBreakpoint(const ListedBreakpoint& changed) {
    for (ListedBreakpoint& listed : m_breakpoints) {
        if (listed.number == changed.number)
            listed = changed;
    }
    saveBreakpoints();
}

void GameProfile::removeBreakpoint(uint32_t number) {
    std::erase_if(m_breakpoints, [&](const ListedBreakpoint& listed) { return listed.number == number; });
    saveBreakpoints();
}

void GameProfile::removeAllBreakpoints() {
    m_breakpoints.clear();
    saveBreakpoints();
}

void GameProfile::setFlowFile(const QString& path) {
    m_flowFile.setPath(path);
    m_remembered.flowFile = m_flowFile.path();
    save();
}

void GameProfile::setCapture(bool callStacks, bool phaseTimes) {
    m_remembered.callStacks = callStacks;
    m_remembered.phaseTimes = phaseTimes;
    save();
    emit captureChanged();
}

void GameProfile::setRecipes(const QStringList& recipes) {
    if (recipes == m_remembered.recipes)
        return;
    m_remembered.recipes = recipes;
    save();
}

void GameProfile::setSourceFolder(const QString& folder) {
    m_remembered.sourceFolder = folder;
    save();
}

void GameProfile::setGraph(const QByteArray& graph) {
    if (graph == m_remembered.graph)
        return;
    m_remembered.graph = graph;
    save();
}

void GameProfile::saveBreakpoints() {
    m_remembered.breakpoints = m_unreadable;
    for (const ListedBreakpoint& listed : m_breakpoints)
        m_remembered.breakpoints.push_back(
            {QString::fromStdString(textOf(listed.breakpoint)), listed.enabled});
    save();
    emit breakpointsChanged();
}

void GameProfile::save() {
    if (!m_name.isEmpty())
        m_settings.setGame(m_name, m_remembered);
}

GameProfile& GameProfiles::of(const QString& name) {
    std::unique_ptr<GameProfile>& profile = m_profiles[name];
    if (!profile)
        profile = std::make_unique<GameProfile>(m_settings, name);
    return *profile;
}

} // namespace inspector
