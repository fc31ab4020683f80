#include "app/session/example_recordings.hpp"
#include "app/shell/lessons/view_plan.hpp"
#include "core/model/embedded_file.hpp"
#include "core/source/source_loader.hpp"

namespace warpglass {

std::span<const EmbeddedFile> embedded_lessons();

namespace {

/// Nothing if it is not on disk, and may yet be one that ships.
std::optional<std::filesystem::path> file_on_disk(const ViewFiles& files, const std::string& name) {
  if (files.reach == ViewFiles::Reach::Shipped) return {};
  const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
  if (files.reach == ViewFiles::Reach::Anywhere && !path.is_absolute()) return {};
  if (files.reach == ViewFiles::Reach::Folder &&
      (path.has_root_path() || path.empty() || *path.begin() == ".."))
    throw Error("{} lies outside the lesson's folder.", name);
  std::error_code absent;
  if (!std::filesystem::is_regular_file(files.folder / path, absent)) return {};
  return std::filesystem::absolute(files.folder / path);
}

}  // namespace

LaunchForm ViewFiles::source(const std::string& name) const {
  if (const GalleryExample* example = find_gallery_example(name)) {
    LaunchForm form = gallery_form(*example);
    form.file.value().data_folder = folder;
    return form;
  }
  if (const auto example = std::ranges::find(examples(), name, &Example::name); example != examples().end())
    return default_form(*example);
  if (const auto path = file_on_disk(*this, name)) {
    return {
        .file =
            FileLaunch{.source = load_source(*path), .data_folder = path->parent_path(), .forgiving = true},
        .path = *path};
  }
  const auto shipped = std::ranges::find(embedded_lessons(), name, &EmbeddedFile::name);
  if (shipped == embedded_lessons().end()) throw Error("There is no example or file named {}.", name);
  return {.file = FileLaunch{.source = {.main = {name, std::string(shipped->content)}, .is_users = true},
                             .data_folder = folder,
                             .forgiving = true},
          .path = name};
}

LaunchForm ViewFiles::recording(const std::string& name) const {
  if (const auto opened = opened_recordings.find(name); opened != opened_recordings.end())
    return opened->second;
  if (const auto path = file_on_disk(*this, name)) return opened_recordings[name] = recording_form(*path);
  if (auto shipped = shipped_recording_form(name)) return opened_recordings[name] = std::move(*shipped);
  throw Error("There is no recording named {}.", name);
}

}  // namespace warpglass
