#include "core/worker/worker_process.hpp"

#include <array>
#include <csignal>
#include <cstring>

#include "core/model/text.hpp"
#include "core/system/environment.hpp"
#include "core/system/stopwatch.hpp"

namespace warpglass {
namespace {

constexpr reproc::milliseconds kPollInterval{20};
constexpr std::size_t kKeptDiagnosticBytes = 400;
/// reproc reports death by signal N as this plus N, as shells do.
constexpr int kSignalStatusBase = 128;

bool would_block(std::error_code problem) {
  return problem == std::errc::resource_unavailable_try_again || problem == std::errc::interrupted;
}

}  // namespace

WorkerOptions local_worker() {
  return {.command = {executable_folder() / "warpglass-worker"}};
}

WorkerProcess::WorkerProcess(const WorkerOptions& options)
    : cancelled_(options.cancelled), patience_(options.answer_limit) {
  // Writing to a worker that has just died must be an error to report, not the end of this process.
  std::signal(SIGPIPE, SIG_IGN);
  reproc::options setup;
  setup.redirect.err.type = reproc::redirect::pipe;
  setup.nonblocking = true;
  setup.stop.first = {.action = reproc::stop::kill, .timeout = reproc::milliseconds(2000)};
  if (const std::error_code problem = process_.start(options.command, setup)) {
    throw Error("Cannot start the worker {}: {}.", options.command.front(), problem.message());
  }
}

void WorkerProcess::collect_diagnostics() {
  std::array<std::uint8_t, 1U << 16U> chunk{};
  const auto [size, problem] = process_.read(reproc::stream::err, chunk.data(), chunk.size());
  if (problem) return;
  last_diagnostics_.append(reinterpret_cast<const char*>(chunk.data()), size);
  if (last_diagnostics_.size() > kKeptDiagnosticBytes) {
    last_diagnostics_.erase(0, last_diagnostics_.size() - kKeptDiagnosticBytes);
  }
}

void WorkerProcess::wait_for(int event) {
  const Stopwatch waiting;
  for (;;) {
    if (cancelled_ && cancelled_()) throw WorkerCancelled("The launch was cancelled.");
    const auto [events, problem] = process_.poll(event | reproc::event::err, kPollInterval);
    if (problem && !would_block(problem)) report_lost_link();
    // Unread, a full stderr pipe would stop the worker.
    if ((events & reproc::event::err) != 0) collect_diagnostics();
    if ((events & event) != 0) return;
    if (waiting.elapsed_ms() > patience_.count() * 1000) {
      throw WorkerSilent("The worker gave no answer for {:g} s and was stopped.", patience_.count());
    }
  }
}

void WorkerProcess::read(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    wait_for(reproc::event::out);
    const auto [size, problem] =
        process_.read(reproc::stream::out, reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size());
    if (would_block(problem)) continue;
    if (problem) report_lost_link();
    bytes = bytes.subspan(size);
  }
}

void WorkerProcess::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    wait_for(reproc::event::in);
    const auto [size, problem] =
        process_.write(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (would_block(problem)) continue;
    if (problem) report_lost_link();
    bytes = bytes.subspan(size);
  }
}

std::optional<std::string> WorkerProcess::obituary(reproc::milliseconds wait) {
  const auto [status, still_running] = process_.wait(wait);
  if (still_running) return {};
  collect_diagnostics();
  const int signal = status - kSignalStatusBase;
  std::string sentence = fmt::format("The worker ended with exit status {}.", status);
  if (signal == SIGKILL || signal == SIGTERM) {
    sentence = "The worker was killed.";
  } else if (signal > 0) {
    crashed_ = true;
    sentence = fmt::format("The worker crashed ({}).", strsignal(signal));
  }
  const std::string_view last_line = split(trimmed(last_diagnostics_), '\n').back();
  if (!last_line.empty()) sentence += fmt::format(" Its last message: {}", last_line);
  return sentence;
}

void WorkerProcess::report_lost_link() {
  const std::string sentence = obituary(reproc::milliseconds(2000)).value_or("The worker closed its link.");
  if (crashed_) throw WorkerCrashed("{}", sentence);
  throw Error("{}", sentence);
}

}  // namespace warpglass
