// A game with no hook calls for each window system but SDL 2's renderer. It shows Title in red, and from
// frame 60 on Level, which is green above and blue below. It fails if anyone has changed its state of OpenGL.
//
// Define one of USES_SDL1, USES_SDL1_GL, USES_SDL2_GL and USES_SFML; the default is GLFW, with EGL if there
// is an argument.
#if defined(USES_SDL1) || defined(USES_SDL1_GL)
#include <SDL/SDL.h>
#elif defined(USES_SDL2_GL)
#include <SDL2/SDL.h>
#elif defined(USES_SFML)
#include <SFML/Window.hpp>
#else
#include <GLFW/glfw3.h>
#endif
#include <GL/gl.h>

#include <memory>
#include <vector>

struct Scene {
    virtual ~Scene() = default;
};
struct Title : Scene {};
struct Level : Scene {};
struct Ending : Scene {};

std::vector<std::unique_ptr<Scene>> g_scenes;

constexpr int kSide = 64;

template <class Show>
int play(Show show) {
    g_scenes.push_back(std::make_unique<Title>());
    for (int frame = 1; frame <= 130; ++frame) {
        if (frame == 60)
            g_scenes.back() = frame > 0 ? std::unique_ptr<Scene>(new Level) : std::make_unique<Ending>();
        if (!show(frame >= 60))
            return 3;
    }
    return 0;
}

#ifndef USES_SDL1
template <class Swap>
int playWithGl(Swap swap) {
    glPixelStorei(GL_PACK_ROW_LENGTH, 7);
    glEnable(GL_SCISSOR_TEST);
    return play([&swap](bool isLevel) {
        for (const int upper : {0, 1}) {
            glScissor(0, upper * kSide / 2, kSide, kSide / 2);
            glClearColor(!isLevel, isLevel && upper, isLevel && !upper, 1);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        swap();
        GLint rowLength = 0;
        glGetIntegerv(GL_PACK_ROW_LENGTH, &rowLength);
        return rowLength == 7 && glGetError() == GL_NO_ERROR;
    });
}
#endif

int main([[maybe_unused]] int argc, char**) {
#if defined(USES_SDL1)
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Surface* screen = SDL_SetVideoMode(kSide, kSide, 24, SDL_SWSURFACE);
    return play([screen](bool isLevel) {
        SDL_Event event{SDL_KEYDOWN};
        event.key.keysym.sym = SDLK_PAGEUP;
        static int frame = 0;
        if (++frame == 58)
            SDL_PushEvent(&event);
        while (SDL_PollEvent(&event)) {
        }
        SDL_Rect lower{0, kSide / 2, kSide, kSide / 2};
        SDL_FillRect(screen, nullptr, SDL_MapRGB(screen->format, isLevel ? 0 : 255, isLevel ? 255 : 0, 0));
        SDL_FillRect(screen, &lower, SDL_MapRGB(screen->format, isLevel ? 0 : 255, 0, isLevel ? 255 : 0));
        return SDL_Flip(screen) == 0;
    });
#elif defined(USES_SDL1_GL)
    SDL_Init(SDL_INIT_VIDEO);
    SDL_SetVideoMode(kSide, kSide, 0, SDL_OPENGL);
    return playWithGl(SDL_GL_SwapBuffers);
#elif defined(USES_SDL2_GL)
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* window = SDL_CreateWindow("window game", 0, 0, kSide, kSide, SDL_WINDOW_OPENGL);
    SDL_GL_CreateContext(window);
    return playWithGl([window] { SDL_GL_SwapWindow(window); });
#elif defined(USES_SFML)
    sf::Window window(sf::VideoMode(kSide, kSide), "window game");
    return playWithGl([&window] { window.display(); });
#else
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, argc > 1 ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    GLFWwindow* window = glfwCreateWindow(kSide, kSide, "window game", nullptr, nullptr);
    glfwMakeContextCurrent(window);
    return playWithGl([window] { glfwSwapBuffers(window), glfwPollEvents(); });
#endif
}
