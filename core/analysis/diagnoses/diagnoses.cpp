#include "core/analysis/diagnoses/diagnoses.hpp"

namespace warpglass {

std::vector<Finding> diagnose(const Trace& trace) {
  std::vector<Finding> findings = trace.findings;
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

}  // namespace warpglass
