#include "words/text.h"

#include "history/queries.h"

#include <cctype>
#include <cstdio>
#include <numeric>
#include <utility>

namespace inspector {
namespace {

/// The length of the well-formed sequence that `text` begins with, or 0 (Unicode, table 3-7).
size_t sequenceLength(std::string_view text) {
    const auto byte = [&](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
    const int lead = byte(0);
    if (lead < 0x80)
        return 1;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    const int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (byte(1) < low || byte(1) > high)
        return 0;
    for (size_t i = 2; i < length; ++i) {
        if ((byte(i) & 0xC0) != 0x80)
            return 0;
    }
    return length;
}

template <class... Arguments>
std::string printed(const char* pattern, Arguments... arguments) {
    char text[64];
    std::snprintf(text, sizeof text, pattern, arguments...);
    return text;
}

std::string escaped(std::string_view bytes, bool json) {
    const std::string text = validUtf8(bytes);
    std::string out;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto c = static_cast<unsigned char>(text[i]);
        if (c == '\n')
            out += "\\n";
        else if (c == '\t')
            out += "\\t";
        else if (c < 0x20 || c == 0x7F)
            out += printed("\\u%04x", c);
        else if (c == 0xC2 && static_cast<unsigned char>(text[i + 1]) < 0xA0)
            out += printed("\\u%04x", static_cast<unsigned char>(text[++i]));
        else if (json && (c == '"' || c == '\\'))
            out += {'\\', text[i]};
        else
            out += text[i];
    }
    return out;
}

/// Case is no difference, and swapping two neighbours is one edit.
size_t editDistance(std::string_view a, std::string_view b) {
    constexpr size_t kLongest = 256;
    a = a.substr(0, kLongest);
    b = b.substr(0, kLongest);
    const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
    const auto same = [&](size_t i, size_t j) { return lower(a[i - 1]) == lower(b[j - 1]); };
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<size_t> above;
    for (size_t i = 1; i <= a.size(); ++i) {
        const std::vector<size_t> twoAbove = std::exchange(above, row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j - 1] + (same(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

/// Tenths are written by hand because printf's decimal point follows the locale.
std::string withUnit(int64_t ns, int64_t unitNs, const char* unit) {
    const long long tenths = (ns * 10 + unitNs / 2) / unitNs;
    if (tenths < 100)
        return printed("%lld.%lld %s", tenths / 10, tenths % 10, unit);
    return printed("%lld %s", static_cast<long long>((ns + unitNs / 2) / unitNs), unit);
}

std::string minutesAndSeconds(long long seconds) {
    if (seconds < 3600)
        return printed("%lld:%02lld", seconds / 60, seconds % 60);
    return printed("%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

constexpr int64_t kSecondNs = 1'000'000'000;

} // namespace

std::string validUtf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const size_t length = sequenceLength(bytes);
        text += length == 0 ? std::string_view("\uFFFD") : bytes.substr(0, length);
        bytes.remove_prefix(std::max<size_t>(length, 1));
    }
    return text;
}

std::string jsonString(std::string_view text) {
    return '"' + escaped(text, true) + '"';
}

std::string quotedName(std::string_view name) {
    const auto isWordCharacter = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); };
    const bool plain = !name.empty() && std::all_of(name.begin(), name.end(), isWordCharacter);
    return plain ? std::string(name) : jsonString(name);
}

std::string printable(std::string_view text) {
    return escaped(text, false);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (i > 0)
            text += separator;
        text += parts[i];
    }
    return text;
}

std::string nearestName(std::string_view name, const std::vector<std::string>& candidates) {
    std::string nearest;
    size_t least = SIZE_MAX;
    for (const std::string& candidate : candidates) {
        if (const size_t distance = editDistance(name, candidate); distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

bool isNearMiss(std::string_view name, std::string_view other) {
    const auto digitsOf = [](std::string_view text) {
        std::string digits(text);
        std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
        return digits;
    };
    const size_t slips = name.size() < 3 ? 0 : name.size() < 5 ? 1 : 2;
    return name != other && digitsOf(name) == digitsOf(other) && editDistance(name, other) <= slips;
}

std::string unknownName(std::string_view what, std::string_view name,
                        const std::vector<std::string>& candidates) {
    std::string message = "unknown " + std::string(what) + ' ' + jsonString(name);
    if (!candidates.empty())
        message += "; did you mean " + jsonString(nearestName(name, candidates)) + '?';
    return message;
}

std::string_view nameOf(TransitionKind kind) {
    constexpr std::string_view kNames[] = {"push", "pop", "replace", "switch_base", "returned", "rearrange"};
    return kNames[static_cast<int>(kind)];
}

std::string_view nameOf(Op op) {
    constexpr std::string_view kNames[] = {"push", "pop", "replace", "switch_base", "clear"};
    return kNames[static_cast<int>(op)];
}

std::string_view nameOf(CallbackKind kind) {
    constexpr std::string_view kNames[] = {"active", "topmost", "obscured", "inactive"};
    return kNames[static_cast<int>(kind)];
}

std::string_view nameOf(Phase phase) {
    constexpr std::string_view kNames[] = {"input", "simulate", "animate", "render"};
    return kNames[static_cast<int>(phase)];
}

std::string_view nameOf(Ending ending) {
    constexpr std::string_view kNames[] = {"running", "exited", "crashed", "unknown"};
    return kNames[static_cast<int>(ending)];
}

std::string signalName(int signal) {
    constexpr const char* kNames[] = {"HUP",  "INT",  "QUIT", "ILL",  "TRAP", "ABRT", "BUS", "FPE",
                                      "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"};
    if (signal >= 1 && signal <= static_cast<int>(std::size(kNames)))
        return std::string("SIG") + kNames[signal - 1];
    return signal == 31 ? "SIGSYS" : "signal " + std::to_string(signal);
}

std::string formatCount(uint64_t count) {
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, 1, ',');
    return digits;
}

std::string countOf(uint64_t count, std::string_view noun) {
    return formatCount(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string formatDuration(int64_t ns, Clock clock) {
    ns = std::max<int64_t>(ns, 0);
    if (clock == Clock::Frames)
        return countOf((ns + kFrameNs / 2) / kFrameNs, "frame");
    if (clock == Clock::Order)
        return countOf((ns + kStepNs / 2) / kStepNs, "step");
    if (ns < 1000)
        return std::to_string(ns) + " ns";
    if (ns < 999'500)
        return std::to_string((ns + 500) / 1000) + " µs";
    if (ns < 999'500'000)
        return withUnit(ns, 1'000'000, "ms");
    if (ns < 59'500'000'000)
        return withUnit(ns, kSecondNs, "s");
    return minutesAndSeconds((ns + kSecondNs / 2) / kSecondNs);
}

std::string formatTime(int64_t ns, Clock clock) {
    ns = std::max<int64_t>(ns, 0);
    if (clock == Clock::Frames)
        return "frame " + formatCount(ns / kFrameNs);
    if (clock == Clock::Order)
        return "step " + formatCount(ns / kStepNs + 1);
    return minutesAndSeconds(ns / kSecondNs) + '.' + std::to_string(ns / (kSecondNs / 10) % 10);
}

std::string shortLocation(const Context& context) {
    if (context.file.empty())
        return {};
    const std::string name = context.file.substr(context.file.find_last_of("/\\") + 1);
    return context.line == 0 ? name : name + ':' + std::to_string(context.line);
}

std::string describe(const Request& request) {
    const std::string op(nameOf(request.op));
    return request.state.empty() ? op : op + ' ' + request.state;
}

std::string describeTransition(const History& history, Index transition) {
    const auto top = [&](Index layer) {
        return layer == kNone ? "(empty)" : history.states[stateOf(history, layer)].name;
    };
    return top(history.transitions[transition].before) + " → " + top(history.transitions[transition].after);
}

} // namespace inspector
