#include "words/rows.h"

namespace inspector {

std::string plainText(const StyledText& text) {
    std::string plain;
    for (const Span& span : text)
        plain += span.text;
    return plain;
}

Span nameSpan(const std::string& name, Tone tone, Index swatch) {
    return {.text = name, .tone = tone, .swatch = swatch, .isName = true};
}

Span stateSpan(const History& history, Index state) {
    return state == kNone ? Span{std::string(kEmptyStack), Tone::Dim}
                          : nameSpan(history.state(state).name, Tone::Plain, history.state(state).colour);
}

Span nodeSpan(const Graph& graph, Index node) {
    return node == kNone ? Span{std::string(kEmptyStack), Tone::Dim}
                         : nameSpan(graph.nodes[node].name, Tone::Plain, graph.nodes[node].colour);
}

Span forcedSpan(bool forced, Medium medium) {
    return {forced ? separatorOf(medium) + kForced : "", Tone::Warning};
}

Span statusSpan(GraphStatus status) {
    constexpr const char* kTexts[] = {"", "expected", kNotAllowed, "+ gained", "− lost"};
    constexpr Tone kTones[] = {Tone::Plain, Tone::Dim, Tone::Error, Tone::Link, Tone::Warning};
    return {kTexts[static_cast<int>(status)], kTones[static_cast<int>(status)]};
}

Cell textCell(const std::string& text) {
    return {.text = {Span{text}}};
}

Cell countCell(uint64_t count) {
    return {.text = {{formatCount(count), count == 0 ? Tone::Dim : Tone::Plain}},
            .value = static_cast<double>(count)};
}

Cell durationCell(int64_t ns, Clock clock, Medium medium) {
    if (ns == kUnknown)
        return {.text = {{medium == Medium::Terminal ? "-" : "–", Tone::Dim}}};
    return {.text = {Span{formatDuration(ns, clock)}}, .value = static_cast<double>(ns)};
}

} // namespace inspector
