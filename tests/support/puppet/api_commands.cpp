// One command for each function of the C API.
#include "puppet.h"

#include <cstdint>
#include <cstring>
#include <list>

namespace puppet {
namespace {

const void* tokenOf(long long number) {
    return reinterpret_cast<const void*>(static_cast<uintptr_t>(number)); // NOLINT(performance-no-int-to-ptr)
}

/// Each call is "RESULT;COMMAND;COMMAND...", in which "$" is the argument and "later," defers a command.
struct Script {
    std::vector<std::string> calls;
    size_t next = 0;
};

int runScript(void* user, const char* argument) {
    Script& script = *static_cast<Script*>(user);
    const std::vector<std::string> parts = split(script.calls[script.next], ";");
    script.next = (script.next + 1) % script.calls.size();
    for (size_t i = 1; i < parts.size(); ++i) {
        std::string command = parts[i];
        if (const size_t place = command.find('$'); place != std::string::npos)
            command.replace(place, 1, argument);
        if (command.rfind("later,", 0) == 0)
            defer(command.substr(6));
        else
            perform(command, ',');
    }
    return std::stoi(parts[0]);
}

void offerScript(const Words& words, bool startOnly) {
    static std::list<Script> scripts;
    scripts.push_back({{words.all.begin() + 3, words.all.end()}});
    const auto offer = startOnly ? statescope_start_only_recipe : statescope_recipe;
    offer(words.machine(), words.text(1), words.count() > 2 ? runScript : nullptr, &scripts.back());
}

int buildStack(void* machine, const char* const* states, size_t count, const char* argument) {
    std::vector<statescope_entry> entries;
    for (size_t i = 0; i < count; ++i)
        entries.push_back({states[i], nullptr});
    if (*argument)
        entries.push_back({argument, nullptr});
    statescope_sync(static_cast<statescope_machine*>(machine), entries.data(), entries.size());
    return STATESCOPE_DONE;
}

/// MACHINE, then NAME TOKEN for each layer.
void syncStack(const Words& words) {
    std::vector<statescope_entry> entries;
    for (size_t i = 1; i + 1 < words.count(); i += 2)
        entries.push_back({words.text(i), tokenOf(words.number(i + 1))});
    statescope_sync(words.machine(), entries.data(), entries.size());
}

/// MACHINE, then NAME for each layer.
void syncNames(const Words& words) {
    std::vector<statescope_entry> entries;
    for (size_t i = 1; i < words.count(); ++i)
        entries.push_back({words.text(i), nullptr});
    statescope_sync(words.machine(), entries.data(), entries.size());
}

/// MACHINE WIDTH HEIGHT PITCH LAYOUT: as seen, the top half is red and the bottom half blue.
void handOverPicture(const Words& words) {
    const auto width = static_cast<int>(words.number(1));
    const auto height = static_cast<int>(words.number(2));
    const auto pitch = static_cast<int>(words.number(3));
    const auto layout = static_cast<int>(words.number(4));
    const size_t stride = static_cast<size_t>(pitch > width * 4 ? pitch : width * 4);
    std::vector<unsigned char> pixels(stride * static_cast<size_t>(height) + 1, 0x55);
    for (int y = 0; y < height; ++y) {
        const bool top = (y < height / 2) != ((layout & STATESCOPE_BOTTOM_UP) != 0);
        unsigned char colour[4] = {0, 0, 0, 255};
        colour[top != ((layout & STATESCOPE_BGRA) != 0) ? 0 : 2] = 255;
        for (int x = 0; x < width; ++x)
            std::memcpy(&pixels[static_cast<size_t>(y) * stride + static_cast<size_t>(x) * 4], colour, 4);
    }
    statescope_picture(words.machine(), pixels.data(), width, height, pitch, layout);
}

statescope_origin originAt(const Words& words, size_t first) {
    return {words.text(first), static_cast<int>(words.number(first + 1)), words.text(first + 2)};
}

int intAt(const Words& words, size_t index) {
    return static_cast<int>(words.number(index));
}

statescope_op opAt(const Words& words, size_t index) {
    return static_cast<statescope_op>(words.choice(index, {"push", "pop", "replace", "switch", "clear"}));
}

statescope_callback callbackAt(const Words& words, size_t index) {
    return static_cast<statescope_callback>(
        words.choice(index, {"active", "topmost", "obscured", "inactive"}));
}

statescope_phase phaseAt(const Words& words, size_t index) {
    return static_cast<statescope_phase>(words.choice(index, {"input", "simulate", "animate", "render"}));
}

} // namespace

Commands apiCommands() {
    using W = const Words&;
    return {
        {"is-null", [](W w) { return std::to_string(w.machine() == nullptr); }},
        {"close", quiet([](W w) { statescope_close(w.machine()); })},
        {"shape", quiet([](W w) {
             statescope_set_shape(w.machine(),
                                  static_cast<statescope_shape>(w.choice(1, {"stack", "nested", "set"})));
         })},
        {"label", quiet([](W w) { statescope_set_label(w.machine(), w.text(1)); })},
        {"detail", quiet([](W w) { statescope_detail(w.machine(), w.text(1)); })},
        {"parent", quiet([](W w) { statescope_set_parent(w.machine(), w.machine(1), w.text(2)); })},
        {"push", quiet([](W w) { statescope_push(w.machine(), w.text(1)); })},
        {"program", pushFromProgram},
        {"library", [](W w) { return "line " + std::to_string(pushFromLibrary(w.machine(), w.text(1))); }},
        {"pop", quiet([](W w) { statescope_pop(w.machine()); })},
        {"replace", quiet([](W w) { statescope_replace(w.machine(), w.text(1)); })},
        {"switch", quiet([](W w) { statescope_switch_base(w.machine(), w.text(1)); })},
        {"change", quiet([](W w) {
             const statescope_origin origin = originAt(w, 4);
             statescope_change_at(w.machine(), opAt(w, 1), w.text(2), tokenOf(w.number(3)), &origin);
         })},
        {"sync", quiet(syncStack)},
        {"stack", quiet(syncNames)},
        {"declare", quiet([](W w) { statescope_declare(w.machine(), intAt(w, 1), w.text(2)); })},
        {"state", quiet([](W w) { statescope_declare_state(w.machine(), w.text(1)); })},
        {"returned", quiet([](W w) { statescope_returned(w.machine(), intAt(w, 1)); })},
        {"request",
         [](W w) {
             const statescope_origin origin = originAt(w, 3);
             return std::to_string(statescope_request_at(w.machine(), opAt(w, 1), w.text(2), &origin));
         }},
        {"refuse", quiet([](W w) {
             statescope_refused_because(w.machine(), static_cast<unsigned>(w.number(1)), w.text(2));
         })},
        {"callback", quiet([](W w) {
             statescope_lifecycle(w.machine(), w.text(1), nullptr, callbackAt(w, 2));
             statescope_lifecycle_end(w.machine());
         })},
        {"lifecycle", quiet([](W w) {
             statescope_lifecycle(w.machine(), w.text(1), tokenOf(w.number(3)), callbackAt(w, 2));
         })},
        {"lifecycle-end", quiet([](W w) { statescope_lifecycle_end(w.machine()); })},
        {"dispatch", quiet([](W w) {
             statescope_dispatch(w.machine(), static_cast<size_t>(w.number(1)), phaseAt(w, 2),
                                 std::stod(w.text(3)));
         })},
        {"dispatch-end", quiet([](W w) { statescope_dispatch_end(w.machine()); })},
        {"number", quiet([](W w) {
             statescope_watch_number(w.machine(), w.text(1), w.text(2), std::stod(w.text(3)));
         })},
        {"text", quiet([](W w) { statescope_watch_text(w.machine(), w.text(1), w.text(2), w.text(3)); })},
        {"wants", [](W w) { return std::to_string(statescope_wants_picture(w.machine())); }},
        {"picture", quiet(handOverPicture)},
        {"recipe", quiet([](W w) { offerScript(w, false); })},
        {"start-recipe", quiet([](W w) { offerScript(w, true); })},
        {"because", quiet([](W w) { statescope_refuse_recipe(w.text(0)); })},
        {"stack-recipe", quiet([](W w) { statescope_stack_recipe(w.machine(), buildStack, w.machine()); })},
        {"start", [](W w) { return std::to_string(statescope_start(w.machine())); }},
        {"poll", quiet([](W w) { statescope_poll(w.machine()); })},
    };
}

} // namespace puppet
