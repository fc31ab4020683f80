#include "app/shell/window.hpp"

#include <glad/glad.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include <atomic>

#include "app/documents/state_file.hpp"
#include "app/shell/gui_context.hpp"
#include "app/shell/transcript_file.hpp"
#include "app/shell/workbench.hpp"

namespace warpglass {
namespace {

constexpr double kBusyPollSeconds = 0.1;

std::string_view glfw_problem() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

class GlfwLibrary {
 public:
  GlfwLibrary() {
    if (glfwInit() == GLFW_TRUE) return;
    throw Error(
        "There is no display to open a window on ({}). Start Warpglass from a desktop, or over ssh -X. "
        "The commands devices, run, occupancy and render need no display; see --help.",
        glfw_problem());
  }
  ~GlfwLibrary() { glfwTerminate(); }
  GlfwLibrary(const GlfwLibrary&) = delete;
  GlfwLibrary& operator=(const GlfwLibrary&) = delete;
};

using OwnedWindow = std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)>;

PixelSize size_for_screen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  PixelSize screen;
  if (monitor != nullptr) glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
  const int room = std::min(screen.width, screen.height * 16 / 9);
  const int width = std::max({room * 5 / 6, std::min(room, PixelSize{}.width), kSmallestWindow.width});
  return {.width = width, .height = width * 9 / 16};
}

OwnedWindow open_window(PixelSize size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  OwnedWindow window(glfwCreateWindow(size.width, size.height, "Warpglass", nullptr, nullptr),
                     glfwDestroyWindow);
  if (!window) {
    throw Error(
        "The display offers no OpenGL 3.2 ({}). Install your graphics driver or Mesa: "
        "sudo apt-get install libglx-mesa0 libgl1-mesa-dri.",
        glfw_problem());
  }
  glfwSetWindowSizeLimits(window.get(), kSmallestWindow.width, kSmallestWindow.height, GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwMakeContextCurrent(window.get());
  glfwSwapInterval(1);
  if (gladLoadGLLoader([](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); }) ==
      0) {
    throw Error("OpenGL's functions could not be loaded.");
  }
  return window;
}

class GlfwInput {
 public:
  explicit GlfwInput(GLFWwindow* window) { ImGui_ImplGlfw_InitForOpenGL(window, true); }
  ~GlfwInput() { ImGui_ImplGlfw_Shutdown(); }
  GlfwInput(const GlfwInput&) = delete;
  GlfwInput& operator=(const GlfwInput&) = delete;

  /// ImGui takes quick presses one frame at a time, so some can still be waiting.
  static bool has_queued_events() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }
};

/// Returns when a frame is due. Between events it looks at the open file, without drawing.
void wait_for_change(Workbench& workbench, std::atomic<bool>& woken) {
  constexpr double kFilePollSeconds = 0.4;
  for (;;) {
    const Stopwatch waiting;
    glfwWaitEventsTimeout(kFilePollSeconds);
    const bool interrupted = waiting.elapsed_ms() < 1000 * kFilePollSeconds;
    if (woken.exchange(false) || interrupted || GlfwInput::has_queued_events() || workbench.poll_files())
      return;
  }
}

void open_dropped_file(GLFWwindow* window, int count, const char** paths) {
  if (count > 0) static_cast<Workbench*>(glfwGetWindowUserPointer(window))->open_file(paths[0]);
}

}  // namespace

void run_window(const WindowOptions& options) {
  const GlfwLibrary glfw;
  std::atomic<bool> woken = false;
  // Started first, so that the devices are found while OpenGL starts.
  Session session(options.workers, options.form, options.device_id, [&woken] {
    woken = true;
    glfwPostEmptyEvent();
  });
  const OwnedWindow window = open_window(options.size ? *options.size : size_for_screen());
  const GuiContext gui;
  const GlfwInput input(window.get());
  Workbench workbench(session, default_state_folder());
  glfwSetWindowUserPointer(window.get(), &workbench);
  glfwSetDropCallback(window.get(), open_dropped_file);

  int frames_owed = kFramesToSettle;
  for (std::uint64_t frame = 1; glfwWindowShouldClose(window.get()) == GLFW_FALSE; ++frame) {
    if (frames_owed > 0) {
      glfwPollEvents();
    } else if (workbench.busy()) {
      glfwWaitEventsTimeout(kBusyPollSeconds);
    } else {
      wait_for_change(workbench, woken);
      frames_owed = kFramesToSettle;
    }
    ImGui_ImplGlfw_NewFrame();
    const bool was_active = GlfwInput::has_queued_events();
    const bool was_busy = workbench.busy();
    workbench.build_frame();
    GuiContext::paint();
    glfwSwapBuffers(window.get());

    if (was_active || was_busy != workbench.busy() || workbench.ui().animating())
      frames_owed = kFramesToSettle;
    frames_owed = std::max(frames_owed - 1, 0);
    if (!options.transcript_file.empty()) {
      write_transcript(options.transcript_file, workbench.ui().transcript(),
                       {.number = frame, .settled = frames_owed == 0 && !workbench.busy()});
    }
  }
}

}  // namespace warpglass
