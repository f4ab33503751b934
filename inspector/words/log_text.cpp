#include "words/log_text.h"

namespace inspector {
namespace {

StyledText cellOf(const History& history, const When& at, const Span& kind, const std::string& text,
                  TransitionColumn column, Medium medium) {
    switch (column) {
    case TransitionColumn::Time:
        return {Span{rowTimeText(history, at.timeNs, medium)}};
    case TransitionColumn::Frame:
        return {Span{rowFrameText(at.frame)}};
    case TransitionColumn::Kind:
        return {kind};
    case TransitionColumn::Change:
        return {Span{text}};
    default:
        return {};
    }
}

} // namespace

StyledText logCell(const History& history, const LogLine& line, TransitionColumn column, Medium medium) {
    const Span kind{std::string(nameOf(line.source)),
                    line.source == LogLine::Source::Input ? Tone::Link : Tone::Dim};
    return cellOf(history, line.at, kind, line.text, column, medium);
}

StyledText remarkCell(const History& history, const Remark& remark, TransitionColumn column, Medium medium) {
    return cellOf(history, remark.at, {kNote, Tone::Warning}, remark.text, column, medium);
}

std::string droppedText(uint64_t count) {
    return countOf(count, "line") + " dropped";
}

StyledText logLineText(const History& history, const LogLine& line, Medium medium) {
    // The window has a narrow column for it, and the rest in its list.
    if (medium == Medium::Graphical) {
        const std::string when =
            line.at.frame == kUnknown ? formatTime(line.at.timeNs, history.clock) : frameText(line.at.frame);
        return {{when + ' ', Tone::Dim},
                {line.text, line.source == LogLine::Source::StandardError ? Tone::Warning : Tone::Plain}};
    }
    const std::string lead = whenText(history, line.at, medium) + separatorOf(medium);
    return {{lead + std::string(nameOf(line.source)) + ": ", Tone::Dim}, Span{line.text}};
}

} // namespace inspector
