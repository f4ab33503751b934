// Finds a state's name from its class, its enumerator or the game's own override. Part of statescope.hpp.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include <array>
#include <cstdlib>
#include <cstring>
#include <forward_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#if defined(__cpp_rtti) || defined(__GXX_RTTI) || defined(_CPPRTTI)
#define STATESCOPE_HAS_RTTI 1
#include <typeinfo>
#if __has_include(<cxxabi.h>)
#define STATESCOPE_HAS_DEMANGLER 1
#include <cxxabi.h>
#endif
#endif

#if defined(__GNUC__) || defined(__clang__)
#define STATESCOPE_SIGNATURE __PRETTY_FUNCTION__
#else
#define STATESCOPE_SIGNATURE __FUNCSIG__
#endif

namespace statescope::detail {

template <template <class...> class Probe, class Void, class... T>
struct Detector : std::false_type {};
template <template <class...> class Probe, class... T>
struct Detector<Probe, std::void_t<Probe<T...>>, T...> : std::true_type {};
/// Whether `Probe<T...>` compiles.
template <template <class...> class Probe, class... T>
constexpr bool kCompiles = Detector<Probe, void, T...>::value;

template <class T>
using FreeName = decltype(stateName(std::declval<const T&>()));
template <class T>
using MemberName = decltype(std::declval<const T&>().stateName());
template <class T>
using Dereference = decltype(*std::declval<const T&>(), !std::declval<const T&>());

template <class T>
constexpr bool kIsText = std::is_convertible_v<const T&, std::string_view>;
template <class T>
constexpr bool kIsPointer = !kIsText<T> && kCompiles<Dereference, T>;

constexpr const char* kNullName = "(null)";

/// The enumerator at the end of a signature, or nothing where the compiler wrote a cast or a number.
constexpr std::string_view enumeratorIn(std::string_view signature) {
    const size_t end = signature.find_last_of("]>");
    const size_t begin = signature.find_last_of(" :),<", end - 1) + 1;
    const char first = signature[begin];
    if (first == '-' || (first >= '0' && first <= '9'))
        return {};
    return signature.substr(begin, end - begin);
}

// The return type is deduced because GCC would spell a named one out after the enumerator.
template <class Enum, Enum Value>
constexpr auto enumerator() {
    return enumeratorIn(STATESCOPE_SIGNATURE);
}

// A number outside an enum's range has no name. Some compilers take it for no constant, which picks the
// primary template; GCC takes it, with a warning.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#endif
template <class Enum, int Number, class = void>
struct Enumerator {
    static constexpr std::string_view kName{};
};
template <class Enum, int Number>
struct Enumerator<Enum, Number, std::void_t<std::integral_constant<Enum, static_cast<Enum>(Number)>>> {
    static constexpr std::string_view kName = enumerator<Enum, static_cast<Enum>(Number)>();
};
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

constexpr int kFirstNamedValue = -1;
constexpr int kLastNamedValue = 127;

template <class Enum, int... Index>
std::string_view enumeratorName(long long number, std::integer_sequence<int, Index...>) {
    static constexpr std::array<std::string_view, sizeof...(Index)> kNames = {
        Enumerator<Enum, Index + kFirstNamedValue>::kName...};
    if (number < kFirstNamedValue || number > kLastNamedValue)
        return {};
    return kNames[static_cast<size_t>(number - kFirstNamedValue)];
}

/// Names states, and remembers the classes that it has demangled.
class Namer {
public:
    /// The result points into `state`, `buffer` or this object.
    template <class T>
    const char* name(const T& state, std::string& buffer) {
        if constexpr (kIsText<T>) {
            return text(state, buffer);
        } else if constexpr (kIsPointer<T>) {
            if (!state)
                return kNullName;
            if constexpr (kCompiles<FreeName, T>)
                return text(stateName(state), buffer);
            else
                return name(*state, buffer);
        } else if constexpr (kCompiles<FreeName, T>) {
            return text(stateName(state), buffer);
        } else if constexpr (kCompiles<MemberName, T>) {
            return text(state.stateName(), buffer);
        } else if constexpr (std::is_enum_v<T>) {
            using Indices = std::make_integer_sequence<int, kLastNamedValue - kFirstNamedValue + 1>;
            const auto number = static_cast<long long>(state);
            const std::string_view found = enumeratorName<T>(number, Indices());
            return found.empty() ? name(number, buffer) : text(found, buffer);
        } else if constexpr (std::is_integral_v<T>) {
            return text(std::to_string(state), buffer);
        } else {
#ifdef STATESCOPE_HAS_RTTI
            return className(typeid(state).name());
#else
            static_assert(sizeof(T) == 0, "Without RTTI a class has no name: give it a stateName() member, "
                                          "define stateName(const T&), or pass sync() a naming function");
            return nullptr;
#endif
        }
    }

#ifdef STATESCOPE_HAS_RTTI
    template <class Class>
    static std::string nameOfClass() {
        return demangled(typeid(Class).name());
    }
#endif

private:
    template <class T>
    static const char* text(const T& value, std::string& buffer) {
        if constexpr (std::is_convertible_v<const T&, const char*>) {
            const char* pointer = value;
            return pointer ? pointer : kNullName;
        } else {
            buffer = std::string_view(value);
            return buffer.c_str();
        }
    }

    // Keyed by a copy of the text: a reloaded module may put another class's type_info at the same address.
    const char* className(const char* mangled) {
        for (const auto& [key, readable] : m_classes) {
            if (std::strcmp(key.c_str(), mangled) == 0)
                return readable.c_str();
        }
        return m_classes.emplace_front(mangled, demangled(mangled)).second.c_str();
    }

    static std::string demangled(const char* mangled) {
        std::string name = mangled;
#ifdef STATESCOPE_HAS_DEMANGLER
        if (char* readable = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr)) {
            name = readable;
            std::free(readable);
        }
        const auto noise = {"(anonymous namespace)::"};
#else
        const auto noise = {"`anonymous namespace'::", "class ", "struct "};
#endif
        for (const std::string_view part : noise) {
            for (size_t at = name.find(part); at != std::string::npos; at = name.find(part, at))
                name.erase(at, part.size());
        }
        return name;
    }

    std::forward_list<std::pair<std::string, std::string>> m_classes;
};

/// What tells two visits apart: the object that a pointer points to. Values have no token.
template <class T>
const void* tokenOf([[maybe_unused]] const T& state) {
    if constexpr (kIsPointer<T>)
        return state ? static_cast<const void*>(std::addressof(*state)) : nullptr;
    else
        return nullptr;
}

} // namespace statescope::detail

#endif
