// The guide's vector listing, popped once too often.
#define main listingMain
#pragma GCC diagnostic ignored "-Wreturn-type"
#include "integration/vector_of_pointers.cpp" // NOLINT(bugprone-suspicious-include)
#undef main

// Out of the optimiser's sight, which would warn of the mistake.
void (Screens::*volatile popScreen)() = &Screens::pop;

int main() {
    Screens screens;
    (screens.*popScreen)();
}
