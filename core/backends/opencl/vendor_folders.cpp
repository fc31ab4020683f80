#include "core/backends/opencl/vendor_folders.hpp"

namespace warpglass {

void merge_vendor_folders(std::span<const std::filesystem::path> folders,
                          const std::filesystem::path& merged) {
  for (const std::filesystem::path& folder : folders) {
    // A missing folder and a name that is taken are both ordinary.
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
      if (entry.path().extension() != ".icd") continue;
      std::filesystem::create_symlink(entry.path(), merged / entry.path().filename(), ignored);
    }
  }
}

}  // namespace warpglass
