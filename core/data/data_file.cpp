#include "core/data/data_file.hpp"

#include "core/data/csv.hpp"
#include "core/data/npy.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"
#include "core/system/files.hpp"
#include "core/system/text_decoding.hpp"

namespace warpglass {

DataTable read_data_file(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  std::error_code unknown_size;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown_size);
  if (!unknown_size && size > kMaxDataFileBytes) {
    throw Error("{} is larger than the limit of {}.", name, byte_size_text(kMaxDataFileBytes));
  }
  const std::string bytes = read_file(path, kMaxDataFileBytes);
  if (bytes.starts_with("PK\x03\x04")) {
    throw Error("{} is an archive, such as .xlsx or .npz. Save one sheet as CSV, or one array as .npy.",
                name);
  }
  DataTable table = is_npy(bytes) ? parse_npy(bytes, name) : parse_csv(decode_text(bytes, name), name);
  if (table.columns == 1) std::swap(table.rows, table.columns);
  return table;
}

}  // namespace warpglass
