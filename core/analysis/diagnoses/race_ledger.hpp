#pragma once

#include <map>

#include "core/analysis/diagnoses/races.hpp"
#include "core/analysis/diagnoses/thread_order.hpp"

namespace warpglass::diagnosis {

/// An earlier access to a granule, kept to be compared with later ones.
struct Witness {
  Touch touch;
  std::uint32_t role = 0;  ///< Equal for the same kind of access on one line, and the same marks.
  std::uint32_t owner = 0;
  bool is_write = false;
  std::uint64_t value = 0;  ///< A digest of what a store wrote.
};

/// A later access needs a witness of another owner, and if possible of another value. Two of each owner, two
/// of each value and five in all give it one whenever any earlier access would.
void keep_if_needed(std::vector<Witness>& witnesses, const Witness& access);

/// Makes witnesses, and keeps the gravest race of each pair of lines.
class RaceLedger {
 public:
  explicit RaceLedger(const AccessLog& log);

  /// A thread that was given zero for a held-back read goes on to do what its kernel never would.
  bool is_misled(Touch touch) const;
  Witness witness(Touch touch, std::uint32_t owner, const ThreadOrder& order) const;

  void add(const Witness& a, const Witness& b);
  std::size_t error_count() const;
  std::vector<Race> races() const;

 private:
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  void note_misled_threads(Stretch block);

  const AccessLog& log_;
  std::vector<std::uint32_t> site_roles_;
  std::map<Pair, std::uint32_t> misled_since_;  ///< By block and thread.
  std::map<Pair, Race> races_;
};

}  // namespace warpglass::diagnosis
