#include "sources/auto/elf/watch_expression.h"

#include "auto/shared/state_words.h"
#include "base/spelling.h"
#include "base/strings.h"
#include "words/auto_text.h"

#include <QRegularExpression>

#include <algorithm>

namespace inspector {
namespace {

using namespace statescope::preload;
using Kind = Type::Kind;

/// Globals go before the locals of main(), those before other locals, and a whole name before a part of one.
Result<const Variable*> findVariable(const DebugInfo& info, const std::string& given) {
    const auto rank = [&given](const Variable& one) {
        return std::tuple(!one.place, one.isLocal, one.name != given, one.name != "main::" + given);
    };
    const Variable* best = nullptr;
    std::set<std::string> equals;
    std::set<std::string> others;
    for (const Variable& variable : info.variables()) {
        if (!isMeantBy(variable.name, given)) {
            if (!variable.isLocal || variable.name.starts_with("main::"))
                others.emplace(given.find("::") == std::string::npos ? unqualified(variable.name)
                                                                     : variable.name);
            continue;
        }
        if (!best || rank(variable) < rank(*best)) {
            best = &variable;
            equals.clear();
        }
        if (rank(variable) == rank(*best))
            equals.insert(variable.name);
    }
    if (!best)
        return Error{unknownName("variable", given, {others.begin(), others.end()})};
    if (equals.size() > 1)
        return Error{jsonString(given) + " may mean " + someOf({equals.begin(), equals.end()}, 5) +
                     "; write one of those"};
    if (!best->place)
        return Error{jsonString(best->name) + " is in a register, belongs to a thread, or is optimised away; "
                                              "build with -O0, or watch a global"};
    return best;
}

std::optional<Error> takeMember(const DebugInfo& info, const std::string& name, Place& place, Type& type) {
    // Either operator follows a pointer, raw or smart.
    if (type.kind == Kind::Pointer && type.inner) {
        place.hops.push_back(0);
        type = typeOf(info, *type.inner);
    }
    const std::vector<Member> members =
        type.kind == Kind::Struct ? membersOf(info, type) : std::vector<Member>();
    const auto member = std::ranges::find(members, name, &Member::name);
    if (members.empty())
        return Error{jsonString(name) + " follows a value of type " + jsonString(type.name) +
                     ", which has no members that are known"};
    if (member == members.end()) {
        std::vector<std::string> names;
        names.reserve(members.size());
        for (const Member& other : members)
            names.push_back(other.name);
        return Error{"in " + type.name + ", " + unknownName("member", name, names)};
    }
    (place.hops.empty() ? place.start : place.hops.back()) += member->offset;
    type = typeOf(info, member->type);
    return std::nullopt;
}

std::optional<Error> takeItem(const DebugInfo& info, int64_t index, Place& place, Type& type) {
    // A vector begins with the pointer to its items.
    const bool isIndirect = type.kind == Kind::Pointer || type.holder == Place::Holder::Vector;
    if (!type.inner || (type.kind != Kind::Array && !isIndirect))
        return Error{"only an array, a vector or a pointer takes an index"};
    const Type item = typeOf(info, *type.inner);
    if (!isIndirect && (index + 1) * item.size > type.size)
        return Error{"the index " + std::to_string(index) + " is past the end of the array"};
    if (isIndirect)
        place.hops.push_back(0);
    (place.hops.empty() ? place.start : place.hops.back()) += index * item.size;
    type = item;
    return std::nullopt;
}

} // namespace

std::optional<Error> addWatchedPlace(const DebugInfo& info, const std::string& expression, Orders& orders) {
    static const QRegularExpression variablePattern(R"(\s*(?:::)?((?:\w+(?:<.*>)?::)*\w+)\s*)",
                                                    QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression stepPattern(R"((?:(?:\.|->)\s*(\w+)|\[\s*(\d{1,6})\s*\])\s*)",
                                                QRegularExpression::UseUnicodePropertiesOption);
    const QString text = QString::fromStdString(expression);
    const auto matchAt = [&text](const QRegularExpression& pattern, qsizetype offset) {
        return pattern.match(text, offset, QRegularExpression::NormalMatch,
                             QRegularExpression::AnchorAtOffsetMatchOption);
    };
    QRegularExpressionMatch match = matchAt(variablePattern, 0);
    if (!match.hasMatch())
        return Error{"it must begin with the name of a variable, as in Game::instance->screens"};
    const Result<const Variable*> variable = findVariable(info, match.captured(1).toStdString());
    if (!variable)
        return Error{variable.error()};

    Place place = (*variable)->place.value_or(Place());
    Type type = typeOf(info, (*variable)->type);
    for (qsizetype at = match.capturedEnd(); at < text.size(); at = match.capturedEnd()) {
        match = matchAt(stepPattern, at);
        if (!match.hasMatch())
            return Error{"expected .member, ->member or [number] at " +
                         jsonString(text.mid(at).toStdString()) + "; functions cannot be called"};
        if (std::optional<Error> error = match.captured(1).isEmpty()
                                             ? takeItem(info, match.captured(2).toLongLong(), place, type)
                                             : takeMember(info, match.captured(1).toStdString(), place, type))
            return error;
    }
    const std::optional<Holding> holding = holdingOf(info, type);
    if (!holding) {
        return Error{"its type " + jsonString(type.name) +
                     " holds no states; name an enum, an integer, a string, a pointer to a state, or a "
                     "vector, deque, list or stack of those"};
    }
    const std::string name = text.trimmed().toStdString();
    addPlace(info, {.place = place, .name = name, .expression = name, .watched = true}, *holding, orders);
    return std::nullopt;
}

} // namespace inspector
