name: warpglass-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Pinned, because each release formats and warns a little differently.
  - clang-format=22.1
  - clang-tools=22.1
  - clang-22  # The compiler's own headers, which clang-tidy needs.
  - shellcheck=0.11
