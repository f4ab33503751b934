#include "gui/panels/details/details_page.h"

#include "debugger/symbolizer.h"
#include "gui/panels/view_model.h"
#include "gui/widgets/styled_text.h"
#include "words/finding_text.h"
#include "words/stack_text.h"
#include "words/transition_text.h"

namespace inspector {
namespace {

/// In one section. Laying out rich text is slow, and a stack can be a thousand deep.
constexpr size_t kMostLines = 60;

/// The findings that occurred while the cursor's transition was the instance's latest.
std::vector<std::pair<Finding, When>> findingsAtCursor(const ViewModel& model) {
    const Index transition = model.cursorTransition();
    const SharedVector<Index>& all = model.history()->instance(model.instance()).transitions;
    const Index next = all.countWhile([&](Index other) { return other < model.cursor().position; });
    const Index first = transition == kNone ? 0 : transition + 1;
    const Index last = next < all.size() ? all[next] : kNone;
    const auto isHere = [&](const Occurrence& at) {
        return at.position <= last && (at.instance == kNone || at.instance == model.instance());
    };
    std::vector<std::pair<Finding, When>> here;
    for (const Finding& finding : model.findings()) {
        if (finding.machine != model.machineName())
            continue;
        const Index i = finding.occurrences.countWhile([&](const When& at) { return at.position < first; });
        if (i < finding.occurrences.size() && isHere(finding.occurrences[i]))
            here.emplace_back(finding.asOf(finding.occurrences[i]), finding.occurrences[i]);
        else if (transition != kNone && finding.transition == transition)
            here.emplace_back(finding, finding.at);
    }
    return here;
}

class PageWriter {
public:
    explicit PageWriter(const ViewModel& model)
        : m_model(model), m_history(*model.history()), m_transition(model.cursorTransition()) {}

    DetailsPage write(const CallStack* calls) {
        if (m_transition == kNone) {
            addLine({{m_model.isFollowing() ? "None yet" : "None before the cursor", Tone::Dim}});
            endSection("TRANSITION");
        } else {
            writeTransition();
            if (const Context* context = contextWithCalls(m_model))
                writeCallStack(*context, calls);
            writeCallbacks();
        }
        if (m_model.instance() != kNone)
            writeValuesAndFindings();
        if (m_transition != kNone) {
            for (const StyledText& change : phaseChanges(m_history, m_transition, m_model.cursor()))
                addLine(change);
            endSection("WHAT REACHES THE LAYERS");
        }
        return m_page;
    }

private:
    QString html(const StyledText& text) const { return htmlOf(text, m_model.theme()); }

    void addLine(const StyledText& text, const QString& moreHtml = {}) {
        if (++m_lines <= kMostLines)
            m_section += paragraph(html(text) + moreHtml);
    }

    static QString paragraph(const QString& content) {
        return "<p style=\"margin:5px 10px 5px 24px; text-indent:-12px\">" + content + "</p>";
    }

    /// Puts the lines added since the last section under a heading, if there are any.
    void endSection(const std::string& title) {
        if (m_lines == 0)
            return;
        if (m_page.title.isEmpty()) {
            m_page.title = QString::fromStdString(title);
        } else {
            m_page.html += "<table width=\"100%\" cellspacing=\"0\" bgcolor=\"" +
                           m_model.theme().header.name() +
                           "\" style=\"margin-bottom:3px; margin-top:8px\"><tr><td style=\"padding:8px 12px; "
                           "font-weight:bold; letter-spacing:1px\"><small>" +
                           html({{title, Tone::Dim}}) + "</small></td></tr></table>";
        }
        m_page.html += std::exchange(m_section, {});
        if (m_lines > kMostLines)
            m_page.html +=
                paragraph(html({{"and " + formatCount(m_lines - kMostLines) + " more", Tone::Dim}}));
        m_lines = 0;
    }

    QString link(const Context& source) {
        m_page.links.push_back({QString::fromStdString(source.file), static_cast<int>(source.line)});
        return "<a style=\"text-decoration:none\" href=\"" + QString::number(m_page.links.size() - 1) +
               "\">" + html({{shortLocation(source), Tone::Link}}) + "</a>";
    }

    void writeTransition() {
        addLine({},
                "<big>" + html(transitionCell(m_history, m_transition, TransitionColumn::Change)) + "</big>");
        if (const Index instance = m_history.transition(m_transition).instance;
            !instanceSuffix(m_history, instance).empty())
            addLine({{"Instance ", Tone::Dim}, Span{instanceName(m_history, instance)}});
        for (const Fact& fact : transitionFacts(m_history, m_transition, Medium::Graphical))
            addLine({{fact.label + ' ', Tone::Dim}}, fact.source ? link(*fact.source) : html(fact.value));
        endSection("TRANSITION " + formatCount(m_transition + 1));
    }

    void writeCallbacks() {
        for (const CallbackView& callback : callbacksOf(m_history, m_transition))
            addLine({{std::to_string(m_lines + 1) + ' ', Tone::Dim}},
                    html(callbackText(m_history, callback, Medium::Graphical)));
        endSection("CALLBACKS");
    }

    void writeValuesAndFindings() {
        std::vector<WatchView> watches = watchesAt(m_history, m_model.instance(), m_model.cursor());
        std::ranges::stable_sort(watches, std::greater(), &WatchView::state);
        for (const Row& row : watchTable(m_history, watches).rows) {
            StyledText line;
            for (const Cell& cell : row) {
                if (!line.empty() && !cell.text.empty())
                    line.push_back({&cell == &row[1] ? " · " : " ", Tone::Dim});
                line.insert(line.end(), cell.text.begin(), cell.text.end());
            }
            addLine(line);
        }
        endSection("WATCHED VALUES");

        for (const auto& [finding, at] : findingsAtCursor(m_model))
            addLine({severityMark(finding.severity), Span{shortMessage(m_history, finding)}},
                    "<br>" + html({{occurrenceText(m_history, finding, at), Tone::Dim}}));
        endSection("FINDINGS HERE · " + formatCount(m_lines));
    }

    void writeCallStack(const Context& context, const CallStack* calls) {
        const auto address = [](const CallFrame& call) { return Span{describe({.call = call}), Tone::Dim}; };
        if (!calls) {
            for (const CallFrame& call : context.calls)
                addLine({address(call)});
        } else {
            if (!calls->problem.empty())
                addLine({{calls->problem, Tone::Warning}});
            for (const SourceFrame& frame : calls->frames) {
                addLine({frame.function.empty() ? address(frame.call) : Span{briefFunction(frame.function)},
                         Span{" "}},
                        frame.file.empty() ? QString() : link({.file = frame.file, .line = frame.line}));
            }
        }
        endSection("CALL STACK");
    }

    const ViewModel& m_model;
    const History& m_history;
    const Index m_transition;
    DetailsPage m_page;
    /// The section being written, and how many lines it has been given.
    QString m_section;
    size_t m_lines = 0;
};

} // namespace

const Context* contextWithCalls(const ViewModel& model) {
    const Index transition = model.cursorTransition();
    if (transition == kNone)
        return nullptr;
    const History& history = *model.history();
    for (const Index context : {askingContext(history, transition), history.transition(transition).context}) {
        if (!history.context(context).calls.empty())
            return &history.context(context);
    }
    return nullptr;
}

DetailsPage detailsPage(const ViewModel& model, const CallStack* calls) {
    return PageWriter(model).write(calls);
}

} // namespace inspector
