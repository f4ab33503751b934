// How screens draw and trace, and how menus slide and choose.
#include "screen.h"

#include <charconv>

namespace demo {
namespace {

constexpr double kSlideSeconds = 0.2;

} // namespace

void Screen::onTopmost() {
    std::string names;
    for (const Screens::State* state : stack().states())
        names.append(names.empty() ? "" : "/").append(state->name());
    m_game.session.trace("screens", 1, names);
}

bool Screen::forceLevel(std::string_view level) {
    const std::string_view digits = level.substr(level.rfind("level", 0) == 0 ? 5 : 0);
    const char* end = digits.data() + digits.size();
    int number = level.empty() ? 1 : 0;
    if (std::from_chars(digits.data(), end, number).ptr != end || number < 1 || number > kLastLevel)
        return statescope::refuseRecipe("the levels are 1 to " + std::to_string(kLastLevel));
    m_game.world.newGame(number);
    return true;
}

void Screen::render() {
    if (m_game.canvas.wanted())
        draw(m_game.canvas);
}

void Menu::onActive(Screens::State* parent) {
    m_selected = 0;
    m_hasParent = parent != nullptr;
}

void Menu::input(Input& input) {
    const auto count = static_cast<int>(choices().size());
    m_selected = (m_selected + count + input.pressed(Key::Down) - input.pressed(Key::Up)) % count;
    if (input.pressed(Key::Enter) || input.pressed(Key::Space))
        choose(m_selected);
    else if (input.pressed(Key::Escape))
        back();
    input.consume();
}

void Menu::close(statescope::Origin origin) {
    if (m_hasParent)
        stack().pop(origin);
    else
        stack().switchBase("MainMenu", origin);
}

bool Menu::renderIn(double elapsed) {
    // No time has passed if the menu was forced on a paused game: show it whole.
    m_shown = elapsed > 0 ? std::min(1.0, elapsed / kSlideSeconds) : 1;
    render();
    return elapsed >= kSlideSeconds;
}

bool Menu::renderOut(double elapsed) {
    if (elapsed <= 0 || elapsed >= kSlideSeconds || !m_hasParent)
        return true;
    m_shown = 1 - elapsed / kSlideSeconds;
    render();
    return false;
}

void Menu::draw(example::Canvas& canvas) {
    drawBackdrop(canvas, m_shown);
    const double away = (1 - m_shown) * (1 - m_shown);
    canvas.setOffset(static_cast<int>(away * m_slideX), static_cast<int>(away * m_slideY));
    drawMenu(canvas);
    canvas.setOffset(0, 0);
}

void Menu::drawBackdrop(example::Canvas& canvas, double shown) {
    canvas.tint({0, 0, example::kWidth, example::kHeight}, 0x080814, 0.55 * shown);
}

void Menu::drawChoices(example::Canvas& canvas, int centre, int top, example::Colour text,
                       example::Colour highlight) const {
    const std::vector<std::string> labels = choices();
    int width = 0;
    for (const std::string& label : labels)
        width = std::max(width, example::Canvas::textWidth(label) + 20);
    for (int index = 0; index < static_cast<int>(labels.size()); ++index) {
        const int y = top + 15 * index;
        if (index == m_selected)
            canvas.panel({centre - width / 2, y - 4, width, 14}, highlight, highlight);
        canvas.centredText(centre, y, labels[index], index == m_selected ? 0x14101E : text);
    }
}

} // namespace demo
