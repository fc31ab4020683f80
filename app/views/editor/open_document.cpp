#include "app/views/editor/open_document.hpp"

#include "core/source/scanned_source.hpp"
#include "core/source/source_loader.hpp"

namespace warpglass {
namespace {

constexpr double kTypingPauseMs = 300;

/// Also true while the text is too broken to show any kernel, since the choice should outlast that.
bool defines_kernel(const ProgramSource& source, std::string_view name) {
  const ScannedSource scanned(source);
  const auto kernels = scanned.kernels();
  return kernels.empty() || find_kernel(kernels, name) != nullptr;
}

Document starter_document(Api language, const std::filesystem::path& state_folder) {
  SourceFile starter = starter_source(language);
  return Document::untitled(language == Api::Cuda ? "untitled.cu" : "untitled.cl", std::move(starter.text),
                            state_folder);
}

}  // namespace

OpenDocument::OpenDocument(Session& session, const std::filesystem::path& state_folder)
    : session_(session),
      state_folder_(state_folder),
      document_(starter_document(Api::Cuda, state_folder)),
      recent_(state_folder) {
  if (session.form().file) {
    document_ = Document::open(session.form().path, state_folder);
    recent_.add(session.form().path);
    is_new_to_session_ = false;
  }
}

void OpenDocument::replace(Document document) {
  document_ = std::move(document);
  ++generation_;
  is_new_to_session_ = true;
  run();
}

void OpenDocument::open(const std::filesystem::path& path) {
  std::error_code absent;
  // Opening it anew would hide its unsaved text, which this window still holds.
  if (document_.path() && std::filesystem::equivalent(*document_.path(), path, absent)) {
    run();
    return;
  }
  replace(Document::open(path, state_folder_));
  recent_.add(path);
}

void OpenDocument::start_new(Api language) {
  // The old document is let go first, so that the new one can offer its unsaved text.
  document_ = Document::untitled("", "", {});
  replace(starter_document(language, state_folder_));
}

void OpenDocument::save_as(const std::filesystem::path& path) {
  document_.save_as(path);
  recent_.add(path);
  run();
}

void OpenDocument::run() {
  since_edit_.reset();
  problem_.clear();
  const bool continues = !std::exchange(is_new_to_session_, false) && session_.form().file;
  LaunchForm form =
      continues ? session_.form() : LaunchForm{.timeout_seconds = session_.form().timeout_seconds};
  FileLaunch file = form.file.value_or(FileLaunch{.forgiving = true});
  form.path = document_.path().value_or(document_.name());
  try {
    file.source = with_local_headers(form.path, document_.text());
  } catch (const Error& failure) {
    problem_ = failure.what();
    return;
  }
  // After a rename, the choice goes back to the first kernel.
  if (!file.kernel.empty() && !defines_kernel(file.source, file.kernel)) file.kernel.clear();
  if (!continues) file.data_folder = form.path.parent_path();
  form.file = std::move(file);
  session_.edit(std::move(form));
}

bool OpenDocument::update() {
  const bool reloaded = document_.poll();
  const bool paused = since_edit_ && since_edit_->elapsed_ms() >= kTypingPauseMs;
  if (paused || (reloaded && session_.form().file)) run();
  return reloaded || paused;
}

}  // namespace warpglass
