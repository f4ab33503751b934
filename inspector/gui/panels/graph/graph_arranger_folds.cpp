// The arranger's folds: those that fitting chooses, off the UI thread, and those of the user.
#include "diagram/folds.h"
#include "gui/panels/graph/graph_arranger.h"
#include "words/labels.h"

#include <QtConcurrentRun>

#include <utility>

namespace inspector {

bool GraphArranger::isFitted(const Subject& subject) const {
    const auto folds = m_folds.find(subject);
    return folds == m_folds.end() || folds->second.fitted;
}

void GraphArranger::setFitted(bool fitted) {
    m_folds[subject()].fitted = fitted;
    if (fitted)
        refold();
}

void GraphArranger::setRoom(QSizeF room) {
    if (std::exchange(m_room, room) != room)
        refold();
}

void GraphArranger::refold() {
    m_foldsAreStale = true;
    if (isFitted() && !m_refreshTimer.isActive())
        m_refreshTimer.start();
}

GraphArranger::Names GraphArranger::ancestorsOf(const std::string& state) const {
    Names names;
    const Index node = scene().findState(state);
    for (Index outer = node == kNone ? kNone : scene().nodes[node].parent; outer != kNone;
         outer = scene().nodes[outer].parent)
        names.insert(scene().nodes[outer].name);
    return names;
}

void GraphArranger::setFolded(const std::string& state, bool folded) {
    Folds& folds = m_folds[subject()];
    folds.fitted = false;
    m_heldOpen.erase(state);
    for (Names* names : {&folds.all, &folds.byHand}) {
        if (folded)
            names->insert(state);
        else
            names->erase(state);
    }
    refresh();
}

void GraphArranger::unfoldTowards(const std::string& state) {
    Folds& folds = m_folds[subject()];
    size_t unfolded = 0;
    for (const std::string& outer : ancestorsOf(state))
        unfolded += folds.all.erase(outer);
    if (unfolded > 0) {
        folds.fitted = false;
        refresh();
    }
}

void GraphArranger::unfoldAll() {
    m_folds[subject()] = {.fitted = false};
    refresh();
}

void GraphArranger::holdInSight(const std::vector<std::string>& states) {
    Names open;
    for (const std::string& state : states)
        open.merge(ancestorsOf(state));
    std::erase_if(open, [this](const std::string& name) { return !m_folds[subject()].all.contains(name); });
    if (!open.empty())
        setFitted(false);
    if (std::exchange(m_heldOpen, open) != open)
        refresh();
}

bool GraphArranger::applyFolds(Drawing& drawing) {
    const bool isNew = drawing.subject != subject();
    if (isNew)
        m_heldOpen.clear();
    if (!drawing.subject.canFold())
        return true;
    const Folds& folds = m_folds[drawing.subject];
    const bool mustWait = folds.fitted && isNew && m_folded != drawing.subject;
    // The graph may have grown while its folds were being chosen.
    if (m_foldsAreFresh && drawing.graph.nodes.size() != m_foldedStates)
        m_foldsAreStale = true;
    if (folds.fitted && (mustWait || m_foldsAreStale) && !m_folding)
        startFolding(drawing);
    drawing.options.folded = folds.all;
    for (const std::string& name : m_heldOpen)
        drawing.options.folded.erase(name);
    return !mustWait;
}

void GraphArranger::startFolding(const Drawing& drawing) {
    m_foldsAreStale = false;
    m_folding = drawing.subject;
    m_foldedStates = drawing.graph.nodes.size();
    SceneOptions options = drawing.options;
    options.folded = m_folds[drawing.subject].byHand;
    std::vector<std::string> open;
    const History& history = *m_model.history();
    for (Index layer = m_model.cursorTop(); layer != kNone; layer = history.layer(layer).below)
        open.push_back(history.state(stateOf(history, layer)).name);
    if (drawing.subject.focus)
        open.push_back(drawing.subject.focus->state);
    m_foldJob.setFuture(QtConcurrent::run(&m_worker, [graph = drawing.graph, options, room = m_room, open] {
        return foldsToFit(graph, options, room, open);
    }));
}

void GraphArranger::takeFolds() {
    m_folded = std::exchange(m_folding, std::nullopt);
    if (Folds& folds = m_folds[m_folded.value_or(Subject())]; folds.fitted)
        folds.all = m_foldJob.result();
    m_foldsAreFresh = true;
    refresh();
    m_foldsAreFresh = false;
}

} // namespace inspector
