#include "core/analysis/diagnoses/diagnoses.hpp"

#include <map>

#include "core/analysis/diagnoses/analyses.hpp"

namespace warpglass {
namespace diagnosis {
namespace {

bool has_error(const Findings& findings, std::optional<FindingKind> kind = {}) {
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.severity == Severity::Error && finding.kind == kind.value_or(finding.kind);
  });
}

/// An analysis is left out where an earlier error would make it report that error's effects.
void add_from_log(Findings& findings, const Wording& words, const AccessCounts& counts) {
  const auto add = [&](Findings more) { std::ranges::move(more, std::back_inserter(findings)); };
  if (!has_error(findings, FindingKind::DivergentBarrier)) add(divergent_barriers(words));
  if (has_error(findings, FindingKind::DivergentBarrier)) return;
  const bool sees_all_writes = !has_error(findings) && words.log.untraced.empty();
  const Granules granules(words.log);
  add(race_findings(words, granules));
  if (sees_all_writes) {
    add(uninitialized_reads(words, granules));
    add(unwritten_outputs(words));
  }
  if (!has_error(findings))
    add(performance_notes(words, words.tree != nullptr ? count_accesses(words.log) : counts));
}

}  // namespace
}  // namespace diagnosis

std::vector<Finding> diagnose(const Trace& trace) {
  return diagnose(trace, trace.accesses ? count_accesses(*trace.accesses) : AccessCounts{});
}

std::vector<Finding> diagnose(const Trace& trace, const AccessCounts& counts) {
  std::vector<Finding> findings = diagnosis::device_findings(trace);
  std::ranges::move(diagnosis::failed_launches(trace), std::back_inserter(findings));
  if (trace.accesses) diagnosis::add_from_log(findings, diagnosis::Wording(trace), counts);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  std::vector<Finding> kept;
  std::map<FindingKind, std::size_t> of_kind;
  for (Finding& finding : findings) {
    if (++of_kind[finding.kind] <= kMaxFindingsOfKind) kept.push_back(std::move(finding));
  }
  return kept;
}

}  // namespace warpglass
