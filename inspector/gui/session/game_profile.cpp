#include "gui/session/game_profile.h"

#include "debugger/conditions.h"

namespace inspector {

GameProfile::GameProfile(Settings& settings, QString name) : m_settings(settings), m_name(std::move(name)) {
    if (m_name.isEmpty())
        return;
    m_remembered = settings.game(m_name);
    for (const GameSettings::SavedBreakpoint& saved : m_remembered.breakpoints) {
        if (const Result<Breakpoint> parsed = parseBreakpoint(saved.condition.toStdString()))
            m_breakpoints.add(*parsed, saved.enabled);
        else
            m_unreadable.push_back(saved);
    }
    connect(&m_breakpoints, &BreakpointList::changed, this, &GameProfile::saveBreakpoints);
    m_flowFile.setPath(m_remembered.flowFile);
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

void GameProfile::setLaunchCapture(bool callStacks, bool crashCallStack) {
    remember(m_remembered.crashCallStack, crashCallStack);
    if (callStacks != m_remembered.callStacks)
        setCapture(callStacks, m_remembered.phaseTimes);
}

std::string GameProfile::launchCapture() const {
    // It takes the place of the variable, and must not lose what the user put there.
    QStringList parts = qEnvironmentVariable("STATESCOPE_CAPTURE").split(',', Qt::SkipEmptyParts);
    if (m_remembered.callStacks)
        parts << "calls";
    if (m_remembered.crashCallStack)
        parts << "crash";
    parts.removeDuplicates();
    return parts.join(',').toStdString();
}

void GameProfile::setShape(const std::string& machine, std::optional<Shape> shape) {
    if (shape)
        m_remembered.shapes[machine] = *shape;
    else
        m_remembered.shapes.erase(machine);
    m_remembered.askedAboutNesting.append(QString::fromStdString(machine));
    m_remembered.askedAboutNesting.removeDuplicates();
    save();
    emit shapesChanged();
}

void GameProfile::saveBreakpoints() {
    m_remembered.breakpoints = m_unreadable;
    for (const ListedBreakpoint& listed : m_breakpoints.all())
        m_remembered.breakpoints.push_back(
            {QString::fromStdString(textOf(listed.breakpoint)), listed.enabled});
    save();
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
