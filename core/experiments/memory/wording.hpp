#pragma once

#include "core/experiments/memory/reports.hpp"

// What the window and the commands both say of a result.
namespace warpglass::memory {

std::string_view title_of(Scenario scenario);
std::string_view title_of(Contest contest);

/// "2,000 B" where "2.0 KiB" would hide how a size is rounded.
std::string exact_size_text(std::uint64_t bytes);
/// "0x7f0000000200", "buffer 3" or "nullptr".
std::string pointer_text(const Origin& origin, DevicePointer pointer);
/// The same, or "pool + 2 MiB".
std::string place_text(const Journal& journal, DevicePointer pointer);
/// The return code, or what stands for one.
std::string status_text(const CallStatus& status);
/// Whose allocator answered, and what that API cannot show.
std::string_view allocator_note(const Origin& origin);

std::string_view code_of(LifeStage stage, Api api);
std::string sentence_of(const Life& life, const LifeStep& step);

/// `brief` shortens the direction of a copy to H2D or D2H.
std::string code_of(const Journal& journal, const Call& call, bool brief);
std::string sentence_of(const Journal& journal, const Step& step);

/// The usual way, then its rival.
std::array<std::string_view, 2> contenders_of(Contest contest, Api api);
std::string size_text(Contest contest, const Round& round);
/// What one sample is.
std::string_view method_of(Contest contest, Api api);
std::string verdict_of(const Comparison& comparison, const Round& round);
double gigabytes_per_second(const Round& round, const Timing& time);

}  // namespace warpglass::memory
